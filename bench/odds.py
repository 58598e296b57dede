"""Exact odds beside icepool and dyce, with caches cold and the answers compared."""

import gc
import sys
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple

from bench.measure import PATIENCE, cold, duration, fresh, ratio, table
from bench.odds_cases import EXPRESSIONS, GAMES
from bench.odds_terms import Ask, Case

HEAVY = 0.05
"""A piece of work is heavy if the faster peer takes this many seconds."""

# Run before the clock starts, on dice that no case uses, so that no library is charged for loading
# its own code.
_WARM_UP = {
    "rollwright": lambda r, n: (
        r.odds(f"3d{n}kh2 + 2d{n}!", depth=2),
        r.odds(f"2d{n}ro1cs>=2 + 1"),
    ),
    "icepool": lambda i, n: (
        i.d(n).highest(3, 2) + 2 @ i.d(n).explode(depth=2),
        2 @ (i.d(n).reroll([1], depth=1) >= 2) + 1,
    ),
    "dyce": lambda y, n: (
        (3 @ y.P(n)).at(slice(-2, None)) + 2 @ y.explode_n(y.H(n), n=2),
        2 @ y.expand(lambda r: r.h if r.outcome == 1 else r.outcome, y.H(n)).ge(2) + 1,
    ),
}


def _library(name: str) -> Any:
    library = fresh(name)
    warnings.simplefilter("ignore")  # dyce calls much of itself experimental.
    if name == "rollwright":
        list(library.load("three-bands").sweep("move", score="0..2"))
    gc.collect()
    for sides in (11, 9, 7, 5, 3):
        _WARM_UP[name](library, sides)
    return library


def _ours(case: Case) -> Callable[[], Any]:
    rollwright = _library("rollwright")
    if case.ours:
        return case.ours(rollwright)
    return partial(rollwright.odds, case.name, depth=case.depth)


def _peer(name: str, ask: Ask) -> Callable[[], Any]:
    return partial(ask, _library(name))


def _answer(result: Any) -> Any:
    if isinstance(result, list):
        return result
    weights = dict(result.items())
    total = sum(weights.values())
    return {int(value): Fraction(weight, total) for value, weight in weights.items() if weight}


def _parsing(case: Case) -> Callable[[], Any]:
    _library("rollwright")
    return partial(sys.modules["rollwright.dice.parser"].parse, case.name)


def _read_out(case: Case) -> Callable[[], Any]:
    work = _ours(case)
    return work if case.ours else lambda: work().weights


class Row(NamedTuple):
    cells: list[str]
    peer: float
    ours: float
    read_out: float
    """Our time if every weight is also copied from FLINT into a Python integer."""
    parsing: str


def _measure(case: Case, runs: int) -> Row:
    print(f"Timing {case.name}", file=sys.stderr)
    ours, read_out = cold(partial(_ours, case), runs), cold(partial(_read_out, case), runs)
    assert ours and read_out, f"Rollwright did not finish {case.name}"
    cells, times = [], []
    for name, ask in (("icepool", case.icepool), ("dyce", case.dyce)):
        found = ask and cold(partial(_peer, name, ask), runs)
        if found:
            assert _answer(found[1]) == _answer(ours[1]), f"{name} differs on {case.name}"
            times.append(found[0])
        cells.append(duration(found[0]) if found else f"over {PATIENCE} s" if ask else "")
    assert times, f"No peer finished {case.name}"
    parsed = not case.ours and cold(partial(_parsing, case), runs)
    parsing = duration(parsed[0]) if parsed else ""
    name = case.name if case.ours else f"`{case.name}`"
    name += "" if case.depth is None else f", depth {case.depth}"
    return Row([name, *cells, duration(ours[0])], min(times), ours[0], read_out[0], parsing)


def _lines(rows: list[Row], target: int) -> list[list[str]]:
    return [[*r.cells, ratio(r.peer / r.ours, met=r.peer >= target * r.ours)] for r in rows]


def report(cases: list[Case], which: str = "", runs: int = 9) -> None:
    rows = [_measure(case, runs) for case in cases]
    head = ("Work", "icepool", "dyce", "Rollwright", "Faster by")
    heavy, small = [r for r in rows if r.peer >= HEAVY], [r for r in rows if r.peer < HEAVY]
    means = {
        "Geometric mean (target 100×)": geometric_mean(r.peer / r.ours for r in heavy),
        "The same, reading every weight out": geometric_mean(r.peer / r.read_out for r in heavy),
    }
    summary = [[name, "", "", "", ratio(mean, met=mean >= 100)] for name, mean in means.items()]
    table(f"Heavy odds{which} (target 20× on each)", head, _lines(heavy, 20) + summary)
    table(
        f"Small odds{which} (target 2× on each)",
        (*head, "Parsing alone"),
        [[*line, row.parsing] for line, row in zip(_lines(small, 2), small)],
    )


if __name__ == "__main__":
    report(EXPRESSIONS + GAMES)
