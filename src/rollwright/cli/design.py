"""The designer's commands."""

import json
import sys
from pathlib import Path

import click
from msgspec import to_builtins

from rollwright.analysis import compare, lint, pace, solve
from rollwright.cli.documents import deliver, output_option
from rollwright.cli.picking import items
from rollwright.cli.shell import Shell, block, json_option, progress_bar, sides, split, styled
from rollwright.cli.subjects import (
    as_option,
    chart_option,
    format_option,
    rulebook,
    save_chart,
    show_grids,
    subject,
)
from rollwright.errors import RollwrightError
from rollwright.report.data import Json, odds_data
from rollwright.report.numbers import exact, percent, with_exact
from rollwright.report.odds_tables import comparison_grid, pace_grids
from rollwright.rules.format.json_schema import json_schema
from rollwright.rules.formulas import spell
from rollwright.rules.loading import base_of, load, starter


@click.command("starter")
@click.argument("file", type=click.Path(path_type=Path), default="my-game.toml")
@click.option(
    "--from", "source", metavar="RULEBOOK", help="Copy a built-in rulebook or example instead."
)
@json_option
def starter_command(shell: Shell, file: Path, source: str | None) -> None:
    """Write a commented rulebook to start from."""
    deliver(shell, "rulebook", starter(source), file, replace=False)


@click.command("solve")
@click.argument(
    "words", metavar="[RULEBOOK] CHECK [name=value ...] [vs OPPONENT]", nargs=-1, required=True
)
@click.option("--for", "name", required=True, metavar="INPUT", help="The input to find.")
@click.option("--chance", required=True, help="The chance wanted: 75%, 0.75 or 3/4.")
@click.option(
    "--of", default="success", metavar="CHANCE", help="An outcome or tag, if not success."
)
@as_option
@json_option
def solve_command(
    shell: Shell, words: tuple[str, ...], name: str, chance: str, of: str, character: str
) -> None:
    """Find the value of an input that gives a wanted chance.

    \b
    rollwright solve RULEBOOK CHECK rank=3 --for dc --chance 75%
    """
    check, inputs, versus = subject(shell, words, character)
    with progress_bar() as progress:
        found = solve.solve(check, inputs, name, chance, of=of, versus=versus, progress=progress)
    shell.show(
        lambda: (
            {"name": found.name, "value": found.value, "chance": exact(found.chance)}
            | odds_data(found.odds)
        ),
        lambda: (
            f"{styled(f'{found.name}={spell(found.value)}', bold=True)} gives"
            f" {with_exact(found.chance)}"
            + (
                "\n"
                if found.reachable
                else f". No value of {found.name} reaches the chance wanted.\n"
            )
            + block((f"{found.name}={spell(value)}", percent(each)) for value, each in found.nearby)
        ),
    )


@click.command("compare")
@click.argument(
    "words", metavar="RULEBOOK [CHECK name=value ...] [vs ...]", nargs=-1, required=True
)
@click.option("--paired", is_flag=True, help="A side's lists go in step, and are not crossed.")
@click.option("--labels", default="", help="Names for the rows: novice,professional,master")
@click.option("--of", metavar="CHANCE", help="An outcome or tag, if not success.")
@format_option
@chart_option
@json_option
def compare_command(
    shell: Shell,
    words: tuple[str, ...],
    paired: bool,
    labels: str,
    of: str | None,
    form: str | None,
    chart: Path | None,
) -> None:
    """Put checks or rulebooks side by side, largest differences first.

    A later side shares the first side's inputs, unless it sets its own. A house-rule file on its
    own is compared with the rulebook that it extends.

    \b
    rollwright compare house-rules.toml
    rollwright compare RULEBOOK CHECK rank=0..3 vs RULEBOOK CHECK score=10
    """
    groups = sides(words)
    with progress_bar() as progress:
        if all(len(plain) == 2 for plain, _ in groups) and groups[1:]:
            checks = [(load(plain[0]).find(plain[1]), given) for plain, given in groups]
            result = compare.compare_checks(
                checks, paired=paired, labels=items((labels,)), of=of, progress=progress
            )
        elif any(given or not plain for plain, given in groups) or paired or labels or of:
            raise RollwrightError(
                "Name just rulebooks, or a rulebook and a check on each side of 'vs'."
            )
        else:
            named = [name for plain, _ in groups for name in plain]
            books = list(map(load, named))
            result = compare.compare_books(
                books if books[1:] else [base_of(named[0]), *books], progress
            )
    save_chart(chart, lambda charts, kind: charts.comparison_chart(result, kind))

    def case_data(case: compare.Case) -> Json:
        chances = [None if each is None else exact(each) for each in case.chances]
        named = {"label": case.label, "measure": case.measure, "chances": chances}
        return named | {
            "difference": exact(case.difference),
            "sides": list(map(odds_data, case.odds)),
        }

    show_grids(
        shell,
        form,
        lambda: {
            "sides": result.sides,
            "rows": list(map(case_data, result.cases)),
            "notes": result.notes,
        },
        lambda: [comparison_grid(result)],
    )


