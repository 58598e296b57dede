"""Text to syntax tree, with errors that point at the place and say what would be right."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from rollwright.dice import limits
from rollwright.dice.syntax import (
    FUDGE,
    Call,
    Chain,
    Choice,
    Commented,
    Group,
    Labelled,
    Name,
    Node,
    Number,
    Operator,
    OperatorKind,
    Pool,
    Text,
    Unary,
)
from rollwright.errors import LimitError, NotationError

_SYMBOLS = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("×✕⋅·∗", "*"),
    **dict.fromkeys(("//", "÷"), "/"),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "=": "==",
}
_KINDS = {"k": "kh", "d": "dl", "ph": "dh", "pl": "dl", "e": "!", "min": "mi", "max": "ma"}
_OPERATOR = re.compile(r"([a-z!]+)([<>=≤≥]*)([-−–]?)([0-9]*)")
_ONE = Number(1)


def _symbol(token: str) -> str:
    return _SYMBOLS.get(token) or token.lower()


def _number(digits: str) -> Number:
    return Number(limits.bounded(int(digits)))


class _Build(Transformer[Token, Node]):
    """One method for each rule of the grammar."""

    def number(self, parts: list[Any]) -> Node:
        return _number(parts[0])

    def text(self, parts: list[Any]) -> Node:
        return Text(parts[0][1:-1])

    def name(self, parts: list[Any]) -> Node:
        return Name(parts[0].lower())

    def call(self, parts: list[Any]) -> Node:
        return Call(parts[0].lower(), parts[1])

    def arguments(self, parts: list[Any]) -> tuple[Node, ...]:
        return (*parts[0], parts[1]) if len(parts) == 2 else (parts[0],)

    def group(self, parts: list[Any]) -> Node:
        return Group(parts[0])

    def labelled(self, parts: list[Any]) -> Node:
        return Labelled(parts[0], parts[1][1:-1].strip())

    def commented(self, parts: list[Any]) -> Node:
        return Commented(parts[0], parts[1][1:].strip())

    def choice(self, parts: list[Any]) -> Node:
        return Choice(*parts)

    def unary(self, parts: list[Any]) -> Node:
        return Unary(parts[1], _symbol(parts[0]))

    def compare(self, parts: list[Any]) -> Node:
        return Chain(parts[0], ((_symbol(parts[1]), parts[2]),))

    def chain(self, parts: list[Any]) -> Node:
        left, token, right = parts
        link = (_symbol(token), right)
        # Whatever is on the left binds at least as tightly, so reading on from it is right.
        if type(left) is Chain:
            return Chain(left.first, (*left.rest, link))
        return Chain(left, (link,))

    def dice(self, parts: list[Any]) -> Pool:
        count, _, sides = parts[0].lower().partition("d")
        if sides == "(":
            size: Node = Group(parts[1])
        else:
            size = Number(FUDGE) if sides == "f" else _number("100" if sides == "%" else sides)
        return Pool(_number(count.strip()) if count else _ONE, size)

    def counted_dice(self, parts: list[Any]) -> Node:
        if parts[1][0].isdigit():
            raise NotationError(f"Put + or * between {parts[0]} and {parts[1]}.")
        return Pool(parts[0], self.dice(parts[1:]).sides)

    @v_args(inline=True)
    def operated(self, pool: Pool, token: str, formula: Node | None = None) -> Node:
        word, compare, minus, digits = _OPERATOR.findall(token.casefold().replace("\u0131", "i"))[0]
        kind = cast(OperatorKind, _KINDS.get(word, word))
        argument: Node | None = None
        if formula is not None:
            argument = Group(formula)
        elif digits:
            argument = _number(f"-{digits}" if minus else digits)
        elif kind[0] != "!":
            argument = _ONE
        compare = _symbol(compare)
        if compare == "==":
            compare = ""
        return Pool(pool.count, pool.sides, (*pool.operators, Operator(kind, compare, argument)))


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Build())


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """The syntax tree of dice notation or a formula."""
    if len(text) > limits.CHARACTERS:
        raise LimitError(
            f"That is {len(text):,} characters long. The limit is {limits.CHARACTERS:,}."
        )
    try:
        node = cast(Node, _parser().parse(text))
    except UnexpectedInput as error:
        ended = getattr(error, "token", None) is not None and error.token.type == "$END"  # type: ignore[attr-defined]
        position = len(text) if ended else error.pos_in_stream or 0
        raise NotationError(_explain(text, position)) from None
    if len(text) > limits.NESTING:
        _check_nesting(node)
    return node


def _check_nesting(root: Node) -> None:
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        stacked_label = isinstance(node, Labelled) and isinstance(node.inner, Labelled)
        depth += stacked_label or isinstance(node, (Group, Unary, Call, Choice))
        if depth > limits.NESTING:
            raise LimitError(f"That nests too deeply. The limit is {limits.NESTING} levels.")
        stack.extend((child, depth) for child in node.children())


_HINTS = (
    (r"x(?![a-z])", "x can mean explode or times. Write ! to explode, or * for times."),
    (r"(ro|rr|cs|min?|max?|e)(?![a-z])", "It needs a number touching it, as in ro1, cs>=8 or mi2."),
    (r"r(?![a-z])", "r differs by tool. Write ro to reroll once, or rr to reroll until it stops."),
    (
        r",\s*[0-9]*d",
        "A pool has dice of one size. In a rulebook, name each and use max() or min().",
    ),
    (r"[.,][0-9]", "Only whole numbers work. For a half, write / 2."),
    (r"[<>=≤≥≠]|!=", "A comparison has one value on each side. Use brackets or 'and' for more."),
    (r"\[", "Close the label with ]."),
    (r"\)", "This bracket has nothing to close, or a value is missing before it."),
    (r"if\b", "Put brackets around an 'if' that is part of a longer formula."),
    (r"d(?![a-z0-9])", "Say how many sides the dice have, as in 2d6."),
    (r"[0-9(]|d[0-9%f]", "Put an operator such as + before it."),
    (r"[^\W\d]", "Write a label as [fire], and a comment after #."),
)


def _explain(text: str, position: int) -> str:
    rest = text[position:]
    if not text.strip():
        return "There is nothing to roll. Try something like 2d6 + 1."
    if not rest.strip():
        if text.count("(") > text.count(")"):
            return f"'{text}' has a bracket that is never closed. Add a )."
        if re.search(r"\bif\b", text, re.IGNORECASE):
            return f"'{text}' ends too soon. The form is: if ... then ... else ..."
        return f"'{text}' ends too soon. Add the missing value."
    hints = (hint for pattern, hint in _HINTS if re.match(pattern, rest, re.IGNORECASE))
    hint = next(hints, "Dice notation looks like 4d6kh3 + 2.")
    return f"Cannot read {rest[:12]!r} at character {position + 1} of '{text}'. {hint}"
