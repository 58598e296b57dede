"""Charts for a blog or a rulebook, as SVG or PNG."""

import io
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import nan
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rollwright.analysis.compare import Comparison
from rollwright.analysis.solve import measure_name
from rollwright.dice.odds.distribution import Distribution
from rollwright.errors import LimitError, RollwrightError
from rollwright.report import wording
from rollwright.report.numbers import decimal, percent
from rollwright.report.odds_tables import heading
from rollwright.rules.check import Check
from rollwright.rules.formulas import spell
from rollwright.rules.inputs import Given
from rollwright.rules.odds.result import Odds

KINDS = ("curves", "stacked", "heat")
CURVES = 12

# The Okabe-Ito colours, which readers with any common colour blindness can tell apart.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "svg.hashsalt": "rollwright",
}


def _render(title: str, form: str, draw: Callable[[Any], None]) -> bytes:
    if form not in ("svg", "png"):
        raise RollwrightError("A chart is saved as .svg or .png.")
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure((7.5, 4.4), layout="constrained")
        axes = figure.add_subplot()
        axes.set_title(textwrap.fill(title[:240], 70), pad=12)
        draw(axes)
        figure.savefig(
            data := io.BytesIO(),
            format=form,
            dpi=200,
            metadata={"Date": None} if form == "svg" else None,
        )
    return data.getvalue()


def _chance_axis(axes: Any, label: str, *, whole: bool = True) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel(label)
    axes.set_ylim((0, 1.02) if whole else (0, None))
    axes.grid(axis="y", color="#dddddd")


