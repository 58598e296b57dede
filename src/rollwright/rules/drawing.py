"""Which dice a check rolls for given inputs, and what it reads from each."""

from functools import lru_cache

from rollwright.dice.formula import Value, compile_formula
from rollwright.dice.notation import settle
from rollwright.dice.readings import OWN_VALUE, Reading
from rollwright.dice.syntax import Node
from rollwright.dice.terms import UNBOUNDED, condition
from rollwright.rules.check import Check
from rollwright.rules.formulas import Values, names_in
from rollwright.rules.namespace import reading_parts

Dice = tuple[tuple[str, Node, tuple[tuple[str, Reading], ...]], ...]
"""For each of a check's dice: its name, its plain notation, and its readings by name."""


@lru_cache(maxsize=512)
def deciding(check: Check) -> tuple[str, ...]:
    """The names that decide which dice are rolled and how they are read."""
    nodes = [rule.node for rule in check.space.dice.values()]
    nodes += [number for call in check.readings if (number := reading_parts(call)[2])]
    return tuple(sorted(frozenset[str]().union(*map(names_in, nodes))))


def dice_for(check: Check, values: Values) -> Dice:
    return _dice(check, tuple([values[name] for name in deciding(check)]))


@lru_cache(maxsize=1024)
def _dice(check: Check, decided: tuple[Value, ...]) -> Dice:
    values, functions = dict(zip(deciding(check), decided, strict=True)), check.formulas.functions
    readings: dict[str, list[tuple[str, Reading]]] = {name: [] for name in check.space.dice}
    for call in check.readings:
        pool, compare, formula = reading_parts(call)
        number = 1 if formula is None else int(compile_formula(formula, functions)(values))
        if call.name == "count":
            reading = Reading("count", *condition(compare, number))
        elif call.name == "size":
            reading = Reading("count", -UNBOUNDED, UNBOUNDED)
        else:
            reading = Reading(call.name, number)  # type: ignore[arg-type]
        readings[pool].append((str(call), reading))
    for name in _summed(check):
        readings[name].append((name, OWN_VALUE))
    return tuple(
        (name, settle(rule.node, values, functions), tuple(readings[name]))
        for name, rule in check.space.dice.items()
    )


@lru_cache(maxsize=512)
def _summed(check: Check) -> list[str]:
    """The dice whose own value some formula reads. The odds of a pool are quicker without it."""
    read = check.space.dice.keys() - {reading_parts(call)[0] for call in check.readings}
    stack = []
    for rule in (*check.rules, *check.space.late.values()):
        if rule.readings:
            stack.append(rule.node)
        else:
            read |= rule.names
    while stack:
        node = stack.pop()
        if node not in check.readings:
            read |= names_in(node) if not node.children() else set()
            stack += node.children()
    return [name for name in check.space.dice if name in read]
