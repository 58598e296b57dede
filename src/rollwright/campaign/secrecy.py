"""How much of a roll players see. docs/table.md has the full table."""

from typing import Literal, Protocol

Secrecy = Literal["open", "secret", "hidden"]
"""Secret: players know that it happened, and get the GM's account. Hidden: no trace."""


class Secretive(Protocol):
    """A roll or a challenge."""

    secrecy: Secrecy
    hide_dc: bool


def keeps_difficulty(thing: Secretive) -> bool:
    """Whether players are kept from its difficulty, and so from its odds."""
    return thing.hide_dc or thing.secrecy != "open"
