"""Picks: how many a roll earns, and taking them."""

import random
from collections.abc import Sequence

from msgspec.structs import replace

from rollwright import names
from rollwright.dice.formula import Value, lift
from rollwright.dice.typecheck import Scope
from rollwright.errors import Refused, RollwrightError, RulebookError
from rollwright.rules.effects import Change, Effects
from rollwright.rules.format import check_schema
from rollwright.rules.format.schema import Book
from rollwright.rules.formulas import Formulas, Values
from rollwright.rules.verdict import Note, Offer, Verdict

DRAWS = 100


class Picks:
    def __init__(
        self, spec: check_schema.Picks, book: Book, formulas: Formulas, scope: Scope
    ) -> None:
        if not spec.options:
            raise RulebookError("Picks need some options.", ("picks", "options"))
        self.spec = spec
        self.most = DRAWS if spec.repeats else len(spec.options)
        self.uncapped = formulas.rule(spec.count, "number", scope, ("picks", "count"))
        self.rules = [self.uncapped]
        self._options = {}
        for name, option in spec.options.items():
            key = ("picks", "options", name)
            text = formulas.wording(option.text, scope, (*key, "text"))
            effects = Effects(option.effects, book, formulas, scope, (*key, "effects"))
            self._options[name] = text, effects
            self.rules += text.rules + effects.rules
        self.wordings = [text for text, _ in self._options.values()]
        knowing = replace(scope, kind_of=lambda n: "number" if n == "picks" else scope.kind_of(n))
        self._ways = {
            name: [
                formulas.rule(way.when, "yes/no", knowing, ("picks", "ways", name, "when")),
                formulas.rule(way.chosen, "number", knowing, ("picks", "ways", name, "chosen")),
                formulas.rule(way.random, "number", knowing, ("picks", "ways", name, "random")),
            ]
            for name, way in spec.ways.items()
        }
        self.rules += [rule for way in self._ways.values() for rule in way]

    def count(self, values: Values) -> Value:
        counts = self.uncapped.run(values)
        if type(counts) is list and min(counts) >= 0 and max(counts) <= self.most:
            return counts
        return lift(lambda count: max(0, min(int(count), self.most)), counts)

    def offer(self, values: Values) -> Offer:
        spec, count = self.spec, self.count(values)
        options = [
            Note(name, text.fill(values), effects.changes(values))
            for name, (text, effects) in self._options.items()
        ]
        knowing, ways = {**values, "picks": count}, {}
        for name, (when, chosen, drawn) in self._ways.items():
            if count and when.run(knowing):
                choose = max(0, min(int(chosen.run(knowing)), len(options)))
                room = DRAWS if spec.repeats else len(options) - choose
                ways[name] = choose, max(0, min(int(drawn.run(knowing)), room))
        ways = ways or {"chosen": (min(count, len(options)), 0)}
        return Offer(count, spec.kind, options, ways, spec.by, spec.repeats)


def take(offer: Offer, chosen: Sequence[str], way: str | None, chance: random.Random) -> Offer:
    """`offer` with exactly these picks made, and any random ones drawn."""
    if offer.picked is not None:
        raise Refused("There is nothing left to pick on that roll.")
    known = [option.name for option in offer.options]
    picked = [_option(each, known) for each in chosen]
    if len(set(picked)) < len(picked):
        raise Refused("An option can be chosen only once.")
    ways = [names.find(way, offer.ways, "way to pick")] if way else list(offer.ways)
    fitting = [name for name in ways if offer.ways[name][0] == len(picked)]
    if not fitting:
        counts = names.listing(sorted({str(offer.ways[name][0]) for name in ways}), "or")
        raise Refused(f"Choose {counts}, not {len(picked)}, from: {', '.join(known)}.")
    draws = offer.ways[fitting[0]][1]
    if offer.repeats:
        picked += chance.choices(known, k=draws)
    else:
        picked += chance.sample([name for name in known if name not in picked], draws)
    return replace(offer, picked=picked)


def _option(wanted: str, known: list[str]) -> str:
    """An option by its name or its number in the list."""
    numbers = {str(number): name for number, name in enumerate(known, 1)}
    return names.match(wanted, known) or numbers.get(wanted) or names.find(wanted, known, "option")


def settle(
    verdict: Verdict, chance: random.Random, wishes: Sequence[str] = (), way: str | None = None
) -> Verdict:
    """`verdict` with its picks made, if there is no choice or `wishes` make it.

    Wishes are given before the roll, best first, so those past the count are not needed.
    """
    offer = verdict.offer
    if offer is None:
        if wishes:
            raise RollwrightError(f"{verdict.check} has no options to pick.")
        return verdict
    known = [option.name for option in offer.options]
    wishes = [_option(each, known) for each in wishes]
    if len(set(wishes)) < len(wishes):
        raise Refused("An option can be chosen only once.")
    named = names.match(way or "", offer.ways)
    ways = [named] if named else sorted(offer.ways, key=lambda name: -offer.ways[name][0])
    for name in ways if len(ways) == 1 or wishes else ():
        choose = offer.ways[name][0]
        chosen = known if choose == len(known) else wishes[:choose]
        if len(chosen) == choose:
            return replace(verdict, offer=take(offer, chosen, name, chance))
    return verdict


def picked_changes(offer: Offer | None) -> list[Change]:
    options = {option.name: option for option in offer.options} if offer else {}
    return [change for name in (offer and offer.picked) or () for change in options[name].changes]
