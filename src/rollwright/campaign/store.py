"""The SQLite file: the current state, an append-only log, and the seats' tokens.

It uses SQLite's rollback journal, not WAL, so that at rest a campaign is one file that can be
copied, and a write waits for the disk before it reports success.
"""

import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from rollwright.campaign.model import KINDS, Event, Image, is_public
from rollwright.errors import StorageError
from rollwright.files import storage_errors

VERSION = 1
_APPLICATION = int.from_bytes(b"Rwrt")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE state (key TEXT PRIMARY KEY, revision INTEGER NOT NULL, value TEXT NOT NULL);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    public INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seat TEXT NOT NULL,
    command_key TEXT,
    undoes INTEGER UNIQUE,
    body TEXT NOT NULL,
    images TEXT,  -- What undoing it restores. NULL if it cannot be undone.
    UNIQUE (public, number)
);
CREATE INDEX events_by_seat ON events (seat, seq);
CREATE UNIQUE INDEX events_by_key ON events (seat, command_key) WHERE command_key IS NOT NULL;
CREATE TABLE touches (
    key TEXT, advanced INTEGER, seq INTEGER, PRIMARY KEY (key, advanced, seq)
) WITHOUT ROWID;
CREATE TABLE tokens (seat TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE);
"""
_PROBLEMS = {
    "NOTADB": "is not a Rollwright campaign",
    "CORRUPT": "is damaged. Restore it from a backup",
    "FULL": "cannot be saved, because the disk is full",
    "READONLY": "cannot be changed, because the file or its folder is read-only",
    "CANTOPEN": "cannot be opened or changed. Check that you may write to it and its folder",
    "BUSY": "is in use by another program. Try again",
}
STANDING = "images IS NOT NULL AND NOT EXISTS (SELECT 1 FROM events WHERE undoes = e.seq)"
"""Picks out the events that can still be undone."""

_DECODERS = {kind: msgspec.json.Decoder(shape) for kind, shape in KINDS.items()}
_EVENT = msgspec.json.Decoder(Event)
_IMAGES = msgspec.json.Decoder(list[Image])


class Row(msgspec.Struct, omit_defaults=True):
    """An event with its bookkeeping."""

    seq: int
    event: Event
    seat: str = ""
    undoes: int | None = None
    images: list[Image] | None = None


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def decode(key: str, text: str) -> Any:
    return _decoded(_DECODERS.get(str(key).partition(":")[0]), text)


def _decoded(decoder: "msgspec.json.Decoder[Any] | None", text: object) -> Any:
    """A damaged file can hold anything in any column, whatever the schema says."""
    if decoder is None or not isinstance(text, str):
        raise msgspec.DecodeError("a record is unreadable")
    return decoder.decode(text)


class Store:
    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self.path, self._lock = path, threading.RLock()
        with storage_errors("open", path), self._translated():
            address = f"{path.resolve().as_uri()}?mode=rw"
            self._db = sqlite3.connect(
                address, timeout=30, uri=True, isolation_level=None, check_same_thread=False
            )
            try:
                self._db.execute("PRAGMA trusted_schema = OFF")
                if fresh:
                    self._db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
                self._check_format()
            except BaseException:
                self.close()
                raise

    def _check_format(self) -> None:
        if self.one("PRAGMA application_id") != _APPLICATION:
            raise StorageError(f"{self.path} is not a Rollwright campaign. It was left untouched.")
        if (version := self.one("PRAGMA user_version")) != VERSION:
            raise StorageError(
                f"{self.path} is in campaign format {version}, and this Rollwright reads format"
                f" {VERSION}. Upgrade Rollwright to open it. It was left untouched."
            )

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = [*getattr(error, "sqlite_errorname", "").split("_"), "", ""][1]
            problem = _PROBLEMS.get(code, f"cannot be read or written: {error}")
            raise StorageError(f"{self.path} {problem}. Nothing was changed.") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StorageError(
                f"{self.path} is damaged: {error}. Restore it from a backup."
            ) from None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """One consistent look at the file.

        A writer locks first, so it never acts on stale state.
        """
        with self._lock, self._translated():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def run(self, sql: str, *arguments: object) -> sqlite3.Cursor:
        return self._db.execute(sql, arguments)

    def one(self, sql: str, *arguments: object) -> Any:
        rows = self.run(sql, *arguments).fetchall()
        return rows[0][0] if rows else None

    def image(self, key: str) -> Image:
        rows = self.run("SELECT value, revision FROM state WHERE key = ?", key).fetchall()
        return Image(key, *rows[0]) if rows else Image(key, None, 0)

    def restore(self, image: Image) -> None:
        if image.value is None:
            self.run("DELETE FROM state WHERE key = ?", image.key)
        else:
            self.run(
                "INSERT OR REPLACE INTO state VALUES (?, ?, ?)",
                image.key,
                image.revision,
                image.value,
            )

    def get(self, key: str) -> Any:
        text = self.one("SELECT value FROM state WHERE key = ?", key)
        return None if text is None else decode(key, text)

    def scan(self, kind: str) -> dict[str, Any]:
        """Every value of one kind, by key."""
        rows = self.run(
            "SELECT key, value FROM state WHERE key > ? AND key < ?", f"{kind}:", f"{kind};"
        )
        return {key: decode(key, text) for key, text in rows.fetchall()}

    def version(self) -> int:
        with self._lock, self._translated():
            return int(self.one("PRAGMA data_version"))

    def last_seq(self) -> int:
        return self.one("SELECT max(seq) FROM events") or 0

    def next_id(self, *, public: bool) -> str:
        last = self.one("SELECT max(number) FROM events WHERE public = ?", public) or 0
        return f"{'' if public else 'g'}{last + 1}"

    def append(self, row: Row, command_key: str | None = None) -> None:
        event, images = row.event, None if row.images is None else encode(row.images)
        self.run(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(row.seq, is_public(event.id), int(event.id.lstrip("g")), row.seat),
            *(command_key, row.undoes, encode(event), images),
        )
        touched = {side.key: False for roll in event.rolls for side in roll.sides if side.key}
        for key, advanced in (touched | {note.key: note.advanced for note in event.sheets}).items():
            self.run("INSERT INTO touches VALUES (?, ?, ?)", key, advanced, row.seq)

    def rows(self, where: str, *arguments: object) -> Iterator[Row]:
        sql = f"SELECT seq, body, seat, undoes, images FROM events AS e WHERE {where}"
        for seq, body, seat, undoes, images in self.run(sql, *arguments).fetchall():
            kept = images and _decoded(_IMAGES, images)
            yield Row(seq, _decoded(_EVENT, body), seat, undoes, kept)

    def events(self, where: str, *arguments: object) -> list[tuple[Event, bool]]:
        """Events, each with whether it has been undone."""
        sql = (
            "SELECT body, public, EXISTS (SELECT 1 FROM events WHERE undoes = e.seq)"
            f" FROM events AS e WHERE {where}"
        )
        found = []
        for body, public, undone in self.run(sql, *arguments).fetchall():
            if is_public((event := _decoded(_EVENT, body)).id) != public:
                raise msgspec.DecodeError("the log disagrees about who may see an entry")
            found.append((event, bool(undone)))
        return found

    def seq_of(self, event_id: str) -> int | None:
        number = event_id.removeprefix("g")
        if not (number.isascii() and number.isdigit() and len(number) < 16):
            return None
        sql = "SELECT seq FROM events WHERE public = ? AND number = ?"
        return self.one(sql, is_public(event_id), int(number))  # type: ignore[no-any-return]


def create(path: Path, state: Iterable[Image], rows: Iterable[Row]) -> None:
    """Build the file beside `path` and then move it there, so a half-made one is never seen."""
    with storage_errors("create", path):
        if path.exists():
            raise FileExistsError
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".draft", ".", path.parent)  # Readable by its owner only.
        os.close(handle)
        draft = Path(name)
        try:
            store = Store(draft, fresh=True)
            try:
                with store.transaction(write=True):
                    for image in state:
                        store.restore(image)
                    for row in rows:
                        store.append(row)
            finally:
                store.close()
            # Of two processes racing for the name, one fails here.
            path.touch(0o600, exist_ok=False)
            draft.replace(path)
        except StorageError as error:
            raise StorageError(str(error).replace(name, str(path))) from None
        finally:
            draft.unlink(missing_ok=True)
