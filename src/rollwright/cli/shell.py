"""What every command shares: the global options, reading arguments, and printing."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

import click

from rollwright import names
from rollwright.errors import RollwrightError

if TYPE_CHECKING:
    from rollwright.analysis.progress import Progress
    from rollwright.campaign.campaign import Campaign

Lines = Iterable[tuple[str, str]]
ANY_ARGUMENTS = {"ignore_unknown_options": True}
"""Lets an argument such as -1d4 or -3 through, though it starts like an option."""


class Shell:
    campaign_name: str | None = None
    seat: str | None = None
    json = False

    @property
    def named_campaign(self) -> str:
        if not self.campaign_name:
            raise RollwrightError(
                "This needs a campaign. Put -c NAME before the command, or set ROLLWRIGHT_CAMPAIGN."
            )
        return self.campaign_name

    @cached_property
    def campaign(self) -> "Campaign":
        from rollwright.campaign.campaign import Campaign

        return click.get_current_context().with_resource(Campaign(self.named_campaign))

    @property
    def interactive(self) -> bool:
        return (
            not self.json and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
        )

    def show(self, data: Callable[[], object], text: Callable[[], str]) -> None:
        """Print whichever form was asked for. Text must be made with `styled` or `block`."""
        if self.json:
            import json

            print(json.dumps(data()))  # click.echo would copy what may be 100 MB, twice.
        else:
            click.echo(text())


def json_option(function: Callable[..., None]) -> Callable[..., None]:
    """Adds --json, and passes the `Shell` first."""

    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @wraps(function)
    def command(as_json: bool, **arguments: Any) -> None:
        shell = click.get_current_context().find_root().ensure_object(Shell)
        shell.json |= as_json
        function(shell, **arguments)

    return command


dice_option = click.option(
    "--dice", metavar="FACES", help="Faces rolled by hand, in rolling order: 7,9"
)
override_option = click.option(
    "--override", is_flag=True, help="Allow what the rules forbid. The log says so."
)


def secrecy_options(function: Callable[..., None]) -> Callable[..., None]:
    for name, text in (
        ("hidden", "Players see no trace of it."),
        ("secret", "Players know of it, and get only the GM's account."),
        ("open", "Everyone sees it."),
    ):
        function = click.option(f"--{name}", "secrecy", flag_value=name, default=None, help=text)(
            function
        )
    return function


def faces(text: str | None) -> list[int] | None:
    from rollwright.dice.faces import read_faces

    return None if text is None else read_faces(text)


def styled(text: str, **style: Any) -> str:
    """Users' text, with nothing left in it that could steer the terminal."""
    return click.style(names.printable(text), **style) if style else names.printable(text)


def aside(text: str) -> None:
    """Something to know that is no part of the result."""
    click.echo(styled(text), err=True)


def block(lines: Lines, indent: int = 2) -> str:
    """Labelled lines, with the labels in a column."""
    listed = list(lines)
    width = min(22, max((len(label) for label, _ in listed), default=0))
    margin = " " * (indent + width + 2 * bool(width))
    return "\n".join(
        " " * indent
        + styled(label.ljust(width) + "  " * bool(width), dim=True)
        + styled(text).replace("\n", f"\n{margin}")
        for label, text in listed
    )


def section(title: str, lines: Lines) -> str:
    return f"{styled(title, bold=True)}\n{block(lines)}".rstrip()


def expression(words: Sequence[str]) -> str:
    for word in words:
        if word.startswith("--") and word[2:3].isalpha():
            raise click.NoSuchOption(word)
    return " ".join(words)


def split(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The plain words, and the name=value pairs. Spaces around = do no harm."""
    plain: list[str] = []
    pairs: dict[str, str] = {}
    queue = list(words)
    while queue:
        word = queue.pop(0)
        if queue and queue[0].startswith("=") and "=" not in word:
            word += queue.pop(0)
        if word.endswith("=") and queue and "=" not in queue[0]:
            word += queue.pop(0)
        name, equals, value = word.partition("=")
        if not equals:
            if pairs:
                raise RollwrightError(
                    f"Write inputs as name=value, not '{word}'. Quote a value that has spaces."
                )
            plain.append(word)
        elif names.match(name, pairs):
            raise RollwrightError(f"{name} is given twice.")
        else:
            pairs[name.strip()] = value.strip()
    return plain, pairs


def assignments(words: Sequence[str]) -> dict[str, str]:
    plain, pairs = split(words)
    if plain:
        raise RollwrightError(f"Write this as name=value, not '{plain[0]}'.")
    return pairs


def sides(words: Sequence[str]) -> list[tuple[list[str], dict[str, str]]]:
    """The words on each side of every 'vs'."""
    groups: list[list[str]] = [[]]
    for word in words:
        groups.append([]) if word.lower() in ("vs", "vs.", "versus") else groups[-1].append(word)
    return list(map(split, groups))


@contextmanager
def progress_bar() -> "Iterator[Progress]":
    """A line on a terminal's standard error, once the work has taken long enough to need one."""
    due, shown = time.monotonic() + 0.4, False

    def report(done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() > due and sys.stderr.isatty():
            due, shown = time.monotonic() + 0.1, True
            bar = ("█" * (24 * done // total)).ljust(24, "─")
            click.echo(f"\r{bar} {done:,} of {total:,} (Ctrl+C stops)", nl=False, err=True)

    try:
        yield report
    finally:
        if shown:
            click.echo("\r" + " " * 70 + "\r", nl=False, err=True)
