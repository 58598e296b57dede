"""Commands that edit one sheet."""

from typing import Any, Literal

from rollwright import names
from rollwright.campaign.commands.base import Command, edited
from rollwright.campaign.commands.characters import require_free_name
from rollwright.campaign.transaction import Transaction
from rollwright.errors import BrokenRule, Refused, RollwrightError
from rollwright.rules.character import advancement
from rollwright.rules.character.changes import apply, bounds, counter_title
from rollwright.rules.character.creation import mistyped_origins, take_origin
from rollwright.rules.character.sheet import NOTES, RANKS, Sheet
from rollwright.rules.effects import Change
from rollwright.rules.inputs import read_number


class SheetEdit(Command):
    character: str

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        """Change `sheet`, and say what the character did."""
        raise NotImplementedError

    def run(self, tx: Transaction) -> None:
        key, sheet = tx.own_sheet(self.character)
        hint = tx.rules.near_miss(sheet, getattr(self, "skill", "").strip().lower())
        name, did = sheet.name, self.edit(tx, sheet)
        tx.save(key, sheet, override=getattr(self, "override", False))
        tx.log("sheet", f"{name} {did}" + f". {hint}" * bool(hint), public=not sheet.npc)


class Set(SheetEdit):
    """Set attributes, `level`, counters, origins, `name` or `notes`.

    With `was`, the notes that were edited, any changes to them since are kept.
    """

    for_players = True

    values: dict[str, Any]
    override: bool = False
    was: str | None = None

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        book = tx.book.spec
        known = [
            *book.attributes,
            *(book.counters | sheet.counters),
            *book.origins,
            "name",
            "notes",
        ]
        known += ["level"] if book.character.level else []
        if not self.values:
            raise RollwrightError(f"Say what to set, from: {', '.join(known)}.")
        had = dict(sheet.origins)
        for written, value in self.values.items():
            name = names.match(written, known)
            if name is None:
                problem = names.unknown(written, known, f"thing to set on {sheet.name}'s sheet")
                raise RollwrightError(f"{problem} A new counter is added as a counter.")
            self._set(tx, sheet, name, value)
        taken = {kind: name for kind, name in sheet.origins.items() if name != had.get(kind)}
        return ". ".join(["has a changed sheet", *mistyped_origins(tx.rules, taken)])

    def _set(self, tx: Transaction, sheet: Sheet, name: str, value: object) -> None:
        book = tx.book.spec
        if name == "notes":
            sheet.notes = edited(sheet.notes, str(value), self.was, NOTES)
        elif name == "name":
            if names.fold(str(value)) != names.fold(sheet.name):
                require_free_name(tx, str(value))
            sheet.name = names.tidy(str(value), "name")
        elif name in book.attributes or name in book.origins or name == "level":
            tx.require_gm(f"change {names.title(name)}")
            if name == "level":
                sheet.level = read_number(name, value)
            elif name in book.attributes:
                sheet.attributes[name] = read_number(name, value)
            elif name not in sheet.origins:
                take_origin(tx.rules, sheet, name, str(value), tx.system_faces)
            elif self.override:
                options = book.origins[name].options
                sheet.origins[name] = names.match(str(value), options) or names.tidy(
                    str(value), name
                )
            else:
                raise BrokenRule(
                    f"{sheet.name} has what {sheet.origins[name]} gave. Overriding changes only the"
                    " name, and leaves the skills to grant."
                )
        else:
            _set_counter(tx, sheet, name, read_number(name, value), self.override)


def _set_counter(tx: Transaction, sheet: Sheet, name: str, value: int, override: bool) -> None:
    spec, title = tx.book.spec.counters.get(name), counter_title(tx.rules, name)
    if spec and spec.gm:
        tx.require_gm(f"change {title}")
    low, high = bounds(tx.rules, sheet, name)
    if not low <= value <= high and not (override and spec):
        raise (BrokenRule if spec else Refused)(
            f"{title} cannot be {f'below {low}' if value < low else f'above {high}'}."
        )
    sheet.counters[name] = value


