"""The names of one check: their types, what each depends on, and the order to work them out in."""

import re
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from rollwright import names
from rollwright.dice.syntax import Call, Chain, Choice, Name, Node, Pool, has_dice, unwrap
from rollwright.dice.typecheck import Kind, Scope, expect
from rollwright.errors import Key, NotationError, RulebookError
from rollwright.rules.format.check_schema import Check
from rollwright.rules.formulas import Formulas, Rule, check_word, names_in
from rollwright.rules.inputs import kind_of

CONTEXT = {"skill": "", "attribute": "", "won": False, "lost": False}
"""What every check can read besides its own names, as they stand when nobody says otherwise."""

NAMES = 200
_LATE = frozenset({"won", "lost"})
_HEADLINES = ("total", "target", "margin")


class Namespace:
    """`early` values need only the inputs. `late` ones need the dice, or an opponent."""

    def __init__(self, check: Check, formulas: Formulas) -> None:
        self.kinds: dict[str, Kind] = {
            name: "text" if value == "" else "yes/no" for name, value in CONTEXT.items()
        }
        self.kinds |= {name: kind_of(spec) for name, spec in check.inputs.items()}
        self.kinds |= dict.fromkeys(check.dice, "number")
        written = _written(check)
        self._known = [*self.kinds, *written]
        self.sources: dict[str, frozenset[str]] = {name: frozenset([name]) for name in self.kinds}
        self.rolled = _LATE.union(check.dice)
        self.pools = {n: formulas.parse(text, ("dice", n)) for n, text in check.dice.items()}
        choices = {name: spec.choices for name, spec in check.inputs.items() if spec.choices}
        self.after = Scope(self._kind, formulas.signatures, choices, self._check_reading)
        self.before = Scope(self._early_kind, formulas.signatures, choices)
        self.early: dict[str, Rule] = {}
        self.late: dict[str, Rule] = {}
        for name in _ordered(written, formulas):
            text, key = written[name]
            rule = formulas.rule(text, "number" if name in _HEADLINES else None, self.after, key)
            self.kinds[name], self.sources[name] = rule.kind, self.behind(rule.names)
            (self.late if self.sources[name] & self.rolled else self.early)[name] = rule
        rolling = replace(self.before, dice=True)
        self.dice = {
            name: formulas.rule(text, "number", rolling, ("dice", name))
            for name, text in check.dice.items()
        }

    def behind(self, read: Iterable[str]) -> frozenset[str]:
        """The inputs and dice that some names are worked out from."""
        return frozenset[str]().union(*(self.sources.get(name, ()) for name in read))

    def inputs_behind(self, read: Iterable[str]) -> frozenset[str]:
        """As `behind`, and also whatever decides which dice those are."""
        direct = self.behind(read)
        return direct.union(*(self.behind(self.dice[n].names) for n in direct & self.dice.keys()))

    def _kind(self, name: str) -> Kind:
        if name not in self.kinds:
            raise NotationError(self._unknown(name))
        return self.kinds[name]

    def _unknown(self, name: str) -> str:
        if name in self.after.tables:
            return f"{name} is a table. Look a row up as {name}(...)."
        if (dice := re.fullmatch(r"(\w+?)(d[0-9]\w*)", name)) and dice[1] in self._known:
            return f"Put the number of dice in brackets: ({dice[1]}){dice[2]}."
        hint = f" To read a number on the sheet, add inputs.{name}."
        return names.unknown(name, self._known, "input, die or value") + hint

    def _early_kind(self, name: str) -> Kind:
        kind = self._kind(name)
        if self.sources[name] & self.rolled:
            raise NotationError(f"This is needed before the roll, so it cannot read '{name}'.")
        return kind

    def _check_reading(self, call: Call) -> None:
        pool, _, number = reading_parts(call)
        if pool not in self.pools:
            raise NotationError(names.unknown(pool, self.pools, "pool under 'dice'"))
        if not _is_pool(self.pools[pool]):
            raise NotationError(f"{call} needs '{pool}' to be one dice term, such as (n)d6.")
        if isinstance(number, Name) and number.name in self.pools and call.name != "count":
            better = "max" if call.name == "highest" else "min"
            raise NotationError(f"To choose between two rolls, write {better}({pool}, {number}).")
        if number is not None:
            expect(number, "number", self.before)


def reading_parts(call: Call) -> tuple[str, str, Node | None]:
    """The pool that a call such as count(pool >= 5) reads, its comparison and its number."""
    first, *others = map(unwrap, call.arguments)
    if call.name == "count":
        if isinstance(first, Chain) and isinstance(first.first, Name) and not others:
            (symbol, number), *more = first.rest
            if symbol in (">=", "<=", ">", "<", "==") and not more:
                return first.first.name, symbol, number
        raise NotationError(f"Write count(pool >= 5), with >=, <=, >, < or ==, not {call}.")
    if not isinstance(first, Name) or len(others) > (call.name in ("highest", "lowest")):
        raise NotationError(f"Write {call.name}(pool), with the name of some dice, not {call}.")
    return first.name, "", others[0] if others else None


def _is_pool(node: Node) -> bool:
    node = unwrap(node)
    if isinstance(node, Choice):
        return _is_pool(node.then) and _is_pool(node.otherwise) and has_dice(node)
    return isinstance(node, Pool)


def _written(check: Check) -> dict[str, tuple[str, Key]]:
    """Each value's formula and key. Raises if two things share a name."""
    written: dict[str, tuple[str, Key]] = {
        name: (text, (name,)) for name in _HEADLINES if (text := getattr(check, name))
    }
    taken = {*written, "picks", *_LATE}
    for section in ("inputs", "dice", "values"):
        for name in getattr(check, section):
            check_word(name, (section, name))
            if name in taken:
                raise RulebookError(f"The name '{name}' is taken. Choose another.", (section, name))
            taken.add(name)
        if len(taken) > NAMES:
            raise RulebookError(f"A check has a limit of {NAMES} names.", (section,))
    written |= {name: (text, ("values", name)) for name, text in check.values.items()}
    if "margin" not in taken and {"total", "target"} <= taken:
        written["margin"] = ("total - target", ("target",))
    return written


def _ordered(written: dict[str, tuple[str, Key]], formulas: Formulas) -> list[str]:
    needs = {
        name: sorted(names_in(formulas.parse(*each)) & written.keys())
        for name, each in written.items()
    }
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        loop = error.args[1]
        problem = f"These values need each other, so none can come first: {' → '.join(loop)}."
        raise RulebookError(problem, written[loop[0]][1]) from None
