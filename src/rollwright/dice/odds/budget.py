"""The work budget. Odds are planned and priced first, so a refusal never waits for the work."""

from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar

from msgspec import Struct

from rollwright.errors import LimitError

T = TypeVar("T", covariant=True)

# Work is priced in nanoseconds on a modest laptop, erring high. A price is a count of steps and
# never a clock reading, so the same request is admitted or refused on every machine.
PLANNED = 7_000_000_000
EAGER = 600_000_000
BITS = 200_000_000
VALUES = 1_000_000
STEP = 400
"""The price of one pass through a small Python loop."""


def refuse() -> NoReturn:
    raise LimitError(
        "Those odds are past the work budget (which admits 500d20 and 100d20kh50)."
        " Use fewer dice or sides, or a smaller depth."
    )


def bulk(size: int, bits: int) -> int:
    """The bits that `size` weights of `bits` bits each take up."""
    return size * (bits + 32)


def product_price(size: int, bits: int) -> int:
    """The price of the polynomial product that has `size` weights of `bits` bits."""
    work = bulk(size, bits)
    if work > BITS:
        refuse()
    return 1_500 + work * max(2, work.bit_length() - 16)


class Budget(Struct):
    """What one request has used: work done while planning, and work planned."""

    eager: int = 0
    planned: int = 0
    prepaid: int = 0

    def spend(self, price: int) -> None:
        """Pay for work that must be done now, to know what the rest will cost."""
        self.eager += price
        if self.eager > EAGER:
            refuse()

    def plan(self, price: int) -> None:
        self.planned += price
        if self.planned > PLANNED:
            refuse()


class Plan(Struct, Generic[T], frozen=True):
    """Work not yet done, with bounds on its result: the values, how many, and a weight's bits."""

    low: int
    high: int
    size: int
    bits: int
    run: Callable[[], T]
