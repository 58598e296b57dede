"""Notes that two people edit at once."""

from itertools import takewhile

_COMPARED = 500
"""An edit that spans more lines than this counts as rewriting them all. Comparing is quadratic."""


def merged(was: str | None, theirs: str, mine: str) -> str:
    """`mine` and `theirs` are both edits of `was`. A line that both changed is kept both ways."""
    if was is None or theirs == was:
        return mine
    if mine in (was, theirs):
        return theirs
    old = was.splitlines()
    (they_cut, they_add), (i_cut, i_add) = (_edits(old, t.splitlines()) for t in (theirs, mine))
    lines = []
    for at in range(len(old) + 1):
        first, second = they_add.get(at, []), i_add.get(at, [])
        lines += first + second[_shared(first, second) :]
        lines += [] if at in they_cut or at in i_cut else old[at : at + 1]
    return "\n".join(lines)


def _shared(one: list[str], other: list[str]) -> int:
    """How many lines at the start are alike."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _edits(old: list[str], new: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """Which lines of `old` are cut, and what is put in before each."""
    from difflib import SequenceMatcher  # Most commands never need it.

    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    spans = [(0, len(old), 0, len(new))]
    if max(len(old), len(new)) <= _COMPARED:
        steps = SequenceMatcher(None, old, new).get_opcodes()
        spans = [step[1:] for step in steps if step[0] != "equal"]
    cut = {head + at for start, stop, _, _ in spans for at in range(start, stop)}
    return cut, {head + start: new[first:last] for start, _, first, last in spans}
