"""Which rows of a sweep must have the same odds, so that only one of them is judged.

In `roll + rank >= dc` the inputs matter only through rank - dc. Each formula is read as a sum of
inputs plus a part that the dice decide, and wherever a sum is used for anything but more adding,
it is noted. Rows that agree on every noted sum cannot be told apart.
"""

from functools import lru_cache
from itertools import repeat
from operator import add, mul, sub

from rollwright.dice.formula import READINGS, Value
from rollwright.dice.syntax import COMPARISONS, Call, Chain, Name, Node, Unary, unwrap
from rollwright.rules.check import Check
from rollwright.rules.formulas import Values

Sum = dict[str, int]
"""How many times each name that is known before the roll is added."""


def telling_columns(check: Check, values: Values) -> list[list[Value]]:
    """Rows of prepared `values` that roll the same dice and agree here have the same odds."""
    columns = []
    for noted in _noted(check):
        terms = [(values[name], times) for name, times in noted if type(values[name]) is list]
        if len(terms) == 1:
            columns.append(terms[0][0])
        elif terms:
            total = repeat(0)
            for column, times in terms:
                scaled = column if abs(times) == 1 else map(mul, column, repeat(abs(times)))
                total = map(add if times > 0 else sub, total, scaled)  # type: ignore[assignment]
            columns.append([*total])
    return columns


@lru_cache(maxsize=512)
def _noted(check: Check) -> set[frozenset[tuple[str, int]]]:
    space, noted = check.space, set[frozenset[tuple[str, int]]]()
    sums: dict[str, Sum] = {name: {name: 1} for name in space.kinds if name not in space.rolled}

    def note(*found: Sum) -> Sum:
        noted.update(frozenset(each.items()) for each in found if each)
        return {}

    def read(node: Node) -> Sum:
        node = unwrap(node)
        if isinstance(node, Name):
            return sums.get(node.name, {})
        if isinstance(node, Unary) and node.symbol == "-":
            return _plus({}, read(node.inner), -1)
        if isinstance(node, Call) and node.name in READINGS:
            return {}
        if not isinstance(node, Chain):
            return note(*map(read, node.children()))
        total = read(node.first)
        for symbol, operand in node.rest:
            if symbol in COMPARISONS:
                total = note(_plus(total, read(operand), -1))
            elif symbol in "+-":
                total = _plus(total, read(operand), 1 if symbol == "+" else -1)
            else:
                total = note(total, read(operand))
        return total

    for name, rule in space.late.items():
        sums[name] = read(rule.node)
    rules = [row.when for row in check.outcomes + check.tags]
    note(*(read(rule.node) for rule in rules + ([check.picks.uncapped] if check.picks else [])))
    return noted


def _plus(left: Sum, right: Sum, sign: int) -> Sum:
    return left | {name: left.get(name, 0) + sign * times for name, times in right.items()}
