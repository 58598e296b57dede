"""What a check leaves behind. It holds all that is needed to show it, so it is never rejudged."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rollwright.dice.rolled import RolledPool
from rollwright.rules.effects import Change
from rollwright.rules.inputs import Given

Standing = Literal["win", "draw", "lose"]


class Drawn(Struct, frozen=True):
    """One of a check's named dice, as it fell."""

    name: str
    notation: str
    pools: tuple[RolledPool, ...]
    total: int


class Part(Struct, frozen=True):
    """One labelled term of a total or a target."""

    label: str
    value: int


class Note(Struct, frozen=True, omit_defaults=True):
    """A tag that came up, or an option to pick."""

    name: str
    text: str = ""
    changes: list[Change] = []


class Offer(Struct, frozen=True, omit_defaults=True):
    """The picks that a roll earned. Each way is a number to choose and a number to draw."""

    count: int
    kind: Literal["benefit", "mishap"]
    options: list[Note]
    ways: Annotated[dict[str, tuple[int, int]], Meta(min_length=1)]
    by: Literal["roller", "target"] = "roller"
    repeats: bool = False
    picked: list[str] | None = None
    """None while the picks are still to be made."""


class Verdict(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A judged roll, or a challenge played to its ending."""

    check: str
    inputs: dict[str, Given]
    outcome: str
    success: bool
    text: str = ""
    dice: list[Drawn] = []
    total: int | None = None
    total_parts: list[Part] = []
    target: int | None = None
    target_parts: list[Part] = []
    margin: int | None = None
    tags: list[Note] = []
    offer: Offer | None = None
    costs: list[Change] = []
    """The effects of trying at all. They say nothing of how the roll went."""
    changes: list[Change] = []
    moves: dict[str, int] = {}
    """In a challenge, what this roll added to each tally."""
    tallies: dict[str, int] = {}
    facts: dict[str, int] = {}
    """In a challenge, the dice as formulas read them, and the outcome's `.row`."""
    rolls: "list[Verdict]" = []
    """The rolls of a challenge that was played through."""
    standing: Standing | None = None
    opponent: "Verdict | None" = None
    telling: list[str] = []
    """The inputs and fields that would give away the difficulty. `.quotes`: text reads an input."""

    @property
    def picks(self) -> int:
        return self.offer.count if self.offer else 0

    @property
    def options(self) -> list[str]:
        return [option.name for option in self.offer.options] if self.offer else []

    @property
    def picked(self) -> list[str] | None:
        return self.offer.picked if self.offer else None
