"""A character sheet: plain data, the same for every game."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from rollwright import names

GEAR = "gear"
"""The list that every sheet has, whatever the rulebook."""

RANKS = 1_000
ENTRIES = 500
NOTES = 20_000


class Skill(Struct, omit_defaults=True):
    rank: Annotated[int, Meta(ge=0, le=RANKS)] = 0
    progress: int = 0
    free: Annotated[int, Meta(ge=0)] = 0
    """How many of the ranks were not bought."""
    declined: bool = False
    """The player has chosen to forget nothing for the rank that is waiting."""


class Sheet(Struct, omit_defaults=True):
    name: str
    npc: bool = False
    level: int | None = None
    attributes: dict[str, int] = {}
    origins: dict[str, str] = {}
    skills: dict[str, Skill] = {}
    starts_left: int = 0
    """Starting skills that are still to be chosen."""
    counters: dict[str, int] = {}
    lists: dict[str, list[str]] = {}
    notes: str = ""

    def rank(self, skill: str) -> int:
        return self.skills[skill].rank if skill in self.skills else 0

    def copy(self) -> "Sheet":
        return msgspec.msgpack.decode(msgspec.msgpack.encode(self), type=Sheet)


def differences(before: Sheet, after: Sheet) -> list[str]:
    """What changed, in words. Notes are private to their sheet, so their text is left out."""
    lines = []

    def compare(label: str, old: object, new: object) -> None:
        if old != new:
            fresh = old is None or (old == 0 and label.endswith((" rank", " progress")))
            lines.append(
                f"{label} {'' if fresh else f'{old} → '}{'removed' if new is None else new}"
            )

    compare("name", before.name, after.name)
    compare("level", before.level, after.level)
    for field in ("attributes", "origins", "counters"):
        old, new = getattr(before, field), getattr(after, field)
        for name in old | new:
            compare(name.replace("_", " "), old.get(name), new.get(name))
    for name in before.skills | after.skills:
        was, now = before.skills.get(name, Skill()), after.skills.get(name, Skill())
        compare(f"{names.title(name)} rank", was.rank, now.rank)
        compare(f"{names.title(name)} progress", was.progress, now.progress)
    for name in before.lists | after.lists:
        gone, added = list(before.lists.get(name, ())), []
        for entry in after.lists.get(name, ()):
            gone.remove(entry) if entry in gone else added.append(entry)
        lines += [f"{name.replace('_', ' ')}: +{entry}" for entry in added]
        lines += [f"{name.replace('_', ' ')}: −{entry}" for entry in gone]
    return lines + ["notes edited"] * (before.notes != after.notes)
