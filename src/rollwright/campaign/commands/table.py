"""Commands about the table itself: its settings, seats, rules and undo."""

from typing import Any

from rollwright import names
from rollwright.campaign.adoption import adapt, conflicts
from rollwright.campaign.commands.base import Command, edited
from rollwright.campaign.model import Seat, is_public
from rollwright.campaign.reading import seat_key
from rollwright.campaign.store import STANDING, Row
from rollwright.campaign.transaction import Transaction
from rollwright.errors import BrokenRule, Forbidden, LimitError, Refused
from rollwright.rules.loading import restore

SEATS = 50
GM_NOTES = 100_000


class Settings(Command):
    title: str | None = None
    open_secrets: bool | None = None

    def run(self, tx: Transaction) -> None:
        said = []
        if self.title is not None:
            tx.table.title = names.tidy(self.title, "title")
            said.append(f"The campaign is called {tx.table.title}")
        if self.open_secrets is not None:
            tx.table.open_secrets = self.open_secrets
            said.append(
                f"Secret actions are rolled {'in the open' if self.open_secrets else 'in secret'}"
            )
        if not said:
            raise Refused("Say what to change: the title, or whether secret actions are open.")
        tx.put("table", tx.table)
        tx.log("table", ". ".join(said))


class Notes(Command):
    """Replace the GM's notes. With `was`, the text that was edited, changes since are kept."""

    text: str
    was: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.put("notes", edited(tx.store.get("notes") or "", self.text, self.was, GM_NOTES))
        tx.log("table", "The GM's notes are edited", public=False)


class SeatPlayer(Command):
    """Give a player a seat, or change which characters an existing seat plays."""

    name: str
    characters: list[str] = []

    def run(self, tx: Transaction) -> None:
        seat = Seat(names.tidy(self.name, "player's name", 40))
        if names.fold(seat.name) == "gm":
            raise Refused("That is the GM's name. Choose another.")
        sheets = dict(map(tx.find_sheet, self.characters))
        if any(sheet.npc for sheet in sheets.values()):
            raise Refused("NPCs are the GM's alone.")
        seats = tx.store.scan("seat")
        if seat_key(seat) not in seats and len(seats) >= SEATS:
            raise LimitError(f"The limit is {SEATS} seats.")
        seat.characters = list(sheets)
        tx.put(seat_key(seat), seat)
        playing = f", playing {names.listing(s.name for s in sheets.values())}" if sheets else ""
        tx.log("seat", f"{seat.name} has a seat{playing}")


class Revoke(Command):
    """Take a seat away. Its link stops working for good, even if this is undone."""

    name: str

    def run(self, tx: Transaction) -> None:
        seats = {seat.name: key for key, seat in tx.store.scan("seat").items()}
        name = names.find(self.name, seats, "seat")
        tx.put(seats[name], None)
        tx.store.run("DELETE FROM tokens WHERE seat = ?", seats[name])
        tx.log("seat", f"{name} leaves the table")


class Adopt(Command):
    """Play by the rulebook whose `data` this is. Conflicts refuse it until they are accepted."""

    data: dict[str, Any]
    accept: bool = False

    def run(self, tx: Transaction) -> None:
        book = restore(self.data)
        found = conflicts(tx, book)
        if found and not self.accept:
            listed = "".join(f"\n- {each}" for each in found)
            raise BrokenRule(
                f"The new rules conflict with this campaign:{listed}\n"
                "Accepting them takes nothing off any sheet."
            )
        for key in dict.fromkeys(each.key for each in found if each.key):
            tx.overrides[key] = [f"The sheet is kept, though it conflicts with {book.title}."]
        for key, sheet in tx.sheets().items():
            tx.put(key, adapt(book.sheets, sheet))
        tx.put("rulebook", book.data)
        tx.log("table", f"The table now plays by {book.title}")


class Undo(Command):
    """Take back the last change that still stands. A player's own sheet edits, for a player."""

    for_players = True

    only: str = ""
    """The id of the entry meant, so that a change made meanwhile is not undone by mistake."""

    def run(self, tx: Transaction) -> None:
        row = self._last(tx)
        if self.only not in ("", row.event.id):
            raise Refused("Something else has happened since, so nothing was undone.")
        for image in row.images or ():
            tx.restore(image)
        tx.store.run("DELETE FROM tokens WHERE seat NOT IN (SELECT key FROM state)")
        tx.undoes = row.seq
        tx.log(
            "undo",
            f"Undone: {row.event.summary}",
            public=is_public(row.event.id),
            about=row.event.id,
        )

    def _last(self, tx: Transaction) -> Row:
        if tx.seat.gm:
            found = list(tx.store.rows(f"{STANDING} ORDER BY seq DESC LIMIT 1"))
        else:
            own = f"seat = ? AND {STANDING} AND json_extract(body, '$.kind') = 'sheet'"
            found = list(tx.store.rows(f"{own} ORDER BY seq DESC LIMIT 1", seat_key(tx.seat)))
        if not found:
            raise Refused(
                "There is nothing to undo." if tx.seat.gm else "You have no sheet edit to undo."
            )
        for image in found[0].images or () if not tx.seat.gm else ():
            if not tx.plays(image.key) or tx.store.image(image.key).revision != found[0].seq:
                raise Forbidden(
                    "The sheet has changed since your last edit, so only the GM can undo it."
                )
        return found[0]
