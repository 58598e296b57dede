"""What the workbench page can ask about the rulebook in its editor."""

from base64 import b64encode
from functools import lru_cache
from typing import Any

from msgspec import Struct

from rollwright import names
from rollwright.analysis import compare, lint, pace, solve
from rollwright.analysis.progress import Progress, tracked
from rollwright.analysis.sampling import chief_inputs, telling_range, usual
from rollwright.errors import Refused, RollwrightError
from rollwright.report import printables
from rollwright.report.grid import FORMATS, Grid
from rollwright.report.odds_tables import comparison_grid, pace_grids, sweep_grid
from rollwright.rules.check import Check
from rollwright.rules.formulas import spell
from rollwright.rules.inputs import as_number
from rollwright.rules.loading import load_built_in, load_text
from rollwright.rules.odds.sweep import Side, Sweep
from rollwright.rules.rulebook import Opponent, Rulebook
from rollwright.web.forms import convert, pairs
from rollwright.web.render import macro

_SHOWN_ROWS = 200
_load = lru_cache(maxsize=4)(load_text)


class Asked(Struct):
    task: str
    text: str = ""
    check: str = ""
    given: dict[str, str] = {}
    vs: str = ""
    kind: str | None = None
    of: str | None = None
    solve_for: str = ""
    chance: str = "50%"
    against: str = ""
    against_check: str = ""
    against_given: str = ""
    character: dict[str, str] = {}
    start: int = 0
    goal: int | None = None
    form: str = ""


def workbench(progress: Progress, fields: dict[str, Any]) -> dict[str, Any]:
    asked = convert(fields, Asked)
    bench = _Bench(_load(asked.text, "This rulebook"), asked, progress)
    tasks = ("odds", "roll", "solve", "compare", "pace", "lint", "save")
    result: dict[str, Any] = getattr(bench, names.find(asked.task, tasks, "task"))()
    return result


def _picture(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"


class _Bench:
    def __init__(self, book: Rulebook, asked: Asked, progress: Progress) -> None:
        self.book, self.asked, self.progress = book, asked, progress
        self.check: Check = book.checks.get(asked.check) or next(iter(book.checks.values()))
        self.blanks = {name: spell(value) for name, value in usual(self.check).items()}
        typed = {name: text for name, text in asked.given.items() if name in self.check.inputs}
        self.single = self.blanks | {
            name: text.split(",")[0].split("..")[0] for name, text in typed.items()
        }
        for name in chief_inputs(self.check)[:1]:
            values = telling_range(self.check, name, 13)
            self.blanks[name] = f"{values[0]}..{values[-1]}"
        self.given = self.blanks | typed
        number = as_number(asked.vs)
        self.opponent: Opponent = number if number is not None else pairs(asked.vs) or None

    @property
    def versus(self) -> Side | None:
        return None if self.opponent is None else self.book.opponent(self.check, self.opponent)

    def _sweep(self, chart: str) -> tuple[Grid, bytes | str]:
        """The table, and a chart in this format or the reason that there is none."""
        from rollwright.report import charts

        sweep = Sweep(self.check, self.given, self.versus)
        rows = list(tracked(sweep, len(sweep), self.progress))
        if all(row.refused for row in rows):
            raise Refused(rows[0].refused)
        grid = sweep_grid(self.check, sweep.axes, rows)
        try:
            return grid, chart and charts.sweep_chart(
                self.check, sweep.axes, rows, chart, self.asked.kind, self.asked.of
            )
        except RollwrightError as error:
            return grid, str(error)

    def odds(self) -> dict[str, Any]:
        regions = {
            "controls": macro("bench", "controls")(self.book, self.check, self.blanks),
            "pace-fields": macro("bench", "pace_fields")(self.book),
        }
        try:
            grid, chart = self._sweep("svg")
        except RollwrightError as error:
            return {"regions": regions, "html": macro("bench", "problem")(str(error))}
        if len(grid.rows) > _SHOWN_ROWS:
            grid.notes.append(
                f"These are the first {_SHOWN_ROWS} of {len(grid.rows):,} rows. Save the"
                " table for all."
            )
            del grid.rows[_SHOWN_ROWS:]
        grid.notes += [chart] if isinstance(chart, str) else []
        html = macro("bench", "results")(
            [grid], _picture(chart) if isinstance(chart, bytes) else ""
        )
        return {"regions": regions, "html": html}

    def roll(self) -> dict[str, Any]:
        verdict = self.book.check(self.check.name, self.single, vs=self.opponent)
        return {"html": macro("bench", "trial")(self.check, verdict)}

    def solve(self) -> dict[str, Any]:
        name, of = self.asked.solve_for, self.asked.of or "success"
        found = solve.solve(
            self.check,
            self.single,
            name,
            self.asked.chance,
            of=of,
            versus=self.versus,
            progress=self.progress,
        )
        grid = Grid(
            f"The nearest is {found.name} = {spell(found.value)}",
            [found.name, of],
            [[*each] for each in found.nearby],
        )
        return {"html": macro("bench", "results")([grid], "")}

    def compare(self) -> dict[str, Any]:
        from rollwright.report import charts

        asked, chart = self.asked, ""
        other = load_built_in(asked.against) if asked.against else self.book
        if asked.against_check or not asked.against:
            varied = {
                n: v
                for n, v in self.given.items()
                if n not in self.check.defaults or v != spell(self.check.defaults[n])
            }
            sides: list[Side] = [
                (self.check, varied),
                (other.find(asked.against_check or self.check.name), pairs(asked.against_given)),
            ]
            result = compare.compare_checks(sides, of=asked.of, progress=self.progress)
            chart = _picture(charts.comparison_chart(result, "svg"))
        else:
            result = compare.compare_books([other, self.book], self.progress)
        return {"html": macro("bench", "results")([comparison_grid(result)], chart)}

    def pace(self) -> dict[str, Any]:
        found = pace.pace(self.book, self.asked.character, self.asked.start, self.asked.goal)
        return {"html": macro("bench", "results")(pace_grids(found), "")}

    def lint(self) -> dict[str, Any]:
        return {"html": macro("bench", "findings")(lint.lint(self.book, self.progress))}

    def save(self) -> dict[str, Any]:
        form = self.asked.form
        if form in printables.PAGES:
            name, data = f"{form}.html", printables.page(self.book, form).encode()
        elif form in ("csv", "markdown"):
            name, data = (
                f"odds.{'csv' if form == 'csv' else 'md'}",
                FORMATS[form](self._sweep("")[0]).encode(),
            )
        else:
            chart = self._sweep(form or "svg")[1]
            if isinstance(chart, str):
                raise RollwrightError(chart)
            name, data = f"odds.{form or 'svg'}", chart
        return {"file": {"name": name, "base64": b64encode(data).decode()}}
