"""The odds of a challenge: find every score that it can reach, then solve the chain."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import partial
from math import gcd

from rollwright.dice.formula import Value
from rollwright.dice.odds.expression import truncated
from rollwright.errors import LimitError, Refused
from rollwright.rules.check import Check
from rollwright.rules.drawing import deciding, dice_for
from rollwright.rules.odds.chain import absorb
from rollwright.rules.odds.draws import formula_size
from rollwright.rules.odds.loops import Moves
from rollwright.rules.odds.result import Inputs, Odds, refused, weighed
from rollwright.rules.odds.single import column, judged
from rollwright.rules.play import require_open

SCORES = 2_500
_STEPS = 8_000_000

Score = tuple[int, ...]
Step = tuple[Sequence[Score], Sequence[int], int]
"""The scores that one roll can lead to, their weights, and the sum of those."""


def weigh_challenge(check: Check, inputs: Inputs, depth: int | None) -> Odds:
    values = check.prepare(inputs)
    try:
        check.require(values)
        require_open(check, values)
    except Refused as reason:
        return refused(inputs, str(reason))
    weights, steps, total = absorb(explore(check, inputs, depth), len(check.endings))
    cut = partial(truncated, tuple(tree for _, tree, _ in dice_for(check, values)), depth)
    odds = weighed(inputs, check.endings, weights, total, cut)
    odds.length = Fraction(steps, total)
    return odds


def explore(check: Check, inputs: Inputs, depth: int | None) -> list[Moves]:
    """The moves from each open score, numbered as found. Ending n is numbered -1 - n."""
    step = _stepper(check, inputs, depth)
    frontier = [tuple(int(inputs[name]) for name in check.spec.tallies)]
    numbers, steps, opened = {frontier[0]: 0}, list[Step](), 1
    while frontier:
        steps += (latest := step(frontier))
        new = list(
            {score: None for after, _, _ in latest for score in after if score not in numbers}
        )
        frontier = []
        endings = column(check.ending(_at(check, inputs, new)), len(new)) if new else []
        for score, ending in zip(new, endings):
            numbers[score] = opened if ending < 0 else -1 - ending
            if ending < 0:
                frontier.append(score)
                opened += 1
        if opened > SCORES:
            raise LimitError(
                f"This challenge can stand at more than the limit of {SCORES:,} open scores."
                " Lower what it takes to end, and give each tally a floor and a ceiling."
            )
    number = numbers.__getitem__
    return [([*map(number, after)], weights, total) for after, weights, total in steps]


def _at(check: Check, inputs: Inputs, scores: list[Score]) -> dict[str, Value]:
    columns = map(list, zip(*scores, strict=True))
    return check.prepare(inputs | dict(zip(check.spec.tallies, columns, strict=True)))


def _stepper(
    check: Check, inputs: Inputs, depth: int | None
) -> Callable[[list[Score]], list[Step]]:
    space, tallies = check.space, check.spec.tallies
    judging = [*deciding(check), *(name for row in check.outcomes for name in row.when.names)]
    adding = {name for row in check.outcomes for rule in row.tally.values() for name in rule.names}
    if space.behind(judging) & set(tallies) or space.behind(adding) & space.rolled:
        return partial(_step_each, check, inputs, depth, [0])
    # The score has no say in how a roll comes out, so judge the dice once for all scores.
    columns, draws = judged(check, check.prepare(inputs), depth)
    weights: dict[int, int] = defaultdict(int)
    for index, weight in zip(column(columns[".outcome"], len(draws.weights)), draws.weights):
        weights[index] += weight
    shares, total = _reduced(weights.values())

    def step(scores: list[Score]) -> list[Step]:
        values = _at(check, inputs, scores)
        afters = [_after(check, index, values, len(scores)) for index in weights]
        return [(after, shares, total) for after in zip(*afters)]

    return step


def _reduced(weights: Collection[int]) -> tuple[list[int], int]:
    common = gcd(*weights)
    return [weight // common for weight in weights], sum(weights) // common


def _after(check: Check, outcome: int, values: dict[str, Value], length: int) -> list[Score]:
    """The scores that `outcome` leads to, down the columns of `values`."""
    adds, after = check.outcomes[outcome].tally, []
    for name in check.spec.tallies:
        now = column(values[name], length)
        after.append(
            map(int.__add__, now, column(adds[name].run(values), length)) if name in adds else now
        )
    return list(zip(*after, strict=True))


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
