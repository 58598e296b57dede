"""Commands that move the game on: encounters, turns and the end of a game session."""

from rollwright import names
from rollwright.campaign.commands.base import Command
from rollwright.campaign.model import Encounter, Roll, Side, Turn
from rollwright.campaign.reading import keys_by_name
from rollwright.campaign.transaction import Transaction
from rollwright.dice.faces import Faces
from rollwright.dice.notation import settle
from rollwright.dice.roller import roll_tree
from rollwright.errors import LimitError, Refused, RollwrightError
from rollwright.rules import play
from rollwright.rules.character import advancement
from rollwright.rules.character.attempt import progress_test
from rollwright.rules.character.sheet import Sheet

IN_ORDER = 100


def _happen(tx: Transaction, event: str, key: str) -> None:
    if sheet := key and tx.store.get(key):
        values = tx.rules.values(sheet, encounter=tx.table.encounter is not None)
        tx.affect(key, changes := tx.rules.events[event].changes(values))
        # A hidden roll's cost was owed from points that have now been replaced.
        renewed = {change.target for change in changes if change.verb in ("clear", "set")}
        for place, held in tx.store.scan("held").items() if renewed else ():
            if any(cost.target in renewed for cost in held.costs.get(key, ())):
                held.costs[key] = [cost for cost in held.costs[key] if cost.target not in renewed]
                tx.put(place, held)


def _turns(tx: Transaction, written: list[str]) -> list[Turn]:
    """Characters by name. Any other name is someone with no sheet."""
    sheets = tx.sheets()
    keys = keys_by_name(sheets)
    turns = []
    for each in written or [key for key in sheets if key.startswith("pc:")]:
        key = each if each in sheets else keys.get(names.match(each, keys) or "")
        turns.append(Turn(sheets[key].name, key) if key else Turn(names.tidy(each, "name")))
    if not turns or len(set(turns)) < len(turns):
        raise RollwrightError("Name who is in the encounter, each once.")
    if len(turns) > IN_ORDER:
        raise LimitError(f"The limit is {IN_ORDER} in one encounter.")
    return turns


def _running(tx: Transaction) -> Encounter:
    if tx.table.encounter is None:
        raise Refused("No encounter is under way.")
    return tx.table.encounter


class StartEncounter(Command):
    """With no names it holds every player character. The rulebook's initiative sets the order."""

    order: list[str] = []
    keep_order: bool = False

    def run(self, tx: Transaction) -> None:
        if tx.table.encounter:
            raise Refused("An encounter is already under way. End it, or change its order.")
        turns, rule = _turns(tx, self.order), tx.rules.initiative

        def initiative(turn: Turn) -> int:
            assert rule is not None
            values = tx.rules.values((turn.key and tx.store.get(turn.key)) or Sheet(""))
            return roll_tree(settle(rule.node, values, rule.functions), tx.system_faces).total

        rolled = {turn: initiative(turn) for turn in turns if rule and not self.keep_order}
        turns.sort(key=lambda turn: -rolled.get(turn, 0))
        tx.table.encounter = Encounter(turns)
        tx.put("table", tx.table)
        for turn in turns:
            _happen(tx, "encounter_start", turn.key)
        _happen(tx, "turn_start", turns[0].key)
        # An NPC's total could give away a number on its sheet.
        shown = {t: f" ({n})" for t, n in rolled.items() if not t.key.startswith("npc:")}
        order = ", ".join(turn.name + shown.get(turn, "") for turn in turns)
        tx.log("encounter", f"An encounter begins: {order}")


class Reorder(Command):
    """Set who is in the encounter, and in what order."""

    order: list[str]

    def run(self, tx: Transaction) -> None:
        encounter, turns = _running(tx), _turns(tx, self.order)
        acting = encounter.order[encounter.turn % len(encounter.order)]
        for turn in turns:
            if turn not in encounter.order:
                _happen(tx, "encounter_start", turn.key)
        encounter.order, encounter.turn = turns, turns.index(acting) if acting in turns else 0
        tx.put("table", tx.table)
        tx.log("encounter", f"The order is now {', '.join(turn.name for turn in turns)}")


class NextTurn(Command):
    def run(self, tx: Transaction) -> None:
        encounter = _running(tx)
        encounter.turn = (encounter.turn + 1) % len(encounter.order)
        encounter.round += not encounter.turn
        tx.put("table", tx.table)
        turn = encounter.order[encounter.turn]
        _happen(tx, "turn_start", turn.key)
        tx.log("encounter", f"Round {encounter.round}: {turn.name}'s turn")


class EndEncounter(Command):
    def run(self, tx: Transaction) -> None:
        for turn in _running(tx).order:
            _happen(tx, "encounter_end", turn.key)
        tx.table.encounter = None
        tx.put("table", tx.table)
        tx.log("encounter", "The encounter ends")


class EndSession(Command):
    """Each marked skill gets its one test. `dice` runs through characters in order of name."""

    dice: list[int] | None = None

    def run(self, tx: Transaction) -> None:
        faces, rolls = tx.faces(self.dice), []
        for key, sheet in tx.store.scan("pc").items():
            rolls += self._tests(tx, key, sheet, faces)
            _happen(tx, "session_end", key)
        faces.finish()
        tx.log("session", f"Game session {tx.table.session} ends", rolls=rolls)
        tx.table.session += 1
        tx.put("table", tx.table)

    def _tests(self, tx: Transaction, key: str, sheet: Sheet, faces: Faces) -> list[Roll]:
        progress, rolls = tx.book.spec.progress, []
        if not (progress and progress.marks):
            return []
        for written in sheet.lists.pop(progress.marks, []):
            skill = names.match(written, sheet.skills) or written.lower()
            if advancement.why_no_progress(tx.rules, sheet, skill):
                continue
            gains = True
            if progress.test:
                test = progress_test(tx.rules, sheet, skill)
                verdict = play.play(test.check, test.prepare(), faces)
                gains = verdict.success == (progress.test.gains_on == "success")
                side = Side(sheet.name, key, attribute=test.attribute)
                title = f"to improve {names.title(skill)}"
                rolls.append(Roll(title, [side], verdict, by_hand=self.dice is not None))
            advancement.add_progress(tx.rules, sheet, skill, gains)
        tx.save(key, sheet, override=True)
        return rolls
