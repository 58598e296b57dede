"""The kinds of value in a rulebook. Descriptions here become the JSON Schema and the reference."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct


def doc(description: str) -> Meta:
    return Meta(description=description)


Formula = Annotated[str, Meta(extra={"as": "formula"}, extra_json_schema={"title": "formula"})]
Slug = Annotated[str, Meta(extra={"as": "slug"})]
"""A name that people type. It is stored in lower case, with hyphens."""
Word = Annotated[str, Meta(extra={"as": "word"})]
"""A name that formulas read. It is stored in lower case, with underscores."""
Count = Annotated[int, Meta(ge=0, le=1_000)]


class Entry(Struct, kw_only=True, forbid_unknown_fields=True):
    short: ClassVar[str] = ""
    """The key that a bare value stands for, where one may be written in place of the table."""


class Named(Entry, kw_only=True):
    short = "about"

    title: Annotated[str, doc("How the name is shown, if not as it is written.")] = ""
    about: Annotated[str, doc("What it is, for players.")] = ""


class Effect(Entry, kw_only=True):
    """A change to a sheet. Give exactly one of `add`, `spend`, `set` and `clear`."""

    add: Annotated[Word, doc("A counter to add `amount` to, or a list to add `entry` to.")] = ""
    spend: Annotated[Word, doc("A counter or list to take from. Too little refuses the roll.")] = ""
    set: Annotated[Word, doc("A counter to set to `amount`.")] = ""
    clear: Annotated[
        Word, doc("A counter to reset, or a list to remove `entry` (or all) from.")
    ] = ""
    amount: Annotated[Formula, doc("The number, for a counter.")] = "1"
    entry: Annotated[str, doc("The text, for a list. May hold `{formulas}`.")] = ""
    when: Annotated[Formula, doc("The effect happens only if this holds.")] = "yes"


Effects = Annotated[list[Effect], doc("Changes to the character's sheet.")]
