"""Rolling. An expression is compiled once, to closures that draw faces and record them."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from rollwright.dice import limits
from rollwright.dice.faces import SYSTEM, Faces, source
from rollwright.dice.notation import read
from rollwright.dice.rolled import Note, Roll, Trace
from rollwright.dice.syntax import OPERATIONS, Chain, Node, Number, Pool, Unary, unwrap
from rollwright.dice.terms import CLAMPS, KEEPS, Step, Term, check_count, resolve
from rollwright.errors import LimitError


class _Tape(list[Trace]):
    """The terms rolled so far, and how many more faces rerolls and explosions may draw."""

    spare = limits.DICE

    def extra(self, stream: Iterator[int]) -> int:
        self.spare -= 1
        if self.spare < 0:
            raise LimitError(
                f"That roll passed the limit of {limits.DICE:,} dice in rerolls and explosions."
            )
        return next(stream)


_Roller = Callable[[Faces, _Tape], int]


def roll(expression: str, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Roll:
    """Roll dice notation. `seed` repeats a roll; `dice` gives faces that were rolled by hand."""
    tree, roller = _prepare(expression)
    faces = SYSTEM if seed is None and dice is None else source(seed, dice)
    tape = _Tape()
    total = roller(faces, tape)
    if dice is not None:
        faces.finish()
    return Roll(total, tree, tape)


def roll_tree(tree: Node, faces: Faces) -> Roll:
    """Roll plain dice notation that is already parsed, as one of several rolls from `faces`."""
    tape = _Tape()
    return Roll(_compile_once(tree)(faces, tape), tree, tape)


@lru_cache(maxsize=4096)
def _prepare(expression: str) -> tuple[Node, _Roller]:
    tree = read(expression)
    return tree, _compile(tree)


def _compile(node: Node) -> _Roller:
    node = unwrap(node)
    if isinstance(node, Pool):
        return _pool(node)
    if isinstance(node, Chain):
        return _chain(node)
    if isinstance(node, Unary):
        inner = _compile(node.inner)
        return inner if node.symbol == "+" else lambda faces, tape: -inner(faces, tape)
    assert isinstance(node, Number)
    value = node.value
    return lambda faces, tape: value


_compile_once = lru_cache(maxsize=1024)(_compile)


def _chain(chain: Chain) -> _Roller:
    first = _compile(chain.first)
    (symbol, operand), *others = chain.rest
    if not others and symbol in "+-" and isinstance(operand, Number):
        bonus = OPERATIONS[symbol](0, operand.value)
        return lambda faces, tape: first(faces, tape) + bonus
    links = [(OPERATIONS[symbol], _compile(operand)) for symbol, operand in chain.rest]

    def run(faces: Faces, tape: _Tape) -> int:
        total = first(faces, tape)
        for operation, roller in links:
            total = operation(total, roller(faces, tape))
        return +total  # A comparison gives 1 or 0, not True or False.

    return run


def _pool(pool: Pool) -> _Roller:
    if isinstance(pool.count, Number) and isinstance(pool.sides, Number):
        return _term(pool, pool.count.value, resolve(pool, pool.sides.value))
    roll_count, roll_sides = _compile(pool.count), _compile(pool.sides)

    def run(faces: Faces, tape: _Tape) -> int:
        count, sides = roll_count(faces, tape), roll_sides(faces, tape)
        check_count(pool, count)
        limits.check_dice(count + sum(len(trace[1]) for trace in tape))
        return _term(pool, count, resolve(pool, sides))(faces, tape)

    return run


def _term(pool: Pool, count: int, term: Term) -> _Roller:
    sides, steps, counting = term.sides, term.steps, term.counting

    def one(faces: Faces, tape: _Tape) -> int:
        face = next(faces[sides])
        tape.append((pool, [face], None, None, face))
        return face

    def plain(faces: Faces, tape: _Tape) -> int:
        values = [*islice(faces[sides], count)]
        total = sum(values)
        tape.append((pool, values, None, None, total))
        return total

    def operated(faces: Faces, tape: _Tape) -> int:
        stream = faces[sides]
        values = [*islice(stream, count)]
        kept: list[int] | None = None
        notes: list[Note] = []
        for step in steps:
            if step.kind in KEEPS:
                ranked = sorted(
                    range(len(values)) if kept is None else kept, key=values.__getitem__
                )
                start, stop = step.window(len(ranked))
                kept = ranked[start:stop]
                continue
            low, high = step.low, step.high
            for position in range(len(values)) if kept is None else sorted(kept):
                if low <= values[position] <= high:
                    _act(step, position, values, kept, notes, stream, tape)
        live = values if kept is None else map(values.__getitem__, kept)
        if counting is None:
            total = sum(live)
        else:
            low, high = counting.low, counting.high
            total = len([value for value in live if low <= value <= high])
        tape.append((pool, values, kept, notes, total))
        return total

    if steps or counting:
        return operated
    return one if count == 1 else plain


def _act(
    step: Step,
    position: int,
    values: list[int],
    kept: list[int] | None,
    notes: list[Note],
    stream: Iterator[int],
    tape: _Tape,
) -> None:
    """Clamp, reroll or explode the die at `position`, which has met the step's condition."""
    kind, face = step.kind, values[position]
    if kind != "!":
        notes.append((position, "first", face))
    while step.low <= face <= step.high:
        face = step.amount if kind in CLAMPS else tape.extra(stream)
        notes.append((position, kind, face))
        if kind == "!":
            position = len(values)
            values.append(face)
            if kept is not None:
                kept.append(position)
        else:
            values[position] = values[position] + face if kind == "!!" else face
        if kind == "ro":
            break
