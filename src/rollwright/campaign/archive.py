"""A whole campaign as one JSON document, for backups and for moving it."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from rollwright.campaign.model import KINDS, Image
from rollwright.campaign.store import VERSION, Row, Store, decode, encode
from rollwright.errors import RollwrightError, StorageError
from rollwright.files import decode as decode_text
from rollwright.rules.loading import restore

LARGEST = 300_000_000


class _Heading(Struct):
    format: Literal["rollwright-campaign"]
    version: int


class _Value(Struct):
    key: str
    revision: int
    value: msgspec.Raw


class _Archive(_Heading):
    state: list[_Value]
    events: list[Row]


def pack(store: Store) -> bytes:
    rows = store.run("SELECT key, revision, value FROM state ORDER BY key").fetchall()
    state = [_Value(key, revision, msgspec.Raw(value)) for key, revision, value in rows]
    return msgspec.json.encode(
        _Archive("rollwright-campaign", VERSION, state, list(store.rows("1 ORDER BY seq")))
    )


def unpack(data: bytes, name: str) -> tuple[list[Image], list[Row]]:
    text = decode_text(data, name, LARGEST)
    try:
        version = msgspec.json.decode(text, type=_Heading).version
        if version != VERSION:
            raise StorageError(
                f"{name} is in campaign format {version}, and this Rollwright reads format"
                f" {VERSION}."
            )
        archive = msgspec.json.decode(text, type=_Archive)
        state = [
            Image(v.key, encode(_checked(v.key, bytes(v.value).decode())), v.revision)
            for v in archive.state
        ]
        _check_whole(state, archive.events)
    except StorageError:
        raise
    except (msgspec.DecodeError, RollwrightError, RecursionError) as error:
        raise StorageError(f"{name} is not a whole Rollwright backup: {error}") from None
    return state, archive.events


def _checked(key: str, text: str) -> Any:
    if key.partition(":")[0] not in KINDS:
        raise RollwrightError(f"it holds something unknown, '{key[:40]}'.")
    value = decode(key, text)
    if key == "rulebook":
        restore(value)
    return value


def _check_whole(state: list[Image], rows: list[Row]) -> None:
    keys = {image.key for image in state}
    if len(keys) < len(state) or not {"rulebook", "table"} <= keys:
        raise RollwrightError("its rulebook or its table is missing, or something is there twice.")
    counts = {"": 0, "g": 0}
    for seq, row in enumerate(rows, 1):
        prefix = "g" * row.event.id.startswith("g")
        counts[prefix] += 1
        if (row.seq, row.event.id) != (seq, f"{prefix}{counts[prefix]}") or not 0 <= (
            row.undoes or 0
        ) < seq:
            raise RollwrightError(f"its log has a gap or is out of order at number {row.event.id}.")
        for image in row.images or ():
            if image.value is not None or image.key in ("rulebook", "table"):
                _checked(image.key, image.value or "")
    revisions = [image.revision for image in state + [i for row in rows for i in row.images or ()]]
    if not 0 <= min(revisions) <= max(revisions) <= len(rows):
        raise RollwrightError("the end of its log is missing.")
