"""A rulebook's formulas: checked when it loads, with errors that name their key."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache

from rollwright import names
from rollwright.dice.formula import (
    BUILT_IN,
    CONSTANTS,
    READINGS,
    Formula,
    Functions,
    Value,
    compile_formula,
)
from rollwright.dice.parser import parse
from rollwright.dice.syntax import Call, Name, Node, walk
from rollwright.dice.typecheck import Kind, Scope, Signature, expect, infer
from rollwright.errors import Key, NotationError, RollwrightError, RulebookError

Values = Mapping[str, Value]
TableData = list[int | str] | dict[str, int | str]

_SPELLED_OUT = 400_000
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@contextmanager
def at(*key: str | int) -> Iterator[None]:
    """Report any error inside as a mistake at `key`."""
    try:
        yield
    except RulebookError as error:
        raise RulebookError(error.problem, (*key, *error.key)) from None
    except RollwrightError as error:
        raise RulebookError(str(error), key) from None


def check_word(name: str, key: Key) -> None:
    """Raise unless formulas would read `name` as a name."""
    try:
        readable = parse(name) == Name(name) and name not in CONSTANTS
    except RollwrightError:
        readable = False
    if not readable:
        problem = f"Formulas could not read '{name}' as a name. Use letters, digits and _, and"
        raise RulebookError(f"{problem} nothing that looks like dice, 'if' or 'yes'.", key)


def names_in(node: Node) -> frozenset[str]:
    return _read_by(node)[0]


@lru_cache(maxsize=4096)
def _read_by(node: Node) -> tuple[frozenset[str], list[Call]]:
    """The names that a formula reads, and its readings of pools."""
    parts = walk(node)
    read = frozenset(each.name for each in parts if isinstance(each, Name)) - CONSTANTS.keys()
    return read, [each for each in parts if isinstance(each, Call) and each.name in READINGS]


class Rule:
    """One checked formula. It is compiled when first run."""

    def __init__(self, node: Node, kind: Kind, functions: Functions) -> None:
        self.node, self.kind, self.functions = node, kind, functions
        self.names, self.readings = _read_by(node)

    @cached_property
    def run(self) -> Formula:
        return compile_formula(self.node, self.functions)


class Wording:
    """Text with {formulas} in it."""

    def __init__(self, parts: list[str], rules: list[Rule]) -> None:
        self.parts, self.rules = parts, rules
        self.names = frozenset[str]().union(*(rule.names for rule in rules))

    def fill(self, values: Values) -> str:
        filled = [spell(rule.run(values)) for rule in self.rules]
        return "".join(a + b for a, b in zip(self.parts, [*filled, ""], strict=True))


def spell(value: Value) -> str:
    return ("yes" if value else "no") if type(value) is bool else str(value)


class Formulas:
    """The tables of one rulebook, and the reader of its formulas."""

    def __init__(self, tables: Mapping[str, TableData]) -> None:
        self.functions: dict[str, Callable[..., Value]] = {}
        self.signatures: dict[str, Signature] = {}
        self._read = 0
        for name, rows in tables.items():
            check_word(name, ("tables", name))
            with at("tables", name):
                self.functions[name], self.signatures[name] = _table(name, rows)

    def parse(self, text: str, key: Key) -> Node:
        self.charge(len(text), key)
        try:
            return parse(text)
        except RollwrightError as error:
            raise RulebookError(str(error) if text else "The formula is empty.", key) from None

    def charge(self, characters: int, key: Key) -> None:
        self._read += characters + 5
        if self._read > _SPELLED_OUT:
            problem = "With everything that checks inherit spelled out, the formulas are past the"
            raise RulebookError(f"{problem} limit of {_SPELLED_OUT:,} characters.", key)

    def rule(self, text: str, wanted: Kind | None, scope: Scope, key: Key) -> Rule:
        node = self.parse(text, key)
        try:
            if wanted is None:
                return Rule(node, infer(node, scope), self.functions)
            expect(node, wanted, scope)
        except RollwrightError as error:
            raise RulebookError(str(error), key) from None
        return Rule(node, wanted, self.functions)

    def wording(self, text: str, scope: Scope, key: Key) -> Wording:
        pieces = _PLACEHOLDER.split(text)
        return Wording(pieces[::2], [self.rule(each, None, scope, key) for each in pieces[1::2]])

    def scope(self, kinds: Mapping[str, Kind], *, dice: bool = False) -> Scope:
        """A scope that holds just these names."""

        def kind_of(name: str) -> Kind:
            if name not in kinds:
                raise NotationError(names.unknown(name, kinds, "name"))
            return kinds[name]

        return Scope(kind_of, self.signatures, dice=dice)


def _table(name: str, rows: TableData) -> tuple[Callable[..., Value], Signature]:
    if name in BUILT_IN or name in READINGS:
        raise NotationError(f"{name}() is built in. Give the table another name.")
    results = list(rows.values()) if isinstance(rows, dict) else rows
    if len(set(map(type, results))) != 1:
        raise NotationError("A table needs some rows, and they must be all numbers or all text.")
    gives: Kind = "text" if type(results[0]) is str else "number"
    if isinstance(rows, list):
        return _exact(name, dict(enumerate(rows))), ("number", gives)
    if not all(re.fullmatch(r"-?[0-9]{1,15}", row) for row in rows):
        lookup = _exact(name, {names.fold(row): result for row, result in rows.items()})
        return lambda word: lookup(names.fold(word)), ("text", gives)
    bands = sorted((int(row), result) for row, result in rows.items())
    starts = [start for start, _ in bands]
    return lambda number: bands[max(0, bisect_right(starts, number) - 1)][1], ("number", gives)


def _exact(name: str, rows: Mapping[Value, Value]) -> Callable[[Value], Value]:
    def lookup(row: Value) -> Value:
        if row not in rows:
            raise NotationError(f"The table {name} has no row for {row}.")
        return rows[row]

    return lookup
