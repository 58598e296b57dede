"""A check, ready to use: it binds inputs and judges draws, for play and for the odds alike."""

from collections.abc import Mapping
from functools import cached_property

from rollwright import names
from rollwright.dice.formula import Formula, Value, choose
from rollwright.dice.syntax import Call, Text, walk
from rollwright.errors import Key, Missing, Refused, RollwrightError, RulebookError
from rollwright.rules.effects import Effects
from rollwright.rules.format.check_schema import Ending, Input, Outcome, Tag
from rollwright.rules.format.lineage import Lineage
from rollwright.rules.format.schema import Book
from rollwright.rules.formulas import Formulas, Rule, Values, at
from rollwright.rules.inputs import Given, describe, every_value, kind_of, read_input
from rollwright.rules.namespace import CONTEXT, Namespace
from rollwright.rules.picks import Picks

ROWS = 100


class Row:
    """An outcome, ending or tag."""

    def __init__(self, name: str, spec: Outcome | Ending | Tag, check: "Check", key: Key) -> None:
        space, formulas = check.space, check.formulas
        scope = space.before if isinstance(spec, Ending) else space.after
        self.name, self.success = name, not isinstance(spec, Tag) and spec.success
        self.when = formulas.rule(spec.when or "yes", "yes/no", scope, (*key, "when"))
        self.text = formulas.wording(spec.text, scope, (*key, "text"))
        self.effects = Effects(spec.effects, check.book, formulas, scope, (*key, "effects"))
        self.tally = {}
        for tally, text in spec.tally.items() if isinstance(spec, Outcome) else ():
            if tally not in check.spec.tallies:
                problem = names.unknown(tally, check.spec.tallies, "tally")
                raise RulebookError(problem, (*key, "tally", tally))
            self.tally[tally] = formulas.rule(text, "number", scope, (*key, "tally", tally))
        self.rules = [self.when, *self.text.rules, *self.effects.rules, *self.tally.values()]


