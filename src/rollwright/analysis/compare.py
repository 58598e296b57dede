"""Checks or whole rulebooks side by side."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rollwright import names
from rollwright.analysis.progress import Progress, tracked
from rollwright.analysis.sampling import fingerprint, telling_range, usual
from rollwright.errors import RollwrightError
from rollwright.rules.check import Check
from rollwright.rules.formulas import spell
from rollwright.rules.inputs import every_value
from rollwright.rules.odds.result import Odds
from rollwright.rules.odds.sweep import Side, Sweep
from rollwright.rules.rulebook import Rulebook

_PER_CHECK = 3


class Case(Struct, frozen=True):
    """One situation on every side. A side's chance is None where its rules refuse."""

    label: str
    measure: str
    chances: list[Fraction | None]
    odds: list[Odds]
    position: int = 0

    @property
    def difference(self) -> Fraction:
        chances = [chance or Fraction() for chance in self.chances]
        return max(chances) - min(chances)


class Comparison(Struct, frozen=True):
    sides: list[str]
    cases: list[Case]
    """The largest differences first."""
    notes: list[str] = []


def _case(label: str, odds: Sequence[Odds], of: str | None, position: int = 0) -> Case:
    """The chance of success, or if that is the same on all sides, whichever differs most."""
    measures = [None if each.refused else each.measures for each in odds]
    known = {name: None for each in measures if each for name in each}

    def case(name: str) -> Case:
        chances = [each and each.get(name, Fraction()) for each in measures]
        return Case(label, name, chances, list(odds), position)  # type: ignore[arg-type]

    if of:
        return case(names.match(of, known) or of)
    first = case("success")
    alike = len({tuple(each.outcomes) for each in odds if not each.refused}) == 1
    if first.difference or not alike:
        return first
    return max(map(case, known), key=lambda each: each.difference, default=first)


def _label(odds: Odds, axes: Mapping[str, object]) -> str:
    return " ".join(f"{name}={spell(odds.inputs[name])}" for name in axes)


def compare_checks(
    sides: Sequence[Side],
    *,
    paired: bool = False,
    labels: Sequence[str] = (),
    of: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Row n of each side's sweep against row n of the others.

    Later sides share any input of the first that they take and do not set. With `paired`, a side's
    lists go in step (the first of each, then the second) and are not crossed.
    """
    shared = {names.identifier(name): value for name, value in sides[0][1].items()}
    sweeps = []
    for check, given in sides:
        own = {check.input_name(name): value for name, value in check.heeded(given).items()}
        inputs = {name: value for name, value in shared.items() if name in check.inputs} | own
        sweeps.append(Sweep(check, inputs, paired=paired))
    count = max(map(len, sweeps))
    if any(len(sweep) not in (1, count) for sweep in sweeps) or len(labels) not in (0, count):
        sizes = names.listing(str(size) for size in (*map(len, sweeps), len(labels)) if size)
        raise RollwrightError(
            f"Each side needs the same number of rows (and labels), but there are {sizes}."
        )
    columns = [
        iter(sweep) if len(sweep) == count else iter(list(sweep) * count) for sweep in sweeps
    ]
    cases = []
    for index, row in enumerate(tracked(zip(*columns, strict=True), count, progress)):
        spelled = dict.fromkeys(
            _label(odds, sweep.axes) for odds, sweep in zip(row, sweeps, strict=True)
        )
        cases.append(
            _case(labels[index] if labels else " | ".join(filter(None, spelled)), row, of, index)
        )
    if not of and any(case.measure == "success" and case.difference for case in cases):
        cases = [_case(case.label, case.odds, "success", case.position) for case in cases]
    if of:
        names.find(
            of,
            {name: None for case in cases for odds in case.odds for name in odds.measures},
            "chance",
        )
    titles = [f"{check.book.title}: {check.name}" for check, _ in sides]
    if len(set(titles)) < len(titles):
        titles = [
            f"{t} {' '.join(f'{n}={v}' for n, v in given.items())}"
            for t, (_, given) in zip(titles, sides, strict=True)
        ]
    return Comparison(titles, sorted(cases, key=lambda each: -each.difference))


def compare_books(books: Sequence[Rulebook], progress: Progress | None = None) -> Comparison:
    """Each check that all of them have, with each input varied in turn around everyday values."""
    common = [name for name in books[0].checks if all(name in book.checks for book in books)]
    if not common:
        raise RollwrightError("These rulebooks have no check in common. Name a check from each.")
    notes = [
        f"Only in {book.title}: {', '.join(own)}."
        for book in books
        if (own := [name for name in book.checks if name not in common])
    ]
    cases, same, worked = [], [], dict[tuple[bytes, ...], list[Case]]()
    for name in tracked(common, len(common), progress):
        checks = [book.checks[name] for book in books]
        if (rules := tuple(map(fingerprint, checks))) not in worked:
            found = {case.label: case for case in _variations(checks) if case.difference}
            worked[rules] = sorted(found.values(), key=lambda c: -c.difference)[:_PER_CHECK]
        cases += [replace(case, label=f"{name} {case.label}".strip()) for case in worked[rules]]
        same += [] if worked[rules] else [name]
    if same:
        notes.append(
            f"No difference found in {len(same)} of the {len(common)} checks that they share."
        )
    return Comparison(
        [book.title for book in books], sorted(cases, key=lambda c: -c.difference), notes
    )


def _variations(checks: list[Check]) -> Iterator[Case]:
    start = {name: value for check in reversed(checks) for name, value in usual(check).items()}

    def fitting(check: Check, inputs: Mapping[str, object]) -> dict[str, object]:
        allowed = {
            n: v
            for n, v in inputs.items()
            if n in check.inputs and v in every_value(check.inputs[n])
        }
        return usual(check) | allowed

    needed = [name for name in checks[0].inputs if name not in checks[0].defaults]
    for name in [n for n in checks[0].inputs if all(n in check.inputs for check in checks)] or [""]:
        values = telling_range(checks[0], name) if name else [0]
        values = [
            v for v in values if not name or all(v in every_value(c.inputs[name]) for c in checks)
        ]
        if values:
            varied = {name: values} if name else {}
            for row in zip(
                *(Sweep(check, fitting(check, start) | varied) for check in checks), strict=True
            ):
                shown = needed + [name] * (
                    name not in needed and row[0].inputs.get(name) != start.get(name)
                )
                yield _case(_label(row[0], dict.fromkeys(shown)), row, None)
