"""Keeps other sites from driving or reading the table."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
PRINT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_HEADERS = {
    "content-security-policy": POLICY,
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    # Not no-referrer: under that, browsers send 'Origin: null' with the page's own requests.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Callable[[], set[str]], public_url: str | None) -> None:
        self.app, self.hosts, self.public_url = app, hosts, public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        problem = self._problem(scope) if scope["type"] == "http" else ""
        await (PlainTextResponse(problem, 403) if problem else self.app)(
            scope, receive, with_headers
        )

    def _problem(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        # A site can point its own name at this machine, but cannot make a browser send ours.
        if name not in self.hosts() or "@" in host:
            return "This table does not answer to that host name. Behind a proxy, use --public-url."
        origin = headers.get("origin")
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        following_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        if (origin and origin not in (f"http://{host}", self.public_url)) or (
            foreign and not following_link
        ):
            return "Other sites cannot use this table."
        if scope["method"] == "POST" and not headers.get("content-type", "").startswith(
            "application/json"
        ):
            return "Send JSON."
        return ""
