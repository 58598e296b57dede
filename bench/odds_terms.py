"""Kinds of dice expression, as questions for Rollwright, icepool (`i`) and dyce (`y`).

Each is put as that library's manual puts such questions. dyce is left out where it has no exact
way to ask.
"""

from collections.abc import Callable
from operator import add, floordiv, ge, mul, sub
from typing import Any, NamedTuple

Ask = Callable[[Any], Any]


class Case(NamedTuple):
    name: str
    icepool: Ask
    dyce: Ask | None = None
    depth: int | None = None
    ours: Callable[[Any], Callable[[], Any]] | None = None
    """Loads a rulebook and gives the work to time. Without it, `name` is the dice notation."""


def top(y: Any, count: int, die: Any, keep: int) -> Any:
    return (count @ y.P(die)).at(slice(-keep, None))


def _reroll_once(y: Any, sides: int, most: int) -> Any:
    return y.expand(lambda r: r.h if r.outcome <= most else r.outcome, y.H(sides))


def number(value: int) -> Case:
    return Case(str(value), lambda i: value, lambda y: value)


def plain(count: int, sides: int) -> Case:
    if count == 1:
        return Case(f"1d{sides}", lambda i: i.d(sides), lambda y: y.H(sides))
    return Case(f"{count}d{sides}", lambda i: count @ i.d(sides), lambda y: count @ y.H(sides))


def highest(count: int, sides: int, keep: int) -> Case:
    return Case(
        f"{count}d{sides}kh{keep}",
        lambda i: i.d(sides).highest(count, keep),
        lambda y: top(y, count, y.H(sides), keep),
    )


def lowest(count: int, sides: int, keep: int) -> Case:
    return Case(
        f"{count}d{sides}kl{keep}",
        lambda i: i.d(sides).lowest(count, keep),
        lambda y: (count @ y.P(sides)).at(slice(keep)),
    )


def middle(count: int, sides: int, drop: int) -> Case:
    return Case(
        f"{count}d{sides}dl{drop}dh{drop}",
        lambda i: i.d(sides).pool(count)[drop:-drop].sum(),
        lambda y: (count @ y.P(sides)).at(slice(drop, -drop)),
    )


def exploding(count: int, sides: int, depth: int) -> Case:
    return Case(
        f"{count}d{sides}!",
        lambda i: count @ i.d(sides).explode(depth=depth),
        lambda y: count @ y.explode_n(y.H(sides), n=depth),
        depth,
    )


def exploding_highest(count: int, sides: int, keep: int, depth: int) -> Case:
    return Case(
        f"{count}d{sides}!kh{keep}",
        lambda i: i.d(sides).explode_to_pool(count, depth=depth).highest(keep).sum(),
        depth=depth,
    )


def compounding_highest(count: int, sides: int, keep: int, depth: int) -> Case:
    return Case(
        f"{count}d{sides}!!kh{keep}",
        lambda i: i.d(sides).explode(depth=depth).highest(count, keep),
        lambda y: top(y, count, y.explode_n(y.H(sides), n=depth), keep),
        depth,
    )


def counting(count: int, sides: int, least: int) -> Case:
    return Case(
        f"{count}d{sides}cs>={least}",
        lambda i: count @ (i.d(sides) >= least),
        lambda y: count @ y.H(sides).ge(least),
    )


def rerolled_once(count: int, sides: int, most: int) -> Case:
    return Case(
        f"{count}d{sides}ro<={most}",
        lambda i: count @ i.d(sides).reroll(range(1, most + 1), depth=1),
        lambda y: count @ _reroll_once(y, sides, most),
    )


def rerolled_highest(count: int, sides: int, keep: int) -> Case:
    return Case(
        f"{count}d{sides}ro1kh{keep}",
        lambda i: i.d(sides).reroll([1], depth=1).highest(count, keep),
        lambda y: top(y, count, _reroll_once(y, sides, 1), keep),
    )


def without_ones(count: int, sides: int) -> Case:
    return Case(f"{count}d{sides}rr1", lambda i: count @ i.d(sides).reroll([1], depth="inf"))


def rolled_count(first: Case, sides: int) -> Case:
    return Case(
        f"({first.name})d{sides}",
        lambda i: first.icepool(i) @ i.d(sides),
        lambda y: y.expand(lambda r: r.outcome @ y.H(sides), first.dyce(y)),
    )


_OPERATIONS = {"+": add, "-": sub, "*": mul, "/": floordiv, ">=": ge}


def joined(left: Case, symbol: str, right: Case, *more: Any) -> Case:
    """Terms with symbols between them, which must bind from left to right."""
    operation = _OPERATIONS[symbol]
    in_dyce = (lambda a, b: a.ge(b)) if symbol == ">=" else operation
    case = Case(
        f"{left.name} {symbol} {right.name}",
        lambda i: operation(left.icepool(i), right.icepool(i)),
        lambda y: in_dyce(left.dyce(y), right.dyce(y)),
    )
    return joined(case, *more) if more else case
