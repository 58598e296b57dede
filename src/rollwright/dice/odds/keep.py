"""The odds of the dice that a keep or drop leaves.

Faces are taken from the lowest up. `waiting[m]` holds the weights of the scores so far in the
draws where m kept dice are still above the current face, and `waiting[0]` those that are done.
When the top dice are the kept ones, the dice above a face are simply a power of one polynomial,
so the faces are taken in short blocks and each block ends with one Horner evaluation.
"""

from functools import lru_cache
from math import comb, isqrt

from flint import fmpq_poly, fmpz, fmpz_poly

from rollwright.dice.odds.budget import STEP, Budget, Plan, bulk, product_price
from rollwright.dice.odds.weights import NEVER, Dense, point

Face = tuple[int, int, fmpz_poly | None]
"""A face's weight and what a kept die showing it scores: a number, plus a spread above that."""


def plan_keep(
    faces: list[Face],
    out_of: int,
    spread_of: int,
    count: int,
    start: int,
    stop: int,
    budget: Budget,
) -> Plan[Dense]:
    """The total score of the dice from `start` to `stop`, among `count` sorted from low to high.

    Weights are out of `out_of`, and every spread is out of `spread_of`.
    """
    kept = stop - start
    if not kept or not faces:
        return (NEVER if kept else point(0)).plan()
    low = min(score for _, score, _ in faces)
    high = max(
        score + (0 if spread is None else max(0, spread.degree())) for _, score, spread in faces
    )
    size = (high - low) * kept + 1
    bits = count * out_of.bit_length() + kept * (spread_of - 1).bit_length()
    mirrored = start < count - stop
    top = min(start, count - stop)
    block = len(faces) if top else _block(faces, kept)
    budget.plan(_price(faces, size, bits, kept, top, count, block))

    def run() -> Dense:
        ordered = [_mirror(face) for face in reversed(faces)] if mirrored else faces
        least, weights = _keep(ordered, count, kept, top, block)
        total = fmpz(out_of) ** count * fmpz(spread_of) ** kept
        result = Dense(least, fmpq_poly(weights, total))
        return -result if mirrored else result

    return Plan(low * kept, high * kept, size, bits, run)


def _mirror(face: Face) -> Face:
    weight, score, spread = face
    if spread is None:
        return weight, -score, None
    return weight, -score - max(0, spread.degree()), fmpz_poly(spread.coeffs()[::-1])


def _block(faces: list[Face], kept: int) -> int:
    """Longer blocks need fewer evaluations, but each face in one costs `kept` squared steps."""
    if faces[0][2] is not None:
        return len(faces)
    block = 3 * isqrt(len(faces) * faces[0][0].bit_length()) // (kept + 2)
    return block if block > 2 else 1


