"""Taking a roll's effects back for a reroll, without losing what has happened since."""

from contextlib import suppress

from rollwright import names
from rollwright.campaign.consequences import Aftermath, verdicts
from rollwright.campaign.model import Challenge
from rollwright.campaign.store import STANDING, decode
from rollwright.errors import Refused
from rollwright.rules.effects import Change


def take_back(first: Aftermath) -> Challenge | None:
    """Undo everything but the costs. Gives the challenge as it stood before."""
    tx = first.tx
    first.state.replaced = True
    for key, reversal in first.state.reversal.items():
        tx.affect(key, [change for change in reversal if not _outlived(first, key, change)])
    first.state.reversal = {}
    for side in range(len(first.roll.sides)):
        tx.put(f"pick:{first.id}:{side}", None)
    challenge = first.challenge()
    if challenge and challenge.before_last:
        tx.put(f"challenge:{names.fold(challenge.name)}", challenge.before_last)
    return challenge and challenge.before_last


def _outlived(first: Aftermath, key: str, removal: Change) -> bool:
    """Whether a list entry that the roll gave now has another reason to be there."""
    tx, spec = first.tx, first.tx.book.spec.lists.get(removal.target)
    if removal.verb != "clear" or (spec and spec.repeats):
        return False
    seen = False
    for row in tx.store.rows(f"seq > ? AND {STANDING} ORDER BY seq", tx.store.seq_of(first.id)):
        for image in row.images or ():
            if image.key == key and image.value:
                entries = decode(key, image.value).lists.get(removal.target, [])
                if names.match(removal.entry, entries) is not None:
                    seen = True
                elif seen:
                    return True  # It went, so any that is there now came from something else.
        with suppress(Refused):
            event = row.event
            later, state = tx.find_roll(event.about if event.kind == "pick" else event.id)
            if later.id != first.id and _inherits(Aftermath(tx, later, state), key, removal):
                return True
    return False


def _inherits(later: Aftermath, key: str, removal: Change) -> bool:
    """Whether `later` gave the entry too. If so, taking it off is left to a reroll of that."""

    def gives(changes: list[Change]) -> bool:
        added = [c.entry for c in changes if c.verb == "add" and c.target == removal.target]
        return names.match(removal.entry, added) is not None

    state = later.state
    for index, (side, verdict) in enumerate(zip(later.roll.sides, verdicts(later.roll))):
        if side.key != key:
            continue
        if gives(verdict.costs) and not later.held.costs.get(key):
            return True
        if gives(later.effects(index)) and not state.replaced and not later.held.changes.get(key):
            if removal not in (reversal := state.reversal.setdefault(key, [])):
                reversal.append(removal)
                later.keep()
            return True
    return False
