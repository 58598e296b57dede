"""Rolls with the library named, in that library's own environment. Jobs and answers are JSON."""

import json
import random
import sys
from importlib import import_module

from bench.measure import once


def timed(roll, expressions: list[str]) -> float:
    return once(lambda: [roll(each).total for each in expressions])[0] / len(expressions)


def recorded(roll, expression: str) -> tuple[list[int], int]:
    """The faces that d20 drew for a roll, in order, and its total."""
    faces, draw = [], random.randrange

    def spy(sides: int) -> int:
        faces.append((face := draw(sides)) + 1)
        return face

    random.randrange = spy
    try:
        return faces, roll(expression).total
    finally:
        random.randrange = draw


def main() -> None:
    roll = import_module(sys.argv[1]).roll
    roll("1d2kh1 + 1")
    random.seed(1)
    for line in sys.stdin:
        job, expressions = json.loads(line)
        answer = (
            timed(roll, expressions) if job == "time" else [recorded(roll, e) for e in expressions]
        )
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
