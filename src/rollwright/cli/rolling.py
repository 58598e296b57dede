"""`roll`."""

import click
from msgspec import to_builtins

from rollwright.campaign.secrecy import Secrecy
from rollwright.cli.shell import (
    ANY_ARGUMENTS,
    Shell,
    block,
    dice_option,
    expression,
    faces,
    json_option,
    secrecy_options,
    styled,
)
from rollwright.dice.roller import roll
from rollwright.errors import RollwrightError

seed_option = click.option("--seed", type=int, help="Makes the roll repeatable. Not in a campaign.")


def refuse_seed(seed: int | None) -> None:
    if seed is not None:
        raise RollwrightError(
            "A campaign's rolls take no --seed. Use --dice for dice that were rolled by hand."
        )


@click.command("roll", context_settings=ANY_ARGUMENTS)
@click.argument("words", metavar="EXPRESSION", nargs=-1, required=True)
@seed_option
@dice_option
@click.option("--as", "character", default="", metavar="NAME", help="Who rolls, in a campaign.")
@secrecy_options
@json_option
def roll_command(
    shell: Shell,
    words: tuple[str, ...],
    seed: int | None,
    dice: str | None,
    character: str,
    secrecy: Secrecy | None,
) -> None:
    """Roll dice notation, showing every die.

    \b
    rollwright roll 4d6kh3
    rollwright roll "2d20kh1 + 5 [sword] # to hit"
    rollwright roll 2d6 --dice 3,5
    """
    if shell.campaign_name or character or secrecy:
        from rollwright.campaign.commands import RollDice
        from rollwright.cli.doing import do

        refuse_seed(seed)
        do(shell, RollDice(expression(words), character, secrecy, faces(dice)))
        return
    result = roll(expression(words), seed=seed, dice=faces(dice))
    shell.show(
        lambda: {
            "expression": result.expression,
            "total": result.total,
            "pools": to_builtins(result.pools),
        },
        lambda: (
            f"{styled(result.expression)} = {styled(str(result.total), bold=True)}\n"
            + block((pool.notation, ", ".join(map(str, pool.dice))) for pool in result.pools)
        ).rstrip(),
    )
