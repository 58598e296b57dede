"""Chances by value: a polynomial where the values lie close together, else a table."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from itertools import compress, groupby, repeat
from operator import add, mul

from flint import fmpq, fmpq_poly, fmpz_poly
from msgspec import Struct

from rollwright.dice.odds.budget import VALUES, Plan, refuse


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class Table(Struct):
    """Whole-number weights by value, out of `total`."""

    weights: dict[int, int]
    total: int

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

    def times(self, other: "Table") -> "Table":
        return self.combined(mul, other)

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


class Dense(Struct, gc=False):
    """The coefficient of x^n in `poly` is the chance of `low` + n.

    The chances may add up to less than 1, for a part of a distribution. `+` joins such parts,
    and `*` gives the sum of two independent values.
    """

    low: int
    poly: fmpq_poly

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
        if 8 < count < 4 * poly.length():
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

    def times(self, other: Table) -> Table:
        """The chances of the product of two independent values."""
        corners = [end * factor for end in (self.low, self.high) for factor in other.weights]
        low, high = min(corners, default=0), max(corners, default=0)
        if high - low >= min(3 * len(self) * len(other.weights), VALUES):
            return self.table().times(other)
        # The multiples of one factor are evenly spaced, so they are a slice of the row.
        shares, row = [*map(int, self.poly.numer().coeffs())], [0] * (high - low + 1)
        weight_of = other.weights.__getitem__
        for weight, factors in groupby(sorted(other.weights, key=weight_of), weight_of):
            scaled = [share * weight for share in shares]
            for factor in factors:
                if not factor:
                    row[-low] += sum(scaled)
                    continue
                first, last = sorted((self.low * factor - low, self.high * factor - low))
                places = slice(first, last + 1, abs(factor))
                row[places] = map(add, row[places], scaled if factor > 0 else scaled[::-1])
        return _table(low, row, int(self.poly.denom()) * other.total)

    def table(self) -> Table:
        return _table(self.low, [*map(int, self.poly.numer().coeffs())], int(self.poly.denom()))

    def plan(self) -> "Plan[Dense]":
        return Plan(self.low, self.high, len(self), self.bits, self.dense)


def _table(low: int, row: list[int], total: int) -> Table:
    return Table(dict(compress(enumerate(row, low), row)), total)


Weights = Dense | Table
NEVER = Dense(0, fmpq_poly())
_CERTAIN = fmpq_poly([1])


def point(value: int) -> Dense:
    return Dense(value, _CERTAIN)


def uniform(faces: range) -> Dense:
    return Dense(faces[0], fmpq_poly(fmpz_poly([1] * len(faces)), len(faces)))
