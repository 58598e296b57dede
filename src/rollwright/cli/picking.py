"""Asking for picks in a terminal."""

import random

import click

from rollwright.errors import RollwrightError
from rollwright.rules import picks
from rollwright.rules.verdict import Offer

TOO_FEW = (
    "--pick named too few options for this roll, so none were taken. Name them all, best first."
)

pick_option = click.option(
    "--pick", multiple=True, metavar="OPTIONS", help="Options to take, best first: a,b"
)
way_option = click.option("--way", help="How to take the picks, where there are several ways.")


def items(texts: tuple[str, ...]) -> list[str]:
    return [item.strip() for text in texts for item in text.split(",") if item.strip()]


def ask(offer: Offer) -> list[str]:
    """Options that make a legal choice, from those just listed."""
    drawing = any(not chosen for chosen, _ in offer.ways.values())
    prompt = "Your picks, by number or name" + " (or Enter to draw)" * drawing
    while True:
        answer = click.prompt(prompt, default="", show_default=False)
        chosen = items((answer,)) if "," in answer else answer.split()
        try:
            picks.take(offer, chosen, None, random.Random())
        except RollwrightError as error:
            click.echo(str(error))
        else:
            return chosen
