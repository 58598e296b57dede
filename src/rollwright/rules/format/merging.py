"""How one rulebook or check is laid over another, and where a merged key was written."""

from bisect import bisect_left
from typing import Any

from rollwright import files, names
from rollwright.errors import Key, RollwrightError, RulebookError
from rollwright.rules.format.conform import Data


def merge(base: Data, over: Data) -> Data:
    """Tables merge key by key. Anything else, lists included, is replaced."""
    merged = dict(base)
    for name, value in over.items():
        below = merged.get(name)
        both = type(value) is dict and type(below) is dict
        merged[name] = merge(below, value) if both else value  # type: ignore[arg-type]
    return merged


def remove(data: Data, paths: list[str], key: Key) -> Data:
    for index, path in enumerate(paths):
        data = _without(data, path.split("."), (*key, "remove", index))
    return data


def _without(data: Any, path: list[str], key: Key) -> Data:
    known = data if type(data) is dict else {}
    name = names.match(path[0], known)
    if name is None:
        raise RulebookError(names.unknown(path[0], known, "inherited key"), key)
    if path[1:]:
        return {**data, name: _without(data[name], path[1:], key)}
    return {each: value for each, value in data.items() if each != name}


def reach(data: Any, key: Key) -> tuple[int, Any]:
    """How many parts of `key` can be followed into `data`, and the value there."""
    for depth, part in enumerate(key):
        if isinstance(part, int):
            if type(data) is list and part >= len(data):
                return depth, data
            data = data[part] if type(data) is list else data
        elif type(data) is dict and (name := names.match(part, data)) is not None:
            data = data[name]
        else:
            return depth, data
    return len(key), data


def line_of(text: str, key: Key) -> int:
    """The line of `text` that writes `key`, or as much of `key` as it has. 0 if none does."""
    lines = text.split("\n")
    depth, value = reach(files.parse_toml(text), key)
    if not depth or len(text) > 200_000:
        return 0

    def written_by(last: int) -> bool:
        # The TOML reader gives no positions. Lines cut inside a value do not parse, so read on.
        for end in range(last + 1, min(last + 40, len(lines)) + 1):
            try:
                return reach(files.parse_toml("\n".join(lines[:end]) + "\n"), key)[0] == depth
            except RollwrightError:
                continue
        return True

    first = bisect_left(range(len(lines)), True, key=written_by)
    if any(isinstance(part, int) for part in key[:depth]):
        clue = value if type(value) is str else str(key[depth - 1])
        below = (n for n in range(first, min(first + 40, len(lines))) if clue in lines[n])
        first = next(below, first) if not clue.isdigit() else first
    return first + 1
