"""Starting the table."""

import asyncio
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from starlette.types import ASGIApp

from rollwright import files
from rollwright.campaign import paths
from rollwright.campaign.campaign import new_token
from rollwright.errors import RollwrightError
from rollwright.web.app import application
from rollwright.web.lan import Lan, configuration, listen
from rollwright.web.rooms import Rooms
from rollwright.web.site import Site

PORT = 8642


def host_token() -> str:
    """The GM's token. It is kept, so that the GM's open screen outlasts a restart."""
    path = paths.home() / "gm-token"
    with files.storage_errors("keep the GM's token in", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        with path.open("r+", encoding="ascii", errors="ignore") as file:
            if len(token := file.read(200).strip()) < 32:
                file.seek(0)
                file.write(token := new_token())
    return token


def _origin(public_url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(public_url.strip().lower())
        if (
            parts.scheme == "https"
            and parts.hostname
            and not parts.path.strip("/")
            and "@" not in parts.netloc
        ):
            return f"https://{parts.netloc.removesuffix(':443')}"
    raise RollwrightError(
        "--public-url takes an address like https://table.example.org, with no path."
    )


def _listen(port: int | None) -> socket.socket:
    try:
        return listen("127.0.0.1", PORT if port is None else port)
    except OSError as error:
        if port is None:
            return listen("127.0.0.1", 0)
        raise RollwrightError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Try another --port."
        ) from None


async def _run(site: Site, app: ASGIApp, listener: socket.socket, lan: bool) -> None:
    note = "Only this computer can reach it until you let phones in, from a player's invitation."
    if lan:
        try:
            await site.lan.open(app)
            note = (
                f"Phones can reach it at {', '.join(site.lan.addresses)}. Invite them from the"
                " GM's screen."
            )
        except RollwrightError as error:
            note = str(error)
    print(
        f"That is the GM's link: keep it to yourself. {note} Ctrl+C stops the table.",
        file=sys.stderr,
    )
    await uvicorn.Server(configuration(app, lifespan=True)).serve([listener])


def serve(
    campaign: Path | None, *, port: int | None, lan: bool, browser: bool, public_url: str | None
) -> None:
    token, origin, listener = host_token(), public_url and _origin(public_url), _listen(port)
    site = Site(token, Rooms(campaign), Lan(listener.getsockname()[1]), origin)
    link = f"http://127.0.0.1:{site.lan.port}/join/{token}"
    print(link, flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        asyncio.run(_run(site, application(site), listener, lan))
