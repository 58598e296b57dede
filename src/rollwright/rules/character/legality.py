"""Which rules a sheet breaks, what is still to be chosen, and whether a change may stand."""

from collections.abc import Sized

from msgspec import Struct

from rollwright import names
from rollwright.errors import BrokenRule, LimitError, RollwrightError
from rollwright.rules.character.sheet import ENTRIES, NOTES, Sheet, Skill
from rollwright.rules.character.sheet_rules import SheetRules


class Breach(Struct, frozen=True):
    """A broken rule. `by` says how badly, so that a change can be told to make it worse."""

    message: str
    by: int = 1
    forget: tuple[str, ...] = ()
    """For an overfull budget, what the player can give up to mend it."""


class Choice(Struct, frozen=True, omit_defaults=True):
    """Something that the sheet is waiting for its player to decide."""

    kind: str
    message: str
    skill: str = ""
    options: tuple[str, ...] = ()


def breaches(rules: SheetRules, sheet: Sheet) -> dict[str, Breach]:
    book, found = rules.book, {}
    ranges = [
        (name, sheet.attributes.get(name), a.min, a.max) for name, a in book.attributes.items()
    ]
    if level := book.character.level:
        ranges.append(("level", sheet.level, level.min, level.max))
    for name, value, low, high in ranges:
        if value is None:
            found[name] = Breach(f"{names.title(name)} is missing.")
        elif not low <= value <= high:
            message = f"{names.title(name)} runs from {low} to {high}, so it cannot be {value}."
            found[name] = Breach(message, max(low - value, value - high))
    for name in sorted(sheet.attributes.keys() - book.attributes.keys()):
        found[name] = Breach(f"{book.title} has no attribute called {name}.")
    top, values = rules.top_rank(sheet), rules.values(sheet)
    for name, skill in sheet.skills.items():
        if skill.rank > top:
            when = f" at level {sheet.level}" if "level" in rules.max_rank.names else ""
            message = f"The top rank{when} is {top}, so {names.title(name)} cannot be {skill.rank}."
            found[f"rank {name}"] = Breach(message, skill.rank - top)
        try:
            rules.skill_name(Sheet(""), name, granted=True, bare=not skill.rank)
        except RollwrightError as error:
            found[f"skill {name}"] = Breach(str(error))
    for each in rules.balances(sheet):
        if each.used > each.limit:
            budget = book.budgets[each.name]
            title = budget.title or names.title(each.name)
            message = (
                f"{title}: {each.used} used, but there are {each.limit}. {budget.about}".strip()
            )
            found[f"budget {each.name}"] = Breach(
                message, each.used - each.limit, tuple(budget.forget)
            )
    for name, rule in rules.requires.items():
        if not rule.run(values):
            found[f"rule {name}"] = Breach(book.character.requires[name].otherwise)
    return found


def forgettable(rules: SheetRules, sheet: Sheet) -> dict[str, tuple[str, str]]:
    """What can be given up to make room: by the name to ask for it, its list and its entry."""
    options: dict[str, tuple[str, str]] = {}
    for place in dict.fromkeys(each for b in rules.book.budgets.values() for each in b.forget):
        ranked = [name for name, skill in sheet.skills.items() if skill.rank]
        for entry in ranked if place == "skills" else sheet.lists.get(place, []):
            taken = place != "skills" and names.match(entry, {*options, *ranked})
            options[f"{place}:{entry}" if taken else entry] = place, entry
    return options


def waiting(rules: SheetRules, sheet: Sheet) -> list[str]:
    """The skills whose next rank is earned. Those that the player still wants come first."""
    earned = [
        name
        for name, skill in sheet.skills.items()
        if skill.progress
        and skill.progress >= (rules.progress_needed(sheet, name) or skill.progress + 1)
    ]
    return sorted(earned, key=lambda name: sheet.skills[name].declined)


def choices(rules: SheetRules, sheet: Sheet) -> list[Choice]:
    options, found = tuple(forgettable(rules, sheet)), []
    for breach in breaches(rules, sheet).values():
        if breach.forget:
            found.append(
                Choice("forget", f"{breach.message} Choose what to forget.", options=options)
            )
    for name in waiting(rules, sheet):
        if not sheet.skills[name].declined:
            message = (
                f"{names.title(name)} rank {sheet.rank(name) + 1} is earned, but there is no room."
                " Forget something, or decline."
            )
            others = tuple(each for each in options if each != name)
            found.append(Choice("make-room", message, name, others))
    if sheet.starts_left:
        suggested = [
            skill
            for kind, origins in rules.book.origins.items()
            if (origin := origins.options.get(sheet.origins.get(kind, "")))
            for skill in origin.suggests
            if not sheet.rank(skill)
        ]
        message = f"Choose {sheet.starts_left} starting skill{'s' * (sheet.starts_left > 1)}."
        found.append(Choice("start", message, options=tuple(dict.fromkeys(suggested))))
    return found


def _worse(before: dict[str, Breach], after: dict[str, Breach]) -> list[Breach]:
    return [new for key, new in after.items() if key not in before or new.by > before[key].by]


def promote(rules: SheetRules, sheet: Sheet, first: str = "") -> None:
    """Give each earned rank that there is room for."""
    for name in sorted(waiting(rules, sheet), key=lambda each: each != first):
        before, was = breaches(rules, sheet), sheet.skills[name]
        sheet.skills[name] = Skill(was.rank + 1, free=was.free + 1)
        if _worse(before, breaches(rules, sheet)):
            sheet.skills[name] = was


def review(rules: SheetRules, before: Sheet | None, after: Sheet, *, override: bool) -> list[str]:
    """Settle a changed sheet.

    Refuses a change that breaks a rule, or gives the rules overridden.
    """
    sizes: tuple[Sized, ...] = (after.skills, after.counters, after.lists, *after.lists.values())
    if max(map(len, sizes)) > ENTRIES or len(after.notes) > NOTES:
        raise LimitError(
            f"A sheet's limit is {ENTRIES} of each thing, and {NOTES:,} characters of notes."
        )
    promote(rules, after)
    after.skills = {name: s for name, s in after.skills.items() if s.rank or s.progress}
    after.lists = {name: entries for name, entries in after.lists.items() if entries}
    was = before or Sheet("")
    broken = [
        breach.message + " Forget something first." * bool(breach.forget)
        for breach in _worse(breaches(rules, before) if before else {}, breaches(rules, after))
        # Room that is lost to circumstance is a choice to make. Only taking on more is refused.
        if not breach.forget or _held(after, breach.forget) > _held(was, breach.forget)
    ]
    if broken and not override:
        raise BrokenRule(" ".join(broken))
    return broken


def _held(sheet: Sheet, places: tuple[str, ...]) -> int:
    ranks = sum(skill.rank for skill in sheet.skills.values())
    return sum(ranks if place == "skills" else len(sheet.lists.get(place, ())) for place in places)
