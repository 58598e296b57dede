"""Plain dice notation: the part of the grammar that needs no rulebook."""

from collections.abc import Mapping

from msgspec.structs import replace

from rollwright.dice import limits
from rollwright.dice.formula import Functions, Value, compile_formula
from rollwright.dice.parser import parse
from rollwright.dice.syntax import (
    OPERATIONS,
    Chain,
    Choice,
    Group,
    Node,
    Number,
    Operator,
    Pool,
    Unary,
    Wrapper,
    has_dice,
)
from rollwright.dice.terms import check_count
from rollwright.errors import NotationError


def read(expression: str) -> Node:
    """Parse dice notation, refusing the names and conditions that only a rulebook can use."""
    if not isinstance(expression, str):
        raise NotationError(f"Give dice notation as text, like '2d6', not {expression!r}.")
    tree = parse(expression)
    limits.check_dice(_count_dice(tree))
    return tree


def _count_dice(node: Node) -> int:
    """How many dice `node` names outright. Raises if it is not plain notation."""
    if isinstance(node, Number):
        return 0
    if isinstance(node, Pool):
        for operator in node.operators:
            if isinstance(operator.argument, Group):
                _count_dice(operator.argument)
        count = node.count.value if isinstance(node.count, Number) else _count_dice(node.count)
        return count + _count_dice(node.sides)
    if isinstance(node, Chain) and node.rest[-1][0] in OPERATIONS:
        count = _count_dice(node.first)
        for _, operand in node.rest:
            count += _count_dice(operand)
        return count
    if isinstance(node, Wrapper) and not (isinstance(node, Unary) and node.symbol == "not"):
        return _count_dice(node.inner)
    raise NotationError(
        f"'{node}' is not dice notation, which looks like 4d6kh3 + 2."
        " Write a label as [fire], and a comment after #."
    )


def settle(node: Node, values: Mapping[str, Value], functions: Functions) -> Node:
    """A rulebook's dice as plain notation, with every name and `if` worked out from `values`."""

    def number(part: Node) -> Number:
        if isinstance(part, Number):
            return part
        return Number(int(compile_formula(part, functions)(values)))

    def visit(part: Node) -> Node:
        if isinstance(part, Choice):
            return visit(part.then if number(part.condition).value else part.otherwise)
        if isinstance(part, Number) or not has_dice(part):
            return number(part)
        if isinstance(part, Pool):
            count, sides = visit(part.count), visit(part.sides)
            if isinstance(count, Number):
                check_count(part, count.value)
            if isinstance(sides, Number) and sides.value < 1 and sides != part.sides:
                sides = Group(sides)
            operators = tuple(
                Operator(each.kind, each.compare, each.argument and number(each.argument))
                for each in part.operators
            )
            return Pool(count, sides, operators)
        if isinstance(part, Chain):
            return Chain(visit(part.first), tuple((s, visit(each)) for s, each in part.rest))
        assert isinstance(part, Wrapper)
        return replace(part, inner=visit(part.inner))

    settled = visit(node)
    limits.check_dice(_count_dice(settled))
    return settled
