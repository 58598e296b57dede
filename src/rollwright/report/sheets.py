"""A character sheet laid out for reading."""

from msgspec import Struct, to_builtins

from rollwright import names
from rollwright.report.data import Json
from rollwright.report.rules_text import titled
from rollwright.rules.character import legality
from rollwright.rules.character.sheet import Sheet, Skill
from rollwright.rules.character.sheet_rules import Balance, SheetRules


class Field(Struct, frozen=True):
    name: str
    title: str
    value: int
    about: str = ""
    gm: bool = False
    free: bool = False
    """The rulebook does not know of it."""


class Entries(Struct, frozen=True):
    name: str
    title: str
    entries: list[str]
    about: str = ""
    gm: bool = False


class SkillLine(Struct, frozen=True):
    name: str
    title: str
    rank: int
    rank_name: str
    progress: int
    needed: int | None
    bought: int
    attribute: str


class Layout(Struct, frozen=True):
    sheet: Sheet
    origins: list[tuple[str, str]]
    attributes: list[Field]
    counters: list[Field]
    budgets: list[tuple[str, Balance]]
    skills: list[SkillLine]
    lists: list[Entries]
    choices: list[legality.Choice]
    overridden: list[str]


def skill_line(rules: SheetRules, sheet: Sheet, name: str) -> SkillLine:
    skill, words = sheet.skills.get(name, Skill()), rules.book.character.rank_names
    return SkillLine(
        name,
        titled(name, rules.book.skills.get(name)),
        skill.rank,
        words[skill.rank] if skill.rank < len(words) else "",
        skill.progress,
        rules.progress_needed(sheet, name),
        max(0, skill.rank - skill.free),
        rules.key_attribute(name),
    )


def layout(rules: SheetRules, sheet: Sheet) -> Layout:
    book = rules.book
    counters, lists = [], []
    for name, value in sheet.counters.items():
        spec = book.counters.get(name)
        counters.append(
            Field(
                name,
                titled(name, spec),
                value,
                spec.about if spec else "",
                bool(spec and spec.gm),
                not spec,
            )
        )
    for name in book.lists | sheet.lists:
        known = book.lists.get(name)
        about, gm = (known.about, known.gm) if known else ("", False)
        lists.append(Entries(name, titled(name, known), sheet.lists.get(name, []), about, gm))
    return Layout(
        sheet,
        [
            (titled(kind, book.origins.get(kind)), names.title(name))
            for kind, name in sheet.origins.items()
        ],
        [
            Field(name, titled(name, book.attributes.get(name)), value)
            for name, value in sheet.attributes.items()
        ],
        counters,
        [(titled(each.name, book.budgets[each.name]), each) for each in rules.balances(sheet)],
        [skill_line(rules, sheet, name) for name in sorted(sheet.skills)],
        lists,
        legality.choices(rules, sheet),
        [each.message for each in legality.breaches(rules, sheet).values() if not each.forget],
    )


def sheet_data(rules: SheetRules, sheet: Sheet) -> Json:
    laid = layout(rules, sheet)
    return {
        "name": sheet.name,
        "npc": sheet.npc,
        "level": sheet.level,
        "attributes": sheet.attributes,
        "origins": sheet.origins,
        "skills": {s.name: {"rank": s.rank, "progress": s.progress} for s in laid.skills},
        "counters": sheet.counters,
        "lists": {each.name: each.entries for each in laid.lists},
        "budgets": {b.name: {"used": b.used, "limit": b.limit} for _, b in laid.budgets},
        "choices": to_builtins(laid.choices),
        "overridden": laid.overridden,
        "notes": sheet.notes,
    }


def sheet_lines(rules: SheetRules, sheet: Sheet) -> list[tuple[str, str]]:
    laid = layout(rules, sheet)
    lines = [("Level", str(sheet.level))] if sheet.level is not None else []
    lines += laid.origins
    for label, fields in (("Attributes", laid.attributes), ("Counters", laid.counters)):
        lines += [(label, ", ".join(f"{each.title} {each.value}" for each in fields))] * bool(
            fields
        )
    lines += [(title, f"{each.used} of {each.limit} used") for title, each in laid.budgets]
    for index, skill in enumerate(laid.skills):
        text = f"{skill.title} {skill.rank}" + f" ({skill.rank_name})" * bool(skill.rank_name)
        text += f", progress {skill.progress} of {skill.needed}" * bool(skill.progress)
        lines.append(("" if index else "Skills", text))
    lines += [(each.title, ", ".join(each.entries)) for each in laid.lists if each.entries]
    lines += [("Notes", sheet.notes)] * bool(sheet.notes)
    lines += [("Overridden", message) for message in laid.overridden]
    return lines + [
        ("To choose", each.message + f" Options: {', '.join(each.options)}." * bool(each.options))
        for each in laid.choices
    ]
