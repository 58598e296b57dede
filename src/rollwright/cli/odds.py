"""`odds`."""

import re
from fractions import Fraction
from pathlib import Path

import click

from rollwright.analysis.progress import tracked
from rollwright.cli.shell import ANY_ARGUMENTS, Shell, expression, json_option, progress_bar, styled
from rollwright.cli.subjects import (
    as_option,
    chart_option,
    format_option,
    save_chart,
    show_grids,
    subject,
)
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.expression import odds
from rollwright.errors import Refused
from rollwright.report import wording
from rollwright.report.data import distribution_data, odds_data
from rollwright.report.numbers import decimal, percent, share, with_exact
from rollwright.report.odds_tables import distribution_grid, heading, sweep_grid
from rollwright.rules.odds.result import Odds
from rollwright.rules.odds.sweep import Sweep

_BARS = 60
_WIDTH = 36


@click.command("odds", context_settings=ANY_ARGUMENTS)
@click.argument(
    "words",
    metavar="EXPRESSION | [RULEBOOK] CHECK [name=value ...] [vs OPPONENT]",
    nargs=-1,
    required=True,
)
@click.option("--depth", type=int, help="How many extra rolls to follow an exploding die for.")
@as_option
@format_option
@chart_option
@click.option(
    "--kind",
    type=click.Choice(["curves", "stacked", "heat"], case_sensitive=False),
    help="The kind of chart.",
)
@click.option(
    "--of", metavar="CHANCE", help="What to chart: an outcome, a tag, 'picks' or 'length'."
)
@json_option
def odds_command(
    shell: Shell,
    words: tuple[str, ...],
    depth: int | None,
    character: str,
    form: str | None,
    chart: Path | None,
    kind: str | None,
    of: str | None,
) -> None:
    """Show the exact odds of dice notation or of a check.

    An input may be a range (0..3), a range in steps (0..20..5) or a list (1,5,9).

    \b
    rollwright odds 4d6kh3
    rollwright odds RULEBOOK CHECK rank=0..3 --chart ranks.svg
    rollwright -c friday odds --as Ada CHECK dc=10..20
    """
    text = expression(words)
    if re.match(r"\s*([-+−–(\d]|d[\d%(]|df(?![a-jn-z])|$)", text, re.IGNORECASE) and not re.search(
        r"\.toml|[/\\][^\W\d]{2}", words[0]
    ):
        result = odds(text, depth=depth)
        save_chart(chart, lambda charts, kind: charts.distribution_chart(result, kind))
        if form:
            show_grids(
                shell, form, lambda: distribution_data(result), lambda: [distribution_grid(result)]
            )
        else:
            shell.show(lambda: distribution_data(result), lambda: _distribution_bars(result))
        return
    check, inputs, versus = subject(shell, words, character)
    sweep = Sweep(check, inputs, versus, depth)
    with progress_bar() as progress:
        rows = list(tracked(sweep, len(sweep), progress))
    if all(row.refused for row in rows):
        raise Refused(rows[0].refused)
    save_chart(
        chart, lambda charts, form: charts.sweep_chart(check, sweep.axes, rows, form, kind, of)
    )
    if form or sweep.axes or shell.json:
        show_grids(
            shell,
            form,
            lambda: {"check": check.name, "rows": list(map(odds_data, rows))},
            lambda: [sweep_grid(check, sweep.axes, rows)],
        )
    else:
        click.echo(_check_bars(heading(check, rows[0].inputs), rows[0]))


def _bar(weight: int, most: int) -> str:
    return styled("█" * ((2 * _WIDTH * weight + most) // (2 * most)), fg="cyan")


def _check_bars(title: str, result: Odds) -> str:
    chances = {wording.outcome(name): chance for name, chance in result.outcomes.items()}
    chances |= {
        f"{count} pick{'s' * (count != 1)}": chance for count, chance in result.picks.items()
    }
    chances |= {wording.outcome(name): chance for name, chance in result.tags.items()}
    width = max(map(len, chances))
    lines = [
        f"{styled(title)}: {styled(with_exact(result.success), bold=True)} to"
        f" {'win' if result.standing_weights else 'succeed'}"
    ]
    lines += [
        f"  {styled(name.ljust(width))} {percent(c):>8} {_bar(c.numerator, c.denominator)}"
        for name, c in chances.items()
    ]
    lines += [f"  It takes {decimal(result.length)} rolls on average."] if result.length else []
    return "\n".join(lines + _cut_note(result.truncated))


def _distribution_bars(result: Distribution) -> str:
    """Long distributions are shown in bands, with each thin tail gathered into one."""
    values, total = sorted(result.weights), result.total
    bands = [[value] for value in values]
    if len(values) > _BARS:
        so_far, low, high = 0, 0, 0
        for index, value in enumerate(values):
            so_far += result.weights[value]
            low += so_far * 20_000 < total
            high = index if (total - so_far) * 20_000 >= total else high
        middle = values[low : max(low, high) + 2]
        step = -(-len(middle) // _BARS)
        bands = [
            values[:low],
            *(middle[i : i + step] for i in range(0, len(middle), step)),
            values[low + len(middle) :],
        ]
    rows = [
        (f"{b[0]} to {b[-1]}" if b[1:] else str(b[0]), sum(map(result.weights.__getitem__, b)))
        for b in bands
        if b
    ]
    width, most, left = (
        max(5, *(len(label) for label, _ in rows)),
        max(weight for _, weight in rows),
        total,
    )
    mean = decimal(result.mean) + (
        f" ({result.mean})" if 1 < result.mean.denominator < 10**9 else ""
    )
    lines = [
        f"{styled(result.expression, bold=True)}: mean {mean}",
        styled(f"  {'total':>{width}}   chance at least", dim=True),
    ]
    for label, weight in rows:
        lines.append(
            f"  {label:>{width}} {share(weight, total):>8} {share(left, total):>8}"
            f" {_bar(weight, most)}"
        )
        left -= weight
    return "\n".join(lines + _cut_note(result.truncated))


def _cut_note(chance: Fraction) -> list[str]:
    size = f"{float(chance):.1e}" if chance < Fraction(1, 10_000) else percent(chance)
    return [f"  The chance that an exploding die was cut short is {size}."] if chance else []
