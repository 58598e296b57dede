"""What a campaign stores. These shapes are the file format, so only add fields with defaults."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from rollwright.campaign.secrecy import Secrecy as Secrecy
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.effects import Change
from rollwright.rules.inputs import Given
from rollwright.rules.verdict import Drawn, Verdict

Score = dict[str, int]
PlayerKey = Annotated[str, Meta(pattern="^pc:")]
SheetKey = Annotated[str, Meta(pattern=r"^(n?pc:|\Z)")]
"""Where a sheet is stored, or nothing."""


class Seat(Struct, omit_defaults=True):
    """A person at the table, with the keys of the sheets they play."""

    name: str
    gm: bool = False
    characters: list[PlayerKey] = []


GM = Seat("GM", gm=True)


class Turn(Struct, frozen=True):
    """A place in the turn order. `key` is empty for someone with no sheet."""

    name: str
    key: SheetKey = ""


class Encounter(Struct):
    order: Annotated[list[Turn], Meta(min_length=1)]
    turn: int = 0
    round: int = 1


class Table(Struct, omit_defaults=True):
    title: str
    session: int = 1
    open_secrets: bool = False
    """Actions that are secret by default are rolled in the open."""
    encounter: Encounter | None = None


class Side(Struct, frozen=True, omit_defaults=True):
    """Who made one side of a roll, and with what."""

    name: str = ""
    key: SheetKey = ""
    skill: str = ""
    attribute: str = ""
    stand_in: str = ""

    @property
    def npc(self) -> bool:
        return self.key.startswith("npc:")


class Roll(Struct, frozen=True, omit_defaults=True):
    """A roll as it was made: a check's `verdict`, or free `dice`."""

    title: str
    sides: Annotated[list[Side], Meta(min_length=1)]
    verdict: Verdict | None = None
    dice: Drawn | None = None
    by_hand: bool = False
    rulings: list[str] = []
    """Swaps, stakes and overrides."""
    stake: str = ""
    challenge: str = ""
    target: SheetKey = ""
    """The key of the character who picks, where the rules give that to the target."""
    secrecy: Secrecy = "open"
    """As it was made. If not open, its tallies count rolls that may still be held back."""
    hide_dc: bool = False


class RollState(Struct, omit_defaults=True):
    """What has become of a roll since."""

    secrecy: Secrecy = "open"
    hide_dc: bool = False
    shown_in: str = ""
    """The event that revealed a hidden roll. Players know the roll by that event's id."""
    replaced: bool = False
    account: str = ""
    picked: dict[int, list[str]] = {}
    reversal: dict[SheetKey, list[Change]] = {}
    """By sheet, how to take the roll back. Only for rolls whose events have no `effects`."""


class Held(Struct):
    """The effects on player characters that wait for a roll to be revealed."""

    costs: dict[SheetKey, list[Change]] = {}
    changes: dict[SheetKey, list[Change]] = {}


class PendingPick(Struct):
    roll: str
    side: int
    chooser: SheetKey
    """The key of the character whose player picks. The GM picks for anyone else."""


class Challenge(Struct, omit_defaults=True):
    """`score` counts every roll. `shown`, which players see, counts only open ones."""

    name: str
    check: str
    given: dict[str, Given]
    score: Score
    shown: Score
    secrecy: Secrecy = "open"
    hide_dc: bool = False
    held: dict[str, Secrecy] = {}
    """The rolls that `shown` is waiting for."""
    ending: Verdict | None = None
    shown_ending: Verdict | None = None
    stakes: dict[SheetKey, str] = {}
    """By sheet, what is staked on the ending."""
    paid: dict[SheetKey, list[Change]] = {}
    """How to take back what `shown_ending` did, if a hidden roll turns out to change it."""
    rollers: list[SheetKey] = []
    inputs: dict[str, Given] = {}
    shown_inputs: dict[str, Given] = {}
    """The numbers of the latest roll, and of the latest that players saw, for the odds."""
    last_roll: str = ""
    before_last: "Challenge | None" = None


class Request(Struct, omit_defaults=True):
    """A roll that the GM has asked for, or that a player has proposed and the GM must rule on."""

    id: Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,14}\Z")]
    check: str
    characters: list[PlayerKey]
    given: dict[str, Given] = {}
    proposed: bool = False
    secrecy: Secrecy | None = None
    hide_dc: bool = False
    note: str = ""
    challenge: str = ""
    override: bool = False
    instead_of: "Request | None" = None
    """For a proposal, the GM's request that it answers. That stands again if the GM says no."""


class SheetNote(Struct, frozen=True, omit_defaults=True):
    """What one event did to one sheet."""

    key: str
    name: str
    lines: list[str] = []
    overrides: list[str] = []
    advanced: bool = False


class Effect(Struct, frozen=True, omit_defaults=True):
    """What the rules did to one sheet, or would have if it were not so already."""

    key: SheetKey
    changes: list[Change] = []
    roll: str = ""
    """The roll that a reroll would take this back with. With no `changes`, that has been done."""


class Event(Struct, omit_defaults=True):
    """Public events are numbered 1, 2, 3 and the GM's own g1, g2, so players see no gaps."""

    id: Annotated[str, Meta(pattern=r"^g?[1-9][0-9]{0,14}\Z")]
    at: str
    by: str
    kind: str
    summary: str
    about: str = ""
    text: str = ""
    rolls: list[Roll] = []
    sheets: list[SheetNote] = []
    effects: list[Effect] = []


class Image(Struct, array_like=True):
    """A stored value as it was before an event, and the event that had written it."""

    key: str
    value: str | None
    revision: int


KINDS: dict[str, Any] = {
    "rulebook": dict[str, Any],
    "table": Table,
    "notes": str,
    "pc": Sheet,
    "npc": Sheet,
    "seat": Seat,
    "roll": RollState,
    "held": Held,
    "pick": PendingPick,
    "challenge": Challenge,
    "request": Request,
}
"""The type of each stored value, by the part of its key before any colon."""


def is_public(event_id: str) -> bool:
    return not event_id.startswith("g")
