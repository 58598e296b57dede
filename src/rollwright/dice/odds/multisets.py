"""The last resort for a pool: list every set of values that it can end as."""

from collections import defaultdict
from functools import cache, reduce
from itertools import groupby

from flint import fmpq

from rollwright.dice.odds.budget import STEP, Budget
from rollwright.dice.odds.die import Deep, Die
from rollwright.dice.odds.weights import Dense, point
from rollwright.dice.terms import KEEPS, Step

Values = tuple[int, ...]


class Multisets:
    """Chances of sorted values. `ahead` is a coming keep, which lets dice be dropped early."""

    bits = 0

    def __init__(self, chances: dict[Values, fmpq], budget: Budget, ahead: Step | None) -> None:
        self.chances, self.budget, self.ahead = chances, budget, ahead

    def __len__(self) -> int:
        return len(self.chances)

    def _new(self, pairs: list[tuple[Values, fmpq]]) -> "Multisets":
        chances: dict[Values, fmpq] = defaultdict(fmpq)
        for values, chance in pairs:
            chances[values] += chance
        return Multisets(chances, self.budget, self.ahead)

    def __add__(self, other: "Multisets") -> "Multisets":
        self.budget.spend(2 * STEP * (len(self) + len(other) + 2))
        return self._new([*self.chances.items(), *other.chances.items()])

    def __mul__(self, other: "Multisets") -> "Multisets":
        longest = sum(max(map(len, each.chances), default=0) for each in (self, other))
        bits = sum(c.q.bit_length() for e in (self, other) for c in list(e.chances.values())[-1:])
        self.budget.spend((len(self) * len(other) + 2) * (5 * STEP + 30 * longest + 4 * bits))
        return self._new(
            [
                (_keep(tuple(sorted(left + right)), self.ahead), chance * times)
                for left, chance in self.chances.items()
                for right, times in other.chances.items()
            ]
        )

    def kept(self, step: Step) -> "Multisets":
        self.budget.spend(4 * STEP * len(self))
        return self._new([(_keep(values, step), chance) for values, chance in self.chances.items()])


def _keep(values: Values, step: Step | None) -> Values:
    return values if step is None else values[slice(*step.window(len(values)))]


def multisets(die: Die, count: int, steps: list[Deep]) -> dict[Values, fmpq]:
    """The chance of each sorted set of kept values."""
    budget = die.search.budget
    runs = [list(run) for _, run in groupby(steps, key=lambda deep: deep[0].kind in KEEPS)]
    if not runs or runs[0][0][0].kind in KEEPS:
        runs.insert(0, [])
    pool = None
    for index in range(0, len(runs), 2):
        keeps = [step for step, _ in runs[index + 1]] if runs[index + 1 :] else []
        ahead = keeps[0] if keeps and keeps[0].kind in ("kh", "kl") else None
        pool = _act(die, count, pool, runs[index], Multisets({(): fmpq(1)}, budget, ahead))
        pool = reduce(Multisets.kept, keeps, pool)
    assert pool is not None
    return pool.chances


def _act(
    die: Die, count: int, pool: Multisets | None, steps: list[Deep], empty: Multisets
) -> Multisets:
    """Each die of `pool`, or of `count` fresh dice, after `steps`."""

    def finish(settled: Dense) -> Multisets:
        empty.budget.spend(3 * STEP * len(settled))
        table = settled.table()
        return empty._new([((v,), fmpq(w, table.total)) for v, w in table.weights.items()])

    if pool is None:
        return reduce(Multisets.__mul__, [die.follow(die.fresh, steps, finish)] * count, empty)
    one = cache(lambda value: die.follow(point(value), steps, finish))
    pairs: list[tuple[Values, fmpq]] = []
    for values, chance in pool.chances.items():
        after = reduce(Multisets.__mul__, map(one, values), empty._new([((), chance)]))
        pairs += after.chances.items()
    return empty._new(pairs)
