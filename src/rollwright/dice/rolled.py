"""What a roll leaves behind: the total and every die, dropped ones too."""

from msgspec import Struct

from rollwright.dice.syntax import Node, Pool

Note = tuple[int, str, int]
"""Something that happened to a die: its position, the operator, and the face involved."""

Trace = tuple[Pool, list[int], list[int] | None, list[Note] | None, int]
"""A term as the roller records it: its dice, the positions kept (None: all), notes and total."""


class Die(Struct, frozen=True, omit_defaults=True):
    value: int
    kept: bool = True
    exploded: bool = False
    history: str = ""
    """How the die came to its value when that took more than one face: '1→4' or '6+6+2'."""

    def __str__(self) -> str:
        text = (self.history or str(self.value)) + ("!" if self.exploded else "")
        return text if self.kept else f"~{text}~"


class RolledPool(Struct, frozen=True):
    notation: str
    dice: tuple[Die, ...]
    total: int

    def __str__(self) -> str:
        return f"{self.notation} ({', '.join(map(str, self.dice))})"


class Roll(Struct, frozen=True):
    """A rolled expression. The readable forms are built only when asked for."""

    total: int
    tree: Node
    traces: list[Trace]

    @property
    def expression(self) -> str:
        """The expression as it was read."""
        return str(self.tree)

    @property
    def pools(self) -> tuple[RolledPool, ...]:
        """Each dice term with its dice, in rolling order."""
        return tuple(map(_pool, self.traces))

    def __str__(self) -> str:
        dice = "; ".join(map(str, self.pools))
        return f"{self.expression} = {self.total}" + (f"  [{dice}]" if dice else "")

    def __repr__(self) -> str:
        return f"<Roll {self}>"


def kept_values(trace: Trace) -> list[int]:
    _, values, kept, _, _ = trace
    return values if kept is None else [values[position] for position in kept]


def _pool(trace: Trace) -> RolledPool:
    pool, values, kept, notes, total = trace
    live = set(range(len(values)) if kept is None else kept)
    exploded = set()
    histories: dict[int, list[str]] = {}
    for position, kind, face in notes or ():
        if kind == "!":
            exploded.add(position)
        elif kind == "first":
            histories.setdefault(position, [str(face)])
        else:
            histories[position].append(f"{face:+}" if kind == "!!" else f"→{face}")
    dice = (
        Die(value, i in live, i in exploded, "".join(histories.get(i, ())))
        for i, value in enumerate(values)
    )
    return RolledPool(str(pool), tuple(dice), total)
