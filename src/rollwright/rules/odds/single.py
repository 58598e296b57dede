"""The odds of a single roll.

Many rows of inputs are judged together, in one run of each formula.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, islice

from msgspec.structs import replace

from rollwright.dice.formula import Value
from rollwright.errors import NotationError
from rollwright.rules.check import Check
from rollwright.rules.drawing import deciding, dice_for
from rollwright.rules.formulas import Values
from rollwright.rules.odds.draws import Draws, every_draw, stretch
from rollwright.rules.odds.likeness import telling_columns
from rollwright.rules.odds.result import Inputs, Odds, refused, weighed

_BATCH = 20_000
_LONG = 60

_Key = tuple[Value, ...] | None
"""What tells a row from others, or None if the rules forbid it."""


def column(value: Value, length: int) -> list[Value]:
    return value if type(value) is list else [value] * length


def judged(check: Check, values: Values, depth: int | None) -> tuple[dict[str, Value], Draws]:
    """Prepared `values` with a column for all that depends on the dice, and `.outcome`."""
    draws = every_draw(check, dice_for(check, values), depth)
    columns = {**values, **draws.columns}
    columns[".outcome"] = check.judge(columns)
    return columns, draws


def weigh_rows(
    check: Check, rows: list[Inputs], varied: dict[str, list[Value]], depth: int | None
) -> Iterator[Odds]:
    """The odds for each row of bound inputs. `varied` has a column for those that differ."""
    values, count = check.prepare(rows[0] | varied), len(rows)
    rolling = [values[name] for name in deciding(check) if type(values[name]) is list]
    telling = telling_columns(check, values) if varied else []
    keys: list[_Key] = [*zip(*rolling, *telling)] or [()] * count
    for that, _ in check.requires:
        if not all(allowed := column(that.run(values), count)):
            keys = [key if holds else None for key, holds in zip(keys, allowed)]
    # One row stands for all that are alike. Those that roll the same dice are judged together.
    groups = defaultdict(list)
    for key, index in dict(zip(keys, range(count))).items():
        if key is not None:
            groups[key[: len(rolling)]].append(index)
    work = {dice: _weigh(check, values, indexes, depth) for dice, indexes in groups.items()}
    found: dict[_Key, Odds] = {}
    for key, row in zip(keys, rows):
        if odds := found.get(key):
            yield replace(odds, inputs=row)
        elif key is None:
            yield refused(row, check.refusal(check.prepare(row)))
        else:
            odds = found[key] = next(work[key[: len(rolling)]])
            yield replace(odds, inputs=row)


def _weigh(check: Check, values: Values, indexes: list[int], depth: int | None) -> Iterator[Odds]:
    """The odds of some rows that all roll the same dice, worked out a batch at a time."""
    first = {n: v[indexes[0]] if type(v) is list else v for n, v in values.items()}
    try:
        dice = dice_for(check, first)
    except NotationError as error:  # Such as a pool of fewer than no dice.
        yield from (refused({}, str(error)) for _ in indexes)
        return
    draws, left = every_draw(check, dice, depth), iter(indexes)
    # A row on its own keeps its inputs as single values, which pays once the columns are long.
    size = 1 if len(draws.weights) > _LONG else _BATCH // len(draws.weights)
    while batch := list(islice(left, size)):
        yield from _tally(check, _spread(values, batch, draws), draws, len(batch))


def _spread(values: Values, batch: list[int], draws: Draws) -> dict[str, Value]:
    """Columns that run through every draw for each row of `batch` in turn."""
    spread = {name: each * len(batch) for name, each in draws.columns.items()}
    for name, value in values.items():
        if type(value) is list:
            own = [value[index] for index in batch]
            value = stretch(own, len(draws.weights)) if len(set(own)) > 1 else own[0]
        spread[name] = value
    return spread


def _tally(check: Check, values: dict[str, Value], draws: Draws, rows: int) -> Iterator[Odds]:
    weights, each = draws.weights, len(draws.weights)
    outcomes = column(check.judge(values), each * rows)
    picks = column(check.picks.count(values), each * rows) if check.picks else []
    tags = [(tag.name, column(tag.when.run(values), each * rows)) for tag in check.tags]
    for start in range(0, each * rows, each):
        own = slice(start, start + each)
        totals = [0] * len(check.outcomes)
        for outcome, weight in zip(outcomes[own], weights):
            totals[outcome] += weight
        odds = weighed({}, check.outcomes, totals, draws.total, draws.truncated)
        for count, weight in zip(picks[own], weights) if picks else ():
            odds.pick_weights[count] = odds.pick_weights.get(count, 0) + weight
        for name, holds in tags:
            odds.tag_weights[name] = sum(compress(weights, holds[own]))
        yield odds
