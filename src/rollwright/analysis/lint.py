"""Finds likely mistakes in a rulebook by judging its checks over many inputs."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, product
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from rollwright.analysis.progress import Progress, tracked
from rollwright.analysis.sampling import combinations, fingerprint, probes, samples
from rollwright.dice.formula import Value
from rollwright.errors import LimitError, Refused, RollwrightError
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.check import Check
from rollwright.rules.formulas import spell
from rollwright.rules.odds.chain import parts
from rollwright.rules.odds.result import Inputs
from rollwright.rules.odds.scores import explore, steady_shares
from rollwright.rules.odds.single import column, judged
from rollwright.rules.opposed import FLAGS
from rollwright.rules.rulebook import Rulebook

ALWAYS = 80
"""How many combinations of inputs every check is tried with."""
THOROUGH = 5_000
"""How many are tried before saying that something never happens."""
_DRAWS = 1_500_000
_TOO_HEAVY = 5


class Finding(Struct, frozen=True):
    where: str
    message: str
    kind: str


def lint(book: Rulebook, progress: Progress | None = None) -> list[Finding]:
    findings, searched = [], dict[bytes, list[Finding]]()
    for check in tracked(book.checks.values(), len(book.checks), progress):
        if (rules := fingerprint(check)) not in searched:
            searched[rules] = list(_Search(check).findings())
        findings += [
            replace(each, where=check.name)
            for each in searched[rules]
            if each.kind not in check.spec.intended
        ]
    return findings + list(_unpriced_ranks(book))


def _unpriced_ranks(book: Rulebook) -> Iterator[Finding]:
    rules, level = book.sheets, book.spec.character.level
    best = {name: each.max for name, each in book.spec.attributes.items()}
    sheet, rank = Sheet("", level=level.max if level else None, attributes=best), 0
    try:
        for skill, rank in product(book.spec.skills or ["any"], range(rules.top_rank(sheet))):
            rules.cost(sheet, skill, rank + 1)
    except RollwrightError as error:
        problem = f"Rank {rank + 1} is within max_rank, but has no cost: {error}"
        yield Finding("character.rank_cost", problem, "error")


class _Search:
    """Looks for a case of each thing that should be possible, noting faults on the way."""

    def __init__(self, check: Check) -> None:
        self.check = check
        self.found: dict[str, str] = {}
        self.outcomes, self.endings = (
            set(range(len(check.outcomes))),
            set(range(len(check.endings))),
        )
        self.tags = {tag.name for tag in check.tags}
        self.tried = self.allowed = self.draws = self.heavy = 0
        space = check.space
        deciding = [row.when for row in check.outcomes + check.tags]
        deciding += [rule for row in check.outcomes for rule in row.tally.values()]
        deciding += [check.picks.uncapped] if check.picks else []
        others = [
            rule for rule in check.rules if rule not in deciding and rule is not check.compare
        ]
        # Wording, effects, requirements and endings plainly use what they read.
        used = space.inputs_behind(name for rule in others for name in rule.names)
        self.idle = set(check.inputs) - used - set(check.spec.tallies)
        read = space.inputs_behind(name for rule in deciding for name in rule.names)
        self.unread = self.idle - read
        self.idle = {name for name in self.idle & read if len(probes(check, name)) > 1}
        self.probes = {name: probes(check, name) for name in self.idle}
        self.standings = list(FLAGS.values()) if read & {"won", "lost"} else [FLAGS["draw"]]

    def findings(self) -> Iterator[Finding]:
        check = self.check
        for inputs in islice(samples(check, THOROUGH), THOROUGH + 1):
            unseen = self.outcomes or self.endings or self.tags or self.idle
            if (
                (self.tried >= ALWAYS and not unseen)
                or self.draws > _DRAWS
                or self.heavy > _TOO_HEAVY
            ):
                break
            self.tried += 1
            self._try(inputs)
        total = combinations(check)
        how = (
            "any inputs"
            if self.tried > total
            else f"any of {self.tried:,} combinations of inputs tried"
        )
        if self.heavy and not self.allowed:
            self.found["heavy"] = "Its odds are past the work budget, so it could not be examined."
        elif not self.allowed and "error" not in self.found:
            self.found["refused"] = f"Its requirements are never met, with {how}."
        if any(row.name == "success" and not row.success for row in check.outcomes):
            self.found["success"] = "The outcome 'success' is a failure. Add success = true."
        for kind, message in self.found.items():
            yield Finding(check.name, message, kind)
        if not self.allowed:
            return
        never = [
            f"The outcome '{check.outcomes[i].name}' (row {i + 1})" for i in sorted(self.outcomes)
        ]
        never += [
            f"From the starting score, the ending '{check.endings[i].name}'"
            for i in sorted(self.endings)
        ]
        for what in never + [f"The tag '{name}'" for name in sorted(self.tags)]:
            yield Finding(check.name, f"{what} can never happen, with {how}.", "never")
        for name in sorted(self.unread):
            yield Finding(
                check.name, f"The input '{name}' changes nothing: no rule reads it.", "idle"
            )
        for name in sorted(self.idle):
            yield Finding(check.name, f"The input '{name}' changes nothing, with {how}.", "idle")

    def _try(self, inputs: Inputs) -> None:
        behaviour = self._behaviour(inputs)
        for name in sorted(self.idle) if behaviour else ():
            values = self.probes[name]
            for value in {values[0], values[-1], values[self.tried % len(values)]} - {inputs[name]}:
                if self._behaviour(inputs | {name: value}) not in (behaviour, None):
                    self.idle.discard(name)
                    break
        if behaviour and self.check.endings and (self.endings or self.tried <= 5):
            self._follow(inputs)

    def _at(self, inputs: Inputs) -> str:
        given = [f"{n}={spell(v)}" for n, v in inputs.items() if v != self.check.defaults.get(n)]
        return f"With {' '.join(given)}" if given else "With the default inputs"

    def _behaviour(self, inputs: Inputs) -> list[object] | None:
        """All that the dice can do with these inputs, in a form that can be compared."""
        check, behaviour = self.check, list[object]()
        try:
            values = check.prepare(inputs)
            if check.refusal(values) or (check.endings and check.ending(values) >= 0):
                return None
            for flags in self.standings:
                columns, draws = judged(check, values | flags, None)
                self.draws += len(draws.weights)
                results = self._results(columns, len(draws.weights), inputs)
                weights: Counter[object] = Counter()
                # Only the search for idle inputs compares one behaviour with another.
                for result, weight in zip(results, draws.weights) if self.idle else ():
                    weights[result] += weight
                behaviour.append(
                    {result: weight / draws.total for result, weight in weights.items()}
                )
        except LimitError:
            self.heavy += 1
            return None
        except RollwrightError as error:
            self.found.setdefault("error", f"{self._at(inputs)}, a formula fails: {error}")
            return None
        self.allowed += 1
        return behaviour

    def _results(self, columns: dict[str, Value], length: int, inputs: Inputs) -> Iterator[object]:
        check, picks = self.check, self.check.picks
        outcomes = column(columns[".outcome"], length)
        self.outcomes -= set(outcomes)
        tags = {tag.name: column(tag.when.run(columns), length) for tag in check.tags}
        self.tags -= {name for name, holds in tags.items() if any(holds)}
        counts = column(picks.count(columns) if picks else 0, length)
        if (
            picks
            and not picks.spec.capped
            and (most := max(column(picks.uncapped.run(columns), 1))) > picks.most
        ):
            self.found.setdefault(
                "picks",
                f"{self._at(inputs)} it can give {most} picks, but there are only"
                f" {picks.most} options."
                " Add options, or set picks.capped = true.",
            )
        if "margin" in columns and "inversion" not in self.found:
            self._look_for_inversion(column(columns["margin"], length), outcomes, counts, inputs)
        adds = [
            column(rule.run(columns), length)
            for row in check.outcomes
            for rule in row.tally.values()
        ]
        return zip(outcomes, counts, *tags.values(), *adds, strict=True)

    def _look_for_inversion(
        self, margins: list[int], outcomes: list[int], counts: list[int], inputs: Inputs
    ) -> None:
        """Where several draws share a margin, all of them must be worse for it to count."""
        picks, rows = self.check.picks, self.check.outcomes
        sign = -1 if picks and picks.spec.kind == "mishap" else 1
        measures = [[sign * count for count in counts]] if picks else []
        measures.append([rows[each].success for each in outcomes])
        for goodness in measures:
            pairs = sorted({*zip(margins, goodness, strict=True)})
            if (in_order := [good for _, good in pairs]) == sorted(in_order):
                continue
            best: tuple[int, int] | None = None
            for margin, group in groupby(pairs, itemgetter(0)):
                goods = [good for _, good in group]
                low, high = goods[0], goods[-1]
                if best and high < best[0]:
                    self.found["inversion"] = (
                        f"{self._at(inputs)}, a higher margin gives a worse result: "
                        + (
                            f"margin {margin} fails, but margin {best[1]} succeeds."
                            if type(high) is bool or not picks
                            else (
                                f"{picks.spec.kind}s go from {abs(best[0])} at margin {best[1]}"
                                f" to {abs(high)} at margin {margin}."
                            )
                        )
                    )
                    return
                best = max(best or (low, margin), (low, margin))

    def _follow(self, inputs: Inputs) -> None:
        start = {name: self.check.blanks[name] for name in self.check.spec.tallies}
        try:
            shares = steady_shares(self.check, inputs | start, None)
            chain = explore(self.check, inputs | start, None, shares)
            self.draws += 20 * len(chain)
            self.endings -= {-1 - target for targets, _, _ in chain for target in targets}
            parts(chain)
        except LimitError as error:
            self.heavy += 1
            if self.tried == 1:
                self.found["endless"] = f"{self._at(inputs)}: {error}"
        except Refused as error:
            self.found.setdefault("endless", f"{self._at(inputs | start)}: {error}")
        except RollwrightError as error:
            self.found.setdefault("error", f"{self._at(inputs)}, a formula fails: {error}")