class Count(SheetEdit):
    """Make, change or remove a counter, such as hit points or coin."""

    for_players = True

    counter: str
    amount: int = 0
    how: Literal["set", "add", "remove"] = "set"

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        name, book = names.identifier(names.tidy(self.counter, "counter's name", 40)), tx.book.spec
        if name in (*book.attributes, *book.lists, "level", "name", "notes"):
            raise Refused(f"{names.title(name)} is already on the sheet, and is not a counter.")
        if self.how != "set":
            name = names.find(
                name, book.counters | sheet.counters, f"counter on {sheet.name}'s sheet"
            )
        if self.how == "remove":
            if name in book.counters:
                raise Refused(f"{counter_title(tx.rules, name)} is part of the rules, so it stays.")
            del sheet.counters[name]
        else:
            base = sheet.counters.get(name, 0) if self.how == "add" else 0
            _set_counter(tx, sheet, name, base + self.amount, False)
        return f"updates {counter_title(tx.rules, name)}"


class Enter(SheetEdit):
    """Add an entry to a list such as gear, or remove one."""

    for_players = True

    list: str
    entry: str
    remove: bool = False
    override: bool = False

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        book = tx.book.spec
        name = names.find(self.list, [*(book.lists | sheet.lists)], "list")
        if name in book.lists and book.lists[name].gm:
            tx.require_gm(f"change {names.title(name)}")
        entry = names.tidy(self.entry, "entry", 200)
        if book.progress and name == book.progress.marks and not self.remove:
            entry = tx.rules.skill_name(sheet, entry)
        apply(tx.rules, sheet, [Change("spend" if self.remove else "add", name, entry=entry)])
        return f"updates {(name in book.lists and book.lists[name].title) or names.title(name)}"


class Mark(SheetEdit):
    """Mark a skill as used or witnessed this game session, or unmark it."""

    skill: str
    remove: bool = False

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        progress = tx.book.spec.progress
        if not (progress and progress.marks):
            raise Refused(f"Skills are not marked in {tx.book.title}.")
        Enter(self.character, progress.marks, self.skill, self.remove).edit(tx, sheet)
        return f"has {names.title(self.skill)} {'unmarked' if self.remove else 'marked'}"


class Start(SheetEdit):
    """Take a starting skill that is still to be chosen."""

    for_players = True

    skill: str

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        if tx.book.spec.character.starting_skills is None:
            raise Refused(f"{sheet.name} has no starting skills left to choose.")
        return f"starts with {names.title(advancement.start(tx.rules, sheet, self.skill))}"


class Buy(SheetEdit):
    for_players = True

    skill: str
    override: bool = False
    ranks: int = 1

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        for _ in range(read_number("ranks", self.ranks, 1, RANKS)):
            skill = advancement.buy(tx.rules, sheet, self.skill)
        ranks = "a rank" if self.ranks == 1 else f"{self.ranks} ranks"
        return f"takes {ranks} of {names.title(skill)}"


class Refund(SheetEdit):
    for_players = True

    skill: str

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        return (
            f"gives back a rank of {names.title(advancement.refund(tx.rules, sheet, self.skill))}"
        )


class Grant(SheetEdit):
    """Give a rank free, or set the rank outright. This is also how a special skill is given."""

    skill: str
    rank: int | None = None
    override: bool = False

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        skill = advancement.grant(tx.rules, sheet, self.skill, self.rank)
        return f"is granted {names.title(skill)} at rank {sheet.rank(skill)}"


class Train(SheetEdit):
    """One span of downtime."""

    skill: str

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        return f"trains in {names.title(advancement.train(tx.rules, sheet, self.skill))}"


class Forget(SheetEdit):
    for_players = True

    what: str
    room_for: str = ""

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        return (
            "forgets some"
            f" {names.title(advancement.forget(tx.rules, sheet, self.what, self.room_for))}"
        )


class Decline(SheetEdit):
    for_players = True

    skill: str

    def edit(self, tx: Transaction, sheet: Sheet) -> str:
        return (
            "will forget nothing for"
            f" {names.title(advancement.decline(tx.rules, sheet, self.skill))}"
        )
