"""Commands that set a roll up: the GM's requests, players' proposals, and named challenges."""

from typing import Any

from msgspec import field
from msgspec.structs import replace

from rollwright import names
from rollwright.campaign.binding import Intent, roller, spelled
from rollwright.campaign.commands.base import Command, prose
from rollwright.campaign.model import Challenge, Request, Secrecy
from rollwright.campaign.transaction import Transaction
from rollwright.errors import LimitError, Refused, RollwrightError
from rollwright.rules import play
from rollwright.rules.check import Check
from rollwright.rules.inputs import Given, as_number, describe, read_input

OPEN_AT_ONCE = 50


def _terms(tx: Transaction, check: Check, given: dict[str, Any]) -> dict[str, Given]:
    """Inputs that are fixed ahead of a roll, checked as far as they can be with no character."""
    terms: dict[str, Given] = {}
    for name, value in check.heeded(spelled(given)).items():
        naming = name in ("skill", "attribute", "specialty", "stake", *tx.book.spec.stand_ins)
        if (
            naming
            and name not in check.spec.refuses
            and (name not in check.inputs or as_number(value) is None)
        ):
            terms[name] = names.tidy(str(value), name, 200)
        else:
            terms[name] = read_input(check.input_name(name), check.inputs[name], value)
    if "attribute" in terms and "attribute" not in check.inputs:
        terms["attribute"] = names.find(
            str(terms["attribute"]), tx.book.spec.attributes, "attribute"
        )
    return terms


def _require_difficulty(check: Check, terms: dict[str, Given]) -> None:
    for name in sorted(check.difficulty - terms.keys() - check.defaults.keys()):
        raise RollwrightError(f"Set {name} ({describe(check.inputs[name])}) first.")


def _require_room(tx: Transaction, kind: str) -> None:
    if len(tx.store.scan(kind)) >= OPEN_AT_ONCE:
        raise LimitError(f"The limit is {OPEN_AT_ONCE} {kind}s at once. Close some first.")


def _draft(tx: Transaction, intent: Intent, characters: list[str]) -> tuple[Request, Check]:
    _require_room(tx, "request")
    if intent.opponent or intent.opponent_given:
        raise Refused(
            "The GM makes an opposed roll, for both sides. Roll it, and do not ask for it."
        )
    challenge = tx.find_challenge(intent.challenge)[1] if intent.challenge else None
    if challenge and challenge.secrecy == "hidden":
        raise Refused(f"Players do not know of {challenge.name}. Reveal the challenge first.")
    check = tx.book.find(challenge.check if challenge else intent.check)
    request = Request(
        "", check.name, characters, _terms(tx, check, intent.given), note=prose(intent.reason, 300)
    )
    request.challenge = challenge.name if challenge else ""
    for key in characters:
        roller(tx, check.name, key, request.given | _blanks(tx, check, request))
    return request, check


def _blanks(tx: Transaction, check: Check, request: Request) -> dict[str, Given]:
    """Stand-ins for what the player will still choose, so that the rest can be checked now."""
    wanted = [n for n in tx.rules.supplies[check] if n not in {*check.defaults, *request.given}]
    blanks = {name: check.blanks[name] for name in wanted}
    return blanks | ({"skill": check.skill} if check.skill and "skill" not in request.given else {})


def _post(tx: Transaction, request: Request, summary: str, about: str = "") -> None:
    request.id = tx.log("request", summary, about=about, text=request.note).id
    tx.put(f"request:{request.id}", request)


def _set_terms(tx: Transaction, request: Request, check: Check, intent: Intent) -> None:
    if intent.secrecy == "hidden":
        raise Refused(
            "Players know of a roll that they are asked for. Make it secret, or roll it yourself."
        )
    fixed = tx.find_challenge(request.challenge)[1].given if request.challenge else {}
    _require_difficulty(check, fixed | request.given)
    request.secrecy, request.hide_dc, request.override = (
        intent.secrecy,
        intent.hide_dc,
        intent.override,
    )


class Ask(Command):
    """Ask for a roll from some player characters, or from all of them."""

    intent: Intent
    characters: list[str] = []

    def run(self, tx: Transaction) -> None:
        named = self.characters or ([self.intent.character] if self.intent.character else [])
        sheets = dict(map(tx.find_sheet, named)) or tx.store.scan("pc")
        if not sheets or any(sheet.npc for sheet in sheets.values()):
            raise Refused("Only player characters can be asked to roll.")
        request, check = _draft(tx, self.intent, list(sheets))
        _set_terms(tx, request, check, self.intent)
        who = names.listing(sheet.name for sheet in sheets.values()) if named else "everyone"
        _post(tx, request, f"The GM asks {who} for {request.challenge or check.title}")