@click.command("pace")
@click.argument("words", metavar="[RULEBOOK] [attribute=score ...]", nargs=-1)
@click.option("--from", "start", type=int, default=0, metavar="RANK", help="The rank already held.")
@click.option(
    "--to", "goal", type=int, metavar="RANK", help="The rank to reach. By default the top one."
)
@format_option
@json_option
def pace_command(
    shell: Shell, words: tuple[str, ...], start: int, goal: int | None, form: str | None
) -> None:
    """Work out how long advancement takes."""
    plain, given = split(words)
    found = pace.pace(rulebook(shell, " ".join(plain) or None), given, start, goal)
    data = {
        "from": found.start,
        "to": found.goal,
        "mean": None if found.mean is None else exact(found.mean),
        "percentiles": found.percentiles,
        "spans": found.spans,
        "levels": found.levels,
    }
    show_grids(shell, form, lambda: data, lambda: pace_grids(found))


@click.command("lint")
@click.argument("name", metavar="[RULEBOOK]", required=False)
@json_option
def lint_command(shell: Shell, name: str | None) -> None:
    """Look for mistakes in a rulebook. Exits 1 if it finds any."""
    book = rulebook(shell, name)
    with progress_bar() as progress:
        findings = lint.lint(book, progress)
    shell.show(
        lambda: {"findings": to_builtins(findings)},
        lambda: (
            block(((each.where, each.message) for each in findings), 0)
            or styled(f"Nothing found in {book.title}.")
        ),
    )
    sys.exit(1 if findings else 0)


@click.command("print")
@click.argument("page", type=click.Choice(["reference", "screen", "sheet"], case_sensitive=False))
@click.argument("name", metavar="[RULEBOOK]", required=False)
@click.option(
    "--as", "character", default="", metavar="NAME", help="Fill the sheet in for this character."
)
@output_option
@json_option
def print_command(
    shell: Shell, page: str, name: str | None, character: str, output: Path | None
) -> None:
    """Make a rules reference, GM screen or character sheet, as HTML.

    \b
    rollwright print screen RULEBOOK -o screen.html
    rollwright -c friday print sheet --as Ada -o ada.html
    """
    from rollwright.report import printables

    sheet = None
    if character:
        if name or page != "sheet":
            raise RollwrightError(
                "--as fills in a sheet by the campaign's own rules. Use: print sheet --as NAME"
            )
        with shell.campaign.view(shell.seat) as view:
            sheet = view.sheet(character)[1]
    deliver(shell, "html", printables.page(rulebook(shell, name), page, sheet), output)


@click.command()
@output_option
@json_option
def schema(shell: Shell, output: Path | None) -> None:
    """Print the rulebook format as a JSON Schema, for editors."""
    shell.json &= bool(output)
    deliver(shell, "schema", json.dumps(json_schema(), indent=2), output)
