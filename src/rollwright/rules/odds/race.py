"""A challenge in which every roll adds fixed amounts, and more to the tallies than it takes away.

The sum of the tallies then only grows, so the chances can be carried forward a sum at a time, with
no chain to build or solve.
"""

from collections import defaultdict
from itertools import compress, repeat
from operator import add

from rollwright.rules.check import Check
from rollwright.rules.odds.chain import Solved
from rollwright.rules.odds.result import Inputs
from rollwright.rules.odds.scores import Score, Shares, check_scores, opening, values_at
from rollwright.rules.odds.single import column

_GROWTH = 200
"""The most bits that one roll may add to a weight. This keeps a race within the work budget."""


def run_race(check: Check, inputs: Inputs, shares: Shares) -> Solved | None:
    """None if the challenge is not such a race."""
    tallies, total, values = check.spec.tallies, sum(shares.values()), check.prepare(inputs)
    moves = []
    for outcome, share in shares.items():
        rules = check.outcomes[outcome].tally
        if any(check.space.behind(rule.names) & set(tallies) for rule in rules.values()):
            return None
        adds = [rules[name].run(values) if name in rules else 0 for name in tallies]
        if not 0 < (gain := sum(adds)) * total.bit_length() <= _GROWTH:
            return None
        moves.append((adds, gain, share * total ** (gain - 1)))
    # Once the tallies have gained n in all, weights are out of total to the power of n.
    waiting: dict[int, dict[Score, int]] = defaultdict(dict, {0: {opening(check, inputs): 1}})
    ended, steps, gained, opened = [0] * len(check.endings), 0, 0, 0
    while waiting:
        factor, gained = total ** (min(waiting) - gained), min(waiting)
        reached, ended = waiting.pop(gained), [each * factor for each in ended]
        values, amounts = values_at(check, inputs, reached), [*reached.values()]
        columns = [values[name] for name in tallies]
        endings = column(check.ending(values), len(amounts))
        if max(endings) >= 0:
            for ending, amount in zip(endings, amounts):
                if ending >= 0:
                    ended[ending] += amount
            going = [ending < 0 for ending in endings]
            amounts, *columns = ([*compress(each, going)] for each in (amounts, *columns))
        check_scores(opened := opened + len(amounts))
        steps = steps * factor + sum(amounts)
        for adds, gain, share in moves if amounts else ():
            into = waiting[gained + gain]
            after = [map(add, now, repeat(by)) if by else now for now, by in zip(columns, adds)]
            for score, amount in zip(zip(*after), amounts):
                into[score] = into.get(score, 0) + amount * share
    return ended, steps, total**gained
