"""Formulas compiled to closures.

A name may stand for one value or for a column of them, one for each possible draw. Play passes
single values and the odds pass columns, so both run the very same closures.
"""

import operator
from collections.abc import Callable, Mapping
from itertools import repeat
from typing import Any

from rollwright.dice.syntax import (
    OPERATIONS,
    Call,
    Chain,
    Choice,
    Name,
    Node,
    Number,
    Text,
    Unary,
    unwrap,
)
from rollwright.errors import NotationError, RollwrightError

Value = Any
"""A number, a yes or no, a text, or a list holding one of those for each draw."""

Formula = Callable[[Mapping[str, Value]], Value]
Functions = Mapping[str, Callable[..., Value]]

CONSTANTS = {"yes": True, "true": True, "no": False, "false": False}
BUILT_IN: Functions = {
    "abs": abs,
    "sign": lambda number: (number > 0) - (number < 0),
    "min": min,
    "max": max,
    "clamp": lambda number, low, high: max(low, min(number, high)),
}
READINGS = ("highest", "lowest", "count", "matches", "size")
"""Functions of a pool. Whoever rolls the pool supplies their values, named by the call's text."""

_UNARY: Functions = {"-": operator.neg, "+": operator.pos, "not": operator.not_}


def lift(function: Callable[..., Value], *arguments: Value) -> Value:
    """`function(*arguments)`, draw by draw if any argument is a column."""
    if list not in map(type, arguments):
        return function(*arguments)
    return [*map(function, *[each if type(each) is list else repeat(each) for each in arguments])]


def constant(node: Node) -> int:
    """The value of a formula that reads no names."""
    return node.value if isinstance(node, Number) else int(compile_formula(node, {})({}))


def compile_formula(node: Node, functions: Functions) -> Formula:
    node = unwrap(node)
    if isinstance(node, (Number, Text)):
        return _always(node.value)
    if isinstance(node, Name):
        if node.name in CONSTANTS:
            return _always(CONSTANTS[node.name])
        return operator.itemgetter(node.name)
    if isinstance(node, Call) and node.name in READINGS:
        return operator.itemgetter(str(node))
    if not isinstance(node, (Call, Unary, Choice, Chain)):
        raise NotationError(f"{node} cannot be rolled here. Write a number.")
    parts = [compile_formula(child, functions) for child in node.children()]
    if isinstance(node, Choice):
        return choose(*parts)
    if isinstance(node, Chain):
        return _chain(parts[0], [symbol for symbol, _ in node.rest], parts[1:])
    if isinstance(node, Unary):
        function = _UNARY[node.symbol]
    else:
        function = BUILT_IN.get(node.name) or functions[node.name]
    return lambda values: lift(function, *[part(values) for part in parts])


def _always(value: Value) -> Formula:
    return lambda values: value


def choose(condition: Formula, then: Formula, otherwise: Formula) -> Formula:
    """`if`. A branch that is not taken cannot fail, whether for one draw or a column of them."""

    def run(values: Mapping[str, Value]) -> Value:
        taken = condition(values)
        if type(taken) is not list:
            return then(values) if taken else otherwise(values)
        try:
            if not any(taken):
                return otherwise(values)
            yes, no = then(values), otherwise(values)
        except RollwrightError:
            return [run(_draw(values, index)) for index in range(len(taken))]
        if type(yes) is not list and type(no) is not list:
            return [yes if each else no for each in taken]
        yes, no = (each if type(each) is list else repeat(each) for each in (yes, no))
        return [a if each else b for each, a, b in zip(taken, yes, no)]

    return run


def _draw(values: Mapping[str, Value], index: int) -> dict[str, Value]:
    return {name: each[index] if type(each) is list else each for name, each in values.items()}


def _chain(first: Formula, symbols: list[str], operands: list[Formula]) -> Formula:
    if symbols[-1] in ("and", "or"):
        left = _chain(first, symbols[:-1], operands[:-1]) if symbols[1:] else first
        if symbols[-1] == "and":
            return choose(left, operands[-1], _always(False))
        return choose(left, _always(True), operands[-1])
    links = [
        (OPERATIONS[symbol], operand, symbol in "+-")
        for symbol, operand in zip(symbols, operands, strict=True)
    ]

    def run(values: Mapping[str, Value]) -> Value:
        total = first(values)
        bonus = 0  # Numbers added to a column wait here, so that they cost one pass in all.
        for operation, operand, additive in links:
            value = operand(values)
            if type(total) is not list:
                if type(value) is list:
                    total = [*map(operation, repeat(total), value)]
                else:
                    total = operation(total, value)
            elif additive and type(value) is not list:
                bonus = operation(bonus, value)
            else:
                if bonus and not additive:
                    total, bonus = [each + bonus for each in total], 0
                total = [*map(operation, total, value if type(value) is list else repeat(value))]
        return [each + bonus for each in total] if bonus else total

    return run
