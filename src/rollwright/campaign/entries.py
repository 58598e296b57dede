"""The log as one seat may see it.

Each function here builds a new value from a list of what is allowed. None copies a value and
then blanks parts of it, so a field that is added later stays hidden until it is listed.
"""

from msgspec import Struct
from msgspec.structs import replace

from rollwright.campaign.model import Event, Roll, RollState, Secrecy, SheetNote, Side, is_public
from rollwright.campaign.reading import Reader
from rollwright.rules.effects import Change
from rollwright.rules.verdict import Drawn, Note, Offer, Verdict


class ShownRoll(Struct, omit_defaults=True):
    """With neither `verdict` nor `dice`, the viewer knows only that it happened."""

    title: str
    sides: list[Side]
    secrecy: Secrecy
    hide_dc: bool = False
    by_hand: bool = False
    replaced: bool = False
    account: str = ""
    rulings: list[str] = []
    verdict: Verdict | None = None
    dice: Drawn | None = None
    held: list[Change] = []
    single: bool = False
    """It stands, and was made on its own, so the GM can reveal, narrate or reroll it."""


class Entry(Struct, omit_defaults=True):
    id: str
    at: str
    by: str
    kind: str
    summary: str
    about: str = ""
    text: str = ""
    undone: bool = False
    rolls: list[ShownRoll] = []
    sheets: list[SheetNote] = []

    @property
    def gm_only(self) -> bool:
        return not is_public(self.id)


def entry(reader: Reader, event: Event, undone: bool) -> Entry:
    gm = reader.seat.gm
    assert gm or is_public(event.id)
    source = reader.original(event) if event.kind == "reveal" and not undone else event
    state = reader.store.get(f"roll:{source.id}") if source.rolls else None
    return Entry(
        event.id,
        event.at,
        event.by,
        event.kind,
        event.summary,
        event.about if gm or is_public(event.about) else "",
        event.text,
        undone,
        [_roll(reader, roll, state, source.id, undone) for roll in source.rolls],
        [note for note in event.sheets if gm or note.key.startswith("pc:")],
    )


def _roll(
    reader: Reader, roll: Roll, now: RollState | None, event_id: str, undone: bool
) -> ShownRoll:
    # Undoing a roll removes its state. It then goes back to being as secret as when it was made.
    state, gm = now or RollState(roll.secrecy, roll.hide_dc), reader.seat.gm
    shown = ShownRoll(roll.title, roll.sides, state.secrecy, state.hide_dc, replaced=state.replaced)
    shown.account, shown.single = state.account, now is not None and not (undone or state.replaced)
    verdict = roll.verdict and _with_picks(roll.verdict, state)
    if gm:
        shown.by_hand, shown.rulings, shown.verdict, shown.dice = (
            roll.by_hand,
            roll.rulings,
            verdict,
            roll.dice,
        )
        if state.secrecy != "open" and (held := reader.store.get(f"held:{event_id}")):
            shown.held = [
                c for group in (held.costs, held.changes) for each in group.values() for c in each
            ]
        return shown
    shown.sides = [
        Side(side.name, "npc:" if side.npc else side.key, side.skill, side.attribute)
        for side in roll.sides
    ]
    if not any(side.npc for side in roll.sides):
        shown.rulings = [
            "GM override" if state.hide_dc and line.startswith("GM override") else line
            for line in roll.rulings
        ]
    if state.secrecy == "open":
        shown.by_hand, shown.dice = roll.by_hand, roll.dice
        shown.verdict = verdict and for_players(
            verdict, roll.sides, state.hide_dc, roll.secrecy == "open"
        )
    return shown


def _with_picks(verdict: Verdict, state: RollState, side: int = 0) -> Verdict:
    if not state.picked:
        return verdict
    offer = verdict.offer
    return replace(
        verdict,
        offer=replace(offer, picked=state.picked[side])
        if offer and side in state.picked
        else offer,
        opponent=verdict.opponent and _with_picks(verdict.opponent, state, 1),
    )


def for_players(
    verdict: Verdict, sides: list[Side], hide_dc: bool, with_score: bool = True
) -> Verdict:
    """An open roll.

    An NPC's shows no numbers from its sheet, and a hidden DC nothing it touched.
    """
    veiled = set(verdict.telling) if hide_dc else set()
    itemised = not (sides and sides[0].npc)
    worded = ".text" not in veiled and (itemised or ".quotes" not in verdict.telling)
    totalled = ".total" not in veiled
    unseen = veiled | (set() if with_score else set(verdict.tallies))
    offer = verdict.offer

    def notes(items: list[Note]) -> list[Note]:
        return [Note(item.name, item.text if worded else "") for item in items]

    return Verdict(
        check=verdict.check,
        inputs={n: v for n, v in verdict.inputs.items() if itemised and n not in unseen},
        outcome=verdict.outcome,
        success=verdict.success,
        text=verdict.text if worded else "",
        dice=[each for each in verdict.dice if f".dice.{each.name}" not in veiled],
        total=verdict.total if totalled else None,
        total_parts=verdict.total_parts if totalled and itemised else [],
        target=verdict.target if itemised and not hide_dc else None,
        target_parts=verdict.target_parts if itemised and not hide_dc else [],
        margin=verdict.margin if itemised and not hide_dc else None,
        tags=notes(verdict.tags),
        offer=offer
        and Offer(
            offer.count,
            offer.kind,
            notes(offer.options),
            offer.ways,
            offer.by,
            offer.repeats,
            offer.picked,
        ),
        moves=verdict.moves if with_score else {},
        tallies=verdict.tallies if with_score else {},
        rolls=[for_players(each, sides, hide_dc) for each in verdict.rolls],
        standing=verdict.standing,
        opponent=verdict.opponent and for_players(verdict.opponent, sides[1:], hide_dc),
    )
