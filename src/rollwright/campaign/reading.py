"""Finding things in a campaign by name, as one seat. What a seat may not know of is not found."""

from functools import cached_property

from rollwright import names
from rollwright.campaign.model import (
    Challenge,
    Event,
    PendingPick,
    Request,
    RollState,
    Seat,
    Secrecy,
    Table,
    is_public,
)
from rollwright.campaign.store import Store, decode
from rollwright.errors import Forbidden, Refused, RollwrightError
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.check import Check
from rollwright.rules.rulebook import Rulebook


def seat_key(seat: Seat) -> str:
    return "" if seat.gm else f"seat:{names.fold(seat.name)}"


def keys_by_name(sheets: dict[str, Sheet]) -> dict[str, str]:
    keys: dict[str, str] = {}
    for key, sheet in sheets.items():
        keys.setdefault(sheet.name, key)
    return keys


class Reader:
    def __init__(self, store: Store, book: Rulebook, seat: Seat) -> None:
        self.store, self.book, self.rules, self.seat = store, book, book.sheets, seat

    @cached_property
    def table(self) -> Table:
        # Every campaign has one, so a missing one reads as damage.
        table: Table = decode("table", self.store.image("table").value or "")
        return table

    def sheets(self) -> dict[str, Sheet]:
        return self.store.scan("pc") | (self.store.scan("npc") if self.seat.gm else {})

    def plays(self, key: str) -> bool:
        return self.seat.gm or key in self.seat.characters

    def may_pick(self, pending: PendingPick, state: RollState) -> bool:
        return self.seat.gm or (state.secrecy == "open" and self.plays(pending.chooser))

    def usual_secrecy(
        self, checks: list[Check], request: Request | None, challenge: Challenge | None
    ) -> Secrecy:
        """How secret a player character's roll is, unless whoever makes it says otherwise."""
        if request and request.secrecy:
            return request.secrecy
        if challenge:
            return challenge.secrecy
        secret = any(check.spec.secret for check in checks) and not self.table.open_secrets
        return "secret" if secret else "open"

    def find_sheet(self, name: str) -> tuple[str, Sheet]:
        """A sheet by its character's name or its key."""
        kinds = ("pc:", "npc:") if self.seat.gm else "pc:"
        if name.startswith(kinds) and (sheet := self.store.get(name)):
            return name, sheet
        sheets = self.sheets()
        found = names.fold(names.find(name, keys_by_name(sheets), "character"))
        key, *others = [key for key, each in sheets.items() if names.fold(each.name) == found]
        if others:
            # A player may take an NPC's name, since refusing would give the NPC away.
            raise RollwrightError(f"Two characters are called {name}. Say {key} or {others[0]}.")
        return key, sheets[key]

    def own_sheet(self, name: str) -> tuple[str, Sheet]:
        key, sheet = self.find_sheet(name)
        if not self.plays(key):
            raise Forbidden(f"{sheet.name} is not your character.")
        return key, sheet

    def challenges(self) -> dict[str, Challenge]:
        found: dict[str, Challenge] = self.store.scan("challenge")
        return {
            key: each for key, each in found.items() if self.seat.gm or each.secrecy != "hidden"
        }

    def find_challenge(self, name: str) -> tuple[str, Challenge]:
        found = self.challenges()
        keys = {each.name: key for key, each in found.items()}
        key = keys[names.find(name, keys, "challenge")]
        return key, found[key]

    def find_request(self, request_id: str) -> Request:
        request: Request | None = self.store.get(f"request:{request_id}")
        if request is None or not any(map(self.plays, request.characters)):
            raise Refused("That request has already been answered or withdrawn.")
        return request

    def find_event(self, event_id: str) -> tuple[Event, bool]:
        """An event, and whether it has been undone."""
        event_id = event_id.strip().lower().removeprefix("#")
        seq = self.store.seq_of(event_id) if self.seat.gm or is_public(event_id) else None
        if not (found := self.store.events("seq = ?", seq)):
            raise RollwrightError(f"There is nothing numbered '{event_id[:20]}' in the log.")
        return found[0]

    def find_roll(self, event_id: str) -> tuple[Event, RollState]:
        """The event that made a roll, by its own id or that of the event that revealed it."""
        event, undone = self.find_event(event_id)
        asked = event.id
        if event.kind == "reveal" and not undone:
            event = self.original(event)
        state: RollState | None = self.store.get(f"roll:{event.id}")
        if state is None or not event.rolls:
            raise Refused(
                f"Number {asked} in the log {'was undone' if undone else 'is not a single roll'}."
            )
        return event, state

    def original(self, reveal: Event) -> Event:
        found = self.store.events("seq = ?", self.store.seq_of(reveal.about))
        return found[0][0] if found else reveal
