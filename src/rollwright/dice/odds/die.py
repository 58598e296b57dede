"""The odds of one die as it is rerolled, clamped and exploded."""

from collections.abc import Callable
from math import log
from typing import Protocol, Self, TypeVar

from rollwright.dice import limits
from rollwright.dice.odds.budget import Budget, product_price, refuse
from rollwright.dice.odds.weights import Dense, point, uniform
from rollwright.dice.terms import CLAMPS, EXPLOSIONS, Step, Term, faces_of

NEGLIGIBLE = 1e-12


class Chances(Protocol):
    """Chances of what some dice leave: `+` joins alternatives, `*` independent dice."""

    def __add__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __len__(self) -> int: ...
    @property
    def bits(self) -> int: ...


C = TypeVar("C", bound=Chances)
Deep = tuple[Step, int]
"""A step, with the number of extra rolls to follow if it explodes."""


class Search:
    """The settings of one request for odds, and its budget."""

    __slots__ = ("budget", "depth", "explosions", "uncut")

    def __init__(self, depth: int | None, explosions: int, *, uncut: bool = False) -> None:
        self.depth = depth
        self.explosions = explosions
        """How many exploding operators share the chance that may be cut off."""
        self.uncut = uncut
        """Whether to leave out the draws in which a die is cut short."""
        self.budget = Budget()

    def deepen(self, term: Term, count: int) -> list[Deep]:
        """The term's steps with their depths. The default bounds the expected number of cuts."""
        dice = float(max(count, 1))
        steps: list[Deep] = []
        for step in term.steps:
            depth = self.depth or 0
            if step.kind in EXPLOSIONS and self.depth is None:
                faces = faces_of(term.sides)
                again = step.hits(faces) / len(faces)
                starts = dice if steps else dice * again
                allowed = NEGLIGIBLE / self.explosions
                depth = int(log(allowed / starts) / log(again) + 1e-9) + 1 if again else 1
                dice *= 1 + 1 / (1 - again) if step.kind == "!" else 1
                if depth > limits.DEPTH or dice > 1e100:
                    refuse()
            steps.append((step, depth))
        return steps


class Die:
    """A fair die, for following through steps that act on each die alone."""

    def __init__(self, sides: int, search: Search) -> None:
        faces = faces_of(sides)
        search.budget.spend(5_000 + 100 * len(faces))
        self.fresh, self.search = uniform(faces), search

    def follow(self, die: Dense, steps: list[Deep], finish: Callable[[Dense], C]) -> C:
        """What `die` and the dice it explodes into leave. `finish` reads one settled die."""
        for index, (step, depth) in enumerate(steps):
            self.search.budget.spend(30_000 + 3 * product_price(len(die), die.bits) // 4)
            hit, miss = die.split(step.low, step.high)
            if not hit.poly:
                continue
            if step.kind == "!":
                return self._explode(hit, miss, step, depth, steps[index + 1 :], finish)
            if step.kind == "!!":
                die = self._explode(hit, miss, step, depth, [], Dense.dense)
            elif step.kind in CLAMPS:
                die = miss + point(step.amount).scaled(hit.mass)
            else:
                again = (
                    self.fresh.split(step.low, step.high)[1] if step.kind == "rr" else self.fresh
                )
                die = miss + again.scaled(hit.mass / again.mass)
        return finish(die)

    def _explode(
        self,
        hit: Dense,
        miss: Dense,
        step: Step,
        depth: int,
        later: list[Deep],
        finish: Callable[[Dense], C],
    ) -> C:
        stopped = self.follow(miss, later, finish)
        if not depth:
            return stopped if self.search.uncut else stopped + self.follow(hit, later, finish)
        again, stop = (self.follow(p, later, finish) for p in self.fresh.split(step.low, step.high))
        # One more roll turns a tail t into stop + again * t. Apply that by repeated squaring.
        tail = stop if self.search.uncut else stop + again
        rolls = depth - 1
        while rolls:
            if rolls & 1:
                tail = stop + self._times(again, tail)
            if rolls := rolls >> 1:
                stop, again = stop + self._times(again, stop), self._times(again, again)
        return stopped + self._times(self.follow(hit, later, finish), tail)

    def _times(self, left: C, right: C) -> C:
        self.search.budget.spend(2 * product_price(len(left) + len(right), left.bits + right.bits))
        return left * right
