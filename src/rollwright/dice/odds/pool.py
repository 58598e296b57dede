"""The odds of one dice term: finds the quickest method that fits its operators."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from math import comb, lcm

from flint import fmpq, fmpq_poly

from rollwright.dice.odds.budget import STEP, Budget, Plan, bulk, product_price
from rollwright.dice.odds.die import Deep, Die
from rollwright.dice.odds.keep import Face, plan_keep
from rollwright.dice.odds.multisets import multisets
from rollwright.dice.odds.weights import NEVER, Dense, Table, point
from rollwright.dice.terms import CLAMPS, KEEPS, Step

Score = Callable[[int], int] | Step | None
"""What a kept die adds to the total: a function of its value, 1 if it meets a `cs`, or itself."""


class Shape:
    """A term's steps as: those before any keep, one run of keeps, and those after."""

    def __init__(self, steps: list[Deep]) -> None:
        self.before: list[Deep] = []
        self.keeps: list[Step] = []
        self.after: list[Deep] = []
        self.grows = self.rekeeps = reordered = False
        for deep in steps:
            kind = deep[0].kind
            if kind in KEEPS and not reordered:
                self.keeps.append(deep[0])
            elif not self.keeps:
                self.before.append(deep)
                self.grows |= kind == "!"
            else:
                self.after.append(deep)
                self.rekeeps |= kind in KEEPS
                # A clamp never changes the order of dice, so it can wait until after the keeps.
                reordered |= kind not in CLAMPS

    def window(self, size: int) -> tuple[int, int]:
        start, stop = 0, size
        for step in self.keeps:
            first, last = step.window(stop - start)
            start, stop = start + first, start + last
        return start, stop


def plan_pool(die: Die, count: int, steps: list[Deep], score: Score) -> Plan[Dense]:
    """The total score of `count` dice."""
    budget = die.search.budget
    finish = Dense.dense if score is None else partial(_scored, score, budget)
    if not steps or not (shape := Shape(steps)).keeps:
        return _plan_sum(die.follow(die.fresh, steps, finish), count, budget)
    if not shape.rekeeps:
        scores = None
        if shape.after or score is not None:
            scores = cache(lambda value: die.follow(point(value), shape.after, finish))
        if not shape.grows:
            settled = die.follow(die.fresh, shape.before, Dense.dense)
            return _keeper(settled, scores, budget)(count, *shape.window(count))
        step, depth = shape.before[0]
        if len(shape.before) == 1 and step.high >= die.fresh.high:
            return _plan_exploding_keep(die, count, step, depth, shape, scores)
    total = NEVER
    for values, chance in multisets(die, count, steps).items():
        budget.spend(STEP * (10 + 10 * len(values)) + bulk(len(total), total.bits))
        total += point(sum(finish(point(value)).low for value in values)).scaled(chance)
    return total.plan()


def _scored(score: Callable[[int], int] | Step, budget: Budget, settled: Dense) -> Dense:
    if isinstance(score, Step):
        hit = settled.between(score.low, score.high).mass
        miss = settled.mass - hit
        return Dense(0, fmpq_poly([miss, hit])) if miss else Dense(1, fmpq_poly([hit]))
    budget.spend(STEP * len(settled))
    return settled.table().mapped(score).dense()


def _plan_sum(one: Dense, count: int, budget: Budget) -> Plan[Dense]:
    low, high, bits = one.low * count, one.high * count, one.bits * count
    if count > 1:
        budget.plan(2 * product_price(high - low + 1, bits))
    return Plan(low, high, high - low + 1, bits, lambda: one**count)


def _keeper(
    settled: Dense, scores: Callable[[int], Dense] | None, budget: Budget
) -> Callable[[int, int, int], Plan[Dense]]:
    """A planner for the kept dice among any number of dice like `settled`."""
    budget.spend(STEP * len(settled))
    table: Table = settled.table()
    faces: list[Face] = [(weight, value, None) for value, weight in table.weights.items()]
    spread_of = 1
    if scores is not None:
        budget.spend(25 * STEP * len(faces))
        found = [(weight, scores(value)) for weight, value, _ in faces]
        certain = all(each.poly.is_one() for _, each in found)
        spread_of = lcm(*(int(each.poly.denom()) for _, each in found))
        faces = []
        for weight, each in found:
            spread = None if certain else (each.poly * spread_of).numer()
            if faces and faces[-1][1:] == (each.low, spread):
                weight += faces.pop()[0]  # Neighbours that score alike are one face.
            faces.append((weight, each.low, spread))

    def plan(count: int, start: int, stop: int) -> "Plan[Dense]":
        budget.spend(STEP * (20 + len(faces)))
        if start == stop:
            return point(0).scaled(settled.mass**count).plan()
        return plan_keep(faces, table.total, spread_of, count, start, stop, budget)

    return plan


def _plan_exploding_keep(
    die: Die,
    count: int,
    step: Step,
    depth: int,
    shape: Shape,
    scores: Callable[[int], Dense] | None,
) -> Plan[Dense]:
    """When the top faces explode, the dice that did all rank above the dice that did not."""
    budget = die.search.budget
    hot, cold = die.fresh.split(step.low, step.high)
    chances: dict[tuple[tuple[int, int, int], ...], fmpq] = defaultdict(fmpq)
    for hots, colds, chance in _sizes(hot.mass, count, depth, die.search.uncut, budget):
        start, stop = shape.window(hots + colds)
        lower = (colds, min(start, colds), min(stop, colds))
        upper = (hots, max(start - colds, 0), max(stop - colds, 0))
        if len(hot) == 1:
            upper = (upper[2] - upper[1], 0, upper[2] - upper[1])
        chances[tuple(each if each[1] < each[2] else (0, 0, 0) for each in (lower, upper))] += (
            chance
        )
    keepers = [cache(_keeper(part.scaled(1 / part.mass), scores, budget)) for part in (cold, hot)]
    parts = [(chance, keepers[0](*a), keepers[1](*b)) for (a, b), chance in chances.items()]
    low = min(a.low + b.low for _, a, b in parts)
    high = max(a.high + b.high for _, a, b in parts)
    bits = max(chance.q.bit_length() + a.bits + b.bits for chance, a, b in parts)
    budget.plan(len(parts) * product_price(high - low + 1, bits))

    def run() -> Dense:
        once = cache(lambda plan: plan.run())
        return sum(((once(a) * once(b)).scaled(chance) for chance, a, b in parts), NEVER)

    return Plan(low, high, high - low + 1, bits, run)


def _sizes(
    again: fmpq, count: int, depth: int, uncut: bool, budget: Budget
) -> Iterator[tuple[int, int, fmpq]]:
    """The chance of each number of dice that show an exploding face, and of dice that do not."""
    bits = count * (depth + 1) * again.q.bit_length()
    budget.spend((count + 1) * (count * depth // 2 + 1) * (8 * STEP + 5 * bits))
    stops = fmpq_poly([(1 - again) * again**rolls for rolls in range(depth + 1)])
    for cut in range(1 if uncut else count + 1):
        chance = comb(count, cut) * again ** (cut * (depth + 1))
        for hots, each in enumerate((stops ** (count - cut) * chance).coeffs(), cut * (depth + 1)):
            yield hots, count - cut, each
