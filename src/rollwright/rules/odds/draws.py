"""Every way that a check's dice can fall, as columns for its formulas to run down."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from math import prod

from msgspec import Struct

from rollwright.dice.odds.die import Search
from rollwright.dice.odds.expression import count_explosions, plan_whole, truncated
from rollwright.dice.odds.joint import Joint, weigh_readings
from rollwright.dice.readings import OWN_VALUE
from rollwright.dice.syntax import Pool, unwrap, walk
from rollwright.errors import LimitError
from rollwright.rules.check import Check
from rollwright.rules.drawing import Dice

DRAWS = 500_000
STEPS = 60_000_000
"""The limit on draws times the size of the formulas that judge each."""

_REMEMBERED = 20_000


class Draws(Struct, frozen=True):
    columns: dict[str, list[int]]
    weights: list[int]
    total: int
    truncated: Callable[[], Fraction]


class _TooLargeToKeep(Exception):
    def __init__(self, draws: Draws) -> None:
        self.draws = draws


def every_draw(check: Check, dice: Dice, depth: int | None) -> Draws:
    try:
        draws = _remembered(dice, depth)
    except _TooLargeToKeep as large:
        draws = large.draws
    if len(draws.weights) > 500 and len(draws.weights) * formula_size(check) > STEPS:
        raise _too_many(len(draws.weights))
    return draws


@lru_cache(maxsize=512)
def formula_size(check: Check) -> int:
    return sum(len(walk(rule.node)) for rule in (*check.rules, *check.space.late.values()))


def _too_many(count: int) -> LimitError:
    return LimitError(
        f"The dice of this check can fall in {count:,} ways, which is past the work budget."
        " Put dice that are only added together under one name, or use a smaller depth."
    )


@lru_cache(maxsize=128)
def _remembered(dice: Dice, depth: int | None) -> Draws:
    search = Search(depth, sum(count_explosions(tree) for _, tree, _ in dice))
    parts: list[Joint] = []
    for _, tree, named in dice:
        readings, pool = tuple(reading for _, reading in named), unwrap(tree)
        if isinstance(pool, Pool) and readings != (OWN_VALUE,):
            parts.append(weigh_readings(pool, readings, search))
        else:
            table = plan_whole(tree, search).run().table()
            parts.append(({(v,): weight for v, weight in table.weights.items()}, table.total))
    count, total = prod(len(each) for each, _ in parts), prod(out_of for _, out_of in parts)
    if count > DRAWS or count * total.bit_length() > 1_000 * DRAWS:
        raise _too_many(count)
    columns, weights = {}, [1]
    for (_, _, named), (each, _) in zip(dice, parts, strict=True):
        inner = count // (len(weights) * len(each))
        for index, (name, _) in enumerate(named):
            columns[name] = stretch([values[index] for values in each], inner) * len(weights)
        weights = [before * weight for before in weights for weight in each.values()]
    cut = partial(truncated, tuple(tree for _, tree, _ in dice), depth)
    draws = Draws(columns, weights, total, cut)
    if count * (1 + total.bit_length() // 500) > _REMEMBERED:
        raise _TooLargeToKeep(draws)  # The cache keeps only what returns, so it stays small.
    return draws


def stretch(column: list[int], times: int) -> list[int]:
    """Each item of `column`, `times` over."""
    if times == 1:
        return column
    stretched: list[int] = []
    for item in column:
        stretched += [item] * times
    return stretched
