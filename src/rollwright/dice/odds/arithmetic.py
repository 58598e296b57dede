"""Plans for arithmetic on independent values."""

from flint import fmpq, fmpq_poly

from rollwright.dice import limits
from rollwright.dice.odds.budget import (
    BITS,
    STEP,
    VALUES,
    Budget,
    Plan,
    bulk,
    product_price,
    refuse,
)
from rollwright.dice.odds.weights import NEVER, Dense, Weights
from rollwright.dice.syntax import COMPARISONS, OPERATIONS


def _packed(plan: Plan[Weights]) -> bool:
    """Whether the values lie close enough together for a polynomial."""
    return plan.high - plan.low < 8 * plan.size + 200


def negate(plan: Plan[Weights], budget: Budget) -> Plan[Weights]:
    budget.plan(plan.size * (STEP + plan.bits))

    def run() -> Weights:
        weights = plan.run()
        return -weights if isinstance(weights, Dense) else weights.mapped(int.__neg__)

    return Plan(-plan.high, -plan.low, plan.size, plan.bits, run)


def add_all(plans: list[Plan[Weights]], budget: Budget) -> Plan[Weights]:
    """Adding in halves keeps the two sides of each product alike in size, which is quickest."""
    if len(plans) == 1:
        return plans[0]
    half = len(plans) // 2
    left, right = add_all(plans[:half], budget), add_all(plans[half:], budget)
    low, high, bits = left.low + right.low, left.high + right.high, left.bits + right.bits
    pairs = left.size * right.size
    if not (_packed(left) and _packed(right)) and high - low > min(pairs, VALUES):
        return _pairwise("+", left, right, low, high, budget)
    budget.plan(product_price(high - low + 1, bits))
    return Plan(
        low,
        high,
        min(pairs, high - low + 1),
        bits,
        lambda: left.run().dense() * right.run().dense(),
    )


def operate(
    symbol: str, left: Plan[Weights], right: Plan[Weights], budget: Budget
) -> Plan[Weights]:
    """Any operation but adding and subtracting."""
    if symbol in COMPARISONS:
        return _compare(symbol, add_all([left, negate(right, budget)], budget))
    if symbol == "%":
        return _pairwise(symbol, left, right, min(0, right.low), max(0, right.high), budget)
    ends = {right.low, right.high}
    if symbol == "/":
        ends = {end for end in (*ends, 1, -1) if end and right.low <= end <= right.high} or {0}
    corners = [OPERATIONS[symbol](a, b) for a in (left.low, left.high) for b in ends]
    return _pairwise(symbol, left, right, min(corners), max(corners), budget)


def _pairwise(
    symbol: str, left: Plan[Weights], right: Plan[Weights], low: int, high: int, budget: Budget
) -> Plan[Weights]:
    limits.bounded(max(high, -low))
    pairs, bits = left.size * right.size, left.bits + right.bits
    budget.plan(pairs * (2 * STEP + bits // 4 + left.bits * right.bits // 1_000))
    size = min(pairs, high - low + 1)
    if size > VALUES or bulk(size, bits) > BITS:
        refuse()

    def run() -> Weights:
        first, second = left.run(), right.run().table()
        if symbol == "*":
            return first.times(second)
        return first.table().combined(OPERATIONS[symbol], second)

    return Plan(low, high, size, bits, run)


def _compare(symbol: str, difference: Plan[Weights]) -> Plan[Weights]:
    def run() -> Weights:
        weights, holds = difference.run(), COMPARISONS[symbol]
        if not isinstance(weights, Dense):
            return weights.mapped(lambda value: int(holds(value, 0)))
        chances = [fmpq(), fmpq()]
        for sign, low, high in ((-1, weights.low, -1), (0, 0, 0), (1, 1, weights.high)):
            chances[holds(sign, 0)] += weights.between(low, high).mass
        return Dense(0, fmpq_poly(chances))

    return Plan(0, 1, 2, difference.bits, run)


def repeat(counts: Dense, one: Dense, budget: Budget) -> Plan[Weights]:
    """The sum of as many values like `one` as `counts` says. That is one polynomial in another."""
    high, bits = counts.high * one.high, counts.bits + counts.high * one.bits
    budget.plan(product_price(high + 1, bits) * (2 + counts.high.bit_length()))
    inner = one.poly.left_shift(one.low)
    outer = counts.poly.left_shift(counts.low)
    low = counts.low * one.low
    return Plan(low, high, high - low + 1, bits, lambda: Dense(0, outer(inner)))


def mix(parts: list[tuple[fmpq, Plan[Dense]]], budget: Budget) -> Plan[Weights]:
    """One of several plans, each with its chance."""
    low = min((plan.low for _, plan in parts), default=0)
    high = max((plan.high for _, plan in parts), default=0)
    # The common denominator of dice with different sides can be far longer than any one of them.
    widths = {plan.bits + chance.q.bit_length() for chance, plan in parts} or {0}
    bits = max(widths) + 2 * len(parts)
    budget.plan(len(parts) * product_price(high - low + 1, bits) // 6)

    def run() -> Weights:
        return sum((plan.run().scaled(chance) for chance, plan in parts), NEVER)

    return Plan(low, high, high - low + 1, bits, run)
