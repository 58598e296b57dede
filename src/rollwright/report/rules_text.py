"""A rulebook's rules in words, for `rules` and for the printed reference."""

import re
from collections.abc import Iterator

from rollwright import names
from rollwright.report import wording
from rollwright.rules.character.sheet_rules import EVENTS
from rollwright.rules.check import Check
from rollwright.rules.format.fields import Effect, Named
from rollwright.rules.formulas import TableData, spell
from rollwright.rules.inputs import describe
from rollwright.rules.rulebook import Rulebook

Line = tuple[str, str]


def titled(name: str, spec: Named | None) -> str:
    return (spec and spec.title) or names.title(name)


def effect(each: Effect) -> str:
    target = (each.add or each.spend or each.set or each.clear).replace("_", " ")
    what = each.entry or each.amount
    text = (
        f"add {what} to {target}" if each.add
        else f"spend {what} from {target}" if each.spend
        else f"set {target} to {what}" if each.set
        else f"clear {target}"
    )  # fmt: skip
    return text if each.when == "yes" else f"{text} if {each.when}"


def input_lines(check: Check) -> Iterator[Line]:
    for name, spec in check.inputs.items():
        default = (
            f", default {spell(usual)}" if (usual := check.defaults.get(name, "")) != "" else ""
        )
        yield name, f"{describe(spec)}{default}. {spec.about}".strip()


def rule_lines(check: Check) -> Iterator[Line]:
    """How a check is rolled and judged."""
    spec = check.spec
    if spec.attributes:
        yield "Uses", names.listing(map(names.title, spec.attributes), "or")
    yield from (("Needs", each.that) for each in spec.requires)
    yield from (("Refuses", reason) for reason in spec.refuses.values())
    yield from (("Ignores", reason) for reason in spec.ignores.values())
    yield from (("Roll", f"{name} = {dice}") for name, dice in spec.dice.items())
    yield from (("Let", f"{name} = {formula}") for name, formula in spec.values.items())
    yield from (
        (name.title(), text)
        for name in ("total", "target", "margin")
        if (text := getattr(spec, name))
    )
    for row in spec.outcomes:
        extras = [f"{name} changes by {by}" for name, by in row.tally.items()] + list(
            map(effect, row.effects)
        )
        when = f"when {row.when}" if row.when else "otherwise" if spec.outcomes[1:] else "always"
        yield (
            wording.outcome(row.name),
            f"{when}. {row.text} {'(' + '; '.join(extras) + ')' if extras else ''}".strip(),
        )
    yield from (
        (wording.outcome(row.name), f"ends it when {row.when}. {row.text}".strip())
        for row in spec.endings
    )
    yield from (
        (names.title(name), f"when {tag.when}. {tag.text}".strip())
        for name, tag in spec.tags.items()
    )
    if picks := spec.picks:
        yield (
            f"{picks.kind.title()}s",
            picks.count + ", picked by the target" * (picks.by == "target"),
        )
        for name, way in picks.ways.items():
            yield (
                "Way",
                f"{name}: choose {way.chosen} and draw {way.random}"
                + f" if {way.when}" * (way.when != "yes"),
            )
    yield from (("Effect", effect(each)) for each in spec.effects)


def sum_line(check: Check, said: dict[str, str]) -> str:
    """The dice, and the total against the target. Long dice that stand as `said` are left out."""
    spec = check.spec
    total = spec.total + f" against {spec.target}" * bool(spec.target and spec.total)
    fresh = {n: dice for n, dice in spec.dice.items() if len(dice) < 12 or said.get(n) != dice}
    said.update(fresh)
    parts = [*(f"{name} = {dice}" for name, dice in fresh.items()), total]
    return re.sub(r"\s*\[.*?\]", "", "; ".join(filter(None, parts)))


def option_lines(check: Check) -> list[Line]:
    picks = check.spec.picks
    return [(name, option.text) for name, option in picks.options.items()] if picks else []


def character_lines(book: Rulebook) -> Iterator[Line]:
    """How characters are made, and how they grow."""
    spec, character = book.spec, book.spec.character
    for name, each in spec.attributes.items():
        rolled = f", rolled on {each.roll}" if each.roll else ""
        yield titled(name, each), f"{each.min} to {each.max}{rolled}. {each.about}".strip()
    if character.level:
        yield "Level", f"{character.level.min} to {character.level.max}"
    count = "Any number" if character.starting_skills is None else character.starting_skills
    yield "Starting skills", f"{count} at rank {character.starting_rank}"
    yield "Top rank", character.max_rank
    if character.rank_cost:
        yield "Cost of a rank", character.rank_cost
    if character.rank_names:
        yield "Ranks", ", ".join(f"{rank} {name}" for rank, name in enumerate(character.rank_names))
    for name, budget in spec.budgets.items():
        yield titled(name, budget), budget.about or f"{budget.used} may not pass {budget.limit}."
    yield from (("Rule", each.otherwise) for each in character.requires.values())
    if progress := spec.progress:
        text = f"Reaching a rank takes progress equal to: {progress.needed}."
        if progress.marks:
            test = progress.test
            how = f" on a {test.gains_on} at {test.check} {test.attribute}".rstrip() if test else ""
            text += f" When a game session ends, each marked skill gains 1{how}."
        yield (
            "Progress",
            text + f" A span of downtime gives {progress.training}." * bool(progress.training),
        )
    for name, counter in spec.counters.items():
        span = f"{counter.min} to {counter.max}" if counter.max else f"{counter.min} or more"
        yield titled(name, counter), f"{span}, starting at {counter.start}. {counter.about}".strip()
    for name in EVENTS:
        if effects := getattr(spec.events, name):
            yield names.title(name), "; ".join(map(effect, effects))
    if spec.events.initiative:
        yield "Turn order", spec.events.initiative
    for group in (spec.lists, spec.stakes, spec.stand_ins):
        yield from ((titled(name, each), each.about) for name, each in group.items() if each.about)
    for kind, origins in spec.origins.items():
        yield titled(kind, origins), f"{origins.about} {', '.join(origins.options)}".strip()


def table_line(rows: TableData) -> str:
    return ", ".join(
        f"{key}: {value}"
        for key, value in (rows.items() if isinstance(rows, dict) else enumerate(rows))
    )


def trait_lines(book: Rulebook) -> list[Line]:
    """The traits that actions are listed with."""
    used = {trait for check in book.checks.values() if check.skill for trait in check.spec.traits}
    traits = book.data.get("traits", {})
    return [
        (trait_title(book, name), each.get("about", ""))
        for name, each in traits.items()
        if name in used
    ]


def trait_title(book: Rulebook, name: str) -> str:
    return str(book.data["traits"][name].get("title") or names.title(name))
