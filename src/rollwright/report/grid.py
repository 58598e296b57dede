"""A table of results, and its plain-text, Markdown and CSV forms."""

import csv
import io
import re
from fractions import Fraction

from msgspec import Struct

from rollwright import names
from rollwright.report.numbers import decimal, share
from rollwright.rules.formulas import spell


class Amount(Struct, frozen=True):
    """A fraction that is not a chance, such as a mean."""

    value: Fraction


class Share(Struct, frozen=True):
    """A chance that is not in lowest terms. Reducing a huge one costs more than finding it did."""

    numerator: int
    denominator: int


Cell = str | int | bool | Fraction | Share | Amount | None
"""A bare fraction is a chance."""


class Grid(Struct):
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    notes: list[str] = []

    def text_rows(self, places: int = 2) -> list[list[str]]:
        return [[cell_text(cell, places) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so line up on the right."""
        return [
            not any(isinstance(row[i], str) for row in self.rows) for i in range(len(self.columns))
        ]


def cell_text(cell: Cell, places: int = 2) -> str:
    if isinstance(cell, (Fraction, Share)):
        return share(cell.numerator, cell.denominator, places)
    return "–" if cell is None else decimal(cell.value) if isinstance(cell, Amount) else spell(cell)


def as_text(grid: Grid) -> str:
    rows = [grid.columns, *grid.text_rows()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])
    pads = [str.rjust if right else str.ljust for right in grid.numeric()]
    lines = [
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
        for row in rows
    ]
    return "\n".join(
        [grid.title] * bool(grid.title) + [line.rstrip() for line in lines] + grid.notes
    )


def markdown_text(text: str) -> str:
    """`text` on one line, with nothing in it that Markdown would take for markup."""
    return re.sub(r"([\\`*_\[\]<>|~&#!])", r"\\\1", " ".join(names.printable(text).split()))


def as_markdown(grid: Grid) -> str:
    rows = [[markdown_text(cell) for cell in row] for row in (grid.columns, *grid.text_rows())]
    rows.insert(1, ["---:" if right else "---" for right in grid.numeric()])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    title = [f"**{markdown_text(grid.title)}**"] * bool(grid.title)
    return "\n\n".join([*title, table, *map(markdown_text, grid.notes)])


def _for_spreadsheet(cell: Cell) -> object:
    """Chances are decimals, since a spreadsheet would take 1/2 for a date."""
    if isinstance(cell, (Fraction, Share, Amount)):
        number = cell.value if isinstance(cell, Amount) else cell
        return f"{number.numerator / number.denominator:.15g}"
    if isinstance(cell, str):
        # A spreadsheet runs a cell that starts with one of these, unless it is quoted as text.
        return "'" * bool(re.match(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]", cell)) + cell
    return spell(cell) if type(cell) is bool else cell


def as_csv(grid: Grid) -> str:
    text = io.StringIO()
    rows = [list[Cell](grid.columns), *grid.rows]
    csv.writer(text, lineterminator="\n").writerows([map(_for_spreadsheet, row) for row in rows])
    return text.getvalue().removesuffix("\n")


FORMATS = {"table": as_text, "markdown": as_markdown, "csv": as_csv}
