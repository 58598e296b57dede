"""A character as a TOML file that a person can edit."""

from typing import Any

import msgspec

from rollwright import files, names
from rollwright.errors import RollwrightError, RulebookError
from rollwright.rules.character.changes import apply
from rollwright.rules.character.sheet import RANKS, Sheet, Skill
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.effects import Change
from rollwright.rules.format.conform import build, tidy
from rollwright.rules.format.fields import Entry, Slug, Word
from rollwright.rules.format.merging import line_of, reach
from rollwright.rules.formulas import at
from rollwright.rules.inputs import read_number

FORMAT = 1


class _Skill(Entry, kw_only=True):
    rank: int = 0
    progress: int = 0
    free: int = 0
    declined: bool = False


class _File(Entry, kw_only=True):
    format: int = FORMAT
    rulebook: str = ""
    name: str
    npc: bool = False
    level: int | None = None
    starts_left: int = 0
    notes: str = ""
    attributes: dict[Word, int] = {}
    origins: dict[Slug, str] = {}
    skills: dict[str, int | _Skill] = {}
    counters: dict[Word, int] = {}
    lists: dict[Word, list[str]] = {}


def write_sheet(rules: SheetRules, sheet: Sheet) -> str:
    import tomlkit

    document = tomlkit.document()
    if rules.rank_cost:
        document.add(tomlkit.comment("A skill's 'free' ranks are those that were not bought."))
    data: dict[str, Any] = {
        "format": FORMAT,
        "rulebook": rules.book.title,
        **msgspec.to_builtins(sheet),
    }
    skills = {}
    for name, skill in data.pop("skills", {}).items():
        skills[name] = tomlkit.inline_table()
        skills[name].update({k: v for k, v in skill.items() if k != "free" or rules.rank_cost})
    document.update(data | {"skills": skills})
    return tomlkit.dumps(document)


def read_sheet(rules: SheetRules, text: str, file: str = "the character file") -> Sheet:
    try:
        raw = files.parse_toml(files.decode(text.encode(errors="replace"), file))
    except RollwrightError as error:
        raise RulebookError(str(error), (), file) from None
    try:
        if type(version := reach(raw, ("format",))[1]) is int and version != FORMAT:
            raise RulebookError(
                f"This Rollwright reads format {FORMAT}, not {version!r}.", ("format",)
            )
        return _sheet(rules, build(tidy(raw, _File), _File))
    except RulebookError as error:
        raise RulebookError(
            error.problem, error.key, file, line_of(text.lstrip("\ufeff"), error.key)
        ) from None


def _sheet(rules: SheetRules, file: _File) -> Sheet:
    book, level = rules.book, rules.book.character.level
    with at("name"):
        sheet = Sheet(names.tidy(file.name, "name"), file.npc, file.level, notes=file.notes)
    with at("starts_left"):
        sheet.starts_left = read_number(
            "This", file.starts_left, 0, book.character.starting_skills or 0
        )
    if level and file.level is None:
        sheet.level = level.min
    sheet.attributes = file.attributes
    for kind, option in file.origins.items():
        with at("origins", kind):
            options = book.origins[kind].options if kind in book.origins else ()
            sheet.origins[kind] = names.match(option, options) or names.tidy(option, kind)
    apply(rules, sheet, [Change("clear", counter, 0) for counter in book.counters])
    sheet.counters |= file.counters
    for name, entries in file.lists.items():
        with at("lists", name):
            sheet.lists[name] = [names.tidy(entry, "entry", 200) for entry in entries if entry]
    for written, value in file.skills.items():
        with at("skills", written):
            _add_skill(
                rules,
                sheet,
                written,
                _Skill(rank=value) if isinstance(value, int) else value,
            )
    return sheet


def _add_skill(rules: SheetRules, sheet: Sheet, written: str, skill: _Skill) -> None:
    try:
        name = rules.skill_name(sheet, written, granted=True)
    except RollwrightError:
        name = names.tidy(
            written, "skill"
        ).lower()  # The review reports it, and the GM may override.
    if name in sheet.skills:
        raise RollwrightError("This skill is written twice, in different spellings.")
    rank = read_number("rank", skill.rank, 0, RANKS)
    free = min(rank, read_number("free", skill.free, 0)) if rules.rank_cost else rank
    sheet.skills[name] = Skill(
        rank, read_number("progress", skill.progress, 0), free, skill.declined
    )
