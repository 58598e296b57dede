"""Where chance comes out of a set of states that can all reach each other."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from math import isqrt

from flint import fmpq, fmpq_mat

from rollwright.dice.odds.budget import PLANNED
from rollwright.errors import LimitError

Moves = tuple[Sequence[int], Sequence[int], int]
"""From one state: the next states, their weights, and the sum of those. Endings are negative."""

STEPS = -(10**6)
"""A make-believe ending that collects the number of steps taken."""

_START = STEPS - 1
_DENSE = 60
"""This many states are quicker to solve as one matrix than to take apart."""
_FILL = 600

Rows = dict[int, dict[int, fmpq | int]]


def check_price(chain: list[Moves], parts: list[list[int]]) -> None:
    """Refuse a chain whose solution would pass the work budget, before starting on it."""
    # Numbers can grow to the length of every total together, and must be reduced at the end.
    price, bits = sum([total.bit_length() for _, _, total in chain]) ** 2 // 40, 0
    for part in parts:
        if len(part) > 1:
            own = sum(chain[state][2].bit_length() for state in part)
            bits += own
            # The widest move says how many states stay tangled when the rest are taken out.
            moves = max(len(set(chain[state][0])) for state in part)
            core = min(len(part), max(_DENSE, moves * isqrt(len(part)) * (moves > 2)))
            price += core**3 + core * bits * (own // 150 + 4 * core) + len(part) * own * isqrt(own)
    if price > PLANNED:
        raise LimitError("This challenge is past the work budget. Use fewer scores or dice.")


def cross(
    chain: list[Moves], part: list[int], arriving: dict[int, int]
) -> tuple[list[int], list[int], int]:
    """What `arriving` sends on from `part`: the targets, their amounts, and a common divisor.

    A state's row holds its moves, and minus its total against itself.
    """
    rows: Rows = {_START: dict(arriving)}
    for state in part:
        targets, weights, total = chain[state]
        row = rows[state] = {state: -total, STEPS: total}
        for target, weight in zip(targets, weights):
            row[target] = row.get(target, 0) + weight
    if len(part) > _DENSE:
        _take_out(rows)
    start = rows.pop(_START)
    inside = {state: index for index, state in enumerate(rows)}
    beyond = {target for row in (start, *rows.values()) for target in row} - inside.keys()
    outside = {target: index for index, target in enumerate(beyond)}
    system, exits = fmpq_mat(len(inside), len(inside)), fmpq_mat(len(outside), len(inside))
    for state, index in inside.items():
        for target, amount in rows[state].items():
            if target in inside:
                system[inside[target], index] = amount
            else:
                exits[outside[target], index] = amount

    def column(places: dict[int, int]) -> fmpq_mat:
        return fmpq_mat(len(places), 1, [start.get(each, 0) for each in places])

    flows, divisor = (column(outside) - exits * system.solve(column(inside))).numer_denom()
    return list(outside), list(map(int, flows.entries())), int(divisor)


def _take_out(rows: Rows) -> None:
    """Route the ways in to a state straight to its ways out, always where that is least work."""
    sources: dict[int, set[int]] = {state: set() for state in rows}
    for state, row in rows.items():
        for target in (row.keys() & sources.keys()) - {state}:
            sources[target].add(state)
    merged: dict[int, int] = defaultdict(int)

    def effort(state: int) -> tuple[int, int, int]:
        # Among equals, the state that has absorbed the fewest others has the shortest numbers.
        return len(sources[state]) * len(rows[state]), merged[state], state

    queue = [effort(state) for state in rows if state != _START]
    heapify(queue)
    while len(rows) > _DENSE and (best := heappop(queue))[0] <= _FILL:
        if (state := best[2]) not in rows or best != effort(state):
            continue
        row, ways_in = rows.pop(state), sources.pop(state)
        leaving = -fmpq(row.pop(state))
        for source in ways_in:
            into = rows[source]
            share = into.pop(state) / leaving
            for target, amount in row.items():
                into[target] = share * amount + into.get(target, 0)
        onward = row.keys() & sources.keys()
        for target in onward:
            sources[target] = (sources[target] | ways_in) - {state, target}
        for neighbour in (onward | ways_in) - {_START}:
            merged[neighbour] += merged[state] + 1
            heappush(queue, effort(neighbour))
