"""An absorbing Markov chain, solved exactly.

The chain is split into parts whose states can all reach each other. Chance flows through the parts
in order, as whole numbers over one common scale, so only a part with a loop needs a linear solve.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import gcd

from rollwright.errors import Refused
from rollwright.rules.odds.loops import STEPS, Moves, check_price, cross

Solved = tuple[list[int], int, int]
"""The weight of each ending, the expected steps, and what both are out of."""

_UNSEEN = -1


def absorb(chain: list[Moves], endings: int) -> Solved:
    """Where the chain ends, from state 0."""
    ordered = parts(chain)
    check_price(chain, ordered)
    waiting: dict[int, int] = defaultdict(int, {0: 1})
    scale = 1
    for part in ordered:
        targets: Sequence[int]
        weights: Sequence[int]
        if len(part) > 1:
            arriving = {state: waiting.pop(state) for state in part if state in waiting}
            targets, weights, leaving = cross(chain, part, arriving)
            amount, steps = 1, 0
        else:
            amount = waiting.pop(state := part[0])
            targets, weights, steps = chain[state]
            leaving = steps
            if state in targets:
                targets, weights = zip(*[m for m in zip(targets, weights) if m[0] != state])
                leaving = sum(weights)
        share, short = divmod(amount, leaving)
        if short:
            factor = leaving // gcd(short, leaving)
            for target in waiting:
                waiting[target] *= factor
            scale, share = scale * factor, amount * factor // leaving
        waiting[STEPS] += share * steps
        for target, weight in zip(targets, weights):
            waiting[target] += share * weight
    return [waiting[-1 - ending] for ending in range(endings)], waiting[STEPS], scale


def parts(chain: list[Moves]) -> list[list[int]]:
    """The strongly connected parts, each before those it leads to. Raises if one has no way out.

    This is Tarjan's algorithm, with a state's place on the stack as its number.
    """
    if not any(True for state, moves in enumerate(chain) for to in moves[0] if 0 <= to <= state):
        return [[state] for state in range(len(chain))]  # Every move goes forward.
    done = len(chain)
    low = [0] + [_UNSEEN] * (done - 1)
    stack, path, found = [0], [(0, 0, iter(chain[0][0]))], []
    while path:
        state, place, onward = path[-1]
        for target in onward:
            if target >= 0 and low[target] == _UNSEEN:
                low[target] = len(stack)
                path.append((target, len(stack), iter(chain[target][0])))
                stack.append(target)
                break
        else:
            path.pop()
            reach = place
            for target in chain[state][0]:
                if target >= 0 and low[target] < reach:
                    reach = low[target]
            low[state] = reach
            if reach == place:
                found.append(part := stack[place:])
                del stack[place:]
                for each in part:
                    low[each] = done
    for part in found:
        inside = part if len(part) == 1 else set(part)
        if chain[part[0]][0][0] in inside and all(t in inside for s in part for t in chain[s][0]):
            raise Refused("This challenge can reach a score from which it could never end.")
    return found[::-1]
