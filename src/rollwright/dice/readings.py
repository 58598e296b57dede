"""What a rule can read from a pool: its sum, highest, lowest, a count, or its largest set."""

from collections import Counter
from typing import Literal

from msgspec import Struct


class Reading(Struct, frozen=True):
    """One question about a pool's kept dice, answered face by face from the lowest up."""

    kind: Literal["sum", "highest", "lowest", "count", "matches"]
    low: int = 0
    """For `count`, the lowest value counted. For `highest` and `lowest`, how many dice to add."""
    high: int = 0

    @property
    def additive(self) -> bool:
        return self.kind in ("sum", "count")

    def add(self, total: int, face: int, dice: int = 1, below: int = 0, above: int = 0) -> int:
        """`total`, after `dice` kept dice show `face` with others kept `below` and `above`."""
        if self.kind == "sum":
            return total + face * dice
        if self.kind == "count":
            return total + dice if self.low <= face <= self.high else total
        if self.kind == "matches":
            return max(total, dice)
        room = self.low - (above if self.kind == "highest" else below)
        return total + face * max(0, min(dice, room))

    def read(self, values: list[int] | tuple[int, ...]) -> int:
        total = below = 0
        for face, dice in sorted(Counter(values).items()):
            total = self.add(total, face, dice, below, len(values) - below - dice)
            below += dice
        return total


OWN_VALUE = Reading("sum", 1)
"""Stands for the pool's own value: its sum, or its count if it ends with `cs`."""
