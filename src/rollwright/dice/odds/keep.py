"""The odds of the dice that a keep or drop leaves.

Every draw is counted under the face of its lowest kept die. `entries[m]` holds the ways for that
die to show a face with m kept dice above it. If the top dice are the kept ones, those m dice are a
power of one polynomial, so a face costs one polynomial composition.

Where that is too many compositions, or dice are dropped at both ends, faces are taken in blocks.
Within a block the waiting dice are dealt to each face in turn. That is many small steps, so there a
polynomial is held as one whole number with a long digit for each weight, which GMP adds and shifts
several times as fast.
"""

from functools import lru_cache
from itertools import zip_longest
from math import ceil, isqrt, log2
from operator import mul

from flint import fmpq_poly, fmpz, fmpz_poly

from rollwright.dice.odds.budget import STEP, Budget, Plan, product_price
from rollwright.dice.odds.weights import NEVER, Dense, point

Face = tuple[int, int, fmpz_poly | None]
"""A face's weight and what a kept die showing it scores: a number, plus a spread above that."""

_ZERO, _ONE = fmpz(0), fmpz(1)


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
    kept, top = stop - start, count - stop
    if not kept or not faces:
        return (NEVER if kept else point(0)).plan()
    _, scores, spreads = zip(*faces)
    low, plain = min(scores), spreads[0] is None
    high = max(scores if plain else [at + max(0, by.degree()) for at, by in zip(scores, spreads)])
    size = (high - low) * kept + 1
    bits = ceil(count * log2(out_of) + kept * log2(spread_of)) + 1
    if mirrored := start < top:
        faces, top = [*map(_mirror, reversed(faces))], start
    block = _block(faces, kept, bits) if plain and not top else len(faces)
    single = plain and kept == 1 and not top
    composed = block == 1 and plain and not top and [*scores] == sorted(scores)
    whole, blocks = product_price(size, bits), -(-len(faces) // block)
    budget.plan(whole + len(faces) * (kept + top + 2) * (STEP + bits * (bits // 2_000 + 1) // 4))
    if not single:
        budget.plan((blocks - 1) * whole * kept.bit_length() // 4)
        budget.plan(0 if composed else _dealing_price(faces, size // blocks, bits, kept))

    def run() -> Dense:
        row: list[int] | fmpz_poly
        total, least = out_of**count * spread_of**kept, (-high if mirrored else low) * kept
        if single:
            row = _highest(faces, count, least, size)
        elif composed:
            row = _by_faces(faces, count, kept)
        else:
            width = total.bit_length() // 8 + 1
            packed = _by_blocks(faces, count, kept, top, block, 8 * width)
            row = _unpacked(packed, size, width)
        result = Dense(least, fmpq_poly(row, total))
        return -result if mirrored else result

    return Plan(low * kept, high * kept, size, bits, run)


def _mirror(face: Face) -> Face:
    weight, score, spread = face
    if spread is None:
        return weight, -score, None
    return weight, -score - max(0, spread.degree()), fmpz_poly(spread.coeffs()[::-1])


def _block(faces: list[Face], kept: int, bits: int) -> int:
    """Longer blocks need fewer evaluations, but each face in one costs `kept` squared steps."""
    block = 4 * isqrt(len(faces) * faces[0][0].bit_length()) // (kept + 2)
    return block if block > 2 and len(faces) * bits > 10_000 else 1


def _dealing_price(faces: list[Face], length: int, bits: int, kept: int) -> int:
    """For `_advance`, at every face. The waiting weights are up to `length` digits long.

    A block of one face deals nothing, but this price is also what bounds its memory.
    """
    factors = [
        kept * (weight.bit_length() + (spread.degree() if spread else 0) * bits + 3) // 64
        for weight, _, spread in faces
    ]
    words = length * bits // 64 * sum([3 + min(factor, 800) for factor in factors]) // 3
    return len(faces) * 30 * STEP + (kept + 2) ** 2 * (len(faces) * STEP + words) // 2


def _highest(faces: list[Face], count: int, least: int, size: int) -> list[int]:
    """The weights of the highest die alone."""
    row = [0] * size
    so_far = before = 0
    for weight, score, _ in faces:
        so_far += weight
        at_most = so_far**count
        row[score - least] += at_most - before
        before = at_most
    return row


def _by_faces(faces: list[Face], count: int, kept: int) -> fmpz_poly:
    """The weights from the lowest total up, where a higher face never scores less."""
    below, floor = sum([weight for weight, _, _ in faces]), faces[-1][1]
    total = above = fmpz_poly()
    for weight, score, _ in reversed(faces):
        below -= weight
        above = above.left_shift(floor - score)
        part = fmpz_poly(_entries(count, kept, 0, weight, below, 0))(above)
        total = total.left_shift((floor - score) * kept) + part
        above, floor = above + weight, score
    return total


def _by_blocks(faces: list[Face], count: int, kept: int, top: int, block: int, digit: int) -> fmpz:
    """The weights from the lowest total up, as digits of `digit` bits."""
    everything, floor = sum([weight for weight, _, _ in faces]), faces[-1][1]
    total, above, higher = _ZERO, _ZERO, 0
    for first in reversed(range(0, len(faces), block)):
        weights, scores, spreads = zip(*faces[first : first + block])
        fall = max(0, floor - min(scores))
        floor -= fall
        over = higher = higher + sum(weights)
        waiting: list[fmpz] = []
        own = _ZERO
        for weight, score, spread in zip(weights, scores, spreads):
            below, over, shift = everything - over, over - weight, (score - floor) * digit
            entries = _entries(count, kept, top, weight, below, over)
            face = weight, shift, None if spread is None else spread(_ONE << digit)
            waiting = _advance(waiting, entries, face, top, over)
            own += fmpz(weight) << shift
        above <<= fall * digit
        total = (total << fall * digit * kept) + _evaluate(waiting, above)
        above += own
    return total


def _unpacked(packed: fmpz, size: int, width: int) -> list[int]:
    digits, places = int(packed).to_bytes(size * width, "little"), range(0, size * width, width)
    return [int.from_bytes(digits[at : at + width], "little") for at in places]


def _evaluate(coefficients: list[fmpz], at: fmpz) -> fmpz:
    """Estrin's scheme, which multiplies long numbers by long ones where Horner's would not."""
    while len(coefficients) > 3:
        pairs = zip_longest(coefficients[::2], coefficients[1::2], fillvalue=_ZERO)
        coefficients, at = [low + high * at for low, high in pairs], at * at
    return fmpz_poly(coefficients)(at)


def _entries(count: int, kept: int, top: int, weight: int, below: int, over: int) -> list[fmpz]:
    """By m: the ways for the lowest kept die to show this face with m kept dice above it."""
    lower = _mostly(weight, below, count - kept - top, kept + top)
    ways = [*map(mul, reversed(lower), _choices(count, kept + top))]
    return [fmpz_poly(ways[: top + 1])(over), *ways[top + 1 :]] if top else ways


def _mostly(weight: int, other: int, most: int, length: int) -> list[fmpz]:
    """For `most` + 1 dice and on: the ways that all show `weight`, bar up to `most` on `other`."""
    own, either, too_many = fmpz(weight), fmpz(weight + other), fmpz(other) ** (most + 1)
    ways, found = either**most, []
    for choices in _growing_choices(most, length):
        found.append(ways := either * ways - choices * too_many)
        too_many *= own
    return found


@lru_cache(maxsize=8)
def _choices(dice: int, length: int) -> list[fmpz]:
    """The ways to choose none of `dice`, then one, and so on."""
    return [fmpz.bin_uiui(dice, chosen) for chosen in range(length)]


@lru_cache(maxsize=256)
def _growing_choices(chosen: int, length: int) -> list[fmpz]:
    """The ways to choose `chosen` dice from as many, then from one more, and so on."""
    return [fmpz.bin_uiui(chosen + more, chosen) for more in range(length)]


def _advance(
    waiting: list[fmpz],
    entries: list[fmpz],
    face: tuple[int, int, fmpz | None],
    top: int,
    over: int,
) -> list[fmpz]:
    """`waiting` after one more face: some waiting dice show it, or the kept dice start on it."""
    weight, shift, spread = face
    kept = len(entries)
    if spread is not None:
        entries = [entry * spread ** (kept - left) for left, entry in enumerate(entries)]
    if not waiting:
        return [entry << shift * (kept - left) for left, entry in enumerate(entries)]
    one = fmpz(weight) if spread is None else spread * weight
    powers = [one**dice for dice in range(kept)]
    after = []
    for left, part in enumerate(entries):
        if left or not top:
            ways = [*map(mul, _growing_choices(left + top, kept - left), powers)]
        else:  # The last kept die is on this face, and so may be some of the dropped ones.
            ways = [_ONE, *_mostly(weight, over, top, kept - 1)]
            if spread is not None:
                ways = [each * spread**dice for dice, each in enumerate(ways)]
        # Horner's rule, from the draws that put the most dice on this face.
        for each in map(mul, reversed(waiting), reversed(ways)):
            part = (part << shift) + each
        after.append(part)
    return after
