"""Playing a check: draw once, judge, and write down everything that explains the result."""

from functools import lru_cache

from msgspec.structs import replace

from rollwright.dice.faces import Faces
from rollwright.dice.formula import BUILT_IN, READINGS, Value, compile_formula
from rollwright.dice.rolled import kept_values
from rollwright.dice.roller import roll_tree
from rollwright.dice.syntax import (
    Call,
    Chain,
    Commented,
    Labelled,
    Name,
    Node,
    Number,
    unwrap,
    walk,
)
from rollwright.errors import LimitError, Refused
from rollwright.rules.check import Check, Row
from rollwright.rules.drawing import dice_for
from rollwright.rules.formulas import Values, names_in
from rollwright.rules.verdict import Drawn, Note, Part, Verdict

CHALLENGE_ROLLS = 2_000


def draw(check: Check, values: dict[str, Value], faces: Faces) -> list[Drawn]:
    """Roll the check's dice into `values`."""
    drawn = []
    for name, tree, readings in dice_for(check, values):
        roll = roll_tree(tree, faces)
        for key, reading in readings:
            if key != name:
                values[key] = reading.read(kept_values(roll.traces[-1]))
        values[name] = roll.total
        drawn.append(Drawn(name, roll.expression, roll.pools, roll.total))
    return drawn


def roll_once(check: Check, values: dict[str, Value], faces: Faces) -> Verdict:
    """One roll, from prepared `values`. In a challenge this is a single step."""
    return conclude(check, values, draw(check, values, faces))


def conclude(check: Check, values: dict[str, Value], dice: list[Drawn]) -> Verdict:
    row: Row = check.outcomes[index := check.judge(values)]
    read = [*check.space.dice, *map(str, check.readings)] if check.endings else []
    tags = [
        Note(tag.name, tag.text.fill(values), tag.effects.changes(values))
        for tag in check.tags
        if tag.when.run(values)
    ]
    moves = {name: int(rule.run(values)) for name, rule in row.tally.items()}
    total, target, margin = (_number(values.get(name)) for name in ("total", "target", "margin"))
    return Verdict(
        check=check.name,
        inputs={name: values[name] for name in check.inputs},
        outcome=row.name,
        success=row.success,
        text=row.text.fill(values),
        dice=[each for each in dice if any(pool.dice for pool in each.pools)],
        total=total,
        total_parts=parts(check, "total", values),
        target=target,
        target_parts=parts(check, "target", values),
        margin=margin,
        tags=tags,
        offer=check.picks.offer(values) if check.picks else None,
        costs=check.costs.changes(values),
        changes=row.effects.changes(values) + [change for tag in tags for change in tag.changes],
        moves=moves,
        tallies={name: values[name] + moves.get(name, 0) for name in check.spec.tallies},
        facts={name: values[name] for name in read} | ({".row": index} if check.endings else {}),
        telling=_telling(check),
    )


def step(check: Check, roll: Verdict, score: dict[str, int]) -> dict[str, int]:
    """Where a challenge's `roll` leads from `score`, which need not be the one it was made at."""
    rows = check.outcomes[roll.facts[".row"] :][:1]
    needed = {*check.inputs, *check.space.dice, *map(str, check.readings)}
    if [row.name for row in rows] != [roll.outcome] or needed - {*roll.inputs, *roll.facts}:
        # The rules have changed since it was rolled, so it counts for what it did then.
        return {name: now + roll.moves.get(name, 0) for name, now in score.items()}
    values = check.prepare(roll.inputs | score) | roll.facts
    check.judge(values)
    adds = rows[0].tally
    return {
        name: now + (int(adds[name].run(values)) if name in adds else 0)
        for name, now in score.items()
    }


def _number(value: Value) -> int | None:
    return int(value) if isinstance(value, int) else None


def parts(check: Check, name: str, values: Values) -> list[Part]:
    """The terms of a sum that count for something. A term on its own explains nothing."""
    found = []
    for label, sign, formula, always in _terms(check, name):
        value = sign * int(formula(values))
        if value or always:
            found.append(Part(label, value))
    return found if len(found) > 1 else []


