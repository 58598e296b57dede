"""Exact odds of expressions that are drawn at random, so that nobody has tuned for them.

The seed is today's date, or the number in SEED.
"""

import os
from collections.abc import Iterator
from datetime import date
from random import Random

from bench import odds_terms as terms
from bench.odds import report
from bench.odds_cases import long_challenge, race
from bench.odds_terms import Case, joined, number, plain


def _draw(random: Random, most: int) -> Iterator[Case]:
    """One expression of each kind, with pools of up to `most` dice."""

    def pool(times: int = 1) -> tuple[int, int]:
        return random.randint(most // 2, most) * times, random.choice((4, 6, 8, 10, 12, 20))

    def keeping() -> tuple[int, int, int]:
        count, sides = pool()
        return count, sides, random.randint(1, count - 1)

    def few() -> tuple[int, int, int, int]:
        count = random.randint(2, 2 + most // 4)
        return count, random.choice((6, 8, 10)), random.randint(1, count - 1), random.randint(3, 9)

    scale = 1 + most // 15
    yield plain(*pool(scale))
    yield terms.highest(*keeping())
    yield terms.lowest(*keeping())
    count, sides = pool()
    yield terms.middle(count, sides, random.randint(1, (count - 1) // 2))
    yield terms.exploding(*pool(), random.randint(2, 6))
    yield terms.exploding_highest(*few())
    yield terms.compounding_highest(*few())
    count, sides = pool(scale**2)
    yield terms.counting(count, sides, random.randint(2, sides))
    yield terms.rerolled_once(*pool(scale), random.randint(1, 3))
    yield terms.rerolled_highest(*keeping())
    yield terms.without_ones(*pool(scale))
    yield terms.rolled_count(plain(random.randint(1, most // 5), 8), pool()[1])
    yield joined(plain(*pool()), "+", plain(*pool()), "-", plain(*pool()))
    yield joined(plain(*pool()), ">=", plain(*pool()))
    yield joined(plain(*pool()), "*", plain(*pool()))
    yield joined(plain(*pool(scale)), "/", number(random.randint(2, 5)))
    yield joined(plain(*pool(scale)), "*", number(random.randint(2, 10)))
    yield long_challenge(2 + pool()[0] // 3, random.randint(6, 15))
    for twenty in (False, True):
        yield race(pool()[0] + 2, pool()[0], random.randint(6, 15), twenty=twenty)


def main() -> None:
    seed = int(os.environ.get("SEED") or date.today().strftime("%Y%m%d"))
    random = Random(seed)
    report([*_draw(random, 40), *_draw(random, 6)], f" drawn from seed {seed}", runs=3)


if __name__ == "__main__":
    main()
