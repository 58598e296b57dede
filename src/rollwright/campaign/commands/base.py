"""What every command is."""

from typing import ClassVar

from msgspec import Struct

from rollwright import names
from rollwright.campaign.notes import merged
from rollwright.campaign.transaction import Transaction
from rollwright.errors import LimitError

TEXT = 2_000


class Command(Struct, forbid_unknown_fields=True):
    """Something to do to a campaign. It is the GM's alone unless it says otherwise."""

    for_players: ClassVar[bool] = False

    def insisting(self) -> str:
        """The field that would let the GM go past a `BrokenRule`, if there is one not yet set."""
        return next((n for n in ("override", "accept") if getattr(self, n, True) is False), "")

    def run(self, tx: Transaction) -> None:
        raise NotImplementedError


def edited(stored: str, text: str, was: str | None, limit: int) -> str:
    """Notes after someone's edit. With `was`, the text they began from, other changes are kept."""
    return prose(merged(was and prose(was, limit), stored, prose(text, limit)), limit)


def prose(text: str, limit: int = TEXT) -> str:
    """Text of several lines that someone typed."""
    if len(text) > limit:
        raise LimitError(f"That text is past the limit of {limit:,} characters.")
    return names.printable(text.replace("\r\n", "\n").strip())
