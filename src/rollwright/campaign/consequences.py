"""What follows from a roll: costs, effects, picks and tallies, now or when it is revealed."""

from copy import deepcopy

from rollwright import names
from rollwright.campaign.model import Challenge, Event, Held, PendingPick, Roll, RollState
from rollwright.campaign.secrecy import keeps_difficulty
from rollwright.campaign.transaction import Transaction
from rollwright.rules import play
from rollwright.rules.character.attempt import stake_changes
from rollwright.rules.effects import Change
from rollwright.rules.picks import picked_changes
from rollwright.rules.verdict import Verdict


def verdicts(roll: Roll) -> list[Verdict]:
    """The verdict of each side."""
    return [each for each in (roll.verdict, roll.verdict and roll.verdict.opponent) if each]


class Aftermath:
    """One roll's state while a command works on it. `keep` stores it."""

    def __init__(self, tx: Transaction, event: Event, state: RollState) -> None:
        self.tx, self.id, self.roll, self.state = tx, event.id, event.rolls[0], state
        self.held: Held = tx.store.get(f"held:{event.id}") or Held()

    def keep(self) -> None:
        self.tx.put(f"roll:{self.id}", self.state)
        waiting = self.state.secrecy != "open" and not self.state.replaced
        self.tx.put(f"held:{self.id}", self.held if waiting else None)

    def pay(self, key: str, costs: list[Change]) -> None:
        """Players know what a secret roll cost. Only a hidden one's cost waits."""
        if self.state.secrecy == "hidden" and key.startswith("pc:") and costs:
            self.held.costs.setdefault(key, []).extend(costs)
        else:
            self.tx.affect(key, costs)

    def affect(self, key: str, changes: list[Change]) -> list[Change]:
        """Change a sheet, or hold the change back. Gives how to reverse what was done."""
        if self.state.secrecy != "open" and key.startswith("pc:") and changes:
            self.held.changes.setdefault(key, []).extend(changes)
            return []
        return self.tx.affect(key, changes, self.id)

    def follow(self) -> None:
        """Everything but the costs."""
        tx, roll = self.tx, self.roll
        for index, (side, verdict) in enumerate(zip(roll.sides, verdicts(roll), strict=False)):
            changes = verdict.changes + picked_changes(verdict.offer)
            if (
                roll.stake
                and not index
                and not roll.challenge
                and (sheet := tx.store.get(side.key))
            ):
                changes += stake_changes(tx.rules, sheet, roll.stake, verdict)
            self.affect(side.key, changes)
            if verdict.offer and verdict.offer.picked is None:
                chooser = roll.target if verdict.offer.by == "target" and roll.target else side.key
                tx.put(f"pick:{self.id}:{index}", PendingPick(self.id, index, chooser))
        if challenge := self.challenge():
            self._advance(challenge)

    def challenge(self) -> Challenge | None:
        found: Challenge | None = self.tx.store.get(f"challenge:{names.fold(self.roll.challenge)}")
        if found is None:
            return None
        check = self.tx.book.checks.get(found.check)  # The rules may have changed.
        return found if check and found.score.keys() == set(check.spec.tallies) else None

    def _advance(self, challenge: Challenge) -> None:
        verdict, secrecy = verdicts(self.roll)[0], self.state.secrecy
        challenge.before_last = None
        challenge.before_last, challenge.last_roll = deepcopy(challenge), self.id
        challenge.inputs = verdict.inputs
        if not challenge.ending:
            challenge.score = self._step(challenge, challenge.score)
        if secrecy == "open":
            self._show(challenge)
        else:
            challenge.held[self.id] = secrecy
        self._settle(challenge)

    def _step(self, challenge: Challenge, score: dict[str, int]) -> dict[str, int]:
        return play.step(self.tx.book.find(challenge.check), verdicts(self.roll)[0], score)

    def _show(self, challenge: Challenge) -> None:
        key = self.roll.sides[0].key
        if key and key not in challenge.rollers:
            challenge.rollers.append(key)
        if self.roll.stake and key:
            challenge.stakes[key] = self.roll.stake
        if not self._ending(challenge, challenge.shown):
            challenge.shown = self._step(challenge, challenge.shown)
        if not (self.roll.sides[0].npc or self.state.hide_dc):
            challenge.shown_inputs = verdicts(self.roll)[0].inputs

    def _ending(self, challenge: Challenge, score: dict[str, int]) -> Verdict | None:
        check = self.tx.book.find(challenge.check)
        return play.ended(
            check, check.prepare(check.blanks | verdicts(self.roll)[0].inputs | score)
        )

    def _settle(self, challenge: Challenge) -> None:
        """See whether it has ended. Players are told no ending while they know rolls are held."""
        tx = self.tx
        challenge.ending = self._ending(challenge, challenge.score)
        if not challenge.held:
            challenge.shown = challenge.score
        was_over, waiting = challenge.shown_ending, "secret" in challenge.held.values()
        ending = challenge.shown_ending = (
            None if waiting else self._ending(challenge, challenge.shown)
        )
        changed = (ending and ending.outcome) != (was_over and was_over.outcome)
        for key in challenge.rollers if changed else ():
            tx.affect(key, challenge.paid.pop(key, []))
            if ending and (sheet := tx.store.get(key)):
                staked = stake_changes(tx.rules, sheet, challenge.stakes.get(key, ""), ending)
                if reversal := self.affect(key, ending.changes + staked):
                    challenge.paid[key] = reversal
        tx.put(f"challenge:{names.fold(challenge.name)}", challenge)

    def release(self) -> None:
        """Open the roll, and let what was held back happen."""
        challenge, state = self.challenge(), self.state
        # The roll shares its difficulty with a challenge that may still be keeping it back.
        shared = challenge and keeps_difficulty(challenge)
        state.secrecy, state.hide_dc = "open", bool(shared and state.secrecy != "open")
        for key, costs in self.held.costs.items():
            self.pay(key, costs)
        for key, changes in self.held.changes.items():
            self.affect(key, changes)
        if challenge and challenge.held.pop(self.id, None):
            self._show(challenge)
            challenge.last_roll, challenge.before_last = "", None
            self._settle(challenge)
