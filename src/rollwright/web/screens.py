"""The parts of a seat's screen, rendered from that seat's view and nothing else."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from threading import Lock

import msgspec

from rollwright.campaign.entries import Entry
from rollwright.campaign.view import View
from rollwright.report.sheets import layout, skill_line
from rollwright.rules.character.attempt import reads
from rollwright.rules.character.sheet import Sheet
from rollwright.web import limits
from rollwright.web.render import macro
from rollwright.web.rooms import short_hash

PAGE = 30
"""Log entries on a page."""

_KEPT = 3 * limits.STREAMS
_rendered: OrderedDict[object, str] = OrderedDict()
_lock = Lock()


def _remembered(view: View, data: object, render: Callable[[], str]) -> str:
    """Most changes leave most of a screen alone. `data` must hold all that `render` depends on."""
    key = (view.book, view.seat.gm, msgspec.msgpack.encode(data))
    if (html := _rendered.get(key)) is None:
        html = render()
    with _lock:
        _rendered[key] = html
        _rendered.move_to_end(key)
        if len(_rendered) > _KEPT:
            _rendered.popitem(last=False)
    return html


def sheet_html(view: View, key: str, sheet: Sheet) -> str:
    rules = view.book.sheets
    unheld = [
        skill_line(rules, sheet, name) for name in view.book.spec.skills if name not in sheet.skills
    ]
    rolled = next(
        (c.name for c in view.book.checks.values() if not c.skill and reads(rules, c, "rank")), ""
    )
    return macro("sheet", "sheet")(
        key, layout(rules, sheet), unheld, rolled, view.book, view.seat.gm
    )


def _actions_html(view: View, key: str, sheet: Sheet) -> str:
    rules, groups = view.book.sheets, dict[str, list[object]]()
    for check in view.book.checks.values():
        if check.skill or not check.endings:
            groups.setdefault(check.skill, []).append((check, view.obstacle(check, key)))
    ranks = {
        skill: max(
            (s.rank for name, s in sheet.skills.items() if name.partition(":")[0] == skill),
            default=0,
        )
        for skill in groups
    }
    ordered = sorted(groups, key=lambda skill: (bool(skill), -ranks[skill]))
    return macro("play", "actions")(
        key, layout(rules, sheet), [(s, ranks[s], groups[s]) for s in ordered], view.book
    )


def regions(view: View) -> dict[str, str]:
    table, sheets, party, book = view.table, view.sheets(), view.party(), view.book
    challenges = [(each, short_hash(str(each.question))) for each in view.challenges()]
    waiting = (table, view.requests(), view.picks(), challenges, party)
    found = {
        "heading": _remembered(
            view,
            ("heading", table.title, table.session),
            lambda: macro("play", "heading")(table, book),
        ),
        "now": _remembered(
            view, ("now", waiting), lambda: macro("play", "now")(*waiting, book, view.seat.gm)
        ),
    }

    def each_sheet(part: str, render: Callable[[View, str, Sheet], str]) -> str:
        fighting = table.encounter is not None
        return "".join(
            _remembered(view, (part, key, sheet, fighting), partial(render, view, key, sheet))
            for key, sheet in sheets.items()
        )

    if view.seat.gm:
        seats, notes = view.seats(), view.notes
        found["party"] = each_sheet("glance", _glance_html) or macro("gm", "nobody")()
        desk = (seats, party, notes, table.encounter is not None)
        found["desk"] = _remembered(view, ("desk", desk), lambda: macro("gm", "desk")(*desk, book))
    else:
        found["actions"] = each_sheet("actions", _actions_html) or macro("play", "no_character")()
        found["sheets"] = each_sheet("sheet", sheet_html)
    return found


def _glance_html(view: View, key: str, sheet: Sheet) -> str:
    rules = view.book.sheets
    return macro("gm", "glance")(key, layout(rules, sheet), rules.top_rank(sheet) > 1)


def card(view: View, entry: Entry) -> dict[str, str]:
    return {"id": entry.id, "html": macro("cards", "card")(entry, view.seat.gm)}


def changed_cards(view: View, entries: list[Entry]) -> list[dict[str, str]]:
    """The cards of earlier entries that `entries` have changed: revealed, picked for or undone."""
    seen, stack, cards = {each.id for each in entries}, [each.about for each in entries], []
    while stack:
        if (about := stack.pop()) and about not in seen:
            seen.add(about)
            entry = view.entry(about)
            cards.append(card(view, entry))
            stack += [entry.about] if entry.kind != "roll" or entry.undone else []
    return cards
