"""The odds of a challenge."""

from fractions import Fraction
from functools import partial

from rollwright.dice.odds.expression import truncated
from rollwright.errors import Refused
from rollwright.rules.check import Check
from rollwright.rules.drawing import dice_for
from rollwright.rules.odds.chain import absorb
from rollwright.rules.odds.race import run_race
from rollwright.rules.odds.result import Inputs, Odds, refused, weighed
from rollwright.rules.odds.scores import explore, steady_shares
from rollwright.rules.play import require_open


def weigh_challenge(check: Check, inputs: Inputs, depth: int | None) -> Odds:
    values = check.prepare(inputs)
    try:
        check.require(values)
        require_open(check, values)
    except Refused as reason:
        return refused(inputs, str(reason))
    shares = steady_shares(check, inputs, depth)
    solved = run_race(check, inputs, shares) if shares else None
    weights, steps, total = solved or absorb(
        explore(check, inputs, depth, shares), len(check.endings)
    )
    cut = partial(truncated, tuple(tree for _, tree, _ in dice_for(check, values)), depth)
    odds = weighed(inputs, check.endings, weights, total, cut)
    odds.length = Fraction(steps, total)
    return odds