class Check:
    def __init__(
        self, name: str, lineage: Lineage, book: Book, formulas: Formulas, skill: str = ""
    ) -> None:
        self.name, self.skill, self.lineage = name, skill, lineage
        self.spec, self.book, self.formulas = lineage.check, book, formulas
        self.title = self.spec.title or names.title(name)
        self.inputs = self.spec.inputs
        try:
            self._read_inputs()
            self._read_rules()
            self._check_rows()
            self._name_the_context()
        except RulebookError as error:
            place = lineage.place(error.key)
            used = "" if place[: len(lineage.key)] == lineage.key else f" (as used by {name})"
            raise RulebookError(error.problem + used, place) from None

    def _read_inputs(self) -> None:
        self.defaults: dict[str, Given] = {}
        for name, spec in self.inputs.items():
            if spec.min > spec.max:
                raise RulebookError("min cannot be above max.", ("inputs", name))
            if spec.default is not None:
                with at("inputs", name, "default"):
                    self.defaults[name] = read_input(name, spec, spec.default)
        self.difficulty = frozenset(name for name, spec in self.inputs.items() if spec.difficulty)
        for index, name in enumerate(self.spec.attributes):
            with at("attributes", index):
                names.find(name, self.book.attributes, "attribute")

    def _read_rules(self) -> None:
        spec, formulas = self.spec, self.formulas
        space = self.space = Namespace(spec, formulas)
        self.requires = [
            (
                formulas.rule(each.that, "yes/no", space.before, ("requires", i, "that")),
                formulas.wording(each.otherwise, space.before, ("requires", i, "otherwise")),
            )
            for i, each in enumerate(spec.requires)
        ]
        self.costs = Effects(spec.effects, self.book, formulas, space.before, ("effects",))
        self.outcomes = [Row(o.name, o, self, ("outcomes", i)) for i, o in enumerate(spec.outcomes)]
        self.endings = [Row(e.name, e, self, ("endings", i)) for i, e in enumerate(spec.endings)]
        self.tags = [Row(name, tag, self, ("tags", name)) for name, tag in spec.tags.items()]
        self.picks = Picks(spec.picks, self.book, formulas, space.after) if spec.picks else None
        headline = next((name for name in ("margin", "total") if name in space.kinds), "")
        compare = (spec.opposed and spec.opposed.compare) or headline
        key = ("opposed", "compare")
        self.compare = formulas.rule(compare, "number", space.after, key) if compare else None
        if spec.opposed and (
            not self.compare or space.behind(self.compare.names) & {"won", "lost"}
        ):
            raise RulebookError("Say what to compare, without reading won or lost.", key)

    def _check_rows(self) -> None:
        spec = self.spec
        if not spec.outcomes:
            problem = 'A check needs outcomes, like [{ name = "hit", when = "total >= 7" }, ...].'
            raise RulebookError(f"{problem} If it is only a base, set template = true.")
        for index, outcome in enumerate(spec.outcomes):
            if bool(outcome.when) == (index == len(spec.outcomes) - 1):
                problem = "Every outcome but the last needs a 'when'. The last has none, because"
                raise RulebookError(f"{problem} it takes whatever is left.", ("outcomes", index))
        if max(len(spec.outcomes), len(spec.endings), len(spec.tags)) > ROWS:
            raise RulebookError(f"The limit is {ROWS} each of outcomes, endings and tags.")
        if both := sorted(self.inputs.keys() & spec.ignores.keys()):
            problem = f"'{both[0]}' is an input, so it cannot also be ignored."
            raise RulebookError(problem, ("inputs", both[0]))
        if bool(spec.tallies) != bool(spec.endings):
            raise RulebookError("A challenge needs both tallies and endings.", ("tallies",))
        numbers = [name for name, each in self.inputs.items() if kind_of(each) == "number"]
        for index, tally in enumerate(spec.tallies):
            with at("tallies", index):
                names.find(tally, numbers, "number input")
                if self.inputs[tally].sheet:
                    raise RulebookError("A tally is shared, so it cannot come from one sheet.")
        if (
            self.space.inputs_behind(n for rule in self.costs.rules for n in rule.names)
            & self.difficulty
        ):
            problem = (
                "A check's own effects are shown to players, so they cannot read a difficulty."
            )
            raise RulebookError(f"{problem} Move this to an outcome.", ("effects",))

    def _name_the_context(self) -> None:
        """Where the skill or attribute in use changes the odds, it is an input like any other."""
        space, book = self.space, self.book
        rules = [that for that, _ in self.requires] + [*space.dice.values()]
        rules += [row.when for row in self.outcomes + self.endings + self.tags]
        rules += [rule for row in self.outcomes for rule in row.tally.values()]
        rules += filter(None, [self.compare, self.picks.uncapped if self.picks else None])
        read = space.behind(name for rule in rules for name in rule.names)
        self.named = [n for n in ("skill", "attribute") if n in read and n not in self.inputs]
        for name in self.named:
            nodes = (r.node for r in (*rules, *space.early.values(), *space.late.values()))
            quoted = [each.value for node in nodes for each in walk(node) if type(each) is Text]
            listed = book.skills if name == "skill" else book.attributes
            own = book.skills[self.skill].attribute if self.skill else ""
            default = self.defaults[name] = self.skill if name == "skill" else own
            choices = list(dict.fromkeys([*quoted * (name == "skill"), *listed, default]))
            self.inputs = self.inputs | {name: Input(text=name == "skill", choices=choices)}

    @cached_property
    def rules(self) -> list[Rule]:
        """Every formula that decides something, leaving out the named dice and values."""
        rules = [rule for that, why in self.requires for rule in (that, *why.rules)]
        rules += [rule for row in self.outcomes + self.endings + self.tags for rule in row.rules]
        rules += self.picks.rules if self.picks else []
        return rules + self.costs.rules + ([self.compare] if self.compare else [])

    @cached_property
    def readings(self) -> list[Call]:
        rules = [*self.rules, *self.space.late.values()]
        return list(dict.fromkeys(call for rule in rules for call in rule.readings))

    @cached_property
    def blanks(self) -> dict[str, Given]:
        """Some allowed value for every input, for when only a few of them matter."""
        return {name: every_value(spec)[0] for name, spec in self.inputs.items()} | self.defaults

    def input_name(self, written: str) -> str:
        """The input that `written` names."""
        name = names.identifier(written)
        if name in self.inputs:
            return name
        if name in self.spec.refuses:
            raise Refused(self.spec.refuses[name])
        if name in ("skill", "attribute"):
            raise RollwrightError(
                f"{name}= takes its number from a character's sheet. Without a character, give"
                f" {self.name} its inputs: {', '.join(self.inputs) or 'none'}."
            )
        raise RollwrightError(names.unknown(written, self.inputs, f"input of {self.name}"))

    def heeded(self, given: Mapping[str, object]) -> Mapping[str, object]:
        """`given` without what the rules say makes no difference to this check."""
        ignored = self.spec.ignores
        if not ignored:
            return given
        return {name: v for name, v in given.items() if names.identifier(name) not in ignored}

    def bind(self, given: Mapping[str, object]) -> dict[str, Given]:
        """Every input, from those given and the defaults."""
        bound: dict[str, Given] = {}
        for written, value in self.heeded(given).items():
            name = written if written in self.inputs else self.input_name(written)
            if name in bound:
                raise RollwrightError(f"{name} is given twice.")
            bound[name] = read_input(name, self.inputs[name], value)
        bound = self.defaults | bound
        if len(bound) < len(self.inputs):
            wanted = [f"{n}= ({describe(s)})" for n, s in self.inputs.items() if n not in bound]
            titles = [s.title or names.title(n) for n, s in self.inputs.items() if n not in bound]
            raise Missing(f"{self.name} needs {names.listing(wanted)}.", names.listing(titles))
        return {name: bound[name] for name in self.inputs}

    def prepare(self, inputs: Values) -> dict[str, Value]:
        """All that can be worked out before the roll."""
        values = {**CONTEXT, **inputs}
        for name, rule in self.space.early.items():
            values[name] = rule.run(values)
        return values

    def refusal(self, values: Values) -> str:
        """Why the rules forbid this attempt, or nothing."""
        return next((why.fill(values) for that, why in self.requires if not that.run(values)), "")

    def require(self, values: Values) -> None:
        if reason := self.refusal(values):
            raise Refused(reason)

    def judge(self, values: dict[str, Value]) -> Value:
        """Add to `values` all that follows from the dice. Gives the outcome's row number."""
        for name, rule in self.space.late.items():
            values[name] = rule.run(values)
        return self._outcome(values)

    @cached_property
    def _outcome(self) -> Formula:
        return _first_of(self.outcomes[:-1], len(self.outcomes) - 1)

    @cached_property
    def ending(self) -> Formula:
        """The row number of the ending that the tallies have reached, or -1."""
        return _first_of(self.endings, -1)

    def __repr__(self) -> str:
        return f"<Check {self.name}>"


def _first_of(rows: list[Row], otherwise: int) -> Formula:
    def always(index: int) -> Formula:
        return lambda values: index

    formula = always(otherwise)
    for index in reversed(range(len(rows))):
        formula = choose(rows[index].when.run, always(index), formula)
    return formula
