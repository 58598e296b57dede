"""Drives real rolling code through every sequence of faces that it can ask for."""

from collections import defaultdict
from fractions import Fraction

from rollwright.dice.faces import SYSTEM, Faces
from rollwright.dice.terms import faces_of


class _Wanted(Exception):
    pass


class _Script(Faces):
    def __init__(self, faces):
        super().__init__(SYSTEM.chance)
        self.faces = iter(faces)

    def stream(self, sides):
        def draw():
            for face in self.faces:
                return face
            raise _Wanted(sides)

        return iter(draw, None)


def exhaust(play, longest=99):
    """The chance of each result of `play(faces)`, and of needing more than `longest` faces."""
    chances, unfinished = defaultdict(Fraction), Fraction(0)
    stack = [((), 1)]
    while stack:
        faces, out_of = stack.pop()
        try:
            result = play(_Script(faces))
        except _Wanted as wanted:
            options = faces_of(wanted.args[0])
            if len(faces) == longest:
                unfinished += Fraction(1, out_of)
            else:
                stack += [((*faces, face), out_of * len(options)) for face in options]
        else:
            chances[result] += Fraction(1, out_of)
    return dict(chances), unfinished
