"""Notes that two people edit at once."""

from collections import defaultdict


def merged(was: str | None, theirs: str, mine: str) -> str:
    """`mine` and `theirs` are both edits of `was`. A line that both changed is kept both ways."""
    if was is None or theirs.splitlines() == was.splitlines():
        return mine
    if mine.splitlines() == was.splitlines():
        return theirs
    old, their_lines, my_lines = (set(text.splitlines()) for text in (was, theirs, mine))
    # Each line that they added goes after the nearest one above it that I have too.
    added: dict[str | None, list[str]] = defaultdict(list)
    above = None
    for line in filter(str.strip, theirs.splitlines()):
        if line in my_lines:
            above = line
        elif line not in old:
            added[above].append(line)
    lines = added.pop(None, [])
    for line in mine.splitlines():
        if line in their_lines or line not in old or not line.strip():
            lines += [line, *added.pop(line, ())]
    return "\n".join(lines)
