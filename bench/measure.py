"""Timing and printing, shared by every part of the benchmark."""

import signal
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from statistics import median
from typing import Any

PATIENCE = 6
"""Seconds after which a peer is stopped."""


def once(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def typical(work: Callable[[], Any], runs: int) -> float:
    return median(once(work)[0] for _ in range(runs))


def fresh(package: str) -> Any:
    """`package` imported anew, so that every cache in it is empty, wherever it keeps them."""
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    return import_module(package)


def cold(prepare: Callable[[], Callable[[], Any]], runs: int = 5) -> tuple[float, Any] | None:
    """The median time and the result of work that is prepared anew for each run.

    Slow work runs fewer times. None means that it outlasted `PATIENCE`.
    """

    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    times: list[float] = []
    while len(times) < runs and sum(times) < 2:
        work = prepare()
        signal.alarm(PATIENCE)
        try:
            seconds, result = once(work)
        except TimeoutError:
            return None
        finally:
            signal.alarm(0)
        times.append(seconds)
    return median(times), result


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            number = seconds / size
            return f"{number:.{0 if number >= 10 else 1}f} {unit}"
    raise AssertionError


def ratio(times: float, *, met: bool = True) -> str:
    text = f"{times:,.{0 if times >= 20 else 1 if times >= 3 else 2}f}×"
    return text if met else f"**{text}** (miss)"


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print Markdown, a row at a time as the rows are measured."""
    print(f"\n### {title}\n\n| {' | '.join(head)} |\n|{' --- |' * len(head)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
