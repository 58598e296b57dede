"""Odds are worked out in other processes, so that slow ones stall nothing and can be cancelled."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from starlette.responses import StreamingResponse

AT_ONCE = 4
_PER_CALLER = 2
_KEPT_IDLE = 2
_GRACE = 0.7
_LONGEST_LINE = 200_000_000


class Workers:
    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._all: set[Process] = set()
        self._room = asyncio.Semaphore(AT_ONCE)
        self._callers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._winding_down: set[asyncio.Task[None]] = set()

    async def _start(self) -> Process:
        command = (sys.executable, "-P", "-m", "rollwright.web.jobs")
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_LINE
        )
        self._all.add(process)
        return process

    async def warm(self) -> None:
        self._idle.append(await self._start())

    def respond(self, caller: str, job: str, /, **arguments: Any) -> StreamingResponse:
        """Lines of JSON: any number that give progress, then the result."""
        return StreamingResponse(
            self.run(caller, job, arguments), media_type="application/x-ndjson"
        )

    async def run(self, caller: str, job: str, arguments: dict[str, Any]) -> AsyncIterator[bytes]:
        share = self._callers.setdefault(caller, asyncio.Semaphore(_PER_CALLER))
        async with share, self._room:
            self._idle = [each for each in self._idle if each.returncode is None]
            process, finished = self._idle.pop() if self._idle else await self._start(), False
            assert process.stdin and process.stdout
            try:
                process.stdin.write(json.dumps([job, arguments]).encode() + b"\n")
                while not finished and (line := await process.stdout.readline()):
                    finished = not line.startswith(b'{"progress"')
                    yield line
                if not finished:
                    yield b'{"error": "That could not be worked out. The terminal may say why."}\n'
            finally:
                task = asyncio.create_task(self._release(process, finished))
                self._winding_down.add(task)
                task.add_done_callback(self._winding_down.discard)

    async def _release(self, process: Process, finished: bool) -> None:
        """A cancelled job that is nearly done may finish: that is cheaper than a new process."""
        assert process.stdout
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE):
                while not finished and (line := await process.stdout.readline()):
                    finished = not line.startswith(b'{"progress"')
        if finished and len(self._idle) < _KEPT_IDLE:
            self._idle.append(process)
        else:
            await self._stop(process)

    async def _stop(self, process: Process) -> None:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
        self._all.discard(process)

    async def close(self) -> None:
        await asyncio.gather(*self._winding_down)
        await asyncio.gather(*map(self._stop, list(self._all)))
