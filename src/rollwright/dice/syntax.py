"""The syntax tree of dice notation and formulas, and how it is written back as text."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from rollwright.dice.limits import bounded
from rollwright.errors import NotationError

FUDGE = -1
"""Stands in for the number of sides of a Fudge die, whose faces are -1, 0 and 1."""

OperatorKind = Literal["kh", "kl", "dh", "dl", "!", "!!", "ro", "rr", "mi", "ma", "cs"]


class Node(Struct, frozen=True, cache_hash=True):
    """Any part of an expression. `str` gives its standard spelling."""

    def children(self) -> "tuple[Node, ...]":
        return ()


class Number(Node, frozen=True):
    value: int

    def __str__(self) -> str:
        return str(self.value)


class Text(Node, frozen=True):
    value: str

    def __str__(self) -> str:
        return f'"{self.value}"'


class Name(Node, frozen=True):
    name: str

    def __str__(self) -> str:
        return self.name


class Call(Node, frozen=True):
    name: str
    arguments: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.arguments

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.arguments))})"


class Wrapper(Node, frozen=True):
    """A node around one other."""

    inner: Node

    def children(self) -> tuple[Node, ...]:
        return (self.inner,)


class Group(Wrapper, frozen=True):
    def __str__(self) -> str:
        return f"({self.inner})"


class Labelled(Wrapper, frozen=True):
    label: str

    def __str__(self) -> str:
        return f"{self.inner} [{self.label}]"


class Commented(Wrapper, frozen=True):
    comment: str

    def __str__(self) -> str:
        return f"{self.inner} # {self.comment}"


class Unary(Wrapper, frozen=True):
    symbol: str

    def __str__(self) -> str:
        return f"not {self.inner}" if self.symbol == "not" else f"{self.symbol}{self.inner}"


class Chain(Node, frozen=True):
    """Operands joined from left to right. Flat, so that a long sum is not a deep tree."""

    first: Node
    rest: tuple[tuple[str, Node], ...]

    def children(self) -> tuple[Node, ...]:
        return (self.first, *(operand for _, operand in self.rest))

    def __str__(self) -> str:
        text = str(self.first)
        for symbol, operand in self.rest:
            text += f" {symbol} {operand}"
        return text


class Choice(Node, frozen=True):
    condition: Node
    then: Node
    otherwise: Node

    def children(self) -> tuple[Node, ...]:
        return (self.condition, self.then, self.otherwise)

    def __str__(self) -> str:
        return f"if {self.condition} then {self.then} else {self.otherwise}"


class Operator(Struct, frozen=True):
    kind: OperatorKind
    compare: str
    argument: Node | None

    def __str__(self) -> str:
        return f"{self.kind}{self.compare}{'' if self.argument is None else self.argument}"


class Pool(Node, frozen=True):
    """One dice term, such as 4d6kh3."""

    count: Node
    sides: Node
    operators: tuple[Operator, ...] = ()

    def children(self) -> tuple[Node, ...]:
        arguments = (each.argument for each in self.operators if each.argument is not None)
        return (self.count, self.sides, *arguments)

    def __str__(self) -> str:
        text = f"{self.count}d{'F' if self.sides == Number(FUDGE) else self.sides}"
        for each in self.operators:
            # Two explosions in a row would read back as one that compounds.
            text += f" {each}" if text.endswith("!") and each.kind[0] == "!" else str(each)
        return text


def walk(node: Node) -> list[Node]:
    """`node` and everything inside it."""
    stack, found = [node], []
    while stack:
        found.append(node := stack.pop())
        stack += node.children()[::-1]
    return found


@lru_cache(maxsize=4096)
def has_dice(node: Node) -> bool:
    return isinstance(node, Pool) or Pool in map(type, walk(node))


def unwrap(node: Node) -> Node:
    """`node` without the brackets, labels and comment around it."""
    while isinstance(node, (Group, Labelled, Commented)):
        node = node.inner
    return node


def _dividing(function: Callable[[int, int], int]) -> Callable[[int, int], int]:
    def divide(left: int, right: int) -> int:
        if right == 0:
            raise NotationError("That divides by zero.")
        return function(left, right)

    return divide


COMPARISONS: dict[str, Callable[[Any, Any], int]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
}
OPERATIONS: dict[str, Callable[[Any, Any], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: bounded(left * right),
    "/": _dividing(operator.floordiv),
    "%": _dividing(operator.mod),
    **COMPARISONS,
}
