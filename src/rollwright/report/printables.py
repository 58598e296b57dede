"""The rules reference, the GM screen and the character sheet, as self-contained HTML."""

from functools import cache
from itertools import chain

from jinja2 import Environment, PackageLoader, StrictUndefined

from rollwright import names
from rollwright.analysis.sampling import chief_inputs, telling_range, usual
from rollwright.errors import RollwrightError
from rollwright.report import rules_text, wording
from rollwright.report.grid import Cell, Grid
from rollwright.report.odds_tables import heading, sweep_grid
from rollwright.report.sheets import layout, skill_line
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.check import Check
from rollwright.rules.odds.sweep import Sweep
from rollwright.rules.rulebook import Rulebook

PAGES = ("reference", "screen", "sheet")
_ON_SCREEN = 6


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("rollwright.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"rules_text": rules_text, "names": names, "wording": wording}
    return templates


def odds_grid(check: Check) -> Grid | None:
    """A table over the one or two inputs that a GM is likeliest to look up."""
    numbers = chief_inputs(check)
    if not numbers or not check.spec.dice:
        return None
    axes = {numbers[0]: telling_range(check, numbers[0])}
    detailed = len({row.name for row in check.endings or check.outcomes}) > 2 or check.picks
    if numbers[1:] and not detailed:
        axes[numbers[1]] = telling_range(check, numbers[1], 7)
    try:
        rows = list(Sweep(check, {n: v for n, v in usual(check).items() if n not in axes} | axes))
    except RollwrightError:
        return None
    if len(axes) == 1:
        grid = sweep_grid(check, axes, rows)
    else:
        (down, downs), (across, acrosses) = axes.items()
        chances = iter(None if odds.refused else odds.success for odds in rows)
        table = [list[Cell]([value, *(next(chances) for _ in acrosses)]) for value in downs]
        grid = Grid(
            heading(check, rows[0].inputs, axes),
            [f"{down} ↓ {across} →", *map(str, acrosses)],
            table,
        )
    return Grid(grid.title.removeprefix(f"{check.book.title}: "), grid.columns, grid.rows)


def _distinct_grids(book: Rulebook) -> list[tuple[Check, Grid, list[str]]]:
    """Each different table once, with the other checks that it also serves."""
    seen: dict[object, list[tuple[Check, Grid, list[str]]]] = {}
    for check in book.checks.values():
        if grid := odds_grid(check):
            alike = seen.setdefault((*grid.columns, check.picks and check.picks.spec.kind), [])
            others = next((more for _, shown, more in alike if _covers(shown, grid)), None)
            alike.append((check, grid, [])) if others is None else others.append(check.title)
    return [each for alike in seen.values() for each in alike]


def _covers(shown: Grid, other: Grid) -> bool:
    """Whether `shown` has the same figure wherever `other` allows the roll."""
    pairs = zip(chain(*shown.rows), chain(*other.rows))
    return len(shown.rows) == len(other.rows) and all(b is None or a == b for a, b in pairs)


def _own_lines(check: Check, shown: set[rules_text.Line]) -> list[rules_text.Line]:
    """An action's rules, less what the reference has said already."""
    lines = [line for line in rules_text.rule_lines(check) if line not in shown]
    shown.update(lines)
    return lines


def page(book: Rulebook, kind: str, sheet: Sheet | None = None) -> str:
    """One of `PAGES`. The sheet is blank unless one is given."""
    kind = names.find(kind, PAGES, "page")
    values: dict[str, object] = {"book": book, "spec": book.spec}
    if kind == "sheet":
        filled = sheet or Sheet("")
        skills = sorted({*book.spec.skills, *filled.skills})
        values |= {"laid": layout(book.sheets, filled), "blank": sheet is None}
        values["skills"] = [skill_line(book.sheets, filled, name) for name in skills]
    else:
        plain = [check for check in book.checks.values() if not check.skill]
        shown = {line for check in plain for line in rules_text.rule_lines(check)}
        actions = {
            skill: [
                (c, _own_lines(c, shown))
                for c in book.checks.values()
                if c.name.startswith(f"{skill}.")
            ]
            for skill in book.spec.skills
        }
        grids = _distinct_grids(book)
        if kind == "screen":
            grids = sorted(grids, key=lambda each: -len(each[2]))[:_ON_SCREEN]
        values |= {"plain": plain, "actions": actions, "grids": grids}
    return _templates().get_template(f"{kind}.html").render(values)
