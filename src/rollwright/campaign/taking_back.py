"""Taking a roll's effects back for a reroll.

Effects do not simply subtract: two rolls may give one condition, or a later one may have healed it.
So what has happened to the sheet since is played again without them.
"""

from msgspec.structs import replace

from rollwright import names
from rollwright.campaign.consequences import Aftermath
from rollwright.campaign.model import Challenge, Effect
from rollwright.campaign.store import STANDING, Row, decode
from rollwright.campaign.transaction import Transaction
from rollwright.rules.character.changes import apply, reversal
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.effects import Change


def take_back(first: Aftermath) -> Challenge | None:
    """Undo everything but the costs. Gives the challenge as it stood before."""
    tx, state = first.tx, first.state
    rows = _since(tx, first.id)
    own = [effect for row in rows for effect in row.event.effects if effect.roll == first.id]
    for key in dict.fromkeys(effect.key for effect in own):
        if sheet := tx.store.get(key):
            targets = {c.target for effect in own if effect.key == key for c in effect.changes}
            changes = reversal(_without(tx, first.id, key, sheet, rows), sheet)
            tx.change(key, [change for change in changes if change.target in targets])
            tx.effects.append(Effect(key, roll=first.id))
    for key, changes in state.reversal.items():
        tx.affect(key, changes)
    state.replaced, state.reversal = True, {}
    for side in range(len(first.roll.sides)):
        tx.put(f"pick:{first.id}:{side}", None)
    challenge = first.challenge()
    if challenge and challenge.before_last:
        tx.put(f"challenge:{names.fold(challenge.name)}", challenge.before_last)
    return challenge and challenge.before_last


def _since(tx: Transaction, roll: str) -> list[Row]:
    """The events from `roll` on, and from any earlier roll that one of them took back."""
    rows: list[Row] = []
    start, stop = tx.store.seq_of(roll) or 0, tx.seq
    while start < stop:
        more = [*tx.store.rows(f"seq >= ? AND seq < ? AND {STANDING} ORDER BY seq", start, stop)]
        rows, stop = more + rows, start
        start = min([start, *(tx.store.seq_of(each) or start for each in _taken_back(more))])
    return rows


def _taken_back(rows: list[Row]) -> set[str]:
    return {effect.roll for row in rows for effect in row.event.effects if not effect.changes}


def _without(tx: Transaction, roll: str, key: str, now: Sheet, rows: list[Row]) -> Sheet:
    """A sheet's counters and lists, had `roll` and those already taken back done nothing."""
    gone, after = {roll, *_taken_back(rows)}, now
    steps: list[tuple[Sheet, list[Change]]] = []
    for row in reversed(rows):
        effects = [effect for effect in row.event.effects if effect.key == key]
        stored = next((image.value for image in row.images or () if image.key == key), None)
        if not (effects or stored):
            continue
        before: Sheet = decode(key, stored) if stored else after
        changes = [c for effect in effects if effect.roll not in gone for c in effect.changes]
        if all(effect.changes for effect in effects):
            # Whatever the effects do not explain was an edit, and is made again as it came out.
            every = [change for effect in effects for change in effect.changes]
            apply(tx.rules, explained := before.copy(), every, force=True)
            changes += reversal(after, explained)
        steps.append((before, changes))
        after = before
    played = after.copy()
    for before, changes in reversed(steps):
        played = replace(before, counters=played.counters, lists=played.lists)
        apply(tx.rules, played, changes, force=True)
    return played
