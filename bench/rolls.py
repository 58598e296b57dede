"""Rolling beside d20: the same totals from the same faces, then the time, in and out of process."""

import json
import random
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import rollwright
from bench.measure import duration, once, ratio, table
from bench.places import D20, MAIN

Roller = Callable[[str, list[str]], Any]

REPEATED = ["1d20", "1d20+5", "2d20kh1+7", "4d6kh3", "8d6", "2d6ro<3+4", "3d6e6", "100d6"]
REPEATED += ["4d6rr1kh3", "1d8+2d6mi2+3", "(1d4+1)*3"]
COMMANDS = [
    "roll 1d20+5",
    "check hestia craft rank=2",
    "check sweetheart stealth.hide score=12",
    "check skill-basics challenge dc=11",
]
COMPARED = 20_000
ROUNDS = 7


@contextmanager
def _roller(scripts: Path, library: str) -> Iterator[Roller]:
    command = [scripts / "python", "-m", "bench.roller", library]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as p:

        def ask(job: str, expressions: list[str]) -> Any:
            print(json.dumps([job, expressions]), file=p.stdin, flush=True)
            return json.loads(p.stdout.readline())

        yield ask


def _term(chance: random.Random, most_operators: int) -> str:
    sides = chance.choice([4, 6, 8, 10, 12, 20, 100])
    text = f"{chance.randint(1, 9)}d{sides}"
    # One operator of each family: d20 would merge two keeps into one that keeps what either does.
    operators = [
        *(f"{kind}{chance.choice('hl')}{chance.randint(1, 4)}" for kind in "kp"),
        *(f"{kind}{chance.randint(1, 4)}" for kind in ("mi", "ma")),
        *(kind + chance.choice(["1", "<3"]) for kind in ("ro", "rr")),
        chance.choice([f"e{sides}", f"e>{sides - 2}"]),
    ]
    return text + "".join(chance.sample(operators, chance.randint(0, most_operators)))


def _expression(chance: random.Random, depth: int) -> str:
    """Notation that both libraries read alike."""
    if not depth or chance.random() < 0.2:
        return _term(chance, 3) if chance.random() < 0.8 else str(chance.randint(0, 30))
    left, symbol = (
        _expression(chance, depth - 1),
        chance.choice(["+", "+", "-", "-", "*", "//", "%", ">=", "<", "=="]),
    )
    right = chance.randint(1, 7) if symbol in ("//", "%") else _expression(chance, depth - 1)
    text = f"{left} {symbol} {right}"
    return f"({text})" if symbol[0] in "<>=" or chance.random() < 0.4 else text


def _agree(d20: Roller, chance: random.Random) -> None:
    expressions = [_expression(chance, chance.randint(0, 3)) for _ in range(COMPARED)]
    for expression, (faces, total) in zip(expressions, d20("record", expressions), strict=True):
        ours = rollwright.roll(expression, dice=faces).total
        assert ours == total, f"{expression} with {faces}: d20 gives {total}, Rollwright {ours}"
    print(f"\nGiven the same faces, d20 and Rollwright agree on all {COMPARED:,} generated rolls.")


def _race(name: str, rollers: list[Roller], batch: Callable[[], list[str]], target: float):
    batches = (batch() for _ in range(ROUNDS))
    rounds = [[roller("time", each) for roller in rollers] for each in batches]
    theirs, ours = map(median, zip(*rounds))
    return [
        name,
        duration(theirs),
        duration(ours),
        ratio(theirs / ours, met=theirs >= target * ours),
    ]


def _processes() -> Iterator[list[str]]:
    lines = [[D20 / "python", "-c", "import d20; print(d20.roll('1d20+5'))"]]
    lines += [[MAIN / "rollwright", *command.split()] for command in COMMANDS]
    runs = [partial(subprocess.check_output, line, stdin=subprocess.DEVNULL) for line in lines]
    theirs, *times = map(median, zip(*[[once(run)[0] for run in runs] for _ in range(15)]))
    for command, ours in zip(COMMANDS, times):
        cost = ratio(ours / theirs, met=ours <= 1.5 * theirs)
        yield [f"`rollwright {command}`", duration(theirs), duration(ours), cost]


def main() -> None:
    chance, numbers = random.Random(1), iter(range(10**9))
    head = ("Work", "d20", "Rollwright", "Faster by")

    def unseen(terms: int) -> list[str]:
        sums = ([_term(chance, 1) for _ in range(terms)] for _ in range(1_000))
        return [" + ".join([*each, str(next(numbers))]) for each in sums]

    with _roller(D20, "d20") as d20, _roller(MAIN, "rollwright") as ours:
        _agree(d20, chance)
        both = [d20, ours]
        rows = (_race(f"`{e}`", both, lambda e=e: [e] * 2_000, 5) for e in REPEATED)
        table("A repeated roll (target 5×)", head, rows)
        kinds = {"One dice term and a number": 1, "Four dice terms and a number": 4}
        rows = (_race(name, both, partial(unseen, terms), 1.25) for name, terms in kinds.items())
        table("Expressions never seen before (target 1.25×)", head, rows)
    head = ("Command", "d20 one-liner", "Rollwright", "Cost")
    table("Whole processes (target: at most 1.5×)", head, _processes())


if __name__ == "__main__":
    main()
