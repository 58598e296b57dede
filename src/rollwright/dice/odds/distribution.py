"""The exact distribution that `odds` returns."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property

from rollwright.dice.odds.weights import Table, Weights, fraction
from rollwright.dice.syntax import Node
from rollwright.dice.terms import UNBOUNDED


class Distribution:
    """Every total that an expression can give. `weights[value] / total` is a value's chance.

    The chances stay in FLINT's numbers until someone asks for them all.
    """

    def __init__(self, tree: Node, chances: Weights, truncated: Callable[[], Fraction]) -> None:
        self._tree, self._chances, self._truncated = tree, chances, truncated

    @property
    def expression(self) -> str:
        """The expression as it was read."""
        return str(self._tree)

    @cached_property
    def _table(self) -> Table:
        self._chances = self._chances.table()  # One form is enough, and the largest are 50 MB.
        return self._chances

    @property
    def weights(self) -> dict[int, int]:
        return self._table.weights

    @property
    def total(self) -> int:
        return self._table.total

    def probability(self, value: int) -> Fraction:
        return self._chances.chance(value)

    def at_least(self, value: int) -> Fraction:
        return fraction(self._chances.between(value, UNBOUNDED).mass)

    def at_most(self, value: int) -> Fraction:
        return 1 - self.at_least(value + 1)

    def items(self) -> Iterator[tuple[int, Fraction]]:
        """Each possible value with its chance, from the lowest up."""
        return ((value, self._table.chance(value)) for value in sorted(self.weights))

    @cached_property
    def mean(self) -> Fraction:
        return fraction(self._chances.mean)

    @cached_property
    def truncated(self) -> Fraction:
        """The chance that an exploding die was cut short."""
        return self._truncated()

    def __repr__(self) -> str:
        return f"<Distribution of {self.expression}: {min(self.weights)} to {max(self.weights)}>"
