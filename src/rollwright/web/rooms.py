"""The campaigns that are open at the table, and word of their changes."""

import asyncio
import hashlib
import re
import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from rollwright.campaign import paths
from rollwright.campaign.campaign import Campaign
from rollwright.errors import RollwrightError

T = TypeVar("T")

_POLL = 0.2


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def room_id(path: Path) -> str:
    """The same from one run to the next, so that links outlast a restart."""
    if path.parent != paths.home() or path.suffix != paths.SUFFIX:
        return short_hash(str(path.resolve()))
    return path.stem if re.fullmatch(r"[a-z0-9-]+", path.stem) else short_hash(path.stem)


class Room:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.id = campaign, room_id(campaign.path)
        self.streams: Counter[str | None] = Counter()
        self.version = campaign.version()
        self.changed = asyncio.Event()
        """Set at the next change. Take it before reading, so that no change falls in between."""
        self._turn = asyncio.Lock()
        self._asked: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    async def use(self, work: Callable[[], T]) -> T:
        """Run `work` on the campaign, off the event loop and in the order asked.

        A change wakes every screen at once. One trip to a thread serves them all, because threads
        that hand the interpreter back and forth at each query are many times slower.
        """
        answer: Future[T] = Future()
        self._asked.append((work, answer))
        await asyncio.sleep(0)
        async with self._turn:
            if not answer.done():
                await run_in_threadpool(self._answer_all)
        return answer.result()

    def _answer_all(self) -> None:
        for _ in range(len(self._asked)):
            work, answer = self._asked.popleft()
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)

    def announce(self) -> None:
        changed, self.changed = self.changed, asyncio.Event()
        changed.set()


class Rooms:
    def __init__(self, extra: Path | None = None) -> None:
        self.extra = extra
        self.open: dict[str, Room] = {}
        self._opening = threading.Lock()

    def paths(self) -> dict[str, Path]:
        return {
            room_id(path): path for path in [*filter(None, [self.extra]), *paths.saved().values()]
        }

    def get(self, wanted: str) -> Room | None:
        """It may read the disk, so call it from a thread."""
        if wanted not in self.open and (path := self.paths().get(wanted)):
            with self._opening:
                if wanted not in self.open:
                    self.open[wanted] = Room(Campaign(path))
        return self.open.get(wanted)

    async def watch(self) -> None:
        """Notice what other processes write, such as the command line."""
        while True:
            await asyncio.sleep(_POLL)
            if watched := [room for room in list(self.open.values()) if room.streams.total()]:
                for room in await run_in_threadpool(_moved_on, watched):
                    room.announce()

    def close(self) -> None:
        for room in self.open.values():
            room.campaign.close()


def _moved_on(rooms: list[Room]) -> list[Room]:
    moved = []
    for room in rooms:
        with suppress(RollwrightError):  # Whoever next uses that campaign is told what is wrong.
            if (version := room.campaign.version()) != room.version:
                room.version = version
                moved.append(room)
    return moved
