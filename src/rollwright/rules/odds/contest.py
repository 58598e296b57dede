"""The odds of an opposed roll."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from fractions import Fraction
from functools import partial
from itertools import accumulate

from rollwright.dice.odds.expression import truncated
from rollwright.rules.check import Check
from rollwright.rules.drawing import dice_for
from rollwright.rules.odds.result import Inputs, Odds, refused
from rollwright.rules.odds.single import column, judged
from rollwright.rules.opposed import FLAGS, MIRROR, measure, standing


def weigh_contest(
    check: Check, inputs: Inputs, other: Check, theirs: Inputs, depth: int | None
) -> Odds:
    """The roller's chances of winning, and of each number of picks."""
    shown = inputs | {f"vs.{name}": value for name, value in theirs.items()}
    rule, other_rule = measure(check), measure(other)
    mine, yours = check.prepare(inputs), other.prepare(theirs)
    if reason := check.refusal(mine) or other.refusal(yours):
        return refused(shown, reason)
    columns, against = judged(other, yours, depth)
    ranked = sorted(zip(column(other_rule.run(columns), len(against.weights)), against.weights))
    scores = [score for score, _ in ranked]
    up_to = [0, *accumulate(weight for _, weight in ranked)]
    columns, draws = judged(check, mine, depth)
    own = column(rule.run(columns), len(draws.weights))
    standings: dict[str, int] = dict.fromkeys(MIRROR, 0)
    picks: dict[int, int] = defaultdict(int)
    below = [up_to[bisect_left(scores, score)] for score in own]
    above = [against.total - up_to[bisect_right(scores, score)] for score in own]
    level = [against.total - low - high for low, high in zip(below, above, strict=True)]
    for lead, opponents in ((1, below), (0, level), (-1, above)):
        stands = standing(check, lead)
        weights = [a * b for a, b in zip(draws.weights, opponents, strict=True)]
        standings[stands] += sum(weights)
        if check.picks:
            check.judge(flagged := columns | FLAGS[stands])
            counts = column(check.picks.count(flagged), len(weights))
            for count, weight in zip(counts, weights, strict=True):
                picks[count] += weight
    trees = tuple(tree for _, tree, _ in dice_for(check, mine) + dice_for(other, yours))
    total, cut = draws.total * against.total, partial(truncated, trees, depth)
    wins = Fraction(standings["win"], total)
    return Odds(shown, wins, total, cut, pick_weights=picks, standing_weights=standings)
