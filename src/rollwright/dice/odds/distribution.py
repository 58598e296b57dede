"""The exact distribution that `odds` returns."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from operator import mul

from rollwright.dice.syntax import Node


class Distribution:
    """Every total that an expression can give. `weights[value] / total` is a value's chance."""

    def __init__(
        self, tree: Node, weights: dict[int, int], total: int, truncated: Callable[[], Fraction]
    ) -> None:
        self._tree, self._truncated = tree, truncated
        self.weights, self.total = weights, total

    @property
    def expression(self) -> str:
        """The expression as it was read."""
        return str(self._tree)

    def probability(self, value: int) -> Fraction:
        return Fraction(self.weights.get(value, 0), self.total)

    def at_least(self, value: int) -> Fraction:
        return Fraction(sum(w for each, w in self.weights.items() if each >= value), self.total)

    def at_most(self, value: int) -> Fraction:
        return 1 - self.at_least(value + 1)

    def items(self) -> Iterator[tuple[int, Fraction]]:
        """Each possible value with its chance, from the lowest up."""
        return ((value, self.probability(value)) for value in sorted(self.weights))

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(map(mul, self.weights, self.weights.values())), self.total)

    @cached_property
    def truncated(self) -> Fraction:
        """The chance that an exploding die was cut short."""
        return self._truncated()

    def __repr__(self) -> str:
        return f"<Distribution of {self.expression}: {min(self.weights)} to {max(self.weights)}>"
