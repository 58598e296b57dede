"""The odds of a challenge."""

from fractions import Fraction
from functools import partial

from rollwright.dice.odds.expression import truncated
from rollwright.errors import Refused
from rollwright.rules.check import Check
from rollwright.rules.drawing import dice_for
from rollwright.rules.odds.chain import Solved, absorb
from rollwright.rules.odds.result import Inputs, Odds, refused, weighed
from rollwright.rules.odds.scores import (
    SCORES,
    Score,
    Shares,
    explore,
    opening,
    scores_after,
    steady_shares,
    values_at,
)
from rollwright.rules.odds.single import column
from rollwright.rules.play import require_open

_SHORT = 200
"""With weights of up to this many bits, no race of `SCORES` scores is past the work budget."""


def weigh_challenge(check: Check, inputs: Inputs, depth: int | None) -> Odds:
    values = check.prepare(inputs)
    try:
        check.require(values)
        require_open(check, values)
    except Refused as reason:
        return refused(inputs, str(reason))
    shares = steady_shares(check, inputs, depth)
    solved = _race(check, inputs, shares) if shares else None
    weights, steps, total = solved or absorb(
        explore(check, inputs, depth, shares), len(check.endings)
    )
    cut = partial(truncated, tuple(tree for _, tree, _ in dice_for(check, values)), depth)
    odds = weighed(inputs, check.endings, weights, total, cut)
    odds.length = Fraction(steps, total)
    return odds


def _race(check: Check, inputs: Inputs, shares: Shares) -> Solved | None:
    """Carry the chances forward a roll at a time, with no chain to build or solve.

    This gives up if a score comes up after two different numbers of rolls.
    """
    total = sum(shares.values())
    scores, amounts = [opening(check, inputs)], [1]
    seen, ended, steps, scale = set[Score](), [0] * len(check.endings), 0, 1
    while scores:
        known = len(seen)
        seen.update(scores)
        if len(seen) < known + len(scores) or len(seen) > SCORES or total.bit_length() > _SHORT:
            return None
        values = values_at(check, inputs, scores)
        reached: dict[Score, int] = {}
        for outcome, share in shares.items():
            for score, amount in zip(scores_after(check, outcome, values, len(scores)), amounts):
                reached[score] = reached.get(score, 0) + amount * share
        ended = [each * total for each in ended]
        steps, scale = (steps + sum(amounts)) * total, scale * total
        endings = column(check.ending(values_at(check, inputs, scores := [*reached])), len(scores))
        if max(endings) >= 0:
            for score, ending in zip(scores, endings):
                if ending >= 0:
                    ended[ending] += reached.pop(score)
        scores, amounts = [*reached], [*reached.values()]
    return ended, steps, scale
