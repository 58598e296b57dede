"""A sample party for each built-in game, rolled up by that game's own rules."""

import random

from rollwright.campaign import commands, paths
from rollwright.campaign.campaign import Campaign
from rollwright.dice.faces import SYSTEM
from rollwright.rules.loading import built_in, load
from rollwright.rules.rulebook import Rulebook

_PARTY = ("Brannoch", "Ilse", "Tamsin")


def make_samples() -> None:
    """Those that exist already are left as they are."""
    for name in built_in():
        if not (path := paths.in_home(f"sample-{name}")).exists():
            book = load(name)
            with Campaign.create(path, book, title=f"A sample {book.title} party") as campaign:
                for number, character in enumerate(_PARTY, 1):
                    campaign.do(
                        commands.AddCharacter(character, _spread(book, SYSTEM.chance), roll=True)
                    )
                    campaign.do(commands.SeatPlayer(f"Player {number}", [character]))
                campaign.do(commands.AddCharacter("The Toll Keeper", npc=True, roll=True))


def _spread(book: Rulebook, chance: random.Random) -> dict[str, int]:
    """Middling scores for the attributes that the game does not roll."""
    unrolled = {name: each for name, each in book.spec.attributes.items() if not each.roll}
    return {name: (a.min + a.max) // 2 + chance.randint(-2, 2) for name, a in unrolled.items()}
