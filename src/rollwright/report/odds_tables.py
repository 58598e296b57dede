"""Odds and analyses as tables."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from rollwright.analysis.compare import Comparison
from rollwright.analysis.pace import Pace
from rollwright.dice.odds.distribution import Distribution
from rollwright.errors import LimitError
from rollwright.report.grid import Amount, Cell, Grid, Share
from rollwright.report.numbers import decimal
from rollwright.rules.check import Check
from rollwright.rules.formulas import spell
from rollwright.rules.odds.result import Odds
from rollwright.rules.odds.sweep import ROWS
from rollwright.rules.opposed import stand_in_difficulty


def heading(check: Check, inputs: Mapping[str, object], varied: Iterable[str] = ()) -> str:
    """The check, with the fixed inputs that count for something or are not as usual."""
    skipped, opposed = set(varied), any(name.startswith("vs.") for name in inputs)
    usual = {**check.defaults, **(stand_in_difficulty(check, {}) if opposed else {})}
    fixed = [
        f"{name}={spell(value)}"
        for name, value in inputs.items()
        if name not in skipped
        and (value != usual.get(name.removeprefix("vs.")) or (type(value) is int and value > 1))
    ]
    return f"{check.book.title}: {check.title}" + (f" ({' '.join(fixed)})" if fixed else "")


def measure_names(rows: list[Odds]) -> list[str]:
    """The chances worth a column. A plain pass or fail says nothing that success does not."""
    allowed = [odds for odds in rows if not odds.refused]
    if not allowed:
        return ["success"]
    first = allowed[0]
    outcomes = ["plain success" if name == "success" else name for name in first.outcomes]
    if len(outcomes) <= 2 or first.standing_weights:
        outcomes = outcomes[1:] if first.standing_weights else []
    counts = sorted(
        {count for odds in allowed for count, weight in odds.pick_weights.items() if weight}
    )
    picks = [f"{int(count)} pick{'s' * (count != 1)}" for count in counts]
    return list(dict.fromkeys(["success", *outcomes, *picks, *first.tag_weights]))


def sweep_grid(check: Check, axes: Iterable[str], rows: list[Odds]) -> Grid:
    varied, measures = list(axes), measure_names(rows)
    lengths = any(odds.length is not None for odds in rows)
    table = []
    for odds in rows:
        cells: list[Cell] = [odds.inputs[name] for name in varied]
        chances = odds.measures if measures[1:] else {"success": odds.success}
        cells += [None if odds.refused else chances.get(name, Fraction()) for name in measures]
        table.append(cells + [None if odds.length is None else Amount(odds.length)] * lengths)
    opposed = any(odds.standing_weights for odds in rows)
    columns = [*varied, "win" if opposed else "success", *measures[1:], *["mean rolls"] * lengths]
    reasons = list(dict.fromkeys(odds.refused for odds in rows if odds.refused))
    return Grid(
        heading(check, rows[0].inputs, varied), columns, table, [f"– {r}" for r in reasons[:5]]
    )


def distribution_grid(odds: Distribution) -> Grid:
    if len(odds.weights) > ROWS:
        raise LimitError(f"A table has a limit of {ROWS:,} rows. For more, use --json.")
    rows, left = list[list[Cell]](), odds.total
    for value in sorted(odds.weights):
        rows.append([value, Share(odds.weights[value], odds.total), Share(left, odds.total)])
        left -= odds.weights[value]
    return Grid(
        odds.expression, ["total", "chance", "at least"], rows, [f"Mean {decimal(odds.mean)}"]
    )


def comparison_grid(comparison: Comparison) -> Grid:
    rows: list[list[Cell]] = [
        [case.label or "as given", case.measure, *case.chances, case.difference]
        for case in comparison.cases
    ]
    return Grid("", ["case", "chance of", *comparison.sides, "difference"], rows, comparison.notes)


def pace_grids(pace: Pace) -> list[Grid]:
    grids, span = [], f"Rank {pace.start} to rank {pace.goal}"
    training = [f"Training alone takes {pace.spans} spans of downtime."] if pace.spans else []
    if pace.mean is not None:
        exact = f" ({pace.mean})" if 1 < pace.mean.denominator < 10**9 else ""
        title = f"{span} takes {decimal(pace.mean)} game sessions on average{exact}"
        rows: list[list[Cell]] = [[Fraction(p, 100), n] for p, n in pace.percentiles.items()]
        note = "This assumes that the skill is used every game session, and has room to grow."
        grids.append(Grid(title, ["characters", "within game sessions"], rows, [note, *training]))
    elif pace.spans:
        grids.append(Grid(span, ["spans of downtime"], [[pace.spans]]))
    if pace.levels:
        note = "This assumes that nothing else is bought."
        grids.append(
            Grid(
                span, ["rank", "earliest level"], [[*each] for each in pace.levels.items()], [note]
            )
        )
    return grids
