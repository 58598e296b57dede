"""Chances by value: a polynomial where the values lie close together, else a table."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from itertools import compress, repeat
from operator import mul

from flint import fmpq, fmpq_poly, fmpz_poly

from rollwright.dice.odds.budget import VALUES, Plan, refuse


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class Table:
    """Whole-number weights by value, out of `total`."""

    __slots__ = ("total", "weights")

    def __init__(self, weights: dict[int, int], total: int) -> None:
        self.weights, self.total = weights, total

    @property
    def mass(self) -> fmpq:
        return fmpq(sum(self.weights.values()), self.total)

    @property
    def mean(self) -> fmpq:
        return fmpq(sum(map(mul, self.weights, self.weights.values())), self.total)

    def chance(self, value: int) -> Fraction:
        return Fraction(self.weights.get(value, 0), self.total)

    def between(self, low: int, high: int) -> "Table":
        return Table({v: w for v, w in self.weights.items() if low <= v <= high}, self.total)

    def table(self) -> "Table":
        return self

    def dense(self) -> "Dense":
        if not self.weights:
            return NEVER
        low = min(self.weights)
        span = max(self.weights) - low + 1
        if span > 4 * VALUES:
            refuse()
        row = [0] * span
        for value, weight in self.weights.items():
            row[value - low] = weight
        return Dense(low, fmpq_poly(row, self.total))

    def mapped(self, function: Callable[[int], int]) -> "Table":
        weights: dict[int, int] = defaultdict(int)
        for value, weight in self.weights.items():
            weights[function(value)] += weight
        return Table(weights, self.total)

    def combined(self, operation: Callable[[int, int], int], other: "Table") -> "Table":
        """The chances of `operation` on two independent values."""
        weights: dict[int, int] = defaultdict(int)
        lefts, shares = self.weights.keys(), self.weights.values()
        for right, times in other.weights.items():
            for value, weight in zip(map(operation, lefts, repeat(right)), shares):
                weights[value] += weight * times
        return Table(weights, self.total * other.total)


class Dense:
    """The coefficient of x^n in `poly` is the chance of `low` + n.

    The chances may add up to less than 1, for a part of a distribution. `+` joins such parts,
    and `*` gives the sum of two independent values.
    """

    __slots__ = ("low", "poly")

    def __init__(self, low: int, poly: fmpq_poly) -> None:
        self.low, self.poly = low, poly

    def __len__(self) -> int:
        return self.poly.length()

    @property
    def high(self) -> int:
        return self.low + max(0, self.poly.degree())

    @property
    def bits(self) -> int:
        return self.poly.denom().bit_length()

    @property
    def mass(self) -> fmpq:
        return self.poly(1)

    @property
    def mean(self) -> fmpq:
        return self.poly.derivative()(1) + self.low

    def chance(self, value: int) -> Fraction:
        inside = value in range(self.low, self.high + 1)
        return fraction(self.poly[int(value) - self.low]) if inside else Fraction()

    def __add__(self, other: "Dense") -> "Dense":
        if not self.poly or not other.poly:
            return self if self.poly else other
        first, second = (self, other) if self.low <= other.low else (other, self)
        if second.low - first.low > 4 * VALUES:
            refuse()
        return Dense(first.low, first.poly + second.poly.left_shift(second.low - first.low))

    def __mul__(self, other: "Dense") -> "Dense":
        return Dense(self.low + other.low, self.poly * other.poly)

    def __pow__(self, count: int) -> "Dense":
        poly = self.poly
        if 8 < count < 4 * len(self):
            # Here FLINT's ** picks a recurrence that is slower than the squaring in pow_trunc.
            top = poly.numer().pow_trunc(count, poly.degree() * count + 1)
            return Dense(self.low * count, fmpq_poly(top, poly.denom() ** count))
        return self if count == 1 else Dense(self.low * count, poly**count)

    def __neg__(self) -> "Dense":
        return Dense(-self.high, fmpq_poly(self.poly.numer().coeffs()[::-1], self.poly.denom()))

    def scaled(self, chance: fmpq) -> "Dense":
        return Dense(self.low, self.poly * chance)

    def between(self, low: int, high: int) -> "Dense":
        """The part from `low` to `high`."""
        low, high = max(low, self.low), min(high, self.high)
        if low > high:
            return NEVER
        return Dense(low, self.poly.right_shift(low - self.low).truncate(high - low + 1))

    def split(self, low: int, high: int) -> "tuple[Dense, Dense]":
        """The part from `low` to `high`, and the rest."""
        rest = self.between(self.low, low - 1) + self.between(high + 1, self.high)
        return self.between(low, high), rest

    def dense(self) -> "Dense":
        return self

    def table(self) -> Table:
        row = [*map(int, self.poly.numer().coeffs())]
        return Table(dict(compress(enumerate(row, self.low), row)), int(self.poly.denom()))

    def plan(self) -> "Plan[Dense]":
        return Plan(self.low, self.high, len(self), self.bits, self.dense)


Weights = Dense | Table
NEVER = Dense(0, fmpq_poly())
_CERTAIN = fmpq_poly([1])


def point(value: int) -> Dense:
    return Dense(value, _CERTAIN)


def uniform(faces: range) -> Dense:
    return Dense(faces[0], fmpq_poly(fmpz_poly([1] * len(faces)), len(faces)))
