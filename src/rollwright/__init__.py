"""Rolls, exact odds, sheets and campaigns for any skill system written as a TOML rulebook.

Names load on first use, so that a plain roll never pays for the odds engine or the campaign store.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rollwright.campaign.campaign import Campaign as Campaign
    from rollwright.dice.odds.distribution import Distribution as Distribution
    from rollwright.dice.odds.expression import odds as odds
    from rollwright.dice.rolled import Roll as Roll
    from rollwright.dice.roller import roll as roll
    from rollwright.errors import LimitError as LimitError
    from rollwright.errors import Refused as Refused
    from rollwright.errors import RollwrightError as RollwrightError
    from rollwright.rules.loading import load as load
    from rollwright.rules.loading import load_text as load_text
    from rollwright.rules.rulebook import Rulebook as Rulebook

_HOMES = {
    "Campaign": "campaign.campaign",
    "Distribution": "dice.odds.distribution",
    "LimitError": "errors",
    "Refused": "errors",
    "Roll": "dice.rolled",
    "RollwrightError": "errors",
    "Rulebook": "rules.rulebook",
    "load": "rules.loading",
    "load_text": "rules.loading",
    "odds": "dice.odds.expression",
    "roll": "dice.roller",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rollwright' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"rollwright.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