@lru_cache(maxsize=1024)
def _terms(check: Check, name: str) -> list[tuple[str, int, Value, bool]]:
    rule = check.space.early.get(name) or check.space.late.get(name)
    node = rule.node.inner if rule and isinstance(rule.node, Commented) else rule and rule.node
    if not isinstance(node, Chain) or node.rest[-1][0] not in "+-":
        return []
    # A chain runs left to right, so whatever comes before its closing run of + and - is one term.
    split = max((i + 1 for i, (symbol, _) in enumerate(node.rest) if symbol not in "+-"), default=0)
    first = Chain(node.first, node.rest[:split]) if split else node.first
    return [
        (
            _label(term),
            1 if symbol == "+" else -1,
            compile_formula(term, check.formulas.functions),
            term is first,
        )
        for symbol, term in (("+", first), *node.rest[split:])
    ]


def _label(term: Node) -> str:
    last = term.rest[-1][1] if isinstance(term, Chain) else term
    if isinstance(last, Labelled):
        return last.label
    term = unwrap(term)
    if isinstance(term, Number) or not names_in(term):
        return ""
    if isinstance(term, Call) and term.name not in BUILT_IN:
        return str(term) if term.name in READINGS else term.name.replace("_", " ")
    read = dict.fromkeys(each.name for each in walk(term) if isinstance(each, Name))
    return " and ".join(name.replace("_", " ") for name in read if name in names_in(term))


@lru_cache(maxsize=512)
def _telling(check: Check) -> list[str]:
    wordings = [row.text for row in check.outcomes + check.endings + check.tags]
    wordings += check.picks.wordings if check.picks else []
    shown = {
        "total": ["total"],
        **{f"dice.{name}": [name] for name in check.space.dice},
        "text": [name for wording in wordings for name in wording.names],
    }
    fields = [f for f, read in shown.items() if check.space.inputs_behind(read) & check.difficulty]
    fields += ["quotes"] * bool(check.space.behind(shown["text"]) & check.inputs.keys())
    return [*sorted(check.difficulty), *(f".{field}" for field in fields)]


def ended(check: Check, values: Values) -> Verdict | None:
    """The ending that a challenge's prepared `values` have reached, if any."""
    index = check.ending(values)
    if index < 0:
        return None
    row = check.endings[index]
    return Verdict(
        check=check.name,
        inputs={name: values[name] for name in check.inputs},
        outcome=row.name,
        success=row.success,
        text=row.text.fill(values),
        changes=row.effects.changes(values),
        tallies={name: values[name] for name in check.spec.tallies},
        telling=_telling(check),
    )


def require_open(check: Check, values: Values) -> None:
    if ending := ended(check, values):
        score = ", ".join(f"{name}={value}" for name, value in ending.tallies.items())
        raise Refused(f"At {score} the challenge is already over ({ending.outcome}).")


def play(check: Check, values: dict[str, Value], faces: Faces) -> Verdict:
    """A check from prepared `values`. A challenge is played to its ending."""
    if not check.endings:
        return roll_once(check, values, faces)
    require_open(check, values)
    start, rolls, dice = dict(values), list[Verdict](), 0
    while (ending := ended(check, values)) is None:
        if len(rolls) == CHALLENGE_ROLLS or dice > 20 * CHALLENGE_ROLLS:
            raise LimitError(
                f"The challenge had not ended at the limit of {CHALLENGE_ROLLS:,} rolls or"
                f" {20 * CHALLENGE_ROLLS:,} dice. A challenge must be able to end."
            )
        rolls.append(roll_once(check, values, faces))
        dice += sum(len(pool.dice) for each in rolls[-1].dice for pool in each.pools)
        values = check.prepare(start | rolls[-1].tallies)
    return replace(
        ending,
        inputs=rolls[0].inputs,
        rolls=rolls,
        costs=rolls[0].costs,
        changes=[change for roll in rolls for change in roll.changes] + ending.changes,
    )
