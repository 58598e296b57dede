"""The odds of several readings of one pool together, such as its highest die and its sixes."""

from collections import defaultdict
from math import comb, lcm

from flint import fmpq

from rollwright.dice.odds.budget import STEP, VALUES, refuse
from rollwright.dice.odds.die import Deep, Die, Search
from rollwright.dice.odds.expression import forms
from rollwright.dice.odds.multisets import multisets
from rollwright.dice.odds.pool import Shape, plan_pool
from rollwright.dice.odds.weights import Dense
from rollwright.dice.readings import OWN_VALUE, Reading
from rollwright.dice.syntax import Pool
from rollwright.dice.terms import CLAMPS, EXPLOSIONS

Joint = tuple[dict[tuple[int, ...], int], int]
"""Weights by the values of the readings, and what they are out of."""


def weigh_readings(pool: Pool, readings: tuple[Reading, ...], search: Search) -> Joint:
    parts = []
    for chance, count, term in forms(pool, search):
        own = Reading("count", term.counting.low, term.counting.high) if term.counting else None
        asked = [own if own and each == OWN_VALUE else each for each in readings]
        weights, total = _one(Die(term.sides, search), count, search.deepen(term, count), asked)
        parts.append((weights, chance / total))
    return _gather(parts)


def _gather(parts: list[tuple[dict[tuple[int, ...], int], fmpq]]) -> Joint:
    total = lcm(*(int(unit.q) for _, unit in parts))
    gathered: dict[tuple[int, ...], int] = defaultdict(int)
    for weights, unit in parts:
        factor = int((unit * total).p)
        for values, weight in weights.items():
            gathered[values] += weight * factor
    return gathered, total


def _one(die: Die, count: int, steps: list[Deep], readings: list[Reading]) -> Joint:
    shape = Shape(steps)
    if not shape.grows and all(step.kind in CLAMPS for step, _ in shape.after):
        settled = die.follow(die.fresh, shape.before + shape.after, Dense.dense)
        return _by_face(die.search, settled, count, shape.window(count), readings)
    if all(each.additive for each in readings):
        return _packed(die, count, steps, readings)
    sets = multisets(die, count, steps)
    die.search.budget.spend(20 * STEP * len(sets) * len(readings))
    return _gather(
        [({tuple(r.read(values) for r in readings): 1}, c) for values, c in sets.items()]
    )


def _by_face(
    search: Search, settled: Dense, count: int, window: tuple[int, int], readings: list[Reading]
) -> Joint:
    """Deal the dice out to the faces from the lowest up, keeping only the readings so far."""
    table, (start, stop) = settled.table(), window
    states = {0: {(0,) * len(readings): 1}}
    last = max(table.weights)
    for face, weight in table.weights.items():
        after: dict[int, dict[tuple[int, ...], int]] = defaultdict(lambda: defaultdict(int))
        for used, weights in states.items():
            options = range(count - used if face == last else 0, count - used + 1)
            price = STEP * (1 + len(readings)) + count * table.total.bit_length() // 4
            search.budget.spend(len(options) * (len(weights) + 3) * price)
            for dice in options:
                ways = comb(count - used, dice) * weight**dice
                low, high = (min(max(end, start), stop) for end in (used, used + dice))
                shown, into = (face, high - low, low - start, stop - high), after[used + dice]
                for values, so_far in weights.items():
                    if low < high:
                        values = tuple([r.add(v, *shown) for r, v in zip(readings, values)])
                    into[values] += so_far * ways
        states = after
    return states[count], table.total**count


def _packed(die: Die, count: int, steps: list[Deep], readings: list[Reading]) -> Joint:
    """Sums and counts add die by die, so write them as the digits of one score and add that."""
    most = count
    for step, depth in steps:
        most *= depth + 1 if step.kind in EXPLOSIONS else 1
    # Counts never pass `most` and are never negative. The sum can be, so it takes the top digit.
    order = sorted(set(readings), key=lambda each: each.kind == "sum")
    base = most + 1
    if base ** (len(order) - 1) > VALUES:
        refuse()
    plan = plan_pool(
        die, count, steps, lambda value: sum(r.add(0, value) * base**i for i, r in enumerate(order))
    )
    table = plan.run().table()
    weights = {}
    for score, weight in table.weights.items():
        digits = {}
        for reading in order[:-1]:
            score, digits[reading] = divmod(score, base)
        digits[order[-1]] = score
        weights[tuple(digits[each] for each in readings)] = weight
    return weights, table.total
