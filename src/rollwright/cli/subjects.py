"""Reading which check a question about odds is about, and where tables and charts go."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rollwright import files
from rollwright.cli.checking import mention_ignored, one_or_two, opponent
from rollwright.cli.shell import Shell, aside, styled
from rollwright.errors import RollwrightError
from rollwright.report.grid import FORMATS, Grid
from rollwright.rules.check import Check
from rollwright.rules.inputs import as_number
from rollwright.rules.loading import load
from rollwright.rules.odds.sweep import Side
from rollwright.rules.rulebook import Rulebook

as_option = click.option(
    "--as", "character", default="", metavar="NAME", help="Take the numbers from this sheet."
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice([*FORMATS, "json"], case_sensitive=False),
    help="How to print the table.",
)
chart_option = click.option(
    "--chart",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also draw it, as .svg or .png.",
)


def rulebook(shell: Shell, name: str | None) -> Rulebook:
    """The rulebook named, or else the campaign's."""
    if name is None and not shell.campaign_name:
        raise RollwrightError("Name a rulebook. 'rollwright rules' lists the built-in ones.")
    return shell.campaign.book if name is None else load(name)


def subject(
    shell: Shell, words: tuple[str, ...], character: str
) -> tuple[Check, dict[str, Any], Side | None]:
    """The check, its inputs, and any opponent."""
    (plain, given), theirs = one_or_two(words)
    if len(plain) == 1 and (shell.campaign_name or character):
        with shell.campaign.view(shell.seat) as view:
            book, inputs = view.book, dict[str, object](given)
            mine = view.numbers(plain[0], character, inputs) if character else None
            check = mine.check if mine else book.find(plain[0])
            if theirs and theirs[0] and as_number(theirs[0][0]) is None:
                alike: dict[str, object] = {
                    name: given[name] for name in ("skill", "attribute") if name in given
                }
                other = view.numbers(
                    theirs[1].pop("check", plain[0]), theirs[0][0], {**alike, **theirs[1]}
                )
                return check, mine.inputs if mine else inputs, (other.check, other.inputs)
            inputs = mine.inputs if mine else inputs
    elif len(plain) == 2 and not character:
        book, inputs = load(plain[0]), dict(given)
        check = book.find(plain[1])
    else:
        checks = f" Its checks: {', '.join(load(plain[0]).checks)}." if len(plain) == 1 else ""
        raise RollwrightError(
            f"Name a rulebook and one check, or with --as only the check.{checks}"
        )
    mention_ignored(check, given)
    versus = opponent(theirs)
    return check, inputs, None if versus is None else book.opponent(check, versus)


def show_grids(
    shell: Shell, form: str | None, data: Callable[[], object], grids: Callable[[], list[Grid]]
) -> None:
    shell.json |= form == "json"
    shell.show(data, lambda: styled("\n\n".join(map(FORMATS[form or "table"], grids()))))


def save_chart(path: Path | None, draw: Callable[[Any, str], bytes]) -> None:
    if path:
        from rollwright.report import charts

        files.write_new(path, draw(charts, path.suffix.lower().lstrip(".")), replace=True)
        aside(f"Chart saved to {path}")
