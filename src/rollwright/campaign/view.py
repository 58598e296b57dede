"""A campaign as one seat may see it. Whatever leaves for a viewer is built here or in `entries`."""

from msgspec import Struct
from msgspec.structs import replace

from rollwright import names
from rollwright.campaign.binding import Bound, Intent, bind, roller
from rollwright.campaign.entries import Entry, entry, for_players
from rollwright.campaign.model import (
    Challenge,
    PendingPick,
    Request,
    Score,
    Seat,
    Secrecy,
    Side,
    Table,
)
from rollwright.campaign.reading import Reader
from rollwright.campaign.secrecy import keeps_difficulty
from rollwright.campaign.store import STANDING
from rollwright.errors import Forbidden, Missing, Refused, RollwrightError
from rollwright.rules.character.attempt import Attempt
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.check import Check
from rollwright.rules.inputs import Given
from rollwright.rules.question import Question
from rollwright.rules.verdict import Offer, Verdict


class ShownChallenge(Struct, omit_defaults=True):
    name: str
    check: str
    given: dict[str, Given]
    score: Score
    secrecy: Secrecy
    hide_dc: bool
    held: int = 0
    """How many rolls the viewer knows to be held back from players."""
    ending: Verdict | None = None
    players_see: Score | None = None
    question: Question | None = None
    """The odds from here, if the latest roller were to go on. None if the viewer may not know."""


class ShownPick(Struct):
    roll: str
    side: int
    title: str
    character: str
    chooser: str
    offer: Offer


