"""An absorbing Markov chain, solved over the rationals."""

from flint import fmpq, fmpq_mat, fmpz_mat

from rollwright.errors import Refused

Moves = tuple[dict[int, int], int]
"""From one state: the weight of each next state, and what they are out of. Endings are negative."""


def absorb(chain: list[Moves], endings: int) -> tuple[list[fmpq], fmpq]:
    """The chance of each ending from state 0, and the expected number of steps.

    Both follow from how often each state is visited. A state whose every way in is known is
    worked out directly. What remains, where scores can come round again, is one linear system.
    """
    sources = require_an_end(chain)
    arriving = [fmpq(1)] + [fmpq()] * (len(chain) + endings - 1)
    unknown = [len(each) for each in sources]
    ready, left, length = [] if unknown[0] else [0], set(range(len(chain))), fmpq()
    while ready:
        left.remove(state := ready.pop())
        moves, total = chain[state]
        share = arriving[state] / (total - moves.get(state, 0))
        length += share * total
        for target, weight in moves.items():
            arriving[target] += share * weight
            if target >= 0 and target != state:
                unknown[target] -= 1
                if not unknown[target]:
                    ready.append(target)
    chances = [arriving[-1 - ending] for ending in range(endings)]
    if left:
        *more, steps = _solve(chain, sorted(left), arriving, endings)
        chances, length = [a + b for a, b in zip(chances, more, strict=True)], length + steps
    return chances, length


def require_an_end(chain: list[Moves]) -> list[list[int]]:
    """Raises unless every state can reach an ending. Gives the ways in to each state."""
    sources: list[list[int]] = [[] for _ in chain]
    for state, (moves, _) in enumerate(chain):
        for target in moves:
            if target >= 0 and target != state:
                sources[target].append(state)
    stack = [state for state, (moves, _) in enumerate(chain) if min(moves) < 0]
    can_end = set(stack)
    while stack:
        found = [state for state in sources[stack.pop()] if state not in can_end]
        can_end.update(found)
        stack += found
    if len(can_end) < len(chain):
        raise Refused("This challenge can reach a score from which it could never end.")
    return sources


def _solve(chain: list[Moves], states: list[int], arriving: list[fmpq], endings: int) -> list[fmpq]:
    """What `states` send to each ending, and then the steps taken among them."""
    place = {state: index for index, state in enumerate(states)}
    system, leaving = fmpz_mat(len(states), len(states)), fmpz_mat(endings + 1, len(states))
    for state, index in place.items():
        moves, total = chain[state]
        system[index, index] = total - moves.get(state, 0)
        leaving[endings, index] = total
        for target, weight in moves.items():
            if target < 0:
                leaving[-1 - target, index] = weight
            elif target != state:
                system[place[target], index] = -weight
    shares = fmpq_mat(system).solve(fmpq_mat([[arriving[state]] for state in states]))
    return list((fmpq_mat(leaving) * shares).entries())
