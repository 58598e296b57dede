"""Effects: what a rulebook declares, and the plain changes to a sheet that they come to."""

from typing import Literal

from msgspec import Struct

from rollwright import names
from rollwright.dice.typecheck import Scope
from rollwright.errors import Key, RulebookError
from rollwright.rules.format.fields import Effect
from rollwright.rules.format.schema import Book
from rollwright.rules.formulas import Formulas, Rule, Values

Verb = Literal["add", "spend", "set", "clear"]
_VERBS: tuple[Verb, ...] = ("add", "spend", "set", "clear")


class Change(Struct, frozen=True, omit_defaults=True):
    """An effect with its numbers worked out. `amount` is None when `target` is a list."""

    verb: Verb
    target: str
    amount: int | None = None
    entry: str = ""


class Effects:
    """A checked list of effects."""

    def __init__(
        self, effects: list[Effect], book: Book, formulas: Formulas, scope: Scope, key: Key
    ) -> None:
        self._effects = []
        self.rules: list[Rule] = []
        for index, effect in enumerate(effects):
            here = (*key, index)
            verb, target = _aim(effect, book, here)
            when = formulas.rule(effect.when, "yes/no", scope, (*here, "when"))
            amount = formulas.rule(effect.amount, "number", scope, (*here, "amount"))
            entry = formulas.wording(effect.entry, scope, (*here, "entry"))
            self._effects.append((verb, target, when, amount, entry, target in book.counters))
            self.rules += [when, amount, *entry.rules]

    def changes(self, values: Values) -> list[Change]:
        changes = []
        for verb, target, when, amount, entry, counts in self._effects:
            if not when.run(values):
                continue
            if counts:
                number = int(amount.run(values))
                if number or verb in ("set", "clear"):
                    changes.append(Change(verb, target, number))
            elif (text := entry.fill(values).strip()) or not entry.rules:
                changes.append(Change(verb, target, entry=text))
        return changes


def _aim(effect: Effect, book: Book, key: Key) -> tuple[Verb, str]:
    verbs = [verb for verb in _VERBS if getattr(effect, verb)]
    if len(verbs) != 1:
        raise RulebookError("An effect needs exactly one of add, spend, set and clear.", key)
    verb, target = verbs[0], getattr(effect, verbs[0])
    known = [*book.counters, *(book.lists if verb != "set" else ())]
    if target not in known:
        what = "counter" if verb == "set" else "counter or list"
        problem = f"{names.unknown(target, known, what)} Declare it under [counters] or [lists]."
        raise RulebookError(problem, (*key, verb))
    if target in book.counters and effect.entry:
        raise RulebookError(
            f"{target} is a counter. Give an amount, not an entry.", (*key, "entry")
        )
    if target in book.lists and (effect.amount != "1" or not (effect.entry or verb == "clear")):
        raise RulebookError(f"{target} is a list. Give an entry, not an amount.", key)
    return verb, target
