"""Commands that roll, and those that follow a roll up."""

from msgspec.structs import replace

from rollwright import names
from rollwright.campaign.binding import Bound, Intent, Roller, bind
from rollwright.campaign.commands.base import Command, prose
from rollwright.campaign.consequences import Aftermath, verdicts
from rollwright.campaign.model import PendingPick, Roll, RollState, Secrecy, Side
from rollwright.campaign.taking_back import take_back
from rollwright.campaign.transaction import Transaction
from rollwright.dice.faces import Faces
from rollwright.dice.notation import read
from rollwright.dice.roller import roll_tree
from rollwright.errors import Forbidden, Refused, RollwrightError
from rollwright.rules import opposed, picks, play
from rollwright.rules.character.attempt import Attempt
from rollwright.rules.verdict import Drawn, Verdict


def _faces(tx: Transaction, dice: list[int] | None, secrecy: Secrecy) -> Faces:
    if dice is not None and secrecy != "open" and not tx.seat.gm:
        raise Forbidden("You may not see this roll, so it cannot be made with your own dice.")
    return tx.faces(dice)


def _record(tx: Transaction, roll: Roll, state: RollState, about: str = "") -> Aftermath:
    who = " and ".join(side.name for side in roll.sides if side.name) or tx.seat.name
    verb = ("reroll" if about else "roll") + "s" * (sum(bool(s.name) for s in roll.sides) < 2)
    roll = replace(roll, secrecy=state.secrecy, hide_dc=state.hide_dc)
    event = tx.log(
        "roll",
        f"{who} {verb} {roll.title}",
        public=state.secrecy != "hidden",
        about=about,
        rolls=[roll],
    )
    return Aftermath(tx, event, state)


def _free_dice(expression: str, faces: Faces) -> Drawn:
    rolled = roll_tree(read(expression), faces)
    faces.finish()
    return Drawn("", names.printable(rolled.expression), rolled.pools, rolled.total)


class RollDice(Command):
    """A free roll in dice notation."""

    for_players = True

    expression: str
    character: str = ""
    secrecy: Secrecy | None = None
    dice: list[int] | None = None

    def run(self, tx: Transaction) -> None:
        key, sheet = tx.own_sheet(self.character) if self.character else ("", None)
        secrecy = self.secrecy or ("hidden" if sheet and sheet.npc else "open")
        if secrecy == "hidden":
            tx.require_gm("make a hidden roll")
        drawn = _free_dice(self.expression, _faces(tx, self.dice, secrecy))
        side = Side(sheet.name, key) if sheet else Side()
        _record(
            tx, Roll("dice", [side], dice=drawn, by_hand=self.dice is not None), RollState(secrecy)
        ).keep()


def _judge(bound: Bound, faces: Faces) -> Verdict:
    sides, stood_in = bound.sides()
    if len(sides) > 1:
        verdict = opposed.contest(sides, stood_in, faces)
    else:
        verdict = (play.roll_once if bound.challenge else play.play)(*sides[0], faces)
    faces.finish()
    return replace(
        verdict, opponent=verdict.opponent and picks.settle(verdict.opponent, faces.chance)
    )


class Check(Command):
    """Roll a check. `pick` lists the options wanted most.

    `target` is who it is aimed at: a character, or GM for any NPC whose picks the GM should make.
    """

    for_players = True

    intent: Intent
    dice: list[int] | None = None
    pick: list[str] = []
    way: str | None = None
    target: str = ""

    def insisting(self) -> str:
        return "" if self.intent.override else "intent.override"

    def run(self, tx: Transaction) -> None:
        bound = bind(tx, self.intent)
        first, check = bound.rollers[0], bound.rollers[0].attempt.check
        target = self.target and (
            "npc:" if names.fold(self.target) == "gm" else tx.find_sheet(self.target)[0]
        )
        chooser = (
            target if target and check.picks and check.picks.spec.by == "target" else first.side.key
        )
        if (
            (self.pick or self.way)
            and not tx.seat.gm
            and (bound.secrecy != "open" or not tx.plays(chooser))
        ):
            raise Forbidden("These picks are not yours to make.")
        faces = _faces(tx, self.dice, bound.secrecy)
        roll = Roll(
            bound.challenge.name if bound.challenge else check.title,
            [each.side for each in bound.rollers],
            picks.settle(_judge(bound, faces), faces.chance, self.pick, self.way),
            by_hand=self.dice is not None,
            rulings=bound.rulings,
            stake=first.attempt.stake,
            challenge=bound.challenge.name if bound.challenge else "",
            target=target,
        )
        after = _record(tx, roll, RollState(bound.secrecy, bound.hide_dc))
        for each, verdict in zip(bound.rollers, verdicts(roll), strict=True):
            after.pay(each.side.key, each.attempt.spends + verdict.costs)
        after.follow()
        after.keep()
        if (request := bound.request) and bound.secrecy != "hidden":
            request.characters.remove(first.side.key)
            tx.put(f"request:{request.id}", request if request.characters else None)


