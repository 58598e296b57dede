"""`character` and its subcommands."""

from pathlib import Path
from typing import Any

import click

from rollwright import files
from rollwright.campaign import commands
from rollwright.cli.documents import deliver
from rollwright.cli.doing import do, entry_text
from rollwright.cli.shell import (
    ANY_ARGUMENTS,
    Shell,
    assignments,
    block,
    dice_option,
    faces,
    json_option,
    override_option,
    section,
)
from rollwright.errors import RollwrightError
from rollwright.report.log import entry_data
from rollwright.report.sheets import sheet_data, sheet_lines
from rollwright.rules.character.sheet_file import write_sheet
from rollwright.rules.inputs import read_number

who = click.argument("character", metavar="NAME")
what_skill = click.argument("skill")


@click.group()
def character() -> None:
    """Make, show, change and advance characters."""


@character.command()
@click.argument("name")
@click.argument("words", metavar="[name=value ...]", nargs=-1)
@click.option("--npc", is_flag=True, help="The sheet is the GM's alone.")
@click.option("--roll", is_flag=True, help="Let chance make every choice that is left open.")
@dice_option
@override_option
@json_option
def add(shell: Shell, name: str, words: tuple[str, ...], dice: str | None, **flags: bool) -> None:
    """Make a character. Attributes that are left out are rolled.

    Give attributes, level=, origins such as background= (or background=roll), skills= for the
    starting skills, buy= for bought ranks, and grant= for free ones.

    \b
    rollwright -c friday character add Ada skills=herbalism
    rollwright -c friday character add Bo --roll
    """
    do(shell, commands.AddCharacter(name, assignments(words), dice=faces(dice), **flags))


@character.command("list")
@json_option
def list_command(shell: Shell) -> None:
    """List the characters."""
    with shell.campaign.view(shell.seat) as view:
        sheets, rules = list(view.sheets().values()), view.book.sheets
    lines = [
        (s.name + " (NPC)" * s.npc, ", ".join(f"{n} {k.rank}" for n, k in s.skills.items()))
        for s in sheets
    ]
    shell.show(
        lambda: {"characters": [sheet_data(rules, each) for each in sheets]},
        lambda: block(lines, 0) or "There are none yet.",
    )


@character.command()
@who
@json_option
def show(shell: Shell, character: str) -> None:
    """Show a sheet."""
    with shell.campaign.view(shell.seat) as view:
        sheet, rules = view.sheet(character)[1], view.book.sheets
    shell.show(
        lambda: sheet_data(rules, sheet),
        lambda: section(sheet.name + " (NPC)" * sheet.npc, sheet_lines(rules, sheet)),
    )


@character.command()
@who
@json_option
def history(shell: Shell, character: str) -> None:
    """Show how a character has advanced."""
    with shell.campaign.view(shell.seat) as view:
        entries = view.log(character=character, advancement=True)
    shell.show(
        lambda: {"events": list(map(entry_data, entries))},
        lambda: "\n".join(map(entry_text, entries)),
    )


@character.command("set")
@who
@click.argument("words", metavar="name=value ...", nargs=-1)
@override_option
@json_option
def set_command(shell: Shell, character: str, words: tuple[str, ...], override: bool) -> None:
    """Set attributes, level, counters, origins, name or notes."""
    do(shell, commands.Set(character, assignments(words), override))


def _simple(name: str, command: Any, summary: str, *options: Any, **fixed: Any) -> None:
    """A subcommand that passes its arguments straight to a campaign command."""

    def run(shell: Shell, **arguments: Any) -> None:
        do(shell, command(**arguments, **fixed))

    function = json_option(run)
    for option in reversed((who, *options)):
        function = option(function)
    character.command(name, help=summary)(function)


_simple(
    "buy",
    commands.Buy,
    "Buy a rank with points.",
    what_skill,
    click.option("--ranks", default=1, help="Buy this many at once."),
    override_option,
)
_simple("refund", commands.Refund, "Give back one bought rank.", what_skill)
_simple("start", commands.Start, "Choose a starting skill that was left open.", what_skill)
_simple("train", commands.Train, "Spend one span of downtime under a master.", what_skill)
_simple("mark", commands.Mark, "Mark a skill as used or witnessed.", what_skill)
_simple("unmark", commands.Mark, "Take a skill's mark away.", what_skill, remove=True)
_simple("decline", commands.Decline, "Forget nothing for a waiting rank.", what_skill)
_simple("remove", commands.RemoveCharacter, "Take a character out of the campaign.")
_simple(
    "grant",
    commands.Grant,
    "Give a rank or a special skill, free.",
    what_skill,
    click.option("--rank", type=int, help="Set this rank outright."),
    override_option,
)
_simple(
    "forget",
    commands.Forget,
    "Give up a rank or an entry, to make room.",
    click.argument("what"),
    click.option(
        "--for", "room_for", default="", metavar="SKILL", help="The waiting rank to make room for."
    ),
)
_simple(
    "give",
    commands.Enter,
    "Add an entry to a list, such as: give Ada gear rope",
    click.argument("list"),
    click.argument("entry"),
    override_option,
)
_simple(
    "take",
    commands.Enter,
    "Remove an entry from a list.",
    click.argument("list"),
    click.argument("entry"),
    remove=True,
)


@character.command(context_settings=ANY_ARGUMENTS)
@who
@click.argument("name", metavar="COUNTER")
@click.argument("amount", required=False)
@click.option("--remove", is_flag=True, help="Take the counter off the sheet.")
@json_option
def counter(shell: Shell, character: str, name: str, amount: str | None, remove: bool) -> None:
    """Keep any count, such as hit points. 12 sets it; +3 and -3 change it."""
    if remove == (amount is not None):
        raise RollwrightError("Give an amount such as 12, +3 or -3, or else --remove.")
    if amount is None:
        do(shell, commands.Count(character, name, how="remove"))
    else:
        do(
            shell,
            commands.Count(
                character,
                name,
                read_number("The amount", amount),
                "set" if amount[:1].isdigit() else "add",
            ),
        )


@character.command()
@who
@click.argument("file", type=click.Path(path_type=Path), required=False)
@json_option
def export(shell: Shell, character: str, file: Path | None) -> None:
    """Write a character as TOML that you can edit."""
    with shell.campaign.view(shell.seat) as view:
        text = write_sheet(view.book.sheets, view.sheet(character)[1])
    deliver(shell, "toml", text, file, replace=False)


@character.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Update the character of the same name.")
@override_option
@json_option
def import_command(shell: Shell, file: Path, replace: bool, override: bool) -> None:
    """Read a character from TOML."""
    do(shell, commands.ImportCharacter(files.read_text(file), str(file), replace, override))
