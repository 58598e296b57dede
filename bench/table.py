"""The live table under load, on loopback: how long a roll takes to reach every screen."""

import asyncio
import json
import random
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

import msgspec
import psutil

from bench.measure import duration, table
from bench.parties import CHECK, party, server

CAMPAIGNS, PLAYERS, RATE, SECONDS = 100, 4, 50, 30
_CARDS = re.compile(rb'"id":"([0-9]+)"')


class Load:
    """Speaks HTTP on bare sockets, so that the client takes little from the server's cores."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.sent: dict[tuple[int, bytes], float] = {}
        self.arrived: dict[tuple[int, bytes], list[float]] = defaultdict(list)

    async def send(self, path: str, token: str, body: bytes = b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=10**7)
        writer.write(
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nhost: 127.0.0.1:{self.port}\r\n"
            f"cookie: rollwright={token}\r\ncontent-type: application/json\r\n"
            f"connection: close\r\ncontent-length: {len(body)}\r\n\r\n".encode()
            + body
        )
        assert b" 200 " in (status := await reader.readline()), (path, status)
        return reader, writer

    async def fetch(self, path: str, token: str, body: bytes = b"") -> bytes:
        reader, writer = await self.send(path, token, body)
        reply = await reader.read()
        writer.close()
        return reply.partition(b"\r\n\r\n")[2]

    async def watch(self, room: int, base: str, token: str, ready: asyncio.Event) -> None:
        reader, _writer = await self.send(f"{base}stream?after={2 * PLAYERS}", token)
        while line := await reader.readline():
            if line.startswith(b"data:"):
                ready.set()
                for card in _CARDS.findall(line):
                    self.arrived[room, card].append(time.perf_counter())

    async def roll(self, room: int, base: str, token: str) -> None:
        start = time.perf_counter()
        reply = await self.fetch(f"{base}do/Check", token, msgspec.json.encode(CHECK))
        self.sent[room, json.loads(reply)["id"].encode()] = start


async def _play(link: str, tokens: list[list[str]], pid: int) -> list[list[str]]:
    load, gm, watchers, rollers = Load(urlsplit(link).port), link.rpartition("/")[2], [], []
    for room, players in enumerate(tokens):
        seats = []
        for token in players:
            page = await load.fetch(f"/join/t{room}/{token}", token)
            seats.append((re.search(rb'data-base="(.*?)"', page)[1].decode(), token))
        rollers.append((room, *seats[0]))
        for seat in [*seats, (f"/gm/c/t{room}/", gm)]:
            watchers.append(asyncio.create_task(load.watch(room, *seat, ready := asyncio.Event())))
            await ready.wait()
    # Rolls come at random moments, as they would from separate tables.
    chance, start, rolls = random.Random(1), time.perf_counter(), []
    for due in sorted(chance.uniform(0, SECONDS) for _ in range(RATE * SECONDS)):
        await asyncio.sleep(start + due - time.perf_counter())
        rolls.append(asyncio.create_task(load.roll(*chance.choice(rollers))))
    await asyncio.gather(*rolls)
    await asyncio.sleep(2)
    processes = [psutil.Process(pid), *psutil.Process(pid).children()]
    megabytes = sum(each.memory_info().rss for each in processes) / 2**20
    wrong = sum(len(load.arrived[roll]) != PLAYERS + 1 for roll in load.sent)
    delays = [max(load.arrived[roll], default=0) - sent for roll, sent in load.sent.items()]
    points = quantiles(delays, n=100)
    return [
        ["Median, from the request to the last screen", duration(points[49]), ""],
        ["99th percentile", duration(points[98]) + " (miss)" * (points[98] > 0.1), "100 ms"],
        [f"Rolls lost or doubled on any screen, of {len(rolls):,}", str(wrong), "0"],
        [
            "Memory, with the odds worker",
            f"{megabytes:.0f} MB" + " (miss)" * (megabytes > 300),
            "300 MB",
        ],
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tokens = []
        for room in range(CAMPAIGNS):
            with party(Path(folder, f"t{room}.rollwright"), PLAYERS) as campaign:
                tokens.append([campaign.token(f"Player {n}") for n in range(PLAYERS)])
        with server(Path(folder)) as (link, pid):
            rows = asyncio.run(_play(link, tokens, pid))
    title = f"{CAMPAIGNS * (PLAYERS + 1)} open streams over {CAMPAIGNS} campaigns"
    table(f"{title}, at {RATE} rolls a second", ("Measure", "Result", "Target"), rows)


if __name__ == "__main__":
    main()
