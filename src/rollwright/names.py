"""How typed names are matched: case, spaces, hyphens and Unicode composition never matter."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from rollwright.errors import RollwrightError

_GAPS = re.compile(r"[\s_\-‐‑‒–]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LISTED = 30


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    plain = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    return _GAPS.sub("-", plain).strip("-")


def identifier(name: str) -> str:
    """A name as formulas spell it: 'Hit Points' becomes 'hit_points'."""
    return fold(name).replace("-", "_")


def match(name: str, known: Collection[str]) -> str | None:
    """The known spelling of `name`, if there is one."""
    if name in known:
        return name
    folded = fold(name)
    return next((each for each in known if fold(each) == folded), None)


def find(name: str, known: Collection[str], what: str) -> str:
    """The known spelling of `name`, or an error that says what would be right."""
    found = match(name, known)
    if found is None:
        raise RollwrightError(unknown(name, known, what))
    return found


def unknown(name: str, known: Collection[str], what: str) -> str:
    """The message for a name that is not known, with a suggestion for a near miss."""
    problem = f"There is no {what} called '{name[:80]}'."
    spellings = {fold(each): each for each in known}
    wanted = fold(name[:80])
    near = nearest(wanted, spellings, 0.7) or [
        each for each in spellings if wanted in each.split(".")
    ]
    if near:
        return f"{problem} Did you mean {listing((repr(spellings[n]) for n in near), 'or')}?"
    if not known:
        return problem
    shown = list(known)[:_LISTED]
    return f"{problem} Choose from: {', '.join(shown)}{', ...' if len(known) > _LISTED else '.'}"


def nearest(name: str, known: Iterable[str], likeness: float) -> list[str]:
    from difflib import get_close_matches

    return get_close_matches(name, known, n=1, cutoff=likeness)


def listing(items: Iterable[str], joiner: str = "and") -> str:
    """'a, b and c'."""
    *others, last = list(items) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def title(name: str) -> str:
    """A name as a heading: 'library-science.ask' becomes 'Library science: Ask'."""
    parts = re.split(r"[.:]", name.replace("-", " ").replace("_", " "))
    return ": ".join(part[:1].upper() + part[1:] for part in parts)


def printable(text: str) -> str:
    """`text` without the control characters that could steer a terminal or reorder a line."""
    return _CONTROLS.sub("\ufffd", text)


def tidy(text: str, what: str, longest: int = 80) -> str:
    """One line that a user typed, trimmed and composed, or an error if it is empty or too long."""
    line = " ".join(unicodedata.normalize("NFC", printable(text)).split())
    if not fold(line):
        raise RollwrightError(f"The {what} cannot be empty.")
    if len(line) > longest:
        raise RollwrightError(f"The {what} is too long: the limit is {longest:,} characters.")
    return line
