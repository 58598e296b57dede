"""A request for odds as plain data, so that it can be handed to another process."""

from typing import TYPE_CHECKING

from msgspec import Struct

from rollwright.rules.check import Check
from rollwright.rules.inputs import Given
from rollwright.rules.rulebook import Rulebook

if TYPE_CHECKING:
    from rollwright.rules.odds.result import Odds


class Question(Struct, omit_defaults=True):
    """A check with its inputs already bound."""

    check: str
    inputs: dict[str, Given]
    stand_in: str = ""
    opponent: "Question | None" = None

    def find(self, book: Rulebook) -> Check:
        return book.sheets.stand_ins.get((self.stand_in, self.check)) or book.find(self.check)

    def answer(self, book: Rulebook) -> "Odds":
        from rollwright.rules.odds.challenge import weigh_challenge
        from rollwright.rules.odds.contest import weigh_contest
        from rollwright.rules.odds.single import weigh_rows

        check, other = self.find(book), self.opponent
        if other:
            return weigh_contest(check, self.inputs, other.find(book), other.inputs, None)
        if check.endings:
            return weigh_challenge(check, self.inputs, None)
        return next(weigh_rows(check, [self.inputs], {}, None))
