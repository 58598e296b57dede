"""Checks a formula's names and types before it ever runs."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from rollwright import names
from rollwright.dice.formula import BUILT_IN, CONSTANTS, READINGS, constant
from rollwright.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Choice,
    Name,
    Node,
    Number,
    Pool,
    Text,
    Unary,
    has_dice,
    unwrap,
)
from rollwright.dice.terms import resolve
from rollwright.errors import NotationError

Kind = Literal["number", "yes/no", "text"]
Signature = tuple[Kind, Kind]
"""What a table takes and what it gives."""

_ARITY = {"abs": 1, "sign": 1, "clamp": 3}


class Scope(Struct, frozen=True):
    """What a formula may read."""

    kind_of: Callable[[str], Kind]
    """The type of a name. Raises if there is no such name."""
    tables: Mapping[str, Signature]
    choices: Mapping[str, list[str]] = {}
    """The only values that some text names can have."""
    read_pool: Callable[[Call], None] | None = None
    """Checks a call such as highest(pool), where there are pools to read."""
    dice: bool = False


def expect(node: Node, wanted: Kind, scope: Scope) -> None:
    """Raise unless `node` gives `wanted`. A yes or no serves as a number: 1 or 0."""
    kind = infer(node, scope)
    if kind != wanted and (kind, wanted) != ("yes/no", "number"):
        example = f" Compare it, as in '{node} >= 1'." if wanted == "yes/no" else ""
        raise NotationError(f"'{node}' is {_a(kind)}, but {_a(wanted)} is needed here.{example}")


def _a(kind: Kind) -> str:
    return {"number": "a number", "yes/no": "a yes or no", "text": "text"}[kind]


def infer(node: Node, scope: Scope) -> Kind:
    node = unwrap(node)
    if isinstance(node, Number):
        return "number"
    if isinstance(node, Text):
        return "text"
    if isinstance(node, Name):
        return "yes/no" if node.name in CONSTANTS else scope.kind_of(node.name)
    if isinstance(node, Unary):
        kind: Kind = "yes/no" if node.symbol == "not" else "number"
        if node.symbol == "not":
            _forbid_dice(node, "a 'not'")
        expect(node.inner, kind, scope)
        return kind
    if isinstance(node, Chain):
        return _chain(node, scope)
    if isinstance(node, Choice):
        return _choice(node, scope)
    if isinstance(node, Call):
        return _call(node, scope)
    assert isinstance(node, Pool)
    if not scope.dice:
        raise NotationError(f"Dice cannot be rolled here. Name {node} under 'dice' and use that.")
    for child in node.children():
        expect(child, "number", scope)
    for child in node.children()[2:]:
        _forbid_dice(child, "an operator's number")
    if all(isinstance(child, Number) for child in node.children()[1:]):
        resolve(node, constant(node.sides))
    return "number"


def _forbid_dice(node: Node, place: str) -> None:
    if has_dice(node):
        raise NotationError(
            f"Dice cannot stand in {place}, as in '{node}'. Give each roll a name of its own under"
            " 'dice', and combine the names in 'total' or 'values'."
        )


def _chain(chain: Chain, scope: Scope) -> Kind:
    *others, (symbol, last) = chain.rest
    left = Chain(chain.first, tuple(others)) if others else chain.first
    if symbol in ("and", "or"):
        _forbid_dice(chain, f"an '{symbol}'")
        expect(left, "yes/no", scope)
        expect(last, "yes/no", scope)
        return "yes/no"
    if symbol in ("==", "!=") and not others:
        kinds = {infer(left, scope), infer(last, scope)}
        if "text" in kinds and len(kinds) > 1:
            raise NotationError(f"'{chain}' compares text with something that is not text.")
        for name, text in ((left, last), (last, left)):
            if isinstance(name, Name) and isinstance(text, Text):
                choices = scope.choices.get(name.name, [text.value])
                if text.value not in choices:
                    raise NotationError(names.unknown(text.value, choices, f"choice of {name}"))
        return "yes/no"
    for operand in chain.children():
        expect(operand, "number", scope)
    return "yes/no" if symbol in COMPARISONS else "number"


def _choice(choice: Choice, scope: Scope) -> Kind:
    _forbid_dice(choice.condition, "the condition of an 'if'")
    expect(choice.condition, "yes/no", scope)
    kinds = {infer(choice.then, scope), infer(choice.otherwise, scope)}
    if len(kinds) == 1:
        return kinds.pop()
    if "text" in kinds:
        raise NotationError(f"In '{choice}', both results must be text or both be numbers.")
    return "number"


def _call(call: Call, scope: Scope) -> Kind:
    _forbid_dice(call, f"{call.name}()")
    if call.name in READINGS:
        if scope.read_pool is None:
            raise NotationError(f"{call.name}() reads a check's dice, which are not known here.")
        scope.read_pool(call)
        return "number"
    if call.name not in BUILT_IN and call.name not in scope.tables:
        known = [*scope.tables, *BUILT_IN, *READINGS]
        raise NotationError(names.unknown(call.name, known, "table or function"))
    takes, gives = scope.tables.get(call.name, ("number", "number"))
    given = len(call.arguments)
    wanted = max(given, 2) if call.name in ("min", "max") else _ARITY.get(call.name, 1)
    if given != wanted:
        raise NotationError(f"{call.name}() takes {wanted} in its brackets, not {given}.")
    for argument in call.arguments:
        expect(argument, takes, scope)
    return gives
