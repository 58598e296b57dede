"""The odds of a single roll.

Many rows of inputs are judged together, in one run of each formula.
"""

from collections import defaultdict
from functools import partial
from itertools import compress

from rollwright.dice.formula import Value
from rollwright.dice.odds.expression import truncated
from rollwright.rules.check import Check
from rollwright.rules.drawing import deciding, dice_for
from rollwright.rules.formulas import Values
from rollwright.rules.inputs import Given
from rollwright.rules.odds.draws import Draws, every_draw, stretch
from rollwright.rules.odds.result import Odds

Inputs = dict[str, Given]

_BATCH = 20_000


def column(value: Value, length: int) -> list[Value]:
    return value if type(value) is list else [value] * length


def judged(check: Check, values: Values, depth: int | None) -> tuple[dict[str, Value], Draws]:
    """Prepared `values` with a column for all that depends on the dice, and `.outcome`."""
    draws = every_draw(check, dice_for(check, values), depth)
    columns = {**values, **draws.columns}
    columns[".outcome"] = check.judge(columns)
    return columns, draws


def weigh_rows(check: Check, rows: list[Inputs], depth: int | None) -> list[Odds]:
    """The odds for each row of bound inputs. A row that the rules forbid says why."""
    varied = {name: [row[name] for row in rows] for name in check.inputs}
    values = check.prepare({n: c if len(set(c)) > 1 else c[0] for n, c in varied.items()})
    results: dict[int, Odds] = {}
    for that, _ in check.requires:
        for index, allowed in enumerate(column(that.run(values), len(rows))):
            if not allowed and index not in results:
                results[index] = refused(rows[index], check.refusal(check.prepare(rows[index])))
    groups = defaultdict(list)
    keys = [values[name] for name in deciding(check) if type(values[name]) is list]
    for index, key in enumerate(zip(*keys, strict=True) if keys else [()] * len(rows)):
        if index not in results:
            groups[key].append(index)
    for indexes in groups.values():
        first = {n: v[indexes[0]] if type(v) is list else v for n, v in values.items()}
        dice = dice_for(check, first)
        draws, cut = every_draw(check, dice, depth), partial(truncated, [d[1] for d in dice], depth)
        size = max(1, _BATCH // len(draws.weights))
        for start in range(0, len(indexes), size):
            batch = indexes[start : start + size]
            found = [Odds(rows[i], check.outcomes, [], draws.total, cut) for i in batch]
            _tally(check, _spread(values, batch, draws), draws.weights, found)
            results.update(zip(batch, found, strict=True))
    return [results[index] for index in range(len(rows))]


def refused(inputs: Inputs, reason: str) -> Odds:
    odds = Odds(inputs, [], [], 1)
    odds.refused = reason
    return odds


def _spread(values: Values, batch: list[int], draws: Draws) -> dict[str, Value]:
    """Columns that run through every draw for each row of `batch` in turn."""
    spread = {name: each * len(batch) for name, each in draws.columns.items()}
    for name, value in values.items():
        if type(value) is list:
            own = [value[index] for index in batch]
            value = stretch(own, len(draws.weights)) if len(set(own)) > 1 else own[0]
        spread[name] = value
    return spread


def _tally(check: Check, values: dict[str, Value], weights: list[int], found: list[Odds]) -> None:
    each, length = len(weights), len(weights) * len(found)
    outcomes = column(check.judge(values), length)
    picks = column(check.picks.count(values), length) if check.picks else None
    tags = [(tag.name, column(tag.when.run(values), length)) for tag in check.tags]
    for odds, start in zip(found, range(0, length, each), strict=True):
        totals = odds.weights = [0] * len(check.outcomes)
        for outcome, weight in zip(outcomes[start : start + each], weights):
            totals[outcome] += weight
        if picks:
            counts = odds.pick_weights = defaultdict(int)
            for count, weight in zip(picks[start : start + each], weights):
                counts[count] += weight
        for name, holds in tags:
            odds.tag_weights[name] = sum(compress(weights, holds[start : start + each]))
