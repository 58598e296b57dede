"""Inputs to try a check with, when nobody has said which. The same every time."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from msgspec import json
from msgspec.structs import replace

from rollwright.dice.syntax import Number, Pool, walk
from rollwright.rules.check import Check
from rollwright.rules.inputs import Given, every_value, kind_of
from rollwright.rules.odds.result import Inputs


def fingerprint(check: Check) -> bytes:
    """The same for checks of one rulebook that differ only in wording, as most actions do."""
    bare = replace(check.spec, title="", about="", traits=[], secret=False)
    return json.encode([bare, check.defaults])


def usual(check: Check) -> Inputs:
    """Everyday inputs: the defaults, and for the rest something that a table might well use."""
    inputs = dict(check.blanks)
    attributes = list(check.book.attributes.values())
    for name, spec in check.inputs.items():
        if name not in check.defaults and kind_of(spec) == "number":
            like = attributes[0] if name == "score" and attributes else spec
            everyday = (
                (like.min + like.max) // 2
                if like.max - like.min <= 20
                else 10 * spec.difficulty + 2
            )
            inputs[name] = max(spec.min, min(everyday, spec.max))
    return inputs


def chief_inputs(check: Check) -> list[str]:
    """The number inputs, with those that a GM is likeliest to look up first."""
    numbers = [
        n
        for n, spec in check.inputs.items()
        if kind_of(spec) == "number" and n not in check.spec.tallies
    ]
    common = ("score", "rank", "modifier")
    return sorted(
        numbers,
        key=lambda n: (n in check.defaults, not check.inputs[n].difficulty, n not in common),
    )


def telling_range(check: Check, name: str, most: int = 9) -> Sequence[Given]:
    """A few values of one input around its usual one, for a table or a comparison."""
    values, middle = every_value(check.inputs[name]), usual(check)[name]
    if len(values) <= most or not isinstance(values, range):
        return values[:most]
    step = 2 if len(values) > 4 * most and name not in check.defaults else 1
    pools = (each for rule in check.space.dice.values() for each in walk(rule.node))
    sizes = [p.sides.value for p in pools if isinstance(p, Pool) and isinstance(p.sides, Number)]
    if (sides := max(sizes, default=0)) >= 50 and len(values) >= sides * 0.9 and not check.endings:
        # Against a percentile die, a step of 1 or 2 would show next to nothing.
        step, middle = (
            min(sides // 10, (len(values) - 1) // most),
            check.defaults.get(name, sides // 2),
        )
    first = int(middle) - step * (most // 2)
    first = max(values[0], min(first, values[-1] - step * (most - 1)))
    return range(first, first + step * most, step)


def combinations(check: Check) -> int:
    return prod(len(every_value(spec)) for spec in check.inputs.values())


def probes(check: Check, name: str) -> list[Given]:
    """The values of an input likeliest to matter: its ends, and near the formulas' numbers."""
    values = every_value(check.inputs[name])
    if len(values) <= 12 or not isinstance(values, range):
        return list(values)
    rules = [*check.rules, *check.space.early.values(), *check.space.late.values()]
    numbers = {each.value for rule in rules for each in walk(rule.node) if isinstance(each, Number)}
    near = {sign * n + off for n in sorted(numbers)[:40] for sign in (1, -1) for off in (-1, 0, 1)}
    chosen = {values[0], values[-1], *near, *range(-3, 4), *map(int, telling_range(check, name))}
    return [*sorted(each for each in chosen if each in values)]


def samples(check: Check, exhaustive: int) -> Iterator[Inputs]:
    """Every combination if there are at most `exhaustive`, in a spread-out order. Else endless."""
    chance, start = random.Random(0), usual(check)
    values = {name: every_value(spec) for name, spec in check.inputs.items()}
    yield start
    if combinations(check) <= exhaustive:
        rows = list(product(*values.values()))
        chance.shuffle(rows)
        yield from (dict(zip(values, row, strict=True)) for row in rows)
        return
    likely = {name: probes(check, name) for name in values}
    while True:
        stray = chance.choice((0.2, 0.5, 1.0))
        yield {
            name: chance.choice(chance.choice((likely, values))[name])
            if chance.random() < stray
            else start[name]
            for name in values
        }
