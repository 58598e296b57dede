"""What changed rules would mean for a campaign under way."""

from msgspec import Struct

from rollwright import names
from rollwright.campaign.reading import Reader
from rollwright.rules.character import legality
from rollwright.rules.character.changes import apply
from rollwright.rules.character.creation import default_score
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.effects import Change
from rollwright.rules.rulebook import Rulebook


class Conflict(Struct, frozen=True):
    name: str
    problem: str
    key: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.problem}"


def adapt(rules: SheetRules, sheet: Sheet) -> Sheet:
    """`sheet` with whatever the rules add. Nothing is taken away."""
    sheet, book = sheet.copy(), rules.book
    for name, attribute in book.attributes.items():
        sheet.attributes.setdefault(name, default_score(attribute))
    if book.character.level and sheet.level is None:
        sheet.level = book.character.level.min
    apply(rules, sheet, [Change("clear", n, 0) for n in book.counters if n not in sheet.counters])
    return sheet


def conflicts(reader: Reader, book: Rulebook) -> list[Conflict]:
    found = []
    for key, sheet in reader.sheets().items():
        adapted, known = adapt(book.sheets, sheet), legality.breaches(reader.rules, sheet)
        problems = [
            f"{names.title(name)} is new, and will start at {score}."
            for name, score in adapted.attributes.items()
            if name not in sheet.attributes
        ]
        problems += [
            b.message
            for k, b in legality.breaches(book.sheets, adapted).items()
            if b != known.get(k)
        ]
        found += [Conflict(sheet.name, problem, key) for problem in problems]
    for kind in ("challenge", "request"):
        for each in reader.store.scan(kind).values():
            old, new = reader.book.checks.get(each.check), book.checks.get(each.check)
            if new is None or (
                old and kind == "challenge" and old.spec.tallies != new.spec.tallies
            ):
                name = each.name if kind == "challenge" else f"Request {each.id}"
                found.append(
                    Conflict(
                        name,
                        f"{each.check} is gone or keeps score differently, so this cannot go on.",
                    )
                )
    return found
