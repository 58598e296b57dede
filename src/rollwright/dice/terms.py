"""A dice term with every number known and checked. The roller and the odds both start here."""

from msgspec import Struct

from rollwright.dice import limits
from rollwright.dice.formula import constant
from rollwright.dice.syntax import FUDGE, Number, Operator, OperatorKind, Pool
from rollwright.errors import LimitError, NotationError

UNBOUNDED = 10 ** (limits.DIGITS + 10)
KEEPS = ("kh", "kl", "dh", "dl")
CLAMPS = ("mi", "ma")
EXPLOSIONS = ("!", "!!")


class Step(Struct, frozen=True):
    """An operator. It acts on values from `low` to `high`; a keep or clamp has an `amount`."""

    kind: OperatorKind
    low: int = 0
    high: int = 0
    amount: int = 0

    def window(self, size: int) -> tuple[int, int]:
        """Which slice of `size` dice, sorted from low to high, a keep or drop leaves."""
        amount = self.amount if self.amount < size else size
        if self.kind == "kh":
            return size - amount, size
        if self.kind == "kl":
            return 0, amount
        return (amount, size) if self.kind == "dl" else (0, size - amount)

    def hits(self, faces: range) -> int:
        """How many of `faces` meet the condition."""
        return max(0, min(self.high, faces[-1]) - max(self.low, faces[0]) + 1)


class Term(Struct, frozen=True):
    """What each die of a pool is and what is done to it. `counting` is a final `cs`."""

    sides: int
    steps: tuple[Step, ...] = ()
    counting: Step | None = None


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FUDGE else range(1, sides + 1)


def condition(compare: str, number: int) -> tuple[int, int]:
    """The lowest and highest value that meet a condition such as >=5."""
    low = {"<": -UNBOUNDED, "<=": -UNBOUNDED, ">": number + 1}.get(compare, number)
    high = {">": UNBOUNDED, ">=": UNBOUNDED, "<": number - 1}.get(compare, number)
    return low, high


def check_count(pool: Pool, count: int) -> None:
    if count < 0:
        raise NotationError(f"{pool} asks for {count} dice. The number cannot be negative.")
    limits.check_dice(count)


def resolve(pool: Pool, sides: int) -> Term:
    """The term for `pool`, once the number of sides is known."""
    if sides < 1 and not (sides == FUDGE and isinstance(pool.sides, Number)):
        raise NotationError(f"{pool} asks for a die with {sides} sides. A die needs at least 1.")
    if sides > limits.SIDES:
        raise LimitError(f"That die has {sides:,} sides. The limit is {limits.SIDES:,}.")
    if not pool.operators:
        return Term(sides)
    steps: list[Step] = []
    for operator in pool.operators:
        if steps and steps[-1].kind == "cs":
            raise NotationError(f"In {pool}, put {operator} before cs, which ends a term.")
        steps.append(_step(pool, operator, faces_of(sides), steps))
    counting = steps.pop() if steps[-1].kind == "cs" else None
    return Term(sides, tuple(steps), counting)


def _step(pool: Pool, operator: Operator, faces: range, earlier: list[Step]) -> Step:
    kind = operator.kind
    number = faces[-1] if operator.argument is None else constant(operator.argument)
    if kind in KEEPS:
        if number < 0:
            raise NotationError(f"{pool} cannot keep or drop {number} dice.")
        return Step(kind, amount=number)
    if kind in CLAMPS:
        return Step(kind, *condition("<" if kind == "mi" else ">", number), number)
    step = Step(kind, *condition(operator.compare, number))
    if kind == "cs":
        return step
    if step.hits(faces) == len(faces) and kind != "ro":
        verb = "rerolling" if kind == "rr" else "exploding"
        raise NotationError(f"{pool} would never stop {verb}: every face meets {operator}.")
    if not step.hits(faces) and not any(_can_reach(each, step) for each in earlier):
        raise NotationError(
            f"In {pool}, no face can meet {operator}: the die runs from {faces[0]} to {faces[-1]}."
            " To compare the total, put a space before the comparison."
        )
    return step


def _can_reach(earlier: Step, step: Step) -> bool:
    """Whether `earlier` can move a die off its own faces and onto a value that meets `step`."""
    if earlier.kind in CLAMPS:
        return step.low <= earlier.amount <= step.high
    return earlier.kind == "!!" and step.high > 0
