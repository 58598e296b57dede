"""What the whole server shares, and working out who a request is from."""

import secrets
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rollwright import names
from rollwright.campaign.view import View
from rollwright.errors import RollwrightError
from rollwright.web import limits
from rollwright.web.lan import Lan
from rollwright.web.render import templates
from rollwright.web.rooms import Room, Rooms, short_hash
from rollwright.web.workers import Workers

T = TypeVar("T")

COOKIE = "rollwright"
_YEAR = 365 * 24 * 3600


class Site:
    def __init__(self, host_token: str, rooms: Rooms, lan: Lan, public_url: str | None) -> None:
        self.host_token, self.rooms, self.lan, self.public_url = host_token, rooms, lan, public_url
        self.workers, self.rates = Workers(), limits.Rates()

    def hosts(self) -> set[str]:
        return {
            "127.0.0.1",
            "localhost",
            *self.lan.addresses,
            *filter(None, [urlsplit(self.public_url or "").hostname]),
        }

    def origins(self) -> list[str]:
        """Where players can reach the table, best first."""
        near = [f"http://{address}:{self.lan.port}" for address in self.lan.addresses]
        return [*filter(None, [self.public_url]), *near] or [f"http://127.0.0.1:{self.lan.port}"]


class Visitor:
    """Someone with a valid token. `seat` is a player's name, or None for the GM."""

    def __init__(self, request: Request, token: str, room: Room | None, seat: str | None) -> None:
        self.request, self.token, self.seat, self._room = request, token, seat, room
        self.site: Site = request.app.state.site
        self.root = (
            "/gm/" if seat is None else f"/play/{self.room.id}/{short_hash(names.fold(seat))}/"
        )
        """The path that the cookie is for.

        Each seat has its own, so one browser can hold several.
        """
        self.base = f"/gm/c/{room.id}/" if room and seat is None else self.root

    @property
    def room(self) -> Room:
        if self._room is None:
            raise HTTPException(404, "There is no such campaign.")
        return self._room

    async def look(self, read: Callable[[View], T]) -> T:
        """Read the campaign as this seat, off the event loop."""

        def run() -> T:
            with self.room.campaign.view(self.seat) as view:
                return read(view)

        return await self.room.use(run)

    def still_seated(self) -> bool:
        return self.seat is None or self.room.campaign.seat_for(self.token) is not None

    async def body(self, limit: int = 0) -> bytes:
        limit = limit or (limits.GM_BYTES if self.seat is None else limits.PLAYER_BYTES)
        too_large = HTTPException(413, f"That request is past the limit of {limit:,} bytes.")
        if int(self.request.headers.get("content-length", 0)) > limit:
            raise too_large
        data = bytearray()
        async for chunk in self.request.stream():
            data += chunk
            if len(data) > limit:
                raise too_large
        return bytes(data)

    async def fields(self) -> dict[str, Any]:
        try:
            return msgspec.json.decode(await self.body(), type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise RollwrightError("The request must be one JSON object.") from None

    def page(self, template: str, **values: object) -> Response:
        """A whole page. Each one renews the cookie, which is how a link signs a browser in."""
        response = HTMLResponse(
            templates.get_template(template).render(values, root=self.root, base=self.base)
        )
        secure = self.request.url.hostname == urlsplit(self.site.public_url or "").hostname
        response.set_cookie(
            COOKIE, self.token, _YEAR, path=self.root, secure=secure, httponly=True, samesite="lax"
        )
        return response


def _identify(request: Request) -> Visitor | None:
    site: Site = request.app.state.site
    where = request.path_params
    token = where.get("token") or request.cookies.get(COOKIE, "")
    if "table" not in where:
        if not secrets.compare_digest(token.encode(errors="replace"), site.host_token.encode()):
            return None
        return Visitor(
            request, token, site.rooms.get(where["room"]) if "room" in where else None, None
        )
    try:
        room = site.rooms.get(where["table"])
        seat = room.campaign.seat_for(token) if room else None
    except RollwrightError:
        return None
    return Visitor(request, token, room, seat) if seat else None


def visit(
    handler: Callable[[Visitor], Awaitable[Response]],
) -> Callable[[Request], Awaitable[Response]]:
    """Every route goes through this, so none can be reached without a token."""

    @wraps(handler)
    async def endpoint(request: Request) -> Response:
        visitor = await run_in_threadpool(_identify, request)
        caller = visitor.base if visitor else request.client.host if request.client else ""
        if not request.app.state.site.rates.allow(caller):
            raise HTTPException(
                429, f"That is past the limit of {limits.RATE} requests a second. Wait a moment."
            )
        if visitor is None:
            raise HTTPException(
                403,
                "This needs a link to the table. Open yours again, or ask the GM for a new one.",
            )
        return await handler(visitor)

    return endpoint