class Reroll(Command):
    """Roll again with the same numbers.

    The first roll's effects are taken back; its cost is not.
    """

    roll: str
    dice: list[int] | None = None

    def run(self, tx: Transaction) -> None:
        event, state = tx.find_roll(self.roll)
        roll, faces, first = event.rolls[0], tx.faces(self.dice), Aftermath(tx, event, state)
        if state.replaced:
            raise Refused("That roll has been rerolled already. Reroll the newer one.")
        if roll.challenge and tx.find_challenge(roll.challenge)[1].last_roll != event.id:
            raise Refused(
                "In a challenge, only the latest roll can be rerolled, and not after a reveal."
            )
        challenge, unpaid = take_back(first), first.held.costs
        first.keep()
        if roll.dice:
            roll = replace(roll, dice=_free_dice(roll.dice.notation, faces))
        else:
            rollers = [
                _again(tx, side, v) for side, v in zip(roll.sides, verdicts(roll), strict=True)
            ]
            bound = Bound(rollers, state.secrecy, state.hide_dc, challenge=challenge)
            roll = replace(roll, verdict=picks.settle(_judge(bound, faces), faces.chance))
        roll = replace(roll, by_hand=self.dice is not None)
        after = _record(
            tx, roll, RollState(state.secrecy, state.hide_dc), state.shown_in or event.id
        )
        after.held.costs = unpaid
        after.follow()
        after.keep()


def _again(tx: Transaction, side: Side, verdict: Verdict) -> Roller:
    check = tx.rules.stand_ins.get((side.stand_in, verdict.check)) or tx.book.find(verdict.check)
    inputs: dict[str, object] = dict(verdict.inputs)
    return Roller(
        side, Attempt(check=check, inputs=inputs, skill=side.skill, attribute=side.attribute)
    )


class Pick(Command):
    """Make a roll's pending picks. In an opposed roll, `side` 1 is the opponent."""

    for_players = True

    roll: str
    options: list[str] = []
    way: str | None = None
    side: int | None = None

    def run(self, tx: Transaction) -> None:
        event, state = tx.find_roll(self.roll)
        keys = [
            f"pick:{event.id}:{side}" for side in ((0, 1) if self.side is None else (self.side,))
        ]
        pending: list[PendingPick] = [each for key in keys if (each := tx.store.get(key))]
        mine = [each for each in pending if tx.may_pick(each, state)]
        if not mine:
            raise Refused("There is nothing for you to pick on that roll.")
        index, roll, after = mine[0].side, event.rolls[0], Aftermath(tx, event, state)
        offer = verdicts(roll)[index].offer
        assert offer is not None
        offer = picks.take(offer, self.options, self.way, tx.system_faces.chance)
        state.picked[index] = offer.picked or []
        after.affect(roll.sides[index].key, picks.picked_changes(offer))
        after.keep()
        tx.put(f"pick:{event.id}:{index}", None)
        chosen = names.listing(map(names.title, state.picked[index]))
        whose = f" for {roll.sides[index].name}" if roll.sides[index].name else ""
        tx.log(
            "pick",
            f"Picked{whose}: {chosen}",
            public=state.secrecy == "open",
            about=state.shown_in or event.id,
        )


class Reveal(Command):
    """Show players a secret or hidden roll, or its difficulty. What was held back now happens."""

    roll: str

    def run(self, tx: Transaction) -> None:
        event, state = tx.find_roll(self.roll)
        if state.secrecy == "open" and not state.hide_dc:
            raise Refused("Nothing about that roll is hidden.")
        if state.replaced:
            raise Refused("That roll was rerolled. Reveal the newer one.")
        roll = event.rolls[0]
        challenge = (
            tx.store.get(f"challenge:{names.fold(roll.challenge)}") if roll.challenge else None
        )
        if challenge and challenge.secrecy == "hidden":
            raise Refused(f"Players do not know of {challenge.name}. Reveal the challenge first.")
        revealing = tx.log("reveal", f"Revealed: {event.summary}", about=event.id)
        if state.secrecy == "hidden":
            state.shown_in = revealing.id
        after = Aftermath(tx, event, state)
        after.release()
        after.keep()


class Say(Command):
    """Put words in the log. With `about`, they are the GM's account of a secret roll."""

    for_players = True

    text: str
    about: str = ""
    private: bool = False

    def run(self, tx: Transaction) -> None:
        text = prose(self.text)
        if not text:
            raise RollwrightError("There is nothing to say.")
        if self.about or self.private:
            tx.require_gm("narrate a roll or keep a private note")
        about = ""
        if self.about:
            event, state = tx.find_roll(self.about)
            about = state.shown_in or event.id
            if not self.private:
                tx.put(f"roll:{event.id}", replace(state, account=text))
        summary = (
            "GM's note"
            if self.private
            else "The GM narrates"
            if tx.seat.gm
            else f"{tx.seat.name} says"
        )
        tx.log("say", summary, public=not self.private, about=about, text=text)