class Propose(Command):
    """Ask the GM for a swap, a stake, a difficulty or anything else that takes the GM's leave."""

    for_players = True

    intent: Intent

    def run(self, tx: Transaction) -> None:
        key, sheet = tx.own_sheet(self.intent.character)
        if sheet.npc:
            raise Refused("Only player characters propose rolls.")
        intent = self.intent
        asked = tx.find_request(intent.request) if intent.request else None
        if asked:
            intent = Intent(
                asked.check, given=intent.given, challenge=asked.challenge, reason=intent.reason
            )
        request, check = _draft(tx, intent, [key])
        request.proposed = True
        wants = [
            f"{n} {request.given[n]}" for n in ("skill", "attribute", "stake") if n in request.given
        ]
        if asked and key in asked.characters:
            # It takes the place of what the GM asked for, and keeps the GM's terms and secrets.
            request.given = asked.given | {
                n: v for n, v in request.given.items() if n not in check.difficulty
            }
            request.secrecy, request.hide_dc = asked.secrecy, asked.hide_dc
            request.instead_of = asked.instead_of or replace(asked, characters=[key])
            asked.characters.remove(key)
            tx.put(f"request:{asked.id}", asked if asked.characters else None)
        with_what = f" with {names.listing(wants)}" if wants else ""
        _post(
            tx, request, f"{sheet.name} asks to roll {request.challenge or check.title}{with_what}"
        )


class Rule(Command):
    """Allow a proposal, on the terms in `intent`, or turn it down. Also withdraws a request."""

    request: str
    allow: bool = True
    intent: Intent = field(default_factory=Intent)

    def run(self, tx: Transaction) -> None:
        request = tx.find_request(self.request)
        tx.put(f"request:{request.id}", None)
        if not self.allow:
            if request.proposed and (asked := request.instead_of):
                waiting = tx.store.get(f"request:{asked.id}")
                asked.characters += waiting.characters if waiting else []
                tx.put(f"request:{asked.id}", asked)
            summary = "The GM says no" if request.proposed else "The GM withdraws a request"
            tx.log("request", summary, about=request.id, text=prose(self.intent.reason, 300))
            return
        if not request.proposed:
            raise Refused("That is the GM's own request, so there is nothing to allow.")
        check, secrecy, hide_dc = tx.book.find(request.check), request.secrecy, request.hide_dc
        request.given |= _terms(tx, check, self.intent.given)
        request.proposed, request.instead_of = False, None
        _set_terms(tx, request, check, self.intent)
        request.secrecy, request.hide_dc = request.secrecy or secrecy, request.hide_dc or hide_dc
        name = tx.find_sheet(request.characters[0])[1].name
        _post(
            tx,
            request,
            f"The GM allows it: {name} may roll {request.challenge or check.title}",
            request.id,
        )


class StartChallenge(Command):
    """Begin a named challenge.

    `given` fixes its difficulty and anything else that all rolls share.
    """

    name: str
    given: dict[str, Any] = {}
    check: str = ""
    secrecy: Secrecy = "open"
    hide_dc: bool = False

    def run(self, tx: Transaction) -> None:
        kinds = [name for name, check in tx.book.checks.items() if check.endings]
        if not kinds:
            raise Refused(f"{tx.book.title} has no challenges.")
        check = tx.book.checks[names.find(self.check or kinds[0], kinds, "kind of challenge")]
        name, terms = names.tidy(self.name, "challenge's name"), _terms(tx, check, self.given)
        if tx.store.get(key := f"challenge:{names.fold(name)}"):
            raise Refused(
                f"There is already a challenge called {name}. Close it, or use another name."
            )
        _require_room(tx, "challenge")
        _require_difficulty(check, terms)
        score = {n: int(terms.pop(n, check.defaults.get(n, 0))) for n in check.spec.tallies}
        play.require_open(check, check.prepare(check.blanks | terms | score))
        tx.put(key, Challenge(name, check.name, terms, score, score, self.secrecy, self.hide_dc))
        tx.log("challenge", f"A challenge begins: {name}", public=self.secrecy != "hidden")


class RevealChallenge(Command):
    """Let players know of a hidden challenge, and see a hidden difficulty.

    Its rolls stay as they are.
    """

    name: str

    def run(self, tx: Transaction) -> None:
        key, challenge = tx.find_challenge(self.name)
        if challenge.secrecy == "open" and not challenge.hide_dc:
            raise Refused("Nothing about that challenge is hidden.")
        challenge.secrecy, challenge.hide_dc = "open", False
        challenge.last_roll, challenge.before_last = "", None
        tx.put(key, challenge)
        tx.log("challenge", f"The challenge is in the open: {challenge.name}")


class CloseChallenge(Command):
    """Take a challenge off the table, ended or not."""

    name: str

    def run(self, tx: Transaction) -> None:
        key, challenge = tx.find_challenge(self.name)
        tx.put(key, None)
        for place, request in tx.store.scan("request").items():
            if request.challenge == challenge.name:
                tx.put(place, None)
        tx.log(
            "challenge",
            f"The challenge is put away: {challenge.name}",
            public=challenge.secrecy != "hidden",
        )
