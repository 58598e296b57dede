"""The odds of one check with one set of inputs."""

from collections.abc import Callable
from fractions import Fraction

from msgspec import Struct

from rollwright.rules.check import Row
from rollwright.rules.inputs import Given

Inputs = dict[str, Given]


class Odds(Struct, gc=False):
    """Whole-number weights out of `total`, turned into fractions when they are asked for."""

    inputs: Inputs
    success: Fraction
    """The chance of any successful outcome. In an opposed roll, the chance of winning."""
    total: int
    cut: Callable[[], Fraction] = Fraction
    rows: list[Row] = []
    weights: list[int] = []
    pick_weights: dict[int, int] = {}
    tag_weights: dict[str, int] = {}
    standing_weights: dict[str, int] = {}
    length: Fraction | None = None
    """The expected number of rolls in a challenge."""
    refused: str = ""
    """In a sweep, why the rules forbid this row."""

    @property
    def outcomes(self) -> dict[str, Fraction]:
        """The chance of each outcome, of each ending, or of winning, drawing and losing."""
        weights = dict(self.standing_weights)
        for row, weight in zip(self.rows, self.weights, strict=True) if not weights else ():
            weights[row.name] = weights.get(row.name, 0) + weight
        return {name: Fraction(weight, self.total) for name, weight in weights.items()}

    @property
    def picks(self) -> dict[int, Fraction]:
        """The chance of each number of picks."""
        return {int(n): Fraction(w, self.total) for n, w in sorted(self.pick_weights.items()) if w}

    @property
    def tags(self) -> dict[str, Fraction]:
        return {name: Fraction(weight, self.total) for name, weight in self.tag_weights.items()}

    @property
    def measures(self) -> dict[str, Fraction]:
        """Every chance here by name: success, each outcome, each number of picks, each tag."""
        picks = {
            f"{count} pick{'s' * (count != 1)}": chance for count, chance in self.picks.items()
        }
        # An outcome that is itself called success may be only one of the ways to succeed.
        outcomes = {"plain success" if n == "success" else n: c for n, c in self.outcomes.items()}
        return {"success": self.success} | outcomes | picks | self.tags

    @property
    def truncated(self) -> Fraction:
        """The chance that an exploding die was cut short, in one roll."""
        return self.cut()

    def __repr__(self) -> str:
        return f"<Odds {self.refused or self.success}>"


def weighed(
    inputs: Inputs, rows: list[Row], weights: list[int], total: int, cut: Callable[[], Fraction]
) -> Odds:
    wins = sum([weight for row, weight in zip(rows, weights) if row.success])
    return Odds(inputs, Fraction(wins, total), total, cut, rows, weights)


def refused(inputs: Inputs, reason: str) -> Odds:
    return Odds(inputs, Fraction(), 1, refused=reason)
