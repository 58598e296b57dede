"""Forms come from the rulebook, and what they send becomes commands."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from rollwright import names
from rollwright.campaign import commands
from rollwright.dice.faces import read_faces
from rollwright.errors import RollwrightError
from rollwright.report.rules_text import titled
from rollwright.rules.character.attempt import reads
from rollwright.rules.character.creation import listed
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.check import Check
from rollwright.rules.formulas import spell
from rollwright.rules.inputs import every_value, kind_of
from rollwright.rules.loading import load_built_in, load_text
from rollwright.rules.rulebook import Rulebook

T = TypeVar("T")

COMMANDS: dict[str, type[commands.Command]] = {
    name: kind
    for name in commands.__all__
    if issubclass(kind := getattr(commands, name), commands.Command)
    and kind is not commands.Command
}


class Field(Struct):
    """With `options` it is a menu, or if also `free`, text with suggestions.

    Blank means default.
    """

    name: str
    label: str
    hint: str = ""
    blank: str = ""
    value: str = ""
    options: list[tuple[str, str]] = []
    free: bool = False
    bounds: tuple[int, int] | None = None
    rare: bool = False
    taps: list[str] = []
    """Suggestions that get a button each."""


def convert(fields: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("Object missing required field", "Fill in").replace("`", "'")
        raise RollwrightError(f"{problem}.") from None


def pairs(text: str) -> dict[str, object]:
    """'rank=2 score=10' as inputs."""
    if not re.fullmatch(r"\s*([^\s=]+=[^\s=]+(\s+|$))*", text := text[:1_000]):
        raise RollwrightError("Write inputs as name=value, with spaces between them.")
    return dict[str, object](re.findall(r"(\S+)=(\S+)", text))


def intent(fields: dict[str, Any]) -> commands.Intent:
    found = convert(fields.get("intent", {}), commands.Intent)
    found.opponent_given |= pairs(str(fields.get("opponent_inputs", "")))
    return found


def rulebook(fields: Mapping[str, Any]) -> Rulebook:
    """An uploaded rulebook, or else a built-in one."""
    if "text" in fields:
        return load_text(str(fields["text"]), str(fields.get("file", "The rulebook"))[:100])
    return load_built_in(str(fields.get("rulebook", "")))


def command(name: str, fields: dict[str, Any], *, gm: bool) -> commands.Command:
    """One form can have buttons for several commands, so each takes only the fields it knows."""
    kind = COMMANDS[names.find(name, COMMANDS, "command")]
    if isinstance(fields.get("dice"), str):
        fields["dice"] = read_faces(fields["dice"])
    if "intent" in fields:
        fields["intent"] = intent(fields)
    if kind is commands.Adopt and gm:
        fields["data"] = rulebook(fields).data
    if isinstance(fields.get("specialties"), dict) and isinstance(
        given := fields.setdefault("given", {}), dict
    ):
        more = [
            f"{skill}:{each}"
            for skill, text in fields["specialties"].items()
            for each in listed(text)
        ]
        given["skills"] = listed(given.get("skills", "")) + more
    return convert(
        {key: value for key, value in fields.items() if key in kind.__struct_fields__}, kind
    )


def roll_fields(
    book: Rulebook,
    check: Check,
    sheet: Sheet | None,
    fixed: set[str],
    *,
    gm: bool,
    sheets: bool,
    skill: str = "",
) -> list[Field]:
    """What there is to say about a roll. With `sheets`, some sheet will supply its numbers."""
    fields = _sheet_fields(book, check, sheet, gm, skill) if sheets else []
    supplied = book.sheets.supplies[check] if sheets else {}
    for name, spec in check.inputs.items():
        if gm or not (name in supplied or spec.gm):
            blank = "from the sheet" if name in supplied else spell(check.defaults.get(name, ""))
            field = Field(
                name, titled(name, spec), spec.about, blank, rare=name in supplied or spec.gm
            )
            if kind_of(spec) == "number":
                field.bounds = (spec.min, spec.max)
            elif not spec.text:
                field.options = [
                    (spell(each), spell(each)) for each in every_value(spec) if spell(each) != blank
                ]
            fields.append(field)
    return list(
        {field.name: field for field in reversed(fields) if field.name not in fixed}.values()
    )[::-1]


def _sheet_fields(
    book: Rulebook, check: Check, sheet: Sheet | None, gm: bool, skill: str
) -> list[Field]:
    rules, spec, fields = book.sheets, book.spec, []
    held = {name: each.rank for name, each in sheet.skills.items()} if sheet else {}
    ranked = {
        name: f"{names.title(name)}{f' ({held[name]})' if name in held else ''}"
        for name in [*held, *spec.skills]
    }
    if check.skill and spec.skills[check.skill].specialties:
        own = [
            (name, label) for name, label in ranked.items() if name.startswith(f"{check.skill}:")
        ]
        options = [*own, (check.skill, "Something else")]
        fields.append(
            Field("skill", "Specialty", value=options[0][0], options=options)
            if own
            else Field("specialty", "Specialty")
        )
    elif not check.skill and reads(rules, check, "rank"):
        free = rules.free_skills == "anyone" or (sheet is None and rules.free_skills == "granted")
        fields.append(
            Field(
                "skill",
                "Skill",
                blank="none",
                value=skill,
                options=list(ranked.items()),
                free=free,
                taps=list(held)[:8],
            )
        )
    if reads(rules, check, "score"):
        key = rules.key_attribute(check.skill)
        scores = sheet.attributes if sheet else {}
        options = [
            (
                name,
                titled(name, spec.attributes[name])
                + (f" ({scores[name]})" if name in scores else ""),
            )
            for name in check.spec.attributes or spec.attributes
        ]
        keyed = any(each.attribute for each in spec.skills.values()) and reads(rules, check, "rank")
        blank = dict(options).get(key) or ("the skill's own" if keyed else "choose")
        hint = "Another takes the GM's leave." * (keyed and not gm)
        fields.append(
            Field(
                "attribute",
                "Attribute",
                hint,
                blank,
                options=[each for each in options if each[0] != key],
            )
        )
    for word, stand_in in spec.stand_ins.items():
        entries = (
            sheet.lists.get(stand_in.spends, [])
            if sheet and (word, check.name) in rules.stand_ins
            else []
        )
        if entries:
            fields.append(
                Field(
                    word,
                    titled(word, stand_in),
                    stand_in.about,
                    "none",
                    options=[(e, e) for e in entries],
                )
            )
    stakes = [(name, each.about) for name, each in spec.stakes.items()]
    return [
        *fields,
        Field("stake", "Stake", "Something put on the roll.", options=stakes, free=True, rare=True),
    ]
