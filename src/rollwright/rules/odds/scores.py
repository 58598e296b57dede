"""The scores that a challenge can reach, and the moves between them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, filterfalse, repeat
from math import gcd
from operator import add, itemgetter

from rollwright.dice.formula import Value
from rollwright.errors import LimitError
from rollwright.rules.check import Check
from rollwright.rules.drawing import deciding
from rollwright.rules.odds.draws import formula_size
from rollwright.rules.odds.loops import Moves
from rollwright.rules.odds.result import Inputs
from rollwright.rules.odds.single import column, judged

SCORES = 2_500
_STEPS = 8_000_000

Score = tuple[int, ...]
Shares = dict[int, int]
"""The weight of each outcome, by its row number."""
Step = tuple[Sequence[Score], Sequence[int], int]
"""The scores that one roll can lead to, their weights, and the sum of those."""


def explore(check: Check, inputs: Inputs, depth: int | None, shares: Shares | None) -> list[Moves]:
    """The moves from each open score, numbered as found. Ending n is numbered -1 - n."""
    if shares:
        step = partial(_step_all, check, inputs, shares)
    else:
        step = partial(_step_each, check, inputs, depth, [0])
    frontier = [opening(check, inputs)]
    numbers, steps, opened = {frontier[0]: 0}, list[Step](), 1
    while frontier:
        steps += (latest := step(frontier))
        reached = chain.from_iterable(map(itemgetter(0), latest))
        new = [*filterfalse(numbers.__contains__, dict.fromkeys(reached))]
        frontier = []
        endings = column(check.ending(values_at(check, inputs, new)), len(new)) if new else []
        for score, ending in zip(new, endings):
            numbers[score] = opened if ending < 0 else -1 - ending
            if ending < 0:
                frontier.append(score)
                opened += 1
        check_scores(opened)
    number = numbers.__getitem__
    return [([*map(number, after)], weights, total) for after, weights, total in steps]


def check_scores(opened: int) -> None:
    if opened > SCORES:
        raise LimitError(
            f"This challenge can stand at more than the limit of {SCORES:,} open scores."
            " Lower what it takes to end, and give each tally a floor and a ceiling."
        )


def opening(check: Check, inputs: Inputs) -> Score:
    return tuple([int(inputs[name]) for name in check.spec.tallies])


def values_at(check: Check, inputs: Inputs, scores: Collection[Score]) -> dict[str, Value]:
    """Prepared values, with a column of `scores` for each tally."""
    return check.prepare(inputs | dict(zip(check.spec.tallies, map(list, zip(*scores)))))


def steady_shares(check: Check, inputs: Inputs, depth: int | None) -> Shares | None:
    """The outcomes' weights, if they are the same at every score and alone decide the move."""
    space = check.space
    judging = [*deciding(check), *(name for row in check.outcomes for name in row.when.names)]
    adding = {name for row in check.outcomes for rule in row.tally.values() for name in rule.names}
    if space.behind(judging) & set(check.spec.tallies) or space.behind(adding) & space.rolled:
        return None
    columns, draws = judged(check, check.prepare(inputs), depth)
    weights: Shares = defaultdict(int)
    for index, weight in zip(column(columns[".outcome"], len(draws.weights)), draws.weights):
        weights[index] += weight
    return dict(zip(weights, _reduced(weights.values())[0]))


def _step_all(check: Check, inputs: Inputs, shares: Shares, scores: list[Score]) -> list[Step]:
    values, weights = values_at(check, inputs, scores), [*shares.values()]
    afters = [_after(check, index, values, len(scores)) for index in shares]
    return [*zip(zip(*afters), repeat(weights), repeat(sum(weights)))]


def _reduced(weights: Collection[int]) -> tuple[list[int], int]:
    common = gcd(*weights)
    return [weight // common for weight in weights], sum(weights) // common


def _after(check: Check, outcome: int, values: dict[str, Value], length: int) -> list[Score]:
    """The scores that `outcome` leads to, down the columns of `values`."""
    adds, after = check.outcomes[outcome].tally, []
    for name in check.spec.tallies:
        now = column(values[name], length)
        after.append(map(add, now, column(adds[name].run(values), length)) if name in adds else now)
    return [*zip(*after)]


def _step_each(
    check: Check, inputs: Inputs, depth: int | None, work: list[int], scores: list[Score]
) -> list[Step]:
    steps: list[Step] = []
    for score in scores:
        values = check.prepare(inputs | dict(zip(check.spec.tallies, score, strict=True)))
        columns, draws = judged(check, values, depth)
        work[0] += (len(draws.weights) + 10) * formula_size(check)
        if work[0] > _STEPS:
            raise LimitError("This challenge is past the work budget. Use fewer scores or dice.")
        outcomes, moves = (
            column(columns[".outcome"], len(draws.weights)),
            defaultdict[Score, int](int),
        )
        for index in set(outcomes):
            rows = [n for n, outcome in enumerate(outcomes) if outcome == index]
            own = {k: [v[n] for n in rows] if type(v) is list else v for k, v in columns.items()}
            for n, after in zip(rows, _after(check, index, own, len(rows)), strict=True):
                moves[after] += draws.weights[n]
        steps.append((list(moves), *_reduced(moves.values())))
    return steps
