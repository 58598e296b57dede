"""The ways that ranks come and go. Each changes a sheet in place; `legality.review` judges it."""

from rollwright import names
from rollwright.errors import Refused
from rollwright.rules.character import legality
from rollwright.rules.character.sheet import RANKS, Sheet, Skill
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.inputs import read_number


def _skill(sheet: Sheet, name: str) -> Skill:
    return sheet.skills.setdefault(name, Skill())


def start(rules: SheetRules, sheet: Sheet, written: str) -> str:
    """Take one of the starting skills."""
    name, character = rules.skill_name(sheet, written), rules.book.character
    skill = _skill(sheet, name)
    if skill.free >= character.starting_rank:
        raise Refused(f"{sheet.name} already has {names.title(name)}. Choose another skill.")
    if character.starting_skills is not None:
        if not sheet.starts_left:
            count = character.starting_skills
            raise Refused(
                f"A character starts with {count} skill{'s' * (count != 1)} at rank"
                f" {character.starting_rank}, so {names.title(name)} is one too many."
            )
        sheet.starts_left -= 1
    skill.free = character.starting_rank
    skill.rank = max(skill.rank, skill.free)
    return name


def grant(rules: SheetRules, sheet: Sheet, written: str, rank: int | None = None) -> str:
    """Set a skill's rank, or raise it by one, at no cost."""
    name = rules.skill_name(sheet, written, granted=True)
    skill = _skill(sheet, name)
    rank = read_number("A rank", skill.rank + 1 if rank is None else rank, 0, RANKS)
    if rank != skill.rank:
        skill.free = (
            max(0, skill.free + rank - skill.rank) if rank > skill.rank else min(skill.free, rank)
        )
        skill.rank, skill.progress, skill.declined = rank, 0, False
    return name


def buy(rules: SheetRules, sheet: Sheet, written: str) -> str:
    if rules.rank_cost is None:
        other = " They are earned by use and training." if rules.needed else ""
        raise Refused(f"Ranks are not bought in {rules.book.title}.{other}")
    name = rules.skill_name(sheet, written)
    _skill(sheet, name).rank = read_number("A rank", sheet.rank(name) + 1, 0, RANKS)
    return name


def refund(rules: SheetRules, sheet: Sheet, written: str) -> str:
    name = rules.skill_name(sheet, written)
    skill = _skill(sheet, name)
    if skill.rank <= skill.free:
        raise Refused(
            f"{sheet.name} has bought no rank of {names.title(name)}, so none can be refunded."
        )
    skill.rank -= 1
    return name


def why_no_progress(rules: SheetRules, sheet: Sheet, name: str) -> str:
    if rules.progress_needed(sheet, name) is None:
        return f"{names.title(name)} is at the top rank, {sheet.rank(name)}."
    if name in legality.waiting(rules, sheet):
        return f"The next rank of {names.title(name)} is already earned, and is waiting for room."
    return ""


def add_progress(rules: SheetRules, sheet: Sheet, name: str, amount: int) -> None:
    needed, skill = rules.progress_needed(sheet, name), _skill(sheet, name)
    skill.progress = min(skill.progress + amount, needed or 0)


def train(rules: SheetRules, sheet: Sheet, written: str) -> str:
    """One span of downtime."""
    progress = rules.book.progress
    if progress is None or progress.training < 1:
        other = " Ranks are bought." if rules.rank_cost else ""
        raise Refused(f"{rules.book.title} has no downtime training.{other}")
    name = rules.skill_name(sheet, written)
    if reason := why_no_progress(rules, sheet, name):
        raise Refused(reason)
    add_progress(rules, sheet, name, progress.training)
    return name


def forget(rules: SheetRules, sheet: Sheet, written: str, room_for: str = "") -> str:
    """Give up one rank or one entry. `room_for` is the waiting skill that takes its place."""
    options = legality.forgettable(rules, sheet)
    if names.match(written, rules.book.counters):
        raise Refused(f"{names.title(written)} cannot be forgotten.")
    place, entry = options[names.find(written, options, f"thing for {sheet.name} to forget")]
    if room_for:
        room_for = names.find(room_for, legality.waiting(rules, sheet), "waiting skill")
    if place == "skills":
        was = sheet.skills[entry]
        sheet.skills[entry] = Skill(was.rank - 1, free=min(was.free, was.rank - 1))
    else:
        sheet.lists[place].remove(entry)
    legality.promote(rules, sheet, room_for)
    return entry


def decline(rules: SheetRules, sheet: Sheet, written: str) -> str:
    """Forget nothing for a waiting rank. It stays earned, and comes when there is room."""
    name = names.find(written, legality.waiting(rules, sheet), "waiting skill")
    sheet.skills[name].declined = True
    return name
