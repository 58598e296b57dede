"""A rulebook's rules for sheets, checked at load, and the numbers that they read from one."""

from collections.abc import Mapping

from msgspec import Struct

from rollwright import names
from rollwright.dice.formula import Value
from rollwright.dice.notation import read
from rollwright.dice.typecheck import Kind
from rollwright.errors import Key, Refused, RulebookError
from rollwright.rules.character.sheet import GEAR, RANKS, Sheet
from rollwright.rules.check import Check
from rollwright.rules.effects import Effects
from rollwright.rules.format.schema import Book, List
from rollwright.rules.formulas import Formulas, Rule, at, check_word
from rollwright.rules.inputs import kind_of

EVENTS = ("encounter_start", "turn_start", "encounter_end", "session_end")
_TOTALS = ("ranks", "spent", "skills")
_RESERVED = ("level", "rank", "score", "encounter", "name", "notes", *_TOTALS)


class Balance(Struct, frozen=True):
    """How a budget stands on one sheet."""

    name: str
    used: int
    limit: int


class SheetRules:
    def __init__(
        self,
        book: Book,
        formulas: Formulas,
        checks: Mapping[str, Check],
        stand_ins: Mapping[tuple[str, str], Check],
    ) -> None:
        self.book, self.checks, self.stand_ins, self._formulas = book, checks, stand_ins, formulas
        book.lists = book.lists | {GEAR: book.lists.get(GEAR) or List(repeats=True)}
        character, progress = book.character, book.progress
        self.free_skills = character.free_skills or ("no" if book.skills else "anyone")
        self._kinds = self._names()
        self._scope = formulas.scope(self._kinds)
        ranked = formulas.scope(self._kinds | {"rank": "number"})
        self.max_rank = self._number(character.max_rank, "character", "max_rank")
        self.rank_cost = self.needed = None
        if character.rank_cost:
            alone = formulas.scope({"rank": "number", "score": "number", "skill": "text"})
            self.rank_cost = formulas.rule(
                character.rank_cost, "number", alone, ("character", "rank_cost")
            )
        if progress:
            self.needed = formulas.rule(progress.needed, "number", ranked, ("progress", "needed"))
        self.requires = {
            name: formulas.rule(
                each.that, "yes/no", self._scope, ("character", "requires", name, "that")
            )
            for name, each in character.requires.items()
        }
        self.budgets = {
            name: (
                self._number(b.used, "budgets", name, "used"),
                self._number(b.limit, "budgets", name, "limit"),
            )
            for name, b in book.budgets.items()
        }
        self.starts = {
            n: self._number(c.start, "counters", n, "start") for n, c in book.counters.items()
        }
        self.ceilings = {
            n: self._number(c.max, "counters", n, "max") for n, c in book.counters.items() if c.max
        }
        self.events = {
            name: self._effects(getattr(book.events, name), "events", name) for name in EVENTS
        }
        self.stakes = {
            n: self._effects(s.effects, "stakes", n, "effects") for n, s in book.stakes.items()
        }
        self.origins = {
            (kind, name): self._effects(option.effects, "origins", kind, "options", name, "effects")
            for kind, origins in book.origins.items()
            for name, option in origins.options.items()
        }
        self.initiative = None
        if book.events.initiative:
            rolling = formulas.scope(self._kinds, dice=True)
            self.initiative = formulas.rule(
                book.events.initiative, "number", rolling, ("events", "initiative")
            )
        self.supplies = {
            check: self._supplies(check) for check in (*checks.values(), *stand_ins.values())
        }
        self._check_references()

    def _number(self, text: str, *key: str) -> Rule:
        return self._formulas.rule(text, "number", self._scope, key)

    def _effects(self, effects: list[Value], *key: str) -> Effects:
        return Effects(effects, self.book, self._formulas, self._scope, key)

    def _names(self) -> dict[str, Kind]:
        kinds: dict[str, Kind] = dict.fromkeys(_TOTALS, "number")
        for section in ("attributes", "counters", "lists"):
            for name in getattr(self.book, section):
                check_word(name, (section, name))
                if name in kinds or name in _RESERVED:
                    raise RulebookError(
                        f"The name '{name}' is taken. Choose another.", (section, name)
                    )
                kinds[name] = "number"
        if self.book.character.level:
            kinds["level"] = "number"
        spelled = {skill: names.identifier(skill) for skill in self.book.skills}
        self._words = {s: w for s, w in spelled.items() if w not in (*kinds, *_RESERVED)}
        kinds |= dict.fromkeys(self._words.values(), "number")
        return kinds | {"encounter": "yes/no"}

    def _supplies(self, check: Check) -> dict[str, Rule]:
        """The inputs that a sheet gives: those with a `sheet` formula, or a sheet value's name."""
        kinds: dict[str, Kind] = self._kinds | {"rank": "number", "skill": "text"}
        if self.book.attributes:
            kinds |= {"score": "number", "attribute": "text"}
        scope, rules = self._formulas.scope(kinds), {}
        for name, spec in check.spec.inputs.items():
            alike = kinds.get(name) == kind_of(spec) and name not in check.spec.tallies
            if text := spec.sheet or (name if alike else ""):
                key = check.lineage.place(("inputs", name, "sheet")) if spec.sheet else ()
                rules[name] = self._formulas.rule(text, kind_of(spec), scope, key)
        return rules

    def _check_references(self) -> None:
        book = self.book
        wanted: list[tuple[Key, str, Mapping[str, object], str]] = [
            *(
                (("skills", n, "attribute"), s.attribute, book.attributes, "attribute")
                for n, s in book.skills.items()
            ),
            *(
                (("stand_ins", n, "spends"), s.spends, book.lists, "list")
                for n, s in book.stand_ins.items()
            ),
            *(
                (("budgets", n, "forget"), each, book.lists | {"skills": List()}, "list")
                for n, budget in book.budgets.items()
                for each in budget.forget
            ),
        ]
        if book.progress:
            wanted.append((("progress", "marks"), book.progress.marks, book.lists, "list"))
            if test := book.progress.test:
                wanted.append((("progress", "test", "check"), test.check, self.checks, "check"))
                wanted.append(
                    (
                        ("progress", "test", "attribute"),
                        test.attribute,
                        book.attributes,
                        "attribute",
                    )
                )
        for key, name, known, what in wanted:
            if name and name not in known:
                raise RulebookError(names.unknown(name, known, what), key)
        if (level := book.character.level) and level.min > level.max:
            raise RulebookError("min cannot be above max.", ("character", "level"))
        for name, attribute in book.attributes.items():
            if attribute.min > attribute.max:
                raise RulebookError("min cannot be above max.", ("attributes", name))
            with at("attributes", name, "roll"):
                read(attribute.roll or "0")
        for kind, origins in book.origins.items():
            for name, option in origins.options.items():
                for field in ("starts", "suggests", "grants"):
                    with at("origins", kind, "options", name, field):
                        for skill in getattr(option, field):
                            self.skill_name(Sheet(""), skill, granted=field == "grants")

    def values(self, sheet: Sheet, *, encounter: bool = False) -> dict[str, Value]:
        """What sheet formulas read. Whatever a sheet lacks under changed rules counts as 0."""
        book, skills = self.book, sheet.skills.values()
        values: dict[str, Value] = {"level": sheet.level or 0, "encounter": encounter}
        values |= {name: sheet.attributes.get(name, 0) for name in book.attributes}
        values |= {name: sheet.counters.get(name, 0) for name in book.counters}
        values |= {name: len(sheet.lists.get(name, ())) for name in book.lists}
        values["ranks"] = sum(skill.rank for skill in skills)
        values["skills"] = sum(skill.rank > 0 for skill in skills)
        values |= dict.fromkeys(self._words.values(), 0) | {"spent": 0}
        for name, skill in sheet.skills.items():
            if word := self._words.get(name.partition(":")[0]):
                values[word] = max(values[word], skill.rank)
            for rank in range(skill.free + 1, skill.rank + 1):
                values["spent"] += self.cost(sheet, name, rank)
        return values

    def cost(self, sheet: Sheet, skill: str, rank: int) -> int:
        if self.rank_cost is None:
            return 0
        score = sheet.attributes.get(self.key_attribute(skill), 0)
        known = {"rank": rank, "score": score, "skill": skill.partition(":")[0]}
        return int(self.rank_cost.run(known))

    def top_rank(self, sheet: Sheet) -> int:
        return min(RANKS, int(self.max_rank.run(self.values(sheet))))

    def progress_needed(self, sheet: Sheet, skill: str) -> int | None:
        """The progress that the next rank takes, or None if there is no next rank to earn."""
        if self.needed is None or sheet.rank(skill) >= self.top_rank(sheet):
            return None
        return max(1, int(self.needed.run(self.values(sheet) | {"rank": sheet.rank(skill) + 1})))

    def balances(self, sheet: Sheet) -> list[Balance]:
        values = self.values(sheet)
        return [
            Balance(name, int(used.run(values)), int(limit.run(values)))
            for name, (used, limit) in self.budgets.items()
        ]

    def skill_name(
        self, sheet: Sheet, written: str, *, granted: bool = False, bare: bool = False
    ) -> str:
        """A skill's name as sheets hold it. With `bare`, it may go without its specialty."""
        skill, _, specialty = (
            part.strip() for part in names.tidy(written, "skill").lower().partition(":")
        )
        listed = names.match(skill, self.book.skills)
        name = f"{listed or skill}:{specialty}" if specialty else listed or skill
        if held := names.match(name, sheet.skills):
            return held
        if listed is None:
            if self.free_skills == "anyone" or (granted and self.free_skills == "granted"):
                return names.tidy(name, "skill")
            hint = " The GM can grant a special skill." * (self.free_skills == "granted")
            raise Refused(
                names.unknown(skill, {**self.book.skills, **sheet.skills}, "skill") + hint
            )
        examples = self.book.skills[listed].specialties
        if examples and not specialty and not bare:
            raise Refused(f"{names.title(listed)} needs a specialty, as in {listed}:{examples[0]}.")
        if specialty and not examples:
            raise Refused(f"{names.title(listed)} takes no specialty.")
        return name

    def near_miss(self, sheet: Sheet, skill: str) -> str:
        """A hint for an unlisted skill that the sheet lacks, if it looks like a slip of the pen."""
        if not skill or names.match(skill, {**sheet.skills, **self.book.skills}):
            return ""
        near = names.nearest(skill, [*sheet.skills, *self.book.skills], 0.8)
        if not near or near[0] == skill.partition(":")[0]:
            return ""
        return f"{names.title(skill)} is not on the sheet. Was {names.title(near[0])} meant?"

    def key_attribute(self, skill: str) -> str:
        listed = self.book.skills.get(skill.partition(":")[0])
        return listed.attribute if listed else ""
