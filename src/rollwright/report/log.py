"""Log entries as lines, JSON, Markdown and CSV.

They arrive already cut to what a viewer may see.
"""

from collections.abc import Iterable, Iterator

from msgspec import to_builtins

from rollwright import names
from rollwright.campaign.entries import Entry, ShownRoll
from rollwright.report import wording
from rollwright.report.data import Json, verdict_data
from rollwright.report.grid import Cell, Grid, as_csv, markdown_text


def using(roll: ShownRoll) -> str:
    """'Stealth + Reflex'."""
    side = roll.sides[0]
    named = side.skill and names.fold(side.skill) not in names.fold(roll.title).split(":")
    return " + ".join(
        map(names.title, [side.skill] * bool(named) + [side.attribute] * bool(side.attribute))
    )


def badges(roll: ShownRoll) -> list[str]:
    flags = {
        roll.secrecy: roll.secrecy != "open",
        "difficulty hidden": roll.hide_dc,
        "rolled by hand": roll.by_hand,
        "rerolled": roll.replaced,
    }
    return [name for name, holds in flags.items() if holds]


def heading(entry: Entry) -> str:
    notes = [using(entry.rolls[0]), *badges(entry.rolls[0])] if len(entry.rolls) == 1 else []
    notes += ["GM only"] * (entry.gm_only and not entry.rolls) + ["undone"] * entry.undone
    return entry.summary + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


def lines(entry: Entry, *, full: bool = False) -> Iterator[tuple[str, str]]:
    """The labelled lines under an entry's heading."""
    # Typed words are quoted, so that they cannot pass for a roll.
    quoted = "{}" if entry.kind == "join" else "“{}”"
    yield from (("", quoted.format(line)) for line in entry.text.splitlines() if line)
    for roll in entry.rolls:
        yield from _roll_lines(entry, roll, full)
    for note in entry.sheets:
        if note.lines:
            yield note.name, "; ".join(note.lines)
        yield from (("GM override", rule) for rule in note.overrides)


def _roll_lines(entry: Entry, roll: ShownRoll, full: bool) -> Iterator[tuple[str, str]]:
    if roll.dice:
        yield "", f"{roll.dice.notation} = {roll.dice.total}  [{wording.dice([roll.dice])}]"
    sides = [each for each in (roll.verdict, roll.verdict and roll.verdict.opponent) if each]
    for index, (side, verdict) in enumerate(zip(roll.sides, sides, strict=False)):
        who = (side.name or ("Opponent" if index else "Roller")) if sides[1:] else ""
        if entry.kind == "session":
            yield side.name, f"Test {roll.title}: {wording.brief(verdict)}"
        elif full:
            yield who or "Outcome", wording.headline(verdict)
            yield from wording.details(verdict)
        else:
            offer = verdict.offer
            more = (
                []
                if not offer
                else [f"{wording.picks_due(offer)}."]
                if offer.picked is None
                else wording.picked(offer)
            )
            more += [names.title(tag.name) + "." for tag in verdict.tags]
            yield who, " ".join(filter(None, [wording.brief(verdict) + ".", verdict.text, *more]))
    yield from (("Ruling", line) for line in roll.rulings)
    if roll.account:
        yield "Account", roll.account
    if roll.held:
        yield "Held back", "; ".join(map(wording.change, roll.held))


def entry_data(entry: Entry) -> Json:
    """A single roll's verdict is spread at the top, so it reads like that of any other check."""
    rolls = [
        to_builtins(roll) | {"verdict": roll.verdict and verdict_data(roll.verdict)}
        for roll in entry.rolls
    ]
    data = {
        name: getattr(entry, name)
        for name in ("id", "at", "by", "kind", "summary", "about", "undone")
    }
    data |= {"words": entry.text, "sheets": to_builtins(entry.sheets)}
    if entry.kind == "session" or not rolls:
        return data | {"tests": rolls} if rolls else data
    roll = rolls[0]
    free = roll.pop("dice", None)
    result = roll.pop("verdict") or (
        free and {"expression": free["notation"], "total": free["total"], "pools": free["pools"]}
    )
    return data | {"roll": roll} | (result or {})


def _joined(entry: Entry) -> Iterator[str]:
    return (f"{label}: {text}" if label else text for label, text in lines(entry))


def log_markdown(title: str, entries: Iterable[Entry]) -> str:
    parts, day = [f"# {markdown_text(title)}"], ""
    for entry in entries:
        if entry.at[:10] != day:
            parts.append(f"\n## {markdown_text(day := entry.at[:10])}\n")
        parts.append(f"- **{entry.id}** {markdown_text(heading(entry))}")
        parts += [f"  - {markdown_text(line)}" for line in _joined(entry)]
    return "\n".join(parts)


def log_csv(entries: Iterable[Entry]) -> str:
    columns = [
        "id",
        "time",
        "by",
        "kind",
        "summary",
        "character",
        "total",
        "target",
        "margin",
        "outcome",
    ]
    rows = []
    for entry in entries:
        roll = entry.rolls[0] if len(entry.rolls) == 1 else None
        verdict = roll and roll.verdict
        who = roll.sides[0].name if roll else ", ".join(note.name for note in entry.sheets)
        result: list[Cell] = [roll.dice.total if roll and roll.dice else None, None, None, None]
        if verdict:
            result = [verdict.total, verdict.target, verdict.margin, verdict.outcome]
        details = " | ".join(_joined(entry))
        rows.append(
            [
                entry.id,
                entry.at,
                entry.by,
                entry.kind,
                heading(entry),
                who,
                *result,
                entry.undone,
                details,
            ]
        )
    return as_csv(Grid("", [*columns, "undone", "details"], rows))