def _ticks(axis: Any, name: str, values: Sequence[object]) -> None:
    step = -(-len(values) // 21)
    axis.set_ticks(range(0, len(values), step), [spell(value) for value in values[::step]])
    axis.set_label_text(name)


def _along(axes: Any, name: str, values: Sequence[Given]) -> Sequence[Given]:
    """Where each value sits on the x axis: at its own number, or else evenly spaced."""
    if any(type(value) is not int for value in values):
        _ticks(axes.xaxis, name, values)
        return range(len(values))
    axes.set_xlabel(name)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
    return values


def _curves(axes: Any, xs: Sequence[Given], series: list[tuple[str, list[float]]]) -> None:
    for index, (label, ys) in enumerate(series):
        marker = "osD^vPX"[index % 7] if len(xs) <= 40 else ""
        points = sorted(zip(xs, ys, strict=True))
        style = {
            "color": _COLOURS[index % 7],
            "linestyle": "--" if index > 6 else "-",
            "marker": marker,
        }
        axes.plot(*zip(*points, strict=True), label=label, markersize=4.5, clip_on=False, **style)
    if len(series) > 1:
        axes.figure.legend(loc="outside lower center", ncols=3 if len(series[0][0]) > 14 else 6)


def distribution_chart(odds: Distribution, form: str) -> bytes:
    def draw(axes: Any) -> None:
        values = sorted(odds.weights)
        chances = [odds.weights[value] / odds.total for value in values]
        shown = (
            [index for index, chance in enumerate(chances) if chance * 2_000 >= max(chances)]
            if len(values) < 5_000
            else [0, len(values) - 1]
        )
        xs, ys = (
            list(map(float, values[shown[0] : shown[-1] + 1])),
            chances[shown[0] : shown[-1] + 1],
        )
        if len(xs) <= 200:
            axes.bar(xs, ys, color=_COLOURS[0])
        else:
            axes.plot(xs, ys, color=_COLOURS[0])
        _along(axes, "total", values[:1])
        _chance_axis(axes, "chance", whole=False)

    return _render(f"{odds.expression} (mean {decimal(odds.mean)})", form, draw)


def sweep_chart(
    check: Check,
    varied: Mapping[str, Sequence[Given]],
    rows: list[Odds],
    form: str,
    kind: str | None = None,
    of: str | None = None,
) -> bytes:
    """`of` is the chance to draw.

    It can also be `length` for a challenge, or `picks` when stacked.
    """
    order = sorted(varied, key=lambda name: -len(varied[name]))
    allowed = next(odds for odds in rows if not odds.refused)
    rich = len(allowed.outcomes) > 2 or bool(allowed.pick_weights)
    if kind is None and len(order) < 2:
        kind = "stacked" if of == "picks" or (of is None and (rich or not order)) else "curves"
    kind = kind or ("curves" if len(varied[order[1]]) <= 6 else "heat")
    wanted = {"stacked": (0, 1), "curves": (1, 2), "heat": (2,)}[kind]
    if len(order) not in wanted:
        raise RollwrightError(
            f"A {kind} chart needs {' or '.join(map(str, wanted))} inputs with several"
            f" values, not {len(order)}."
        )
    title = heading(check, rows[0].inputs, varied)
    if kind == "stacked":
        picks = of == "picks" or (
            of is None and bool(allowed.pick_weights) and not allowed.standing_weights
        )
        return _render(title, form, lambda axes: _stacked(axes, varied, rows, picks))
    length = of == "length" and allowed.length is not None
    measure = "" if length else measure_name(of, rows) if of else "success"
    label = (
        "mean rolls"
        if length
        else f"chance of {'winning' if allowed.standing_weights and not of else measure}"
    )

    def height(odds: Odds) -> float:
        chance = odds.success if measure == "success" else odds.measures.get(measure, Fraction())
        return nan if odds.refused else float(odds.length or 0) if length else float(chance)

    across, *other = order
    cells = {tuple(odds.inputs[name] for name in order): height(odds) for odds in rows}
    keys = [(value,) for value in varied[other[0]]] if other else [()]
    grid = [[cells[(x, *key)] for x in varied[across]] for key in keys]

    def draw(axes: Any) -> None:
        if kind == "heat":
            _heat(axes, grid, label, length)
            _ticks(axes.xaxis, across, varied[across])
            _ticks(axes.yaxis, other[0], varied[other[0]])
            return
        if len(grid) > CURVES:
            raise LimitError(
                f"That is {len(grid)} curves, and the limit is {CURVES}. Try a heat map."
            )
        labels = [f"{other[0]} {spell(key[0])}" if key else "" for key in keys]
        _curves(axes, _along(axes, across, varied[across]), list(zip(labels, grid, strict=True)))
        axes.set_ylabel(label) if length else _chance_axis(axes, label)

    return _render(title, form, draw)


def _stacked(
    axes: Any, varied: Mapping[str, Sequence[Given]], rows: list[Odds], picks: bool
) -> None:
    if len(rows) > 200:
        raise LimitError("A stacked chart has a limit of 200 bars. Try curves.")
    allowed = next(odds for odds in rows if not odds.refused)
    if picks:
        counts = sorted({count for odds in rows for count in odds.picks}, reverse=True)
        layers = {
            f"{n} pick{'s' * (n != 1)}": [odds.picks.get(n, 0) for odds in rows] for n in counts
        }
        good = [bool(count) for count in counts]
    else:
        wins = {row.name for row in allowed.rows if row.success} | {"win"}
        order = sorted(allowed.outcomes, key=lambda name: name not in wins)
        layers = {wording.outcome(n): [odds.outcomes.get(n, 0) for odds in rows] for n in order}
        good = [name in wins for name in order]
    below = [0.0] * len(rows)
    for index, (label, chances) in enumerate(layers.items()):
        depth = (
            1 - index / good.count(True)
            if good[index]
            else (index + 1 - good.count(True)) / good.count(False)
        )
        colour = matplotlib.colormaps["Blues" if good[index] else "Oranges"](
            0.15 + (0.65 if good[index] else 0.45) * depth
        )
        heights = list(map(float, chances))
        axes.bar(
            range(len(rows)),
            heights,
            0.86,
            below,
            label=label,
            color=colour,
            edgecolor="white",
            linewidth=0.4,
        )
        below = [a + b for a, b in zip(below, heights, strict=True)]
    _ticks(axes.xaxis, *next(iter(varied.items()), ("", [""])))
    _chance_axis(axes, "chance")
    axes.figure.legend(loc="outside right center", reverse=True)


def _heat(axes: Any, grid: list[list[float]], label: str, length: bool) -> None:
    image = axes.imshow(
        grid, origin="lower", aspect="auto", cmap="Blues", vmin=0, vmax=None if length else 1
    )
    axes.figure.colorbar(image, label=label, format=None if length else PercentFormatter(1))
    for y, row in enumerate(grid if len(grid[0]) <= 24 else ()):
        for x, value in enumerate(row):
            text = ""
            if value == value:  # A row that the rules refuse is NaN.
                text = f"{value:.1f}" if length else percent(Fraction(value), 0).rstrip("%")
            colour = "white" if image.norm(value) > 0.6 else "#222222"
            axes.text(x, y, text, ha="center", va="center", fontsize=7.5, color=colour)


def comparison_chart(comparison: Comparison, form: str) -> bytes:
    cases = sorted(comparison.cases, key=lambda case: case.position)
    if not cases:
        raise RollwrightError("There is no difference to draw.")
    measures = {case.measure for case in cases}

    def draw(axes: Any) -> None:
        series = [
            (
                side,
                [
                    nan if (chance := case.chances[index]) is None else float(chance)
                    for case in cases
                ],
            )
            for index, side in enumerate(comparison.sides)
        ]
        _curves(axes, range(len(cases)), series)
        labels = [case.label + f"\n({case.measure})" * (len(measures) > 1) for case in cases]
        _ticks(axes.xaxis, "", labels)
        if sum(map(len, labels)) > 70:
            axes.tick_params(axis="x", labelrotation=90, labelsize=8)
        _chance_axis(axes, f"chance of {min(measures)}" if len(measures) == 1 else "chance")

    return _render("Side by side", form, draw)
