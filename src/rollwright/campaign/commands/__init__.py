"""Everything that can be done to a campaign. Pass one to `Campaign.do`."""

from rollwright.campaign.binding import Intent
from rollwright.campaign.commands.base import Command
from rollwright.campaign.commands.characters import AddCharacter, ImportCharacter, RemoveCharacter
from rollwright.campaign.commands.requests import (
    Ask,
    CloseChallenge,
    Propose,
    RevealChallenge,
    Rule,
    StartChallenge,
)
from rollwright.campaign.commands.rolls import Check, Pick, Reroll, Reveal, RollDice, Say
from rollwright.campaign.commands.sheets import (
    Buy,
    Count,
    Decline,
    Enter,
    Forget,
    Grant,
    Mark,
    Refund,
    Set,
    Start,
    Train,
)
from rollwright.campaign.commands.table import Adopt, Notes, Revoke, SeatPlayer, Settings, Undo
from rollwright.campaign.commands.time import (
    EndEncounter,
    EndSession,
    NextTurn,
    Reorder,
    StartEncounter,
)

__all__ = [
    "AddCharacter", "Adopt", "Ask", "Buy", "Check", "CloseChallenge", "Command", "Count", "Decline",
    "EndEncounter", "EndSession", "Enter", "Forget", "Grant", "ImportCharacter", "Intent", "Mark",
    "NextTurn", "Notes", "Pick", "Propose", "Refund", "RemoveCharacter", "Reorder", "Reroll",
    "Reveal", "RevealChallenge", "Revoke", "RollDice", "Rule", "Say", "SeatPlayer", "Set",
    "Settings", "Start", "StartChallenge", "StartEncounter", "Train", "Undo",
]  # fmt: skip
