"""How much of a roll players see. docs/table.md has the full table."""

from typing import Literal

Secrecy = Literal["open", "secret", "hidden"]
"""Secret: players know that it happened, and get the GM's account. Hidden: no trace."""
