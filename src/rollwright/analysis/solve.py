"""The value of one input that comes nearest to a wanted chance."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from rollwright import names
from rollwright.analysis.progress import Progress, tracked
from rollwright.errors import Refused, RollwrightError
from rollwright.rules.check import Check
from rollwright.rules.inputs import Given, every_value
from rollwright.rules.odds.result import Odds
from rollwright.rules.odds.sweep import Side, Sweep


class Solution(Struct, frozen=True):
    name: str
    value: Given
    chance: Fraction
    odds: Odds
    nearby: list[tuple[Given, Fraction]]
    """The answer with its neighbours on either side."""
    reachable: bool
    """Whether the wanted chance lies between the lowest and the highest that there are."""

    @property
    def success(self) -> Fraction:
        return self.odds.success


def read_chance(chance: str | float | Fraction) -> Fraction:
    """75%, 0.75 or 3/4. A bare number above 1 is a percentage."""
    text = str(chance).strip().replace(",", ".")
    try:
        if len(text) > 40 or "e" in text.lower():
            raise ValueError
        number = Fraction(text.removesuffix("%").strip())
    except (ValueError, ZeroDivisionError):
        raise RollwrightError(f"Give the chance as 75%, 0.75 or 3/4, not '{text[:40]}'.") from None
    number /= 100 if text.endswith("%") or (number > 1 and "/" not in text) else 1
    if not 0 <= number <= 1:
        raise RollwrightError(f"A chance is from 0% to 100%, not {text}.")
    return number


def measure_name(written: str, rows: list[Odds]) -> str:
    return names.find(written, {name: None for odds in rows for name in odds.measures}, "chance")


def solve(
    check: Check,
    given: Mapping[str, object],
    name: str,
    chance: str | float | Fraction,
    *,
    of: str = "success",
    versus: Side | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Tries every value of `name`, or those that `given` lists for it, so no curve can fool it."""
    wanted, name = read_chance(chance), check.input_name(name)
    inputs = {check.input_name(each): value for each, value in check.heeded(given).items()}
    sweep = Sweep(check, {name: every_value(check.inputs[name])} | inputs, versus)
    if name not in sweep.axes:
        sweep = Sweep(check, inputs | {name: every_value(check.inputs[name])}, versus)
    if sweep.axes.keys() - {name}:
        raise RollwrightError(f"Give every input but {name} a single value.")
    tried = list(tracked(sweep, len(sweep), progress))
    rows = [odds for odds in tried if not odds.refused]
    if not rows:
        raise Refused(tried[0].refused)
    of = of if of == "success" else measure_name(of, rows)
    chances = [
        odds.success if of == "success" else odds.measures.get(of, Fraction()) for odds in rows
    ]

    def rank(index: int) -> tuple[Fraction, Fraction, bool, int]:
        # Of equally near chances take the higher, and on a plateau its edge.
        flat = len(set(chances[max(0, index - 1) : index + 2])) == 1
        value = rows[index].inputs[name]
        return (
            abs(chances[index] - wanted),
            -chances[index],
            flat,
            abs(value) if isinstance(value, int) else 0,
        )

    best = min(range(len(rows)), key=rank)
    around = range(max(0, best - 1), min(len(rows), best + 2))
    nearby = [(rows[index].inputs[name], chances[index]) for index in around]
    reachable = min(chances) <= wanted <= max(chances)
    return Solution(name, rows[best].inputs[name], chances[best], rows[best], nearby, reachable)
