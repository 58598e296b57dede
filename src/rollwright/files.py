"""Reading and writing the files that users keep."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rollwright.errors import LimitError, RollwrightError, StorageError

TOML_BYTES = 1_000_000
_CAUSES = (
    (r"=\s*[“‘]", 'Use straight quotes ("), not curly ones.'),
    (r"(?m)^[^\"'#\n]*\xa0", "It has no-break spaces, as text from a web page does. Retype them."),
    (r"(?m)^```", "Remove the ``` lines."),
    (r"\r(?!\n)", "Save it with Windows or Unix line endings."),
)
"""Marks that pasted text leaves, which an editor does not show or TOML does not name."""


@contextmanager
def storage_errors(verb: str, path: Path | str) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise StorageError(
            f"{path} already exists, and was left alone. Use another name."
        ) from None
    except OSError as error:
        raise StorageError(f"Cannot {verb} {path}: {error.strerror or error}.") from None


def read_text(path: Path, limit: int = TOML_BYTES) -> str:
    with storage_errors("read", path), path.open("rb") as file:
        return decode(file.read(limit + 1), str(path), limit)


def decode(data: bytes, name: str, limit: int = TOML_BYTES) -> str:
    if len(data) > limit:
        raise LimitError(f"{name} is larger than the limit of {limit // 1_000_000:,} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise StorageError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        hint = "".join(f" {hint}" for clue, hint in _CAUSES if re.search(clue, text))
        raise RollwrightError(f"This is not valid TOML: {error}.{hint}") from None


def write_new(path: Path, content: str | bytes, *, replace: bool = False) -> None:
    """Write a whole file or nothing. An existing file is an error unless `replace` is set."""
    data = content.encode() if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.draft") if replace else path
    with storage_errors("write", path):
        file = draft.open("wb" if replace else "xb")
        try:
            with file:
                file.write(data)
            draft.replace(path)
        except OSError:
            draft.unlink(missing_ok=True)
            raise
