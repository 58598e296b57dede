"""Campaigns to measure, and a real server for them."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.places import MAIN
from rollwright import Campaign
from rollwright.campaign import commands

CHECK = commands.Check(commands.Intent("check", "Hero 0", {"skill": "stealth", "dc": 12}))


def party(path: Path, players: int, events: int = 0) -> Campaign:
    """A campaign with a seat and a character for each player, played until it has `events`."""
    campaign = Campaign.create(path, "skill-basics")
    with campaign._store.transaction(write=True):  # One wait for the disk, not one for each roll.
        for number in range(players):
            campaign.do(commands.AddCharacter(f"Hero {number}", roll=True))
            campaign.do(commands.SeatPlayer(f"Player {number}", [f"Hero {number}"]))
        for _ in range(events - 2 * players):
            campaign.do(CHECK)
    return campaign


@contextmanager
def server(home: Path) -> Iterator[tuple[str, int]]:
    """The GM's link and the process id."""
    with subprocess.Popen(
        [MAIN / "rollwright", "serve", "--no-browser", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | {"ROLLWRIGHT_HOME": str(home)},
    ) as process:
        try:
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.terminate()
