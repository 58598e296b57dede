"""Letting phones in: listening on the machine's own network addresses, on request."""

import asyncio
import ipaddress
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from rollwright.errors import RollwrightError


def local_addresses() -> list[str]:
    """From the list of interfaces, with home networks first. Internet addresses are left out."""
    found = {
        ipaddress.IPv4Address(each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    }
    usable = [
        each for each in found if not (each.is_global or each.is_loopback or each.is_link_local)
    ]
    return [
        str(each)
        for each in sorted(usable, key=lambda ip: (ip.packed[0] != 192, ip.packed[0] != 10, ip))
    ]


def listen(address: str, port: int) -> socket.socket:
    listener = socket.create_server((address, port), backlog=1024)
    # Connections inherit this. Without it, a small update can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def configuration(app: ASGIApp, *, lifespan: bool) -> uvicorn.Config:
    # There is no access log, because a link's path holds its token.
    return uvicorn.Config(
        app,
        lifespan="on" if lifespan else "off",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )


class _SecondServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Ctrl+C belongs to the server on loopback.


class Lan:
    def __init__(self, port: int, find: Callable[[], list[str]] = local_addresses) -> None:
        self.port, self._find = port, find
        self.addresses: list[str] = []
        self._running: tuple[uvicorn.Server, asyncio.Task[None]] | None = None
        self._turn = asyncio.Lock()

    async def open(self, app: ASGIApp) -> None:
        await self.close()
        async with self._turn:
            sockets = {}
            for address in self._find():
                with suppress(OSError):
                    sockets[address] = listen(address, self.port)
            if not sockets:
                raise RollwrightError(
                    "This computer has no local network address to listen on. Join the Wi-Fi first."
                )
            server = _SecondServer(configuration(app, lifespan=False))
            self._running = server, asyncio.create_task(server.serve(list(sockets.values())))
            self.addresses = list(sockets)

    async def close(self) -> None:
        async with self._turn:
            self.addresses, running, self._running = [], self._running, None
            if running:
                running[0].should_exit = True
                await running[1]
