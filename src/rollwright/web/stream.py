"""A seat's event stream. It says only what changed on that seat's screen."""

from collections.abc import AsyncIterator

import msgspec
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.exceptions import HTTPException
from starlette.responses import Response

from rollwright.errors import Forbidden, RollwrightError
from rollwright.web import limits, screens
from rollwright.web.site import Visitor

_CATCH_UP = 100
_PING = 15


class _Follower:
    """Remembers what one browser has been sent. After a break it starts from the browser's word."""

    def __init__(self, visitor: Visitor, after: str) -> None:
        self.visitor, self.after, self.behind = visitor, after, False
        self.sent: dict[str, int] = {}

    def update(self) -> ServerSentEvent | None:
        if not self.visitor.still_seated():
            raise Forbidden
        with self.visitor.room.campaign.view(self.visitor.seat) as view:
            entries = view.log(after=self.after or "0", last=_CATCH_UP)
            regions = {
                n: html
                for n, html in screens.regions(view).items()
                if self.sent.get(n) != hash(html)
            }
            cards = [screens.card(view, entry) for entry in entries]
            changed = screens.changed_cards(view, entries)
        self.sent |= {name: hash(html) for name, html in regions.items()}
        self.after, self.behind = (
            entries[-1].id if entries else self.after,
            len(entries) == _CATCH_UP,
        )
        if not (regions or cards):
            return None
        data = msgspec.json.encode(
            {"regions": regions, "cards": cards, "changed": changed}, enc_hook=str
        )
        return ServerSentEvent(data.decode(), id=self.after or None)


async def stream(visitor: Visitor) -> Response:
    request, room, site = visitor.request, visitor.room, visitor.site
    everyone = sum(each.streams.total() for each in list(site.rooms.open.values()))
    if room.streams[visitor.seat] >= limits.STREAMS_PER_SEAT or everyone >= limits.STREAMS:
        raise HTTPException(
            429, f"The limit is {limits.STREAMS_PER_SEAT} open screens for a seat. Close some."
        )
    follower = _Follower(
        visitor, request.headers.get("last-event-id") or request.query_params.get("after", "")
    )

    async def events() -> AsyncIterator[ServerSentEvent]:
        room.streams[visitor.seat] += 1
        try:
            while request.url.hostname in site.hosts():
                changed = room.changed
                if event := await room.use(follower.update):
                    yield event
                if not follower.behind:
                    await changed.wait()
        except RollwrightError:
            # The seat is gone, or the log is not the one that the page was made from.
            yield ServerSentEvent("{}", event="reload")
        finally:
            room.streams[visitor.seat] -= 1

    return EventSourceResponse(
        events(),
        ping=_PING,
        ping_message_factory=lambda: ServerSentEvent("{}", event="ping"),
        send_timeout=30,
    )
