"""From what a seat says about a roll to what will be rolled, with the GM's terms laid over it."""

from typing import Any

from msgspec import Struct

from rollwright import names
from rollwright.campaign.model import Challenge, Request, Secrecy, Side
from rollwright.campaign.reading import Reader
from rollwright.campaign.secrecy import keeps_difficulty
from rollwright.errors import BrokenRule, Forbidden, Refused, RollwrightError
from rollwright.rules import opposed
from rollwright.rules.character.attempt import Attempt, attempt, forbidden_attribute
from rollwright.rules.character.changes import apply
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.inputs import as_number


class Intent(Struct, forbid_unknown_fields=True):
    """A roll that someone means to make. A request or a challenge supplies the check."""

    check: str = ""
    character: str = ""
    given: dict[str, Any] = {}
    """Inputs, and any `skill`, `specialty`, `attribute`, `stake` or stand-in."""
    request: str = ""
    challenge: str = ""
    opponent: str = ""
    """A character's name, or a number."""
    opponent_given: dict[str, Any] = {}
    secrecy: Secrecy | None = None
    hide_dc: bool = False
    override: bool = False
    reason: str = ""


class Roller(Struct):
    """One side of a roll, bound."""

    side: Side
    attempt: Attempt
    sheet: Sheet | None = None


class Bound(Struct):
    rollers: list[Roller]
    secrecy: Secrecy
    hide_dc: bool
    rulings: list[str] = []
    request: Request | None = None
    challenge: Challenge | None = None

    def sides(self) -> tuple[opposed.Sides, list[str]]:
        """Each side's prepared values, and any difficulties that the opponent stands in for."""
        first, *others = attempts = [roller.attempt for roller in self.rollers]
        if not others:
            return [(first.check, first.prepare())], []
        sides, stood_in = opposed.prepare(
            first.check, first.inputs, others[0].check, others[0].inputs
        )
        pairs = zip(sides, attempts, strict=True)
        return [
            (check, check.prepare(values | a.context)) for (check, values), a in pairs
        ], stood_in


def spelled(given: dict[str, Any]) -> dict[str, Any]:
    tidy = {names.identifier(name): value for name, value in given.items()}
    if len(tidy) < len(given):
        raise RollwrightError("An input is given twice, in different spellings.")
    return tidy


def bind(reader: Reader, intent: Intent) -> Bound:
    """Raises if the seat may not make this roll or the rules forbid it. Nothing is rolled."""
    gm = reader.seat.gm
    if not gm and (intent.opponent or intent.opponent_given or intent.override or intent.hide_dc):
        raise Forbidden(
            "Only the GM can run an opposed roll, hide a difficulty or override a rule."
        )
    request = reader.find_request(intent.request) if intent.request else None
    if request and request.proposed:
        raise Refused("The GM has not ruled on that yet.")
    name = request.challenge if request else intent.challenge
    challenge = reader.find_challenge(name)[1] if name else None
    check = (challenge and challenge.check) or (request and request.check) or intent.check
    if not check:
        raise RollwrightError("Say which check to roll.")
    terms = (challenge.given if challenge else {}) | (request.given if request else {})
    said = spelled(intent.given)
    given = terms | said if gm else said | terms
    first = roller(reader, check, intent.character, given)
    if request and first.side.key not in request.characters:
        raise Refused("That character has answered already, or was not asked.")
    bound = Bound([first], "open", intent.hide_dc, request=request, challenge=challenge)
    bound.hide_dc |= any(each.hide_dc for each in (request, challenge) if each)
    if not gm:
        usual = reader.usual_secrecy([first.attempt.check], request, challenge)
        veiled = bound.hide_dc or ((request or challenge) and usual != "open")
        _require_leave(
            first.attempt, terms, veiled and said.keys() & first.attempt.check.difficulty
        )
    if intent.opponent or intent.opponent_given:
        bound.rollers.append(_opponent(reader, first, intent))
    bound.secrecy = _secrecy(reader, bound, intent.secrecy)
    if challenge:
        _stand_at_score(bound, challenge)
    reason = (intent.reason and names.tidy(intent.reason, "reason", 300)) or (
        request.note if request else ""
    )
    _apply_rules(reader, bound, intent.override or bool(request and request.override), reason)
    return bound


def roller(reader: Reader, check_name: str, character: str, given: dict[str, Any]) -> Roller:
    check = reader.book.find(check_name)
    if not character:
        if not reader.seat.gm:
            raise Forbidden("Say which of your characters is rolling.")
        return Roller(Side(), Attempt(check=check, inputs=given))
    key, sheet = reader.own_sheet(character)
    found = attempt(reader.rules, check, sheet, given, encounter=reader.table.encounter is not None)
    return Roller(Side(sheet.name, key, found.skill, found.attribute, found.stand_in), found, sheet)


