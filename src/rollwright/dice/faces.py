"""Where faces come from: the operating system, a seed, or dice rolled by hand."""

import os
import random
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from rollwright.dice.syntax import FUDGE
from rollwright.dice.terms import faces_of
from rollwright.errors import RollwrightError

_STREAMS = 256
_BATCH = 256


class Faces(dict[int, Iterator[int]]):
    """An endless stream of faces for each number of sides: `next(faces[20])` rolls a d20."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance

    def __missing__(self, sides: int) -> Iterator[int]:
        if len(self) >= _STREAMS:
            self.clear()
        stream = self[sides] = self.stream(sides)
        return stream

    def stream(self, sides: int) -> Iterator[int]:
        return iter(partial(self.chance.choice, faces_of(sides)), None)

    def finish(self) -> None:
        """Called when the rolling is over."""


class _SystemFaces(Faces):
    """Faces from the operating system's random source, fetched a batch at a time."""

    def stream(self, sides: int) -> Iterator[int]:
        if not 0 < sides < 256:
            return super().stream(sides)
        # Bytes past the last whole run of faces are thrown away, so every face is equally likely.
        spare = bytes(range(256 - 256 % sides, 256))
        table = (bytes(range(1, sides + 1)) * (256 // sides + 1))[:256]
        return chain.from_iterable(iter(lambda: os.urandom(_BATCH).translate(table, spare), None))


class HandFaces(Faces):
    """Faces that someone rolled on real dice. Random picks draw on `chance`, never on these."""

    def __init__(self, faces: Iterable[int], chance: random.Random) -> None:
        super().__init__(chance)
        self._faces = list(faces)
        self._used = 0

    def stream(self, sides: int) -> Iterator[int]:
        return iter(partial(self._take, sides), None)

    def _take(self, sides: int) -> int:
        die = "dF" if sides == FUDGE else f"d{sides}"
        if self._used == len(self._faces):
            raise RollwrightError(
                f"Too few faces: after the {self._used} given, a {die} is still to be rolled."
            )
        face, possible = self._faces[self._used], faces_of(sides)
        self._used += 1
        if type(face) is not int or face not in possible:
            raise RollwrightError(
                f"Face number {self._used} is {face!r}, but a {die} shows"
                f" {possible[0]} to {possible[-1]}."
            )
        return face

    def finish(self) -> None:
        if self._used < len(self._faces):
            raise RollwrightError(
                f"Too many faces: {len(self._faces)} given, but the roll uses {self._used}."
            )


SYSTEM: Faces = _SystemFaces(random.SystemRandom())
if hasattr(os, "register_at_fork"):
    # A forked child would otherwise roll the rest of its parent's batch.
    os.register_at_fork(after_in_child=SYSTEM.clear)


def source(seed: int | None = None, dice: Iterable[int] | None = None) -> Faces:
    """The faces for one roll: those rolled by hand, a seeded stream, or the system's."""
    seeded = SYSTEM if seed is None else Faces(random.Random(seed))
    return seeded if dice is None else HandFaces(dice, seeded.chance)


def read_faces(text: str) -> list[int]:
    """Faces as people type them: '7,9', '7 9' or '7; 9'."""
    words = text.replace(",", " ").replace(";", " ").replace("−", "-").split()
    try:
        return [int(word) for word in words]
    except ValueError:
        raise RollwrightError(f"Give the faces as whole numbers like 7,9, not '{text}'.") from None
