"""Making a new character from what was typed, rolling whatever was not."""

from collections.abc import Mapping

from rollwright import names
from rollwright.dice.faces import Faces
from rollwright.dice.notation import read
from rollwright.dice.roller import roll_tree
from rollwright.errors import BrokenRule, Refused, RollwrightError
from rollwright.rules.character import advancement, legality
from rollwright.rules.character.changes import apply
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.effects import Change
from rollwright.rules.format.schema import Attribute, Origin
from rollwright.rules.inputs import read_number

ROLL = "roll"
_ROLLED_SKILLS = 3
_PURCHASES = 300


def listed(value: object) -> list[str]:
    """The items of 'a, b', of a list, or of a table that says how many there are of each."""
    if isinstance(value, dict):
        return [
            name for name, count in value.items() for _ in range(read_number(name, count, 0, 100))
        ]
    items = value if isinstance(value, (list, tuple)) else str(value).replace(";", ",").split(",")
    return [str(item).strip() for item in items if str(item).strip()]


def default_score(attribute: Attribute) -> int:
    return max(attribute.min, min(attribute.default or 0, attribute.max))


def create(
    rules: SheetRules,
    name: str,
    given: Mapping[str, object],
    faces: Faces,
    *,
    roll: bool = False,
    override: bool = False,
) -> tuple[Sheet, list[str], list[str]]:
    """A new sheet, the dice behind it, and any rules of creation that were overridden.

    With `roll`, chance also makes every choice that is left open.
    """
    overridden: list[str] = []
    book, level, rolled = rules.book, rules.book.character.level, []
    known = [*book.attributes, *book.origins, *book.counters, "skills", "buy", "grant"]
    known += ["level"] if level else []
    if not level and names.match("level", given):
        raise Refused(f"{book.title} has no levels. Leave the level out.")
    said = {names.find(key, known, "thing to give a character"): v for key, v in given.items()}
    if len(said) < len(given):
        raise RollwrightError("Something is given twice, in different spellings.")
    sheet = Sheet(names.tidy(name, "name"), starts_left=book.character.starting_skills or 0)
    sheet.level = read_number("level", said.get("level", level.min)) if level else None
    for key, attribute in book.attributes.items():
        if key in said:
            sheet.attributes[key] = read_number(key, said[key])
        elif attribute.roll:
            result = roll_tree(read(attribute.roll), faces)
            sheet.attributes[key] = max(attribute.min, min(result.total, attribute.max))
            rolled.append(f"{key}: {result}")
        else:
            sheet.attributes[key] = default_score(attribute)
    apply(rules, sheet, [Change("clear", counter, 0) for counter in book.counters])
    sheet.counters |= {key: read_number(key, said[key]) for key in book.counters if key in said}
    chosen = listed(said.get("skills", ""))
    origins = _origins(rules, sheet, said, faces, roll and not chosen)
    suggested = list(dict.fromkeys(skill for origin in origins for skill in origin.suggests))
    starts = [skill for origin in origins for skill in origin.starts]
    if not chosen and len(suggested) == sheet.starts_left - len(starts):
        chosen = suggested
    for skill in starts + [each for each in chosen if not names.match(each, starts)]:
        try:
            advancement.start(rules, sheet, skill)
        except Refused as rule:
            if not override:
                raise BrokenRule(str(rule)) from None
            advancement.grant(rules, sheet, skill, book.character.starting_rank)
            overridden.append(str(rule))
    for origin in origins:
        _grant(rules, sheet, origin)
    for skill in listed(said.get("grant", "")):
        advancement.grant(rules, sheet, skill)
    for skill in listed(said.get("buy", "")):
        advancement.buy(rules, sheet, skill)
    if roll:
        _roll_skills(rules, sheet, suggested, faces)
    return sheet, rolled, overridden


def take_origin(rules: SheetRules, sheet: Sheet, kind: str, wanted: str, faces: Faces) -> None:
    """Give a character a background or the like that was left open, with all that it brings."""
    for origin in _origins(rules, sheet, {kind: wanted}, faces, False):
        for skill in origin.starts:
            advancement.start(rules, sheet, skill)
        _grant(rules, sheet, origin)


def mistyped_origins(rules: SheetRules, origins: Mapping[str, str]) -> list[str]:
    """A hint for each origin in one's own words that looks like a slip for a listed one."""
    return [
        f"{taken} is not listed, so it gives nothing. Was {names.title(near[0])} meant?"
        for kind, taken in origins.items()
        if taken not in (listed := rules.book.origins[kind].options)
        and (near := names.nearest(taken.lower(), listed, 0.8))
    ]


def _grant(rules: SheetRules, sheet: Sheet, origin: Origin) -> None:
    for skill, rank in origin.grants.items():
        held = rules.skill_name(sheet, skill, granted=True)
        advancement.grant(rules, sheet, skill, max(rank, sheet.rank(held)))


def _origins(
    rules: SheetRules, sheet: Sheet, said: Mapping[str, object], faces: Faces, roll: bool
) -> list[Origin]:
    found = []
    for kind, origins in rules.book.origins.items():
        wanted = str(said.get(kind, ROLL if roll else "")).strip()
        if wanted.lower() == ROLL:
            wanted = faces.chance.choice(list(origins.options) or [""])
        if not wanted:
            continue
        name = names.match(wanted, origins.options)
        if name is None and origins.free:
            sheet.origins[kind] = names.tidy(wanted, kind)
            continue
        sheet.origins[kind] = name = names.find(wanted, origins.options, kind.replace("-", " "))
        found.append(origins.options[name])
        apply(rules, sheet, rules.origins[kind, name].changes(rules.values(sheet)), force=True)
    return found


def _roll_skills(rules: SheetRules, sheet: Sheet, suggested: list[str], faces: Faces) -> None:
    chance, book = faces.chance, rules.book
    skills = [
        f"{name}:{chance.choice(skill.specialties)}" if skill.specialties else name
        for name, skill in book.skills.items()
    ]
    open_skills = [s for s in suggested or skills if not sheet.rank(rules.skill_name(sheet, s))]
    unlimited = book.character.starting_skills is None and not sheet.skills
    count = min(_ROLLED_SKILLS if unlimited else sheet.starts_left, len(open_skills))
    for skill in chance.sample(open_skills, count):
        advancement.start(rules, sheet, skill)
    broken = legality.breaches(rules, sheet)
    for _ in range(_PURCHASES):
        if not skills or rules.cost(sheet, skills[0], 1) < 1 or not rules.budgets:
            break
        trial, skill = sheet.copy(), chance.choice(skills)
        advancement.buy(rules, trial, skill)
        if legality.breaches(rules, trial) == broken:
            sheet.skills = trial.skills
        else:
            skills.remove(skill)