def _require_leave(found: Attempt, terms: dict[str, Any], difficulties: object) -> None:
    asks = [f"set {name}" for name in found.by_hand if name not in terms]
    asks += ["use another attribute"] * bool(found.usual and "attribute" not in terms)
    asks += ["put up a stake"] * bool(found.stake and "stake" not in terms)
    asks += ["change a hidden difficulty"] * bool(difficulties)
    if asks:
        raise Forbidden(f"It takes the GM's leave to {names.listing(asks)}. Ask the GM.")


def _opponent(reader: Reader, first: Roller, intent: Intent) -> Roller:
    given, number = spelled(intent.opponent_given), as_number(intent.opponent)
    check, general = first.attempt.check, reader.book.spec.action
    skill = names.fold(str(given.get("skill", check.skill)).partition(":")[0])
    # An action has its own skill, so another skill answers it with the check behind all actions.
    differs = check.skill and skill != check.skill and general in reader.book.checks
    name = str(given.pop("check", general if differs else check.name))
    if number is not None:
        given = opposed.made_up(reader.book.find(name), number) | given
    elif (
        intent.opponent
        and name == first.attempt.check.name
        and not given.keys() & {"skill", "attribute"}
    ):
        # Unless told otherwise, the opponent answers like with like.
        said = spelled(intent.given)
        given |= {"skill": first.side.skill} if first.side.skill and not first.side.stand_in else {}
        given |= (
            {"attribute": said["attribute"]}
            if "attribute" in said and not first.attempt.usual
            else {}
        )
    other = roller(reader, name, intent.opponent if number is None else "", given)
    if other.side.key and other.side.key == first.side.key:
        raise Refused(f"{other.side.name} cannot be on both sides of a roll.")
    for each in (first, other):
        opposed.measure(each.attempt.check)
    return other


def _secrecy(reader: Reader, bound: Bound, wanted: Secrecy | None) -> Secrecy:
    first, challenge = bound.rollers[0], bound.challenge
    if challenge and challenge.secrecy == "hidden":
        return "hidden"
    checks = [each.attempt.check for each in bound.rollers]
    usual = reader.usual_secrecy(checks, bound.request, challenge)
    players = any(each.side.key.startswith("pc:") for each in bound.rollers)
    if first.side.npc and not (players or challenge):
        usual = "hidden"
    if wanted and wanted != usual and not reader.seat.gm and (usual, wanted) != ("open", "secret"):
        raise Forbidden(f"Only the GM can make that roll {wanted}.")
    return wanted or usual


def _stand_at_score(bound: Bound, challenge: Challenge) -> None:
    """An open roll is made from the score that players know, so it gives no held roll away."""
    held = bound.secrecy != "open"
    ending = challenge.shown_ending or (challenge.ending if bound.secrecy == "hidden" else None)
    if ending:
        raise Refused(f"{challenge.name} is over: {ending.outcome}.")
    score = challenge.score if held and not challenge.ending else challenge.shown
    bound.rollers[0].attempt.inputs |= score


def _apply_rules(reader: Reader, bound: Bound, override: bool, reason: str) -> None:
    for each, (check, values) in zip(bound.rollers, bound.sides()[0], strict=True):
        found = each.attempt
        broken = [forbidden_attribute(found), check.refusal(values)]
        try:
            if each.sheet:
                apply(reader.rules, each.sheet.copy(), found.spends + check.costs.changes(values))
        except Refused as short:
            broken.append(str(short))
        if any(broken) and not override:
            read = [name for that, why in check.requires for name in that.names | why.names]
            veiled = not reader.seat.gm and keeps_difficulty(bound)
            telling = veiled and check.space.behind(read) & check.difficulty
            raise BrokenRule(
                "The rules forbid that roll. Ask the GM." if telling else next(filter(None, broken))
            )
        bound.rulings += [f"GM override: {rule}" for rule in broken if rule]
        if each.sheet and (hint := reader.rules.near_miss(each.sheet, found.skill)):
            bound.rulings.append(hint)
        if found.usual:
            swap = f"{names.title(found.attribute)} in place of {names.title(found.usual)}"
            bound.rulings.append(f"{swap}: {reason}" if reason else swap)
        if typed := [name for name in found.by_hand if name in reader.rules.supplies[check]]:
            bound.rulings.append(f"Set by the GM, not the sheet: {', '.join(typed)}")
        bound.rulings += [f"{names.title(found.stand_in)}: {each.entry}" for each in found.spends]
        if found.stake:
            listed = reader.book.spec.stakes.get(found.stake)
            bound.rulings.append(f"Stake: {(listed and listed.about) or found.stake}")
    if reason and not bound.request and not any(each.attempt.usual for each in bound.rollers):
        bound.rulings.append(reason)
