"""`challenge`, `encounter`, `session` and `seat`."""

from typing import Any

import click

from rollwright.campaign import commands
from rollwright.campaign.secrecy import Secrecy
from rollwright.cli.doing import challenge_data, challenge_text, do
from rollwright.cli.followups import hide_dc_option, inputs, reason_option
from rollwright.cli.shell import (
    Shell,
    aside,
    assignments,
    block,
    dice_option,
    faces,
    json_option,
    override_option,
    secrecy_options,
)


@click.group()
def challenge() -> None:
    """Run a named challenge, one roll at a time."""


@challenge.command("start")
@click.argument("name")
@inputs
@click.option("--check", default="", help="Which challenge of the rulebook's, if it has several.")
@hide_dc_option
@secrecy_options
@json_option
def start_challenge(
    shell: Shell,
    name: str,
    words: tuple[str, ...],
    check: str,
    hide_dc: bool,
    secrecy: Secrecy | None,
) -> None:
    """Begin a challenge, fixing its difficulty and anything else that all rolls share."""
    do(shell, commands.StartChallenge(name, assignments(words), check, secrecy or "open", hide_dc))


@challenge.command()
@click.argument("name")
@inputs
@click.option("--as", "character", default="", metavar="NAME", help="Who rolls.")
@dice_option
@reason_option
@secrecy_options
@override_option
@json_option
def roll(shell: Shell, name: str, words: tuple[str, ...], dice: str | None, **terms: Any) -> None:
    """Make one roll towards a challenge."""
    do(
        shell,
        commands.Check(
            commands.Intent(given=assignments(words), challenge=name, **terms), faces(dice)
        ),
    )


@challenge.command()
@click.argument("name", required=False)
@json_option
def show(shell: Shell, name: str | None) -> None:
    """Show the score, and the odds if the latest roller were to go on."""
    with shell.campaign.view(shell.seat) as view:
        found = [view.challenge(name)] if name else view.challenges()
    shell.show(
        lambda: (
            challenge_data(shell, found[0])
            if name
            else {"challenges": [challenge_data(shell, c) for c in found]}
        ),
        lambda: "\n".join(challenge_text(shell, each) for each in found) or "There are none.",
    )


@challenge.command()
@click.argument("name")
@json_option
def reveal(shell: Shell, name: str) -> None:
    """Let players know of a hidden challenge, or see its difficulty."""
    do(shell, commands.RevealChallenge(name))


@challenge.command()
@click.argument("name")
@json_option
def close(shell: Shell, name: str) -> None:
    """Put a challenge away."""
    do(shell, commands.CloseChallenge(name))


@click.group()
def encounter() -> None:
    """Run an encounter, with a turn order."""


@encounter.command("start")
@click.argument("names", nargs=-1)
@click.option("--keep-order", is_flag=True, help="Take turns as named, with no initiative roll.")
@json_option
def start_encounter(shell: Shell, names: tuple[str, ...], keep_order: bool) -> None:
    """Begin an encounter with these names in it, or with the whole party."""
    do(shell, commands.StartEncounter(list(names), keep_order))


@encounter.command("next")
@json_option
def next_turn(shell: Shell) -> None:
    """Begin the next turn."""
    do(shell, commands.NextTurn())


@encounter.command()
@click.argument("names", nargs=-1, required=True)
@json_option
def order(shell: Shell, names: tuple[str, ...]) -> None:
    """Set who is in the encounter, and in what order."""
    do(shell, commands.Reorder(list(names)))


@encounter.command("end")
@json_option
def end_encounter(shell: Shell) -> None:
    """End the encounter."""
    do(shell, commands.EndEncounter())


@click.group()
def session() -> None:
    """End a game session."""


@session.command("end")
@dice_option
@json_option
def end_session(shell: Shell, dice: str | None) -> None:
    """End the game session. Each marked skill gets its test."""
    do(shell, commands.EndSession(faces(dice)))
    with shell.campaign.view() as view:
        if view.book.spec.progress and (held := view.held()):
            aside(
                f"Rolls are still held back ({', '.join(held[-5:])}), with any marks that they"
                " earned. To count those now: undo, reveal all, and end the game session again."
            )


@click.group()
def seat() -> None:
    """Give players seats, and take them away."""


@seat.command()
@click.argument("player")
@click.argument("characters", nargs=-1)
@json_option
def add(shell: Shell, player: str, characters: tuple[str, ...]) -> None:
    """Seat a player with these characters. The table shows their link."""
    do(shell, commands.SeatPlayer(player, list(characters)))


@seat.command("list")
@json_option
def list_seats(shell: Shell) -> None:
    """List the seats."""
    with shell.campaign.view(shell.seat) as view:
        party = view.party()
        seats = {
            each.name: [party[key] for key in each.characters if key in party]
            for each in view.seats()
        }
    shell.show(
        lambda: {"seats": seats},
        lambda: block(((n, ", ".join(c)) for n, c in seats.items()), 0) or "There are none.",
    )


@seat.command()
@click.argument("player")
@json_option
def revoke(shell: Shell, player: str) -> None:
    """Take a seat away. Its link stops working."""
    do(shell, commands.Revoke(player))