class View:
    """Use it inside `Campaign.view`, which holds the file still while it is read."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._store = reader, reader.store
        self.seat, self.book, self._gm = reader.seat, reader.book, reader.seat.gm

    @property
    def table(self) -> Table:
        return self._reader.table

    @property
    def rules_text(self) -> str:
        """The campaign's rulebook as JSON, for `rulebook_from` in another process."""
        return self._store.image("rulebook").value or ""

    @property
    def notes(self) -> str:
        return (self._gm and self._store.get("notes")) or ""

    def seats(self) -> list[Seat]:
        return list(self._store.scan("seat").values())

    def sheets(self) -> dict[str, Sheet]:
        """The sheets that this seat plays, by key. For the GM, all of them."""
        if self._gm:
            return self._reader.sheets()
        return {key: sheet for key in self.seat.characters if (sheet := self._store.get(key))}

    def sheet(self, name: str) -> tuple[str, Sheet]:
        return self._reader.own_sheet(name)

    def may_open(self, key: str) -> bool:
        return self._reader.plays(key) and self._store.image(key).value is not None

    def party(self) -> dict[str, str]:
        """The names of the player characters, by key."""
        return {key: sheet.name for key, sheet in self._store.scan("pc").items()}

    def entry(self, event_id: str) -> Entry:
        return entry(self._reader, *self._reader.find_event(event_id))

    def log(
        self,
        *,
        last: int | None = None,
        before: str = "",
        after: str = "",
        character: str = "",
        advancement: bool = False,
    ) -> list[Entry]:
        """Entries from old to new. `last` keeps the newest, or the first `after` an id or 0."""
        where, arguments = ["1" if self._gm else "public = 1"], list[object]()
        order = "seq" if self._gm else "number"
        for event_id, compare in ((before, "<"), (after, ">")):
            if event_id and (event_id, compare) != ("0", ">"):
                found = self._reader.find_event(event_id)[0].id
                where.append(f"{order} {compare} ?")
                arguments.append(self._store.seq_of(found) if self._gm else int(found))
        if character or advancement:
            keys = (
                [self._reader.find_sheet(character)[0]]
                if character
                else list(self._reader.sheets())
            )
            kinds = "1" if advancement else "0, 1"
            marks = ", ".join("?" * len(keys))
            where.append(
                f"seq IN (SELECT seq FROM touches WHERE key IN ({marks}) AND advanced IN ({kinds}))"
            )
            arguments += keys
        sql = f"{' AND '.join(where)} ORDER BY {order} {'' if after else 'DESC'} LIMIT ?"
        events = self._store.events(sql, *arguments, -1 if last is None else min(last, 10**12))
        return [entry(self._reader, *each) for each in (events if after else reversed(events))]

    def last_change(self) -> Entry | None:
        """What the GM's undo would take back."""
        found = self._store.events(f"{STANDING} ORDER BY seq DESC LIMIT 1") if self._gm else []
        return entry(self._reader, *found[0]) if found else None

    def held(self, challenge: str = "") -> list[str]:
        """The ids of the rolls that are still to be revealed, oldest first."""
        ids = [key.partition(":")[2] for key in self._store.scan("held")] if self._gm else []
        if challenge:
            ids = list(self._reader.find_challenge(challenge)[1].held.keys() & ids)
        return sorted(ids, key=lambda each: self._store.seq_of(each) or 0)

    def revealable(self) -> list[str]:
        """The held rolls, but for those that would tell players of a challenge they never saw."""
        known = {c.name for c in self._reader.challenges().values() if c.secrecy != "hidden"}
        rolls = {each: self._reader.find_roll(each)[0].rolls[0] for each in self.held()}
        return [
            each
            for each, roll in rolls.items()
            if roll.secrecy != "hidden" or not roll.challenge or roll.challenge in known
        ]

    def picks(self) -> list[ShownPick]:
        """The picks that this seat can make now."""
        shown = []
        pending: PendingPick
        for pending in self._store.scan("pick").values():
            state = self._store.get(f"roll:{pending.roll}")
            if state and self._reader.may_pick(pending, state):
                seen = self.entry(state.shown_in or pending.roll)
                roll, chooser = (
                    seen.rolls[0],
                    self._store.get(pending.chooser) if pending.chooser else None,
                )
                verdict = roll.verdict.opponent if roll.verdict and pending.side else roll.verdict
                assert verdict is not None and verdict.offer is not None
                name, by = (
                    roll.sides[pending.side].name,
                    chooser.name if chooser and state.secrecy == "open" else "GM",
                )
                shown.append(ShownPick(seen.id, pending.side, roll.title, name, by, verdict.offer))
        return sorted(shown, key=lambda each: (len(each.roll), each.roll))

    def requests(self) -> list[Request]:
        shown = []
        request: Request
        for request in self._store.scan("request").values():
            if mine := [key for key in request.characters if self._reader.plays(key)]:
                given = self._terms(request.check, request.given, self._veiled(request))
                shown.append(
                    Request(
                        request.id,
                        request.check,
                        mine,
                        given,
                        request.proposed,
                        request.secrecy,
                        request.hide_dc,
                        request.note,
                        request.challenge,
                    )
                )
        return sorted(shown, key=lambda each: int(each.id))

    def _veiled(self, request: Request) -> bool:
        """Whether the roll that answers `request` will keep its difficulty from players."""
        challenge = self._store.get(f"challenge:{names.fold(request.challenge)}")
        check = self.book.checks.get(request.check)
        if not check or request.hide_dc or (challenge and challenge.hide_dc):
            return True
        return self._reader.usual_secrecy([check], request, challenge) != "open"

    def _terms(self, check: str, given: dict[str, Given], hide_dc: bool) -> dict[str, Given]:
        if self._gm or not hide_dc:
            return given
        known = self.book.checks.get(check)
        return {n: v for n, v in given.items() if known and n not in known.difficulty}

    def challenges(self) -> list[ShownChallenge]:
        return [self._challenge(each) for each in self._reader.challenges().values()]

    def challenge(self, name: str) -> ShownChallenge:
        return self._challenge(self._reader.find_challenge(name)[1])

    def _challenge(self, c: Challenge) -> ShownChallenge:
        given = self._terms(c.check, c.given, keeps_difficulty(c))
        shown = ShownChallenge(
            c.name, c.check, given, c.score if self._gm else c.shown, c.secrecy, c.hide_dc
        )
        if self._gm:
            shown.held, shown.ending, inputs = len(c.held), c.ending, c.inputs
            shown.players_see = c.shown if c.held and c.secrecy != "hidden" else None
        else:
            shown.held, inputs = sum(each == "secret" for each in c.held.values()), c.shown_inputs
            shown.ending = c.shown_ending and for_players(c.shown_ending, [Side(key="npc:")], True)
        check = self.book.checks.get(c.check)
        if check and not shown.ending and (self._gm or not (keeps_difficulty(c) or shown.held)):
            known = {
                n: v
                for n, v in (check.defaults | c.given | inputs | shown.score).items()
                if n in check.inputs
            }
            shown.question = (
                Question(check.name, known) if len(known) == len(check.inputs) else None
            )
        return shown

    def question(self, intent: Intent) -> Question | None:
        """What to ask the rulebook for the odds of a roll. None if the viewer may not know them.

        Raises as the roll itself would, so this also says why an action is forbidden.
        """
        bound: Bound = bind(self._reader, intent)
        if not self._gm and keeps_difficulty(bound):
            return None
        sides, _ = bound.sides()
        first, *others = [
            Question(check.name, {name: values[name] for name in check.inputs}, each.side.stand_in)
            for (check, values), each in zip(sides, bound.rollers, strict=True)
        ]
        if bound.challenge and self._gm and not bound.challenge.ending:
            first.inputs |= bound.challenge.score
        first.opponent = others[0] if others else None
        return first

    def numbers(self, check: str, character: str, given: dict[str, object]) -> Attempt:
        """A character's inputs to a check, unchecked, so that some may be ranges."""
        return roller(self._reader, check, character, given).attempt

    def obstacle(self, check: Check, character: str) -> str:
        """Why the rules forbid a character an action whatever its difficulty, or nothing."""
        supplied = self.book.sheets.supplies[check]
        given = {n: v for n, v in check.blanks.items() if n not in {*supplied, *check.defaults}}
        try:
            bind(self._reader, Intent(check.name, character, given))
        except Refused as refusal:
            return (
                ""
                if check.space.behind(n for r, _ in check.requires for n in r.names) & given.keys()
                else str(refusal)
            )
        except RollwrightError:
            pass  # Something is still to be chosen, so it is too soon to tell.
        return ""

    def candidates(self, intent: Intent) -> dict[str, Question | str]:
        """Each player character's odds at a task, as a question, or why they cannot try."""
        if not self._gm:
            raise Forbidden("Only the GM can compare the party.")
        found: dict[str, Question | str] = {}
        for key, name in self.party().items():
            try:
                found[name] = self.question(replace(intent, character=key)) or ""
            except Missing:
                raise
            except RollwrightError as error:
                found[name] = str(error)
        return found
