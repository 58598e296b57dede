"""Odds for every combination of some inputs' values."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import prod
from operator import itemgetter

from rollwright.dice.odds.expression import check_depth
from rollwright.errors import LimitError, RollwrightError
from rollwright.rules.check import Check
from rollwright.rules.inputs import Given, as_number, read_input
from rollwright.rules.odds.challenge import weigh_challenge
from rollwright.rules.odds.contest import weigh_contest
from rollwright.rules.odds.result import Inputs, Odds
from rollwright.rules.odds.single import weigh_rows
from rollwright.rules.opposed import shared_difficulty, stand_in_difficulty

ROWS = 100_000
_CHUNK = 10_000

Side = tuple[Check, Mapping[str, object]]


class Sweep:
    """Iterating gives the `Odds` of each row. The last input named changes fastest.

    A value may be a list, a range, or text such as '0..3', '1,5,9' or '0..20..5'. With `paired`,
    the lists go in step and are not crossed.
    """

    def __init__(
        self,
        check: Check,
        given: Mapping[str, object],
        versus: Side | None = None,
        depth: int | None = None,
        *,
        paired: bool = False,
    ) -> None:
        check_depth(depth)
        self.check, self.depth, self.other = check, depth, versus[0] if versus else None
        self._sides = [_axes(check, given, bool(versus))]
        if versus:
            self._sides.append(_axes(*versus, True))
            self._shared = list(shared_difficulty(check, self._sides[0][0], *versus))
        self.axes: dict[str, Sequence[Given]] = {
            prefix + name: values
            for prefix, (_, axes) in zip(("", "vs."), self._sides, strict=False)
            for name, values in axes.items()
        }
        """The inputs that take more than one value."""
        self.count, self._paired = prod(map(len, self.axes.values())), paired
        if paired:
            self.count, *others = {len(values) for values in self.axes.values()} or {1}
            if others or versus:
                raise RollwrightError("Paired lists must all be the same length, with no opponent.")
        if self.count > ROWS:
            raise LimitError(f"That sweep has {self.count:,} rows. The limit is {ROWS:,}.")

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Odds]:
        rows = _rows(*self._sides[0], self._paired)
        if self.other:
            return self._contests(rows, self.other)
        if self.check.endings:
            return (weigh_challenge(self.check, row, self.depth) for row in rows)
        return chain.from_iterable(self._chunks(rows))

    def _contests(self, rows: Iterator[Inputs], other: Check) -> Iterator[Odds]:
        for mine in rows:
            for theirs in _rows(*self._sides[1]):
                theirs |= {name: mine[name] for name in self._shared}
                yield weigh_contest(self.check, mine, other, theirs, self.depth)

    def _chunks(self, rows: Iterator[Inputs]) -> Iterator[Iterator[Odds]]:
        while chunk := list(islice(rows, _CHUNK)):
            varied = {name: [*map(itemgetter(name), chunk)] for name in self.axes}
            yield weigh_rows(self.check, chunk, varied, self.depth)


def _rows(
    first: Inputs, axes: dict[str, Sequence[Given]], paired: bool = False
) -> Iterator[Inputs]:
    if paired and axes:
        return (first | dict(zip(axes, row)) for row in zip(*axes.values()))
    rows = iter([first.copy()])
    for name, values in axes.items():
        rows = _crossed(rows, name, values)
    return rows


def _crossed(rows: Iterator[Inputs], name: str, values: Sequence[Given]) -> Iterator[Inputs]:
    for row in rows:
        for value in values:
            row[name] = value
            yield row.copy()


def _axes(
    check: Check, given: Mapping[str, object], opposed: bool
) -> tuple[Inputs, dict[str, Sequence[Given]]]:
    """The first row, and the values of each input that has several."""
    listed: dict[str, Sequence[Given]] = {}
    for written, value in check.heeded(given).items():
        name = check.input_name(written)
        if name in listed:
            raise RollwrightError(f"{name} is given twice.")
        values = list(islice(_expand(name, value, check.inputs[name].text), ROWS + 1))
        if not 0 < len(values) <= ROWS:
            raise LimitError(
                f"{name} needs at least one value, and a sweep's limit is {ROWS:,} rows."
            )
        listed[name] = [read_input(name, check.inputs[name], each) for each in values]
    first: dict[str, object] = {name: values[0] for name, values in listed.items()}
    first |= stand_in_difficulty(check, first) if opposed else {}
    return check.bind(first), {name: values for name, values in listed.items() if len(values) > 1}


def _expand(name: str, value: object, text: bool) -> Iterator[object]:
    if not isinstance(value, str) or text:
        yield from value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        return
    for item in value.split(","):
        ends = re.split(r"\.\.\.?|…", item)
        if len(ends) == 1:
            yield item.strip()
            continue
        numbers = [as_number(end) for end in ends] + [1]
        low, high, step = numbers[:3]
        if low is None or high is None or step is None or step < 1 or len(ends) > 3:
            raise RollwrightError(
                f"Write a range as {name}=0..3, or {name}=0..20..5 for steps of 5."
            )
        yield from range(low, high + 1, step) if low <= high else range(low, high - 1, -step)
