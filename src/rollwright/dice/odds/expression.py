"""The odds of a whole expression."""

from fractions import Fraction
from functools import lru_cache, partial

from flint import fmpq

from rollwright.dice import limits
from rollwright.dice.notation import read
from rollwright.dice.odds import arithmetic
from rollwright.dice.odds.budget import STEP, VALUES, Plan, refuse
from rollwright.dice.odds.die import Die, Search
from rollwright.dice.odds.distribution import Distribution
from rollwright.dice.odds.pool import Shape, plan_pool
from rollwright.dice.odds.weights import NEVER, Dense, Table, Weights, fraction, point
from rollwright.dice.syntax import Chain, Node, Number, Pool, Unary, unwrap, walk
from rollwright.dice.terms import EXPLOSIONS, KEEPS, Term, check_count, resolve
from rollwright.errors import LimitError


def odds(expression: str, *, depth: int | None = None) -> Distribution:
    """The exact distribution of dice notation. Exploding dice get `depth` extra rolls."""
    tree = read(expression)
    check_depth(depth)
    explosions = count_explosions(tree) if "!" in expression or "e" in expression.lower() else 0
    chances = plan_whole(tree, Search(depth, explosions)).run()
    return Distribution(tree, chances, partial(truncated, (tree,), depth))


def check_depth(depth: int | None) -> None:
    if depth is not None and (type(depth) is not int or not 0 <= depth <= limits.DEPTH):
        raise LimitError(
            f"The depth must be a whole number from 0 to the limit of {limits.DEPTH:,}."
        )


def count_explosions(tree: Node) -> int:
    pools = [each for each in walk(tree) if isinstance(each, Pool)]
    return sum([operator.kind in EXPLOSIONS for pool in pools for operator in pool.operators])


def plan_whole(tree: Node, search: Search) -> Plan[Weights]:
    """Price an expression. Whatever this admits will run to the end."""
    plan = _plan(tree, search)
    if plan.size > VALUES:
        refuse()
    return plan


def _plan(node: Node, search: Search) -> Plan[Weights]:
    node, budget = unwrap(node), search.budget
    if isinstance(node, Pool):
        return _plan_forms(forms(node, search), search)
    if isinstance(node, Number):
        return point(node.value).plan()
    if isinstance(node, Unary):
        inner = _plan(node.inner, search)
        return inner if node.symbol == "+" else arithmetic.negate(inner, budget)
    assert isinstance(node, Chain)
    addends = [_plan(node.first, search)]
    for symbol, operand in node.rest:
        plan = _plan(operand, search)
        if symbol in "+-":
            addends.append(plan if symbol == "+" else arithmetic.negate(plan, budget))
        else:
            left = _shallow(arithmetic.add_all(addends, budget), len(node.rest), search)
            addends = [arithmetic.operate(symbol, left, plan, budget)]
    return arithmetic.add_all(addends, budget)


def _plan_term(count: int, term: Term, search: Search) -> Plan[Dense]:
    return plan_pool(Die(term.sides, search), count, search.deepen(term, count), term.counting)


def _plan_forms(shapes: list[tuple[fmpq, int, Term]], search: Search) -> Plan[Weights]:
    if len(shapes) == 1 and shapes[0][0] == 1:
        return _plan_term(*shapes[0][1:], search)
    terms = {term for _, _, term in shapes}
    # Keeps tie the dice together, and the default depth of an explosion grows with their number.
    tied = any(step.kind in KEEPS + EXPLOSIONS for term in terms for step in term.steps)
    if len(terms) == 1 and not tied and (one := _plan_term(1, shapes[0][2], search).run()).low >= 0:
        counts = sum((point(count).scaled(chance) for chance, count, _ in shapes), NEVER)
        return arithmetic.repeat(counts, one, search.budget)
    parts = [(chance, _plan_term(count, term, search)) for chance, count, term in shapes]
    return arithmetic.mix(parts, search.budget)


def _shallow(plan: Plan[Weights], links: int, search: Search) -> Plan[Weights]:
    """In a very long product, work each link out at once rather than nest hundreds of calls."""
    if links < 8:
        return plan
    table = _now(plan, search)
    values = table.weights or [0]
    return Plan(min(values), max(values), len(values), table.total.bit_length(), table.table)


def _now(plan: Plan[Weights], search: Search) -> Table:
    """Do planned work while still planning, under the smaller allowance for that."""
    budget = search.budget
    budget.spend(budget.planned - budget.prepaid + STEP * plan.size)
    budget.prepaid = budget.planned
    return plan.run().table()


_SURE = fmpq(1)


def forms(pool: Pool, search: Search) -> list[tuple[fmpq, int, Term]]:
    """Each count and kind of die that `pool` can be. There are several if dice decide them."""
    if isinstance(pool.count, Number) and isinstance(pool.sides, Number):
        return [(_SURE, pool.count.value, resolve(pool, pool.sides.value))]
    counts, sizes = (_now(_plan(part, search), search) for part in (pool.count, pool.sides))
    search.budget.spend(40 * STEP * len(counts.weights) * len(sizes.weights))
    for count in counts.weights:
        check_count(pool, count)
    return [
        (fmpq(weight * times, counts.total * sizes.total), count, resolve(pool, sides))
        for count, weight in counts.weights.items()
        for sides, times in sizes.weights.items()
    ]


@lru_cache(maxsize=64)
def truncated(trees: tuple[Node, ...], depth: int | None) -> Fraction:
    """The chance that any die in `trees` is cut short."""
    explosions = sum(map(count_explosions, trees))
    whole = _SURE
    for tree in trees if explosions else ():
        whole *= _uncut(tree, Search(depth, explosions, uncut=True))
    return fraction(1 - whole)


def _uncut(node: Node, search: Search) -> fmpq:
    chance = _SURE
    if not isinstance(node, Pool):
        for child in node.children():
            chance *= _uncut(child, search)
        return chance
    if not count_explosions(node):
        return chance
    chance = fmpq()
    for share, count, term in forms(node, search):
        die, steps = Die(term.sides, search), search.deepen(term, count)
        shape = Shape(steps)
        if any(step.kind in EXPLOSIONS for step, _ in shape.after):
            chance += share * plan_pool(die, count, steps, term.counting).run().mass
        else:
            chance += share * die.follow(die.fresh, shape.before, _only_mass).mass ** count
    return chance


def _only_mass(settled: Dense) -> Dense:
    return point(0).scaled(settled.mass)
