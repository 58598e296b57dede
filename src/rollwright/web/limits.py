"""The table's limits. docs/limits.md states them for users."""

import time

PLAYER_BYTES = 200_000
GM_BYTES = 8_000_000
STREAMS_PER_SEAT = 10
STREAMS = 2_000
RATE, BURST = 30, 200
"""Requests a second from one seat, or from one address with no valid token, and at once."""

_REMEMBERED = 10_000


class Rates:
    """A token bucket for each caller."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def allow(self, caller: str) -> bool:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (BURST, now))
        left = min(BURST, left + (now - then) * RATE)
        if len(self._buckets) >= _REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        return left >= 1
