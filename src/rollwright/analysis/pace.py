"""How long advancement takes."""

from collections.abc import Mapping
from fractions import Fraction
from math import lcm

from msgspec import Struct

from rollwright import names
from rollwright.errors import LimitError, Refused, RollwrightError
from rollwright.rules.character import legality
from rollwright.rules.character.attempt import progress_test
from rollwright.rules.character.changes import apply
from rollwright.rules.character.creation import default_score
from rollwright.rules.character.sheet import RANKS, Sheet, Skill
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.effects import Change
from rollwright.rules.inputs import read_number
from rollwright.rules.question import Question
from rollwright.rules.rulebook import Rulebook

PERCENTILES = (10, 25, 50, 75, 90, 99)
_WORK = 3_000_000_000
_LEVELS = 1_000


class Pace(Struct, omit_defaults=True):
    """Game sessions assume that the skill is marked in every one, and that there is room for it."""

    start: int
    goal: int
    mean: Fraction | None = None
    percentiles: dict[int, int] = {}
    """By percentage, the game sessions within which at least that many characters get there."""
    spans: int | None = None
    """The spans of downtime that training alone takes."""
    levels: dict[int, int | None] = {}
    """By rank, the earliest level at which it can be bought. None if it never can."""


def pace(
    book: Rulebook,
    given: Mapping[str, object] | None = None,
    start: int = 0,
    goal: int | None = None,
) -> Pace:
    """From rank `start` to rank `goal`, for a character with the `given` attributes."""
    rules, spec = book.sheets, book.spec
    sheet, said = _sheet(rules, given or {})
    level = spec.character.level
    veteran = sheet.copy()
    veteran.level = level.max if level and "level" not in said else sheet.level
    top = rules.top_rank(veteran)
    start = read_number("The rank to start from", start, 0, max(0, top - 1))
    goal = read_number(
        "The rank to reach", top if goal is None else goal, start + 1, min(top, RANKS)
    )
    skill = next(iter(spec.skills), "skill")
    skill += (
        f":{spec.skills[skill].specialties[0]}"
        if spec.skills and spec.skills[skill].specialties
        else ""
    )
    result = Pace(start, goal)
    if spec.progress:
        test = spec.progress.test
        if test and test.attribute and test.attribute not in said:
            raise RollwrightError(
                f"The pace depends on {test.attribute}. Give it, as in {test.attribute}=10."
            )
        _by_progress(book, veteran, skill, result)
    if rules.rank_cost and level:
        levels = range(level.min, min(level.max, level.min + _LEVELS) + 1)
        for rank in range(start + 1, goal + 1):
            found = next(
                (n for n in levels if _affords(rules, sheet, n, skill, Skill(rank, free=start))),
                None,
            )
            result.levels[rank] = found
            levels = range(0) if found is None else range(found, levels.stop)
    elif not spec.progress:
        how = "are bought, and there are no levels" if rules.rank_cost else "do not grow"
        raise Refused(f"Ranks in {book.title} {how}, so there is no pace to work out.")
    return result


def _sheet(rules: SheetRules, given: Mapping[str, object]) -> tuple[Sheet, set[str]]:
    spec = rules.book
    level = spec.character.level
    ranges = {name: (each.min, each.max) for name, each in spec.attributes.items()}
    ranges |= {"level": (level.min, level.max)} if level else {}
    said = {names.find(name, ranges, "attribute"): value for name, value in given.items()}
    numbers = {name: read_number(name, value, *ranges[name]) for name, value in said.items()}
    sheet = Sheet("", level=numbers.pop("level", level.min) if level else None)
    sheet.attributes = {
        name: default_score(each) for name, each in spec.attributes.items()
    } | numbers
    apply(rules, sheet, [Change("clear", counter, 0) for counter in spec.counters])
    return sheet, set(said)


def _affords(rules: SheetRules, sheet: Sheet, level: int, name: str, skill: Skill) -> bool:
    trial = sheet.copy()
    trial.level = level
    without = legality.breaches(rules, trial)
    trial.skills[name] = skill
    return legality.breaches(rules, trial) == without


def _by_progress(book: Rulebook, sheet: Sheet, skill: str, result: Pace) -> None:
    rules, progress, steps = book.sheets, book.spec.progress, list[Fraction]()
    assert progress is not None
    for rank in range(result.start, result.goal):
        sheet.skills[skill] = Skill(rank, free=rank)
        needed, chance = rules.progress_needed(sheet, skill) or 1, Fraction(1)
        if progress.training > 0:
            result.spans = (result.spans or 0) - (-needed // progress.training)
        if progress.test:
            test = progress_test(rules, sheet, skill)
            odds = Question(test.check.name, test.check.bind(test.inputs)).answer(book)
            chance = odds.success if progress.test.gains_on == "success" else 1 - odds.success
        if not chance:
            raise Refused(
                f"At rank {rank} the test never earns progress, so the next rank never comes."
            )
        if len(steps) + needed > 2 * RANKS:
            raise LimitError(f"That takes more than the limit of {2 * RANKS:,} progress.")
        steps += [chance] * needed
    if progress.marks:
        result.mean = sum((1 / chance for chance in steps), Fraction())
        result.percentiles = _percentiles(steps)


def _percentiles(steps: list[Fraction]) -> dict[int, int]:
    """Session by session, the weight of having each amount of progress."""
    unit = lcm(*(chance.denominator for chance in steps))
    gains = [int(chance * unit) for chance in steps] + [0]
    weights, total, sessions, work = [1] + [0] * len(steps), 1, 0, 0
    found: dict[int, int] = {}
    while len(found) < len(PERCENTILES):
        moved = [weight * gain for weight, gain in zip(weights, gains, strict=True)]
        weights = [
            w * unit - out + into for w, out, into in zip(weights, moved, [0, *moved], strict=False)
        ]
        total, sessions = total * unit, sessions + 1
        work += len(steps) * (total.bit_length() + 1_000)
        if work > _WORK:
            raise LimitError(
                "Advancement is so slow that its percentiles are past the work budget."
            )
        found |= {
            p: sessions for p in PERCENTILES if p not in found and 100 * weights[-1] >= p * total
        }
    return found
