"""The dialogs: each is rendered from a seat's view and a query."""

from collections.abc import Callable, Mapping

import segno
from markupsafe import Markup

from rollwright import names
from rollwright.campaign.secrecy import keeps_difficulty
from rollwright.campaign.view import View
from rollwright.errors import Forbidden, Refused
from rollwright.rules.loading import built_in
from rollwright.web import forms, screens
from rollwright.web.render import macro
from rollwright.web.site import Visitor

Query = Mapping[str, str]


def roll(view: View, query: Query) -> str:
    """The form for a check, on its own or for a request, a proposal or a challenge."""
    book, gm = view.book, view.seat.gm
    request = next((each for each in view.requests() if each.id == query.get("request")), None)
    if query.get("request") and request is None:
        raise Refused("That request has already been answered or withdrawn.")
    name = (request and request.challenge) or query.get("challenge")
    challenge = view.challenge(name) if name else None
    check = book.find(
        (challenge and challenge.check)
        or (request and request.check)
        or query.get("check")
        or next(iter(book.checks))
    )
    sheets = {
        key: each for key, each in view.sheets().items() if not request or key in request.characters
    }
    who = query.get("character") or ("*" if gm and not request else next(iter(sheets), ""))
    terms = (challenge.given if challenge else {}) | (request.given if request else {})
    fixed = set(check.spec.tallies if challenge else ())
    if not gm:
        hidden = challenge and keeps_difficulty(challenge)
        fixed |= (terms.keys() - {"attribute"}) | (check.difficulty if hidden or request else set())
    fields = forms.roll_fields(
        book, check, sheets.get(who), fixed, gm=gm, sheets=who != "-", skill=query.get("skill", "")
    )
    for field in fields:
        field.blank = str(terms.get(field.name, field.blank))
    return macro("roll", "form")(
        book, check, fields, who, sheets, view.party(), request, challenge, terms, gm
    )


def challenge(view: View, query: Query) -> str:
    kinds = {name: check for name, check in view.book.checks.items() if check.endings}
    check = kinds[
        names.find(query.get("check") or next(iter(kinds), ""), kinds, "kind of challenge")
    ]
    supplied = set(view.book.sheets.supplies[check])
    fields = forms.roll_fields(view.book, check, None, {*supplied, "stake"}, gm=True, sheets=True)
    for field in fields:
        field.rare = (
            field.name not in {*check.difficulty, "skill", "attribute"}
            and field.name in check.defaults
        )
    return macro("panels", "challenge")(kinds, check, fields)


def sheet(view: View, query: Query) -> str:
    return macro("panels", "sheet")(
        Markup(screens.sheet_html(view, *view.sheet(query.get("character", ""))))
    )


def follow_up(view: View, query: Query) -> str:
    return macro("panels", "follow_up")(view.entry(query.get("roll", "")))


PANELS: dict[str, Callable[[View, Query], str]] = {
    "roll": roll,
    "challenge": challenge,
    "sheet": sheet,
    "follow-up": follow_up,
    "character": lambda view, query: macro("builder", "form")(view.book, view.seat.gm),
    "encounter": lambda view, query: macro("panels", "encounter")(
        view.table.encounter, view.sheets(), view.book
    ),
    "downtime": lambda view, query: macro("panels", "downtime")(view.sheets(), view.book),
    "session": lambda view, query: macro("panels", "session")(
        view.table, view.sheets(), view.book, len(view.held())
    ),
    "undo": lambda view, query: macro("panels", "undo")(view.last_change()),
    "more": lambda view, query: macro("panels", "more")(
        view.table, view.book, list(built_in() | built_in("examples")), view.seat.gm
    ),
    "history": lambda view, query: macro("panels", "history")(
        view.log(character=query.get("character", ""), advancement=True, last=500)
    ),
}


def invite(visitor: Visitor) -> str:
    """A seat's link and QR code.

    It writes a token if there is none, so it is not part of a view.
    """
    if visitor.seat is not None:
        raise Forbidden("Only the GM can invite players.")
    campaign, site, query = visitor.room.campaign, visitor.site, visitor.request.query_params
    with campaign.view() as view:
        seats, party = {each.name: each for each in view.seats()}, view.party()
    seat = seats[names.find(query.get("seat", ""), seats, "seat")]
    origins = site.origins()
    origin = query["origin"] if query.get("origin") in origins else origins[0]
    link = f"{origin}/join/{visitor.room.id}/{campaign.token(seat.name)}"
    code = segno.make(link, error="m").svg_data_uri(scale=6, light="white")
    reachable = bool(site.lan.addresses or site.public_url)
    return macro("panels", "invite")(
        seat, party, link, code, origins, origin, reachable, bool(site.lan.addresses)
    )
