"""A loaded rulebook: the way in to its checks, odds and character rules."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollwright import names
from rollwright.dice.faces import source
from rollwright.errors import Refused, RollwrightError, RulebookError
from rollwright.rules import opposed, picks
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.check import Check
from rollwright.rules.format.conform import Data, build
from rollwright.rules.format.lineage import Lineage
from rollwright.rules.format.merging import merge
from rollwright.rules.format.schema import Book
from rollwright.rules.formulas import Formulas, at
from rollwright.rules.play import play
from rollwright.rules.verdict import Verdict

if TYPE_CHECKING:
    from rollwright.rules.odds.result import Odds
    from rollwright.rules.odds.sweep import Sweep

Opponent = int | Mapping[str, object] | None
"""The other side's inputs, with `check` if it rolls another; or one number that it has."""


class Rulebook:
    def __init__(self, data: Data) -> None:
        self.data = data
        """Everything the rulebook says, with the files that it extends merged in."""
        shared = data.get("character", {}).get("attribute", {})
        attributes = {
            name: merge(shared, each) for name, each in data.get("attributes", {}).items()
        }
        # A check may leave required keys to those it extends, so each is built from its lineage.
        skills = {name: each | {"actions": {}} for name, each in data.get("skills", {}).items()}
        bare = {"attributes": attributes, "skills": skills, "checks": {}, "traits": {}}
        self.spec = build(data | bare, Book)
        self.title = self.spec.title
        self._formulas = Formulas(self.spec.tables)
        self.checks: dict[str, Check] = {}
        self._stand_ins: dict[tuple[str, str], Check] = {}
        self._read_checks()
        self.sheets = SheetRules(self.spec, self._formulas, self.checks, self._stand_ins)

    def _read_checks(self) -> None:
        data = self.data
        for name, each in data.get("checks", {}).items():
            if not each.get("template"):
                self.checks[name] = self._check(name, Lineage(data, ("checks", name)))
        for word, stand_in in self.spec.stand_ins.items():
            with at("stand_ins", word, "skill"):
                names.find(stand_in.skill, self.spec.skills, "skill")
        for skill, each in data.get("skills", {}).items():
            for action in each.get("actions", {}):
                name = f"{skill}.{action}"
                self.checks[name] = self._action(skill, action, skill)
                for word, stand_in in self.spec.stand_ins.items():
                    if stand_in.skill != skill and self.checks[name].spec.dice:
                        self._stand_ins[word, name] = self._action(skill, action, stand_in.skill)
        if not self.checks:
            raise RulebookError("A rulebook needs at least one check, under [checks.NAME].")

    def _action(self, skill: str, action: str, rolled_as: str) -> Check:
        own = self.spec.skills[rolled_as].check
        if base := own or self.spec.action:
            with at(*(("skills", rolled_as, "check") if own else ("action",))):
                names.find(base, self.data.get("checks", {}), "check")
        lineage = Lineage(self.data, ("skills", skill, "actions", action), base)
        return self._check(f"{skill}.{action}", lineage, rolled_as)

    def _check(self, name: str, lineage: Lineage, skill: str = "") -> Check:
        self._formulas.charge(5 * len(lineage.layers) + 5 * len(lineage.check.inputs), lineage.key)
        return Check(name, lineage, self.spec, self._formulas, skill)

    def find(self, name: str) -> Check:
        """A check by its name."""
        if name in self.checks:
            return self.checks[name]
        return self.checks[names.find(name, self.checks, f"check in {self.title}")]

    def check(
        self,
        name: str,
        inputs: Mapping[str, object] | None = None,
        /,
        *,
        seed: int | None = None,
        dice: Iterable[int] | int | None = None,
        pick: Sequence[str] = (),
        way: str | None = None,
        vs: Opponent = None,
        **more: object,
    ) -> Verdict:
        """Roll a check. `dice` gives faces rolled by hand, and `pick` the options wanted most."""
        if isinstance(dice, int):  # A rulebook may well have an input of that name.
            more["dice"], dice = dice, None
        check, given, faces = self.find(name), {**(inputs or {}), **more}, source(seed, dice)
        if vs is None:
            values = check.prepare(check.bind(given))
            check.require(values)
            verdict = play(check, values, faces)
        else:
            sides, stood_in = opposed.prepare(check, given, *self.opponent(check, vs))
            for side, values in sides:
                side.require(values)
            verdict = opposed.contest(sides, stood_in, faces)
            verdict = replace(verdict, opponent=picks.settle(verdict.opponent, faces.chance))  # type: ignore[arg-type]
        faces.finish()
        if way:
            names.find(way, check.picks.spec.ways if check.picks else (), "way to pick")
        return picks.settle(verdict, faces.chance, pick, way)

    def odds(
        self,
        name: str,
        inputs: Mapping[str, object] | None = None,
        /,
        *,
        depth: int | None = None,
        vs: Opponent = None,
        **more: object,
    ) -> "Odds":
        """The exact odds of a check."""
        sweep = self.sweep(name, inputs, depth=depth, vs=vs, **more)
        if sweep.axes:
            raise RollwrightError("Give each input one value, or use sweep() for several.")
        (odds,) = sweep
        if odds.refused:
            raise Refused(odds.refused)
        return odds

    def sweep(
        self,
        name: str,
        inputs: Mapping[str, object] | None = None,
        /,
        *,
        depth: int | None = None,
        vs: Opponent = None,
        **more: object,
    ) -> "Sweep":
        """The odds for every combination of the inputs, which may be lists or ranges."""
        from rollwright.rules.odds.sweep import Sweep  # Rolling never needs flint, so it waits.

        check = self.find(name)
        versus = None if vs is None else self.opponent(check, vs)
        return Sweep(check, {**(inputs or {}), **more}, versus, depth)

    def opponent(self, check: Check, vs: int | Mapping[str, object]) -> tuple[Check, Data]:
        """The check and inputs of the other side in an opposed roll."""
        if isinstance(vs, int):
            return check, opposed.made_up(check, vs)
        given = dict(vs)
        return self.find(str(given.pop("check", check.name))), given

    def __repr__(self) -> str:
        return f"<Rulebook {self.title}>"
