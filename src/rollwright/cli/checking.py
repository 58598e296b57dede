"""`check`."""

import random
from typing import Any

import click

from rollwright import names
from rollwright.cli import picking
from rollwright.cli.rolling import refuse_seed, seed_option
from rollwright.cli.shell import (
    Shell,
    aside,
    block,
    dice_option,
    faces,
    json_option,
    override_option,
    secrecy_options,
    sides,
    styled,
)
from rollwright.errors import RollwrightError
from rollwright.report import wording
from rollwright.report.data import verdict_data
from rollwright.rules import picks
from rollwright.rules.check import Check
from rollwright.rules.inputs import as_number
from rollwright.rules.loading import load
from rollwright.rules.rulebook import Opponent
from rollwright.rules.verdict import Verdict

Words = tuple[list[str], dict[str, str]]


def one_or_two(words: tuple[str, ...]) -> tuple[Words, Words | None]:
    mine, *others = sides(words)
    if others[1:] or (others and (len(others[0][0]) > 1 or others[0] == ([], {}))):
        raise RollwrightError("After 'vs', give one opponent: a name or a number, and any inputs.")
    return mine, others[0] if others else None


def opponent(theirs: Words | None) -> Opponent:
    """An opponent with no sheet: a number, or inputs after the name of any other check."""
    if theirs is None:
        return None
    plain, given = theirs
    number = as_number(plain[0]) if plain else None
    if number is not None and given:
        raise RollwrightError("Give the opponent as one number or as name=value inputs, not both.")
    return number if number is not None else given | ({"check": plain[0]} if plain else {})


def mention_ignored(check: Check, given: dict[str, str]) -> None:
    for name in given:
        if reason := check.spec.ignores.get(names.identifier(name)):
            aside(reason)


def verdict_text(title: str, verdict: Verdict) -> str:
    result = styled(wording.headline(verdict), bold=True, fg="green" if verdict.success else "red")
    text = f"{styled(title)}: {result}\n{block(wording.details(verdict))}".rstrip()
    return f"{text}\n{verdict_text('Opponent', verdict.opponent)}" if verdict.opponent else text


@click.command()
@click.argument("words", metavar="[RULEBOOK] CHECK [name=value ...] [vs OPPONENT]", nargs=-1)
@seed_option
@dice_option
@picking.pick_option
@picking.way_option
@click.option(
    "--as", "character", default="", metavar="NAME", help="Take the numbers from this sheet."
)
@click.option(
    "--target", default="", metavar="NAME", help="Who it is aimed at, if they do the picking."
)
@click.option("--request", default="", metavar="ID", help="Answer this request of the GM's.")
@click.option("--reason", default="", help="Why, for the log: the reason for a swap, say.")
@click.option("--hide-dc", is_flag=True, help="Players do not see the difficulty.")
@secrecy_options
@override_option
@json_option
def check(
    shell: Shell,
    words: tuple[str, ...],
    seed: int | None,
    dice: str | None,
    pick: tuple[str, ...],
    way: str | None,
    target: str,
    **terms: Any,
) -> None:
    """Resolve a check, and explain the result.

    Outside a campaign, name the rulebook first. An opponent is a character, inputs, or one number
    that it has, such as its score. It rolls too.

    \b
    rollwright check RULEBOOK CHECK rank=2
    rollwright check RULEBOOK CHECK score=12 vs score=9
    rollwright -c friday check --as Ada CHECK skill=climbing
    """
    (plain, given), theirs = one_or_two(words)
    wishes = picking.items(pick)
    if len(plain) < 2 and (shell.campaign_name or terms["character"]):
        from rollwright.campaign import commands
        from rollwright.cli.doing import do

        refuse_seed(seed)
        if theirs:
            terms |= {"opponent": "".join(theirs[0]), "opponent_given": theirs[1]}
        do(
            shell,
            commands.Check(
                commands.Intent("".join(plain), given=given, **terms),
                faces(dice),
                wishes,
                way,
                target,
            ),
        )
        return
    if len(plain) != 2:
        checks = f" Its checks: {', '.join(load(plain[0]).checks)}." if len(plain) == 1 else ""
        raise RollwrightError(f"Name a rulebook and one check, then inputs as name=value.{checks}")
    if target or any(terms.values()):
        raise RollwrightError(
            "Those options are for a campaign, which has its own rulebook. Name only the check."
        )
    book = load(plain[0])
    verdict = book.check(
        plain[1], given, seed=seed, dice=faces(dice), pick=wishes, way=way, vs=opponent(theirs)
    )
    shell.show(
        lambda: verdict_data(verdict), lambda: verdict_text(book.find(plain[1]).title, verdict)
    )
    mention_ignored(book.find(plain[1]), given)
    if wishes and verdict.picked is None:
        aside(picking.TOO_FEW)
    if shell.campaign_name:
        aside("This is not in the campaign's log. To roll there, leave the rulebook's name out.")
    chance = random.SystemRandom() if seed is None else random.Random(seed)
    for side in (verdict, verdict.opponent) if shell.interactive else ():
        if side and side.offer and side.offer.picked is None:
            click.echo("For the opponent:\n" * (side is not verdict), nl=False)
            offer = picks.take(side.offer, picking.ask(side.offer), None, chance)
            click.echo(block((offer.kind.title(), text) for text in wording.picked(offer)))
