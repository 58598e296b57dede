"""The way in to a campaign."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from os import PathLike
from typing import Self

from rollwright import names
from rollwright.campaign import archive, paths, store
from rollwright.campaign.adoption import Conflict, conflicts
from rollwright.campaign.commands import Command, Reveal, RevealChallenge
from rollwright.campaign.entries import Entry, entry
from rollwright.campaign.model import GM, Event, Image, Seat, Table
from rollwright.campaign.reading import Reader, seat_key
from rollwright.campaign.secrecy import keeps_difficulty
from rollwright.campaign.transaction import Transaction
from rollwright.campaign.view import View
from rollwright.dice.faces import SYSTEM, Faces
from rollwright.errors import Forbidden, StorageError
from rollwright.rules.loading import load, restore
from rollwright.rules.rulebook import Rulebook

Place = str | PathLike[str]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_token() -> str:
    return secrets.token_urlsafe(24)


@lru_cache(maxsize=32)
def rulebook_from(text: str) -> Rulebook:
    """Campaigns that keep the same rules share one loaded rulebook."""
    return restore(store.decode("rulebook", text))


class Campaign:
    """One campaign file, by its name in the data folder or its path. Threads may share it.

    `seat` is a player's name wherever it is asked for. Without it, the GM is acting.
    """

    def __init__(
        self,
        campaign: Place,
        *,
        faces: Faces = SYSTEM,
        clock: Callable[[], str] = _now,
        tokens: Callable[[], str] = new_token,
    ) -> None:
        self.path = paths.locate(campaign)
        self._faces, self._clock, self._tokens = faces, clock, tokens
        if not self.path.is_file():
            if self.path.parent == paths.home():
                raise StorageError(
                    f"{names.unknown(self.path.stem, paths.saved(), 'campaign')} Start one"
                    " with 'new'."
                )
            raise StorageError(f"There is no campaign file at {self.path}. Start one with 'new'.")
        self._store = store.Store(self.path)
        self._rules: tuple[int, Rulebook] | None = None

    @classmethod
    def create(cls, campaign: Place, rulebook: Rulebook | Place, *, title: str = "") -> Self:
        """Start a campaign with its own copy of `rulebook`. An existing file is never replaced."""
        book = rulebook if isinstance(rulebook, Rulebook) else load(rulebook)
        path = paths.locate(campaign)
        table = Table(names.tidy(title or names.title(path.stem), "title"))
        state = [
            Image("rulebook", store.encode(book.data), 0),
            Image("table", store.encode(table), 0),
        ]
        store.create(path, state, [])
        return cls(path)

    @classmethod
    def restore(cls, campaign: Place, backup: bytes, name: str = "the backup") -> Self:
        """Make a new campaign from what `export` gave."""
        path = paths.locate(campaign)
        store.create(path, *archive.unpack(backup, name))
        return cls(path)

    def export(self, seat: str | None = None) -> bytes:
        """The whole campaign as JSON, secrets included. It holds no seat's token."""
        if seat is not None:
            raise Forbidden("Only the GM can back up the campaign.")
        with self._store.transaction():
            return archive.pack(self._store)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def book(self) -> Rulebook:
        with self._store.transaction():
            revision = self._store.one("SELECT revision FROM state WHERE key = 'rulebook'")
            if self._rules is None or self._rules[0] != revision:
                self._rules = revision, rulebook_from(self._store.image("rulebook").value or "")
            return self._rules[1]

    def _seat(self, name: str | None) -> Seat:
        seat: Seat | None = GM if name is None else self._store.get(seat_key(Seat(name)))
        if seat is None:
            raise Forbidden("That seat is no longer at this table. Ask the GM for a new link.")
        return seat

    def do(self, command: Command, *, seat: str | None = None, key: str | None = None) -> Entry:
        """Carry out a command, wholly or not at all. Repeating a `key` repeats only the answer."""
        with self._store.transaction(write=True):
            tx = Transaction(self._store, self.book, self._seat(seat), self._faces, self._clock())
            done = key and self._store.events(
                "seat = ? AND command_key = ?", seat_key(tx.seat), key
            )
            if done:
                return entry(tx, *done[0])
            if not (tx.seat.gm or command.for_players):
                raise Forbidden("Only the GM can do that.")
            command.run(tx)
            event: Event = tx.commit(key or None)
            return entry(tx, event, False)

    def reveal_all(self, challenge: str = "", *, seat: str | None = None) -> list[Entry]:
        """Reveal one challenge with its rolls, or every held roll but a hidden challenge's."""
        if seat is not None:
            raise Forbidden("Only the GM can reveal rolls.")
        with self._store.transaction(write=True), self.view() as view:
            held = view.held(challenge) if challenge else view.revealable()
            wanted: list[Command] = list(map(Reveal, held))
            if challenge and keeps_difficulty(view.challenge(challenge)):
                wanted.insert(0, RevealChallenge(challenge))
            return [self.do(command) for command in wanted]

    @contextmanager
    def view(self, seat: str | None = None) -> Iterator[View]:
        with self._store.transaction():
            yield View(Reader(self._store, self.book, self._seat(seat)))

    def conflicts(self, book: Rulebook) -> list[Conflict]:
        """What adopting `book` would go against."""
        with self._store.transaction():
            return conflicts(Reader(self._store, self.book, GM), book)

    def version(self) -> int:
        """A number that changes whenever another `Campaign`, in any process, changes the file."""
        return self._store.version()

    def token(self, seat: str, *, renew: bool = False) -> str:
        """The secret in a seat's link. Renewing it shuts the old link out."""
        with self._store.transaction(write=True):
            key = seat_key(self._seat(seat))
            token: str | None = self._store.one("SELECT token FROM tokens WHERE seat = ?", key)
            if token is None or renew:
                self._store.run(
                    "INSERT OR REPLACE INTO tokens VALUES (?, ?)", key, token := self._tokens()
                )
            return token

    def seat_for(self, token: str) -> str | None:
        """The name of the seat that `token` belongs to."""
        with self._store.transaction():
            for key, known in self._store.run("SELECT seat, token FROM tokens").fetchall():
                if secrets.compare_digest(known.encode(), token.encode(errors="replace")):
                    seat: Seat | None = self._store.get(key)
                    return seat.name if seat else None
        return None