def _price(
    faces: list[Face], size: int, bits: int, kept: int, top: int, count: int, block: int
) -> int:
    whole = product_price(size, bits)
    entries = len(faces) * (kept + top + 2) * (3 * STEP + bits * (bits // 2_000 + 1) // 2)
    if kept == 1 and not top and faces[0][2] is None:
        return whole + entries
    blocks = -(-len(faces) // block)
    if block == 1:
        return entries + blocks * whole * kept.bit_length() // 4
    widest = max(spread.length() if spread else 1 for _, _, spread in faces)
    step = 3 * STEP + bulk(size // blocks, bits) * min(widest, 30) // 6
    finishing = top * kept * (STEP + bits)
    return entries + len(faces) * (kept * kept * step // 2 + finishing) + blocks * whole * kept // 6


def _keep(faces: list[Face], count: int, kept: int, top: int, block: int) -> tuple[int, fmpz_poly]:
    """The lowest total and the weights from there up, with `top` dice dropped above the kept."""
    least = min(score for _, score, _ in faces)
    if kept == 1 and not top and faces[0][2] is None:
        return least, _highest(faces, count, least)
    total = fmpz_poly()
    above = _together(faces, least)
    below, over = fmpz(0), fmpz(sum(weight for weight, _, _ in faces))
    floors = [least] * len(faces)
    floor = faces[-1][1]
    for index in reversed(range(len(faces))):
        floor = floors[index] = min(floor, faces[index][1])
    for first in range(0, len(faces), block):
        floor, waiting = floors[first], None
        for weight, score, spread in faces[first : first + block]:
            over -= weight
            entries = _entries(count, kept, top, fmpz(weight), below, over)
            below += weight
            if block > 1 or spread is not None:
                waiting = _advance(waiting, entries, (weight, score - floor, spread), top, over)
        above -= _together(faces[first : first + block], least)
        rest = above.right_shift(floor - least)
        if waiting is None and score == floor:
            part = fmpz_poly(entries)(rest)
        else:
            waiting = waiting or _advance(None, entries, (weight, score - floor, None), top, over)
            part = waiting[-1]
            for each in waiting[-2::-1]:
                part = part * rest + each
        total += part.left_shift((floor - least) * kept)
    return least * kept, total


def _highest(faces: list[Face], count: int, least: int) -> fmpz_poly:
    row = [0] * (max(score for _, score, _ in faces) - least + 1)
    so_far = before = 0
    for weight, score, _ in faces:
        so_far += weight
        at_most = so_far**count
        row[score - least] += at_most - before
        before = at_most
    return fmpz_poly(row)


def _together(faces: list[Face], least: int) -> fmpz_poly:
    """The weights of one kept die's score, if it shows any of `faces`."""
    first = min(score for _, score, _ in faces)
    row = [0] * (max(score for _, score, _ in faces) - first + 1)
    spreads = fmpz_poly()
    for weight, score, spread in faces:
        if spread is None:
            row[score - first] += weight
        else:
            spreads += (spread * weight).left_shift(score - first)
    return (spreads + fmpz_poly(row)).left_shift(first - least)


def _entries(count: int, kept: int, top: int, weight: fmpz, below: fmpz, over: fmpz) -> list[fmpz]:
    """By m: the ways for the lowest kept die to show this face with m kept dice above it."""
    dropped = count - kept - top
    ways: list[fmpz] = []
    up_to, too_low = weight + below, below ** (dropped + 1)
    # The ways for so many dice to be no higher, with at most `dropped` of them lower.
    enough = up_to**dropped
    for lower, higher in _binomials(count, dropped):
        enough = up_to * enough - lower * too_low
        too_low *= weight
        ways.append(enough * higher)
    ways.reverse()
    return [fmpz_poly(ways[: top + 1])(over), *ways[top + 1 :]] if top else ways


@lru_cache(maxsize=8)
def _binomials(count: int, dropped: int) -> list[tuple[fmpz, fmpz]]:
    """The same for every face: for each number of dice that are no higher than it, from few up."""
    choose = fmpz.bin_uiui
    return [(choose(n - 1, dropped), choose(count, n)) for n in range(dropped + 1, count + 1)]


def _advance(
    waiting: list[fmpz_poly] | None, entries: list[fmpz], face: Face, top: int, over: fmpz
) -> list[fmpz_poly]:
    """`waiting` after one more face: some waiting dice show it, or the kept dice start on it."""
    weight, shift, spread = face
    kept = len(entries)
    spreads = None if spread is None else [spread**dice for dice in range(kept + 1)]
    weights = [fmpz(weight) ** dice for dice in range(kept + top)]
    after = []
    for left, entry in enumerate(entries):
        # Horner's rule in x^shift, from the draws that put the most dice on this face.
        part = spreads[kept - left] * entry if spreads else fmpz_poly([entry])
        if waiting is None:
            after.append(part.left_shift(shift * (kept - left)))
            continue
        for were in range(kept - 1, left, -1):
            dice, pool = were - left, were + top
            ways = weights[dice] * comb(pool, dice)
            if top and not left:
                ways = fmpz_poly([comb(pool, n) * weights[pool - n] for n in range(top + 1)])(over)
            part = part.left_shift(shift) + waiting[were] * (
                spreads[dice] * ways if spreads else ways
            )
        after.append(part.left_shift(shift) + waiting[left])
    return after
