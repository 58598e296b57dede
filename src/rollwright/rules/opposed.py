"""An opposed roll: two checks and a comparison."""

from collections.abc import Mapping

from msgspec.structs import replace

from rollwright import names
from rollwright.dice.faces import Faces
from rollwright.dice.formula import Value
from rollwright.errors import Refused
from rollwright.rules.check import Check
from rollwright.rules.formulas import Rule
from rollwright.rules.inputs import kind_of
from rollwright.rules.play import conclude, draw
from rollwright.rules.verdict import Standing, Verdict

Sides = list[tuple[Check, dict[str, Value]]]

MIRROR: dict[Standing, Standing] = {"win": "lose", "draw": "draw", "lose": "win"}
FLAGS = {each: {"won": each == "win", "lost": each == "lose"} for each in MIRROR}


def measure(check: Check) -> Rule:
    if check.compare is None or check.endings:
        why = "it is a challenge" if check.endings else "it has no margin or total to compare"
        raise Refused(f"{check.name} cannot be opposed: {why}.")
    return check.compare


def standing(check: Check, lead: int) -> Standing:
    """How the roller stands, when `lead` ahead of the opponent."""
    if lead:
        return "win" if lead > 0 else "lose"
    ties = check.spec.opposed.ties if check.spec.opposed else "draw"
    return "draw" if ties == "draw" else "win" if ties == "roller" else "lose"


def stand_in_difficulty(check: Check, given: Mapping[str, object]) -> dict[str, object]:
    """Values for the difficulties that were left out, since the opponent is the difficulty."""
    named = {names.identifier(name) for name in given}
    return {
        name: max(spec.min, min(0, spec.max))
        for name, spec in check.inputs.items()
        if spec.difficulty and kind_of(spec) == "number" and name not in {*named, *check.defaults}
    }


def made_up(check: Check, number: int) -> dict[str, object]:
    """The inputs of an opponent who is nothing but a number."""
    numbers = [n for n, s in check.inputs.items() if kind_of(s) == "number" and not s.difficulty]
    needed = [name for name in numbers if name not in check.defaults]
    if not numbers:
        raise Refused(f"{check.name} takes no number, so an opponent cannot be one.")
    return {needed[0] if needed else "score" if "score" in numbers else numbers[0]: number}


def shared_difficulty(
    check: Check, inputs: Mapping[str, object], other: Check, theirs: Mapping[str, object]
) -> dict[str, object]:
    """Both sides face the roller's difficulty, unless the opponent has its own."""
    wanted = stand_in_difficulty(other, theirs)
    return {name: inputs[name] for name in wanted if name in check.difficulty}


def prepare(
    check: Check, given: Mapping[str, object], other: Check, theirs: Mapping[str, object]
) -> tuple[Sides, list[str]]:
    """Each side's prepared values, and the difficulties that were stood in for."""
    stood_in = stand_in_difficulty(check, given)
    mine = check.bind({**given, **stood_in})
    facing = stand_in_difficulty(other, theirs) | shared_difficulty(check, mine, other, theirs)
    yours = other.bind({**facing, **theirs})
    return [(check, check.prepare(mine)), (other, other.prepare(yours))], list(stood_in)


def contest(sides: Sides, stood_in: list[str], faces: Faces) -> Verdict:
    """Roll both sides. With a difficulty `stood_in` for, who won is the whole result."""
    dice, scores = [], []
    for check, values in sides:
        rule = measure(check)
        dice.append(draw(check, values, faces))
        check.judge(values)
        scores.append(int(rule.run(values)))
    first = standing(sides[0][0], scores[0] - scores[1])
    verdicts = []
    for (check, values), drawn, stands in zip(sides, dice, (first, MIRROR[first]), strict=True):
        verdict = replace(conclude(check, values | FLAGS[stands], drawn), standing=stands)
        if stood_in:
            inputs = {name: v for name, v in verdict.inputs.items() if name not in stood_in}
            verdict = replace(
                verdict,
                inputs=inputs,
                outcome=stands,
                success=stands == "win",
                text="",
                target=None,
                target_parts=[],
                margin=None,
                tags=[],
                offer=None,
                changes=[],
            )
        verdicts.append(verdict)
    return replace(verdicts[0], opponent=verdicts[1])
