"""The limits on an expression. docs/limits.md states them for users."""

from rollwright.errors import LimitError

CHARACTERS = 1_000
NESTING = 50
DICE = 10_000
SIDES = 1_000_000
DIGITS = 100
DEPTH = 1_000

_LARGEST = 10**DIGITS


def bounded(number: int) -> int:
    """`number`, unless it has grown past the limit."""
    if -_LARGEST < number < _LARGEST:
        return number
    raise LimitError(f"A number has grown past the limit of {DIGITS} digits.")


def check_dice(count: int) -> None:
    if count > DICE:
        raise LimitError(f"That is {count:,} dice. The limit is {DICE:,} in one expression.")
