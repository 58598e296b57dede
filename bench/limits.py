"""The largest work that the limits admit, of each shape, as a whole `rollwright odds --json`."""

import json
import os
import subprocess
import tempfile
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from bench.measure import duration, once, table
from bench.places import MAIN
from rollwright import LimitError
from rollwright.dice.notation import read
from rollwright.dice.odds.die import Search
from rollwright.dice.odds.expression import count_explosions, plan_whole

SECONDS, MEGABYTES = 10, 500
SHAPES = [
    "{n}d6", "{n}d20", "{n}d1000", "4d{n}", "{n}d10cs>=8", "{n}d6!", "{n}d20dl1", "{n}d20kh{half}",
    "{n}d100kh{half}", "3d{n}kh2", "{n}d20dl{quarter}dh{quarter}", "{n}d6!!kh{half}",
    "{n}d6!kh{half}", "{n}d30ro1dl{quarter}dh{quarter}", "({n}d6)d6", "1d{n} * 1d{n}",
]  # fmt: skip

_TUG = """
[checks.challenge]
inputs = {{ a = {{ default = 0, min = -2000 }}, b.default = 0 }}
dice.roll = "1d20"
tallies = ["a", "b"]
outcomes = [{}]
endings = [{{ name = "won", when = "{}", success = true }}, {{ name = "lost", when = "{}" }}]
"""
CHALLENGES = {
    "skill-basics to 50 successes": (
        'extends = "skill-basics"\n[checks.challenge]\ninputs.dc.default = 9\n'
        "values = { to_win = 50, to_lose = 50 }"
    ),
    "One tally that goes up and down": _TUG.format(
        '{ name = "up", when = "roll > 9", tally.a = 1 }, { name = "down", tally.a = -1 }',
        "a >= 1000",
        "a <= -1501",
    ),
    "Two tallies that go up and down": _TUG.format(
        '{ name = "a", when = "roll > 13", tally.a = 1 },'
        '{ name = "b", when = "roll > 7", tally.b = 1 },'
        '{ name = "c", when = "roll > 3", tally.a = "-min(a, 1)" },'
        '{ name = "d", tally.b = "-min(b, 1)" }',
        "a >= 50",
        "b >= 50",
    ),
}


def _spelled(shape: str, n: int) -> str:
    return shape.format(n=n, half=n // 2, quarter=n // 4)


def _refused(expression: str) -> bool:
    try:
        tree = read(expression)
        plan_whole(tree, Search(None, count_explosions(tree)))
    except LimitError:
        return True
    return False


def _run(*words: str) -> tuple[int, float, float]:
    """The exit status, seconds and peak megabytes of one command."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([MAIN / "rollwright", "odds", *words, "--json"], **quiet)
    seconds, (_, status, usage) = once(lambda: os.wait4(process.pid, 0))
    return os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss / 1024


def _cells(*words: str) -> list[str]:
    status, seconds, megabytes = _run(*words)
    assert status == 0, words
    return [
        duration(seconds) + " (miss)" * (seconds >= SECONDS),
        f"{megabytes:.0f} MB" + " (miss)" * (megabytes >= MEGABYTES),
    ]


def _largest() -> dict[str, int]:
    return {
        shape: 3 + bisect_left(range(4, 10**6), True, key=lambda n: _refused(_spelled(shape, n)))
        for shape in SHAPES
    }


def _rows() -> Iterator[list[str]]:
    # Searched for in another process, because a child's peak memory starts at its parent's.
    code = "import json, bench.limits as b; print(json.dumps(b._largest()))"
    for shape, n in json.loads(subprocess.check_output([MAIN / "python", "-c", code])).items():
        status, refusal, _ = _run(_spelled(shape, n + 1))
        assert status == 2, shape
        yield [f"`{_spelled(shape, n)}`", *_cells(_spelled(shape, n)), duration(refusal)]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in CHALLENGES.items():
            (path := Path(folder, "rules.toml")).write_text(text)
            yield [f"{name}, 2,500 scores", *_cells(str(path), "challenge"), ""]


if __name__ == "__main__":
    title = f"The largest odds admitted (target: under {SECONDS} s and {MEGABYTES} MB)"
    table(title, ("Work", "Time", "Peak memory", "Refusing the next size"), _rows())
