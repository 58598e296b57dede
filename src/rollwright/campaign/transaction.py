"""One command's work: it changes stored values, keeps what they were, and logs one event."""

from collections.abc import Iterable
from typing import Any

import msgspec

from rollwright.campaign.model import KINDS, Effect, Event, Image, Roll, Seat, SheetNote
from rollwright.campaign.reading import Reader, seat_key
from rollwright.campaign.store import Row, Store, decode, encode
from rollwright.dice.faces import Faces, HandFaces
from rollwright.errors import Forbidden, RollwrightError
from rollwright.rules.character import legality
from rollwright.rules.character.changes import apply, reversal
from rollwright.rules.character.sheet import Sheet, differences
from rollwright.rules.effects import Change
from rollwright.rules.rulebook import Rulebook


def _storable(value: object, kind: Any) -> str:
    """A program can build a command from values of any type. Those must not reach the file."""
    try:
        msgspec.json.decode(text := encode(value), type=kind)
    except (msgspec.ValidationError, TypeError) as error:
        raise RollwrightError(f"That command holds a value of the wrong kind: {error}.") from None
    return text


class Transaction(Reader):
    def __init__(self, store: Store, book: Rulebook, seat: Seat, faces: Faces, now: str) -> None:
        super().__init__(store, book, seat)
        self.system_faces, self.now = faces, now
        self.seq = store.last_seq() + 1
        self.undoes: int | None = None
        self.overrides: dict[str, list[str]] = {}
        self.effects: list[Effect] = []
        self._before: dict[str, Image] = {}
        self._event: Event | None = None

    def require_gm(self, what: str) -> None:
        if not self.seat.gm:
            raise Forbidden(f"Only the GM can {what}.")

    def faces(self, by_hand: list[int] | None) -> Faces:
        return (
            self.system_faces if by_hand is None else HandFaces(by_hand, self.system_faces.chance)
        )

    def put(self, key: str, value: Any) -> None:
        """Store `value`. None removes the key."""
        kind = KINDS[key.partition(":")[0]]
        self.restore(Image(key, None if value is None else _storable(value, kind), self.seq))

    def restore(self, image: Image) -> None:
        now = self.store.image(image.key)
        if now.value != image.value or image.revision != self.seq:
            self._before.setdefault(image.key, now)
            self.store.restore(image)

    def save(self, key: str, sheet: Sheet, *, override: bool = False) -> None:
        """Store a changed sheet, unless it breaks the rules and the GM has not overridden them."""
        if override:
            self.require_gm("override the rules")
        self._save(key, sheet, override)

    def _save(self, key: str, sheet: Sheet, override: bool) -> None:
        broken = legality.review(self.rules, self.store.get(key), sheet, override=override)
        self.overrides.setdefault(key, []).extend(broken)
        self.put(key, sheet)

    def affect(self, key: str, changes: list[Change], roll: str = "") -> list[Change]:
        """Carry out and log the rules' own effects. Gives how to reverse them."""
        if key and changes:
            self.effects.append(Effect(key, changes, roll))
        return self.change(key, changes)

    def change(self, key: str, changes: list[Change]) -> list[Change]:
        """Make changes that nothing can refuse. Gives how to reverse them."""
        before: Sheet | None = self.store.get(key) if key and changes else None
        if before is None:
            return []
        apply(self.rules, sheet := before.copy(), changes, force=True)
        self._save(key, sheet, True)
        return reversal(before, sheet)

    def log(
        self,
        kind: str,
        summary: str,
        *,
        public: bool = True,
        about: str = "",
        text: str = "",
        rolls: Iterable[Roll] = (),
    ) -> Event:
        """Name this command's event.

        A public summary must hold nothing that players may not see.
        """
        event_id = self.store.next_id(public=public)
        self._event = Event(
            event_id, self.now, self.seat.name, kind, summary, about, text, list(rolls)
        )
        return self._event

    def commit(self, command_key: str | None) -> Event:
        event = self._event
        assert event is not None, "Every command logs an event."
        for key in dict.fromkeys([*self._before, *self.overrides]):
            if key.startswith(("pc:", "npc:")) and (note := self._note(key)):
                event.sheets.append(note)
        event.effects = self.effects
        _storable(event, Event)
        images = list(self._before.values()) if self.undoes is None else None
        self.store.append(
            Row(self.seq, event, seat_key(self.seat), self.undoes, images), command_key
        )
        return event

    def _note(self, key: str) -> SheetNote | None:
        was = self._before.get(key) or self.store.image(key)
        before: Sheet | None = decode(key, was.value) if was.value else None
        after: Sheet | None = self.store.get(key)
        if after is None:
            return SheetNote(key, before.name, ["removed"]) if before else None
        blank = Sheet(
            after.name, level=after.level, attributes=after.attributes, counters=after.counters
        )
        before, overrides = before or blank, self.overrides.get(key, [])
        lines = differences(before, after)
        advanced = before is blank or any(
            getattr(before, field) != getattr(after, field)
            for field in ("level", "skills", "attributes")
        )
        return (
            SheetNote(key, after.name, lines, overrides, advanced)
            if lines or overrides or advanced
            else None
        )
