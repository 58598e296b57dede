"""Commands that bring characters in and take them out."""

from typing import Any

from rollwright import names
from rollwright.campaign.commands.base import Command
from rollwright.campaign.model import Seat
from rollwright.campaign.reading import seat_key
from rollwright.campaign.transaction import Transaction
from rollwright.errors import Forbidden, LimitError, Refused
from rollwright.rules.character.creation import create, mistyped_origins
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.character.sheet_file import read_sheet

PER_PLAYER = 10


class AddCharacter(Command):
    """`given` holds attributes, `level`, `skills`, `buy`, `grant` and origins.

    The rest is rolled.
    """

    for_players = True

    name: str
    given: dict[str, Any] = {}
    npc: bool = False
    roll: bool = False
    override: bool = False
    dice: list[int] | None = None

    def run(self, tx: Transaction) -> None:
        if not tx.seat.gm:
            gifts = {"grant", *(name for name, each in tx.book.spec.counters.items() if each.gm)}
            if self.npc or gifts & set(map(names.identifier, self.given)):
                raise Forbidden(
                    f"Only the GM can make an NPC, or set {names.listing(sorted(gifts), 'or')}."
                )
            if len(tx.seat.characters) >= PER_PLAYER:
                raise LimitError(f"A player's limit is {PER_PLAYER} characters.")
        faces = tx.faces(self.dice)
        sheet, rolled, overridden = create(
            tx.rules, self.name, self.given, faces, roll=self.roll, override=self.override
        )
        faces.finish()
        sheet.npc = self.npc
        require_free_name(tx, sheet.name)
        key = _add(tx, sheet, self.override)
        tx.overrides[key] += overridden
        by_hand = ["The dice were rolled by hand."] * (self.dice is not None)
        tx.log(
            "join",
            f"{sheet.name} joins the story",
            public=not self.npc,
            text="\n".join(rolled + by_hand + mistyped_origins(tx.rules, sheet.origins)),
        )
        if not tx.seat.gm:
            tx.put(seat_key(tx.seat), Seat(tx.seat.name, characters=[*tx.seat.characters, key]))


def require_free_name(tx: Transaction, name: str, way_out: str = "Use another name.") -> None:
    if taken := names.match(name, [sheet.name for sheet in tx.sheets().values()]):
        raise Refused(f"There is already a character called {taken}. {way_out}")


def _add(tx: Transaction, sheet: Sheet, override: bool) -> str:
    key = f"{'npc' if sheet.npc else 'pc'}:{names.fold(sheet.name)}"
    # A renamed character keeps their first key, and old rolls still point at a removed one's.
    while tx.store.get(key) or tx.store.one("SELECT 1 FROM touches WHERE key = ? LIMIT 1", key):
        key += "'"
    tx.save(key, sheet, override=override)
    return key


class ImportCharacter(Command):
    """A character from the text of a TOML file. `replace` updates the one of the same name."""

    text: str
    file: str = "the character file"
    replace: bool = False
    override: bool = False

    def run(self, tx: Transaction) -> None:
        sheet = read_sheet(tx.rules, self.text, self.file)
        if self.replace:
            key, was = tx.find_sheet(sheet.name)
            if was.npc != sheet.npc:
                raise Refused(
                    f"{was.name} cannot be turned into or out of an NPC. Import a copy by"
                    " another name."
                )
            tx.save(key, sheet, override=self.override)
        else:
            require_free_name(tx, sheet.name, "Import with replace to update that one.")
            _add(tx, sheet, self.override)
        tx.log("join", f"{sheet.name} is brought in from a file", public=not sheet.npc)


class RemoveCharacter(Command):
    character: str

    def run(self, tx: Transaction) -> None:
        key, sheet = tx.find_sheet(self.character)
        tx.put(key, None)
        for kind in ("seat", "request"):
            for place, holder in tx.store.scan(kind).items():
                if key in holder.characters:
                    holder.characters.remove(key)
                    tx.put(place, holder if holder.characters or kind == "seat" else None)
        tx.log("leave", f"{sheet.name} leaves the story", public=not sheet.npc)
