"""Commands that set a roll up, or follow one up."""

from typing import Any

import click

from rollwright.campaign import commands
from rollwright.cli import picking
from rollwright.cli.doing import do, entry_text
from rollwright.cli.shell import (
    Shell,
    assignments,
    block,
    dice_option,
    faces,
    json_option,
    override_option,
    secrecy_options,
    split,
    styled,
)
from rollwright.report import wording
from rollwright.report.log import entry_data

inputs = click.argument("words", metavar="[name=value ...]", nargs=-1)
reason_option = click.option("--reason", default="", help="A few words to go with it.")
hide_dc_option = click.option("--hide-dc", is_flag=True, help="Players do not see the difficulty.")


@click.command()
@click.argument("roll", metavar="ID")
@click.argument("options", nargs=-1)
@picking.way_option
@click.option("--opponent", is_flag=True, help="Pick for the other side of an opposed roll.")
@json_option
def pick(
    shell: Shell, roll: str, options: tuple[str, ...], way: str | None, opponent: bool
) -> None:
    """Make the picks that a roll is waiting for."""
    chosen = picking.items(options)
    if not chosen and not way and shell.interactive:
        with shell.campaign.view(shell.seat) as view:
            offers = [
                each.offer for each in view.picks() if each.roll == roll and each.side >= opponent
            ]
        if offers:
            click.echo(styled(wording.picks_due(offers[0])))
            click.echo(
                block(
                    (f"{n}. {each.name}", each.text) for n, each in enumerate(offers[0].options, 1)
                )
            )
            chosen = picking.ask(offers[0])
    do(shell, commands.Pick(roll, chosen, way, 1 if opponent else None))


@click.command()
@click.argument("roll", metavar="ID")
@dice_option
@json_option
def reroll(shell: Shell, roll: str, dice: str | None) -> None:
    """Grant a reroll. Both rolls stay in the log."""
    do(shell, commands.Reroll(roll, faces(dice)))


@click.command()
@click.argument("roll", metavar="ID|all")
@json_option
def reveal(shell: Shell, roll: str) -> None:
    """Show players a secret roll, a hidden roll or a hidden difficulty."""
    if roll.lower() != "all":
        do(shell, commands.Reveal(roll))
        return
    entries = shell.campaign.reveal_all(seat=shell.seat)
    shell.show(
        lambda: {"events": list(map(entry_data, entries))},
        lambda: "\n".join(map(entry_text, entries)) or "Nothing is held back.",
    )


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--about", default="", metavar="ID", help="It is the GM's account of this roll.")
@click.option("--private", is_flag=True, help="Only the GM sees it.")
@json_option
def say(shell: Shell, words: tuple[str, ...], about: str, private: bool) -> None:
    """Put words in the log, or narrate a secret roll."""
    do(shell, commands.Say(" ".join(words), about, private))


@click.command()
@click.argument("text", required=False)
@json_option
def notes(shell: Shell, text: str | None) -> None:
    """Show the GM's notes, or replace them."""
    if text is not None:
        do(shell, commands.Notes(text))
        return
    with shell.campaign.view(shell.seat) as view:
        shell.show(lambda: {"notes": view.notes}, lambda: styled(view.notes))


@click.command()
@click.argument("words", metavar="CHECK [name=value ...]", nargs=-1)
@click.option(
    "--of", "characters", multiple=True, metavar="NAME", help="Who is asked. By default, everyone."
)
@click.option("--challenge", default="", metavar="NAME", help="The roll is for this challenge.")
@reason_option
@hide_dc_option
@secrecy_options
@override_option
@json_option
def ask(shell: Shell, words: tuple[str, ...], characters: tuple[str, ...], **terms: Any) -> None:
    """Ask players for a roll."""
    plain, given = split(words)
    do(
        shell,
        commands.Ask(commands.Intent(" ".join(plain), given=given, **terms), list(characters)),
    )


@click.command()
@click.argument("check")
@inputs
@click.option("--as", "character", required=True, metavar="NAME", help="Who would roll.")
@reason_option
@json_option
def propose(shell: Shell, check: str, words: tuple[str, ...], character: str, reason: str) -> None:
    """Ask the GM for a swap, a stake or a difficulty."""
    do(
        shell,
        commands.Propose(commands.Intent(check, character, assignments(words), reason=reason)),
    )


@click.command()
@click.argument("request", metavar="ID")
@inputs
@hide_dc_option
@secrecy_options
@override_option
@json_option
def allow(shell: Shell, request: str, words: tuple[str, ...], **terms: Any) -> None:
    """Allow a player's proposal, on any terms that you add."""
    do(shell, commands.Rule(request, True, commands.Intent(given=assignments(words), **terms)))


@click.command()
@click.argument("request", metavar="ID")
@reason_option
@json_option
def deny(shell: Shell, request: str, reason: str) -> None:
    """Turn a proposal down, or withdraw a request."""
    do(shell, commands.Rule(request, False, commands.Intent(reason=reason)))
