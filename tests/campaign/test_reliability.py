"""Real processes against one real file."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest
from playing import seen, sheet

from rollwright import Campaign, RollwrightError
from rollwright.campaign import commands as c
from rollwright.errors import StorageError

PRELUDE = """
import sys
from rollwright import Campaign, RollwrightError
from rollwright.campaign import commands as c
game = Campaign(sys.argv[1])
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX users and resource limits")


def spawn(path, code, *arguments):
    command = [sys.executable, "-c", PRELUDE + code, str(path), *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_what_was_reported_survives_kill_9_and_nothing_is_half_done(start):
    game = start("hestia", Ada={})
    game.do(c.Count("Ada", "coin", 0))
    loop = "while True: print(game.do(c.Count('Ada', 'coin', 1, 'add')).id, flush=True)"
    for attempt in range(8):
        with spawn(game.path, loop) as writer:
            reported = [writer.stdout.readline()]
            time.sleep(0.003 * attempt)
            writer.kill()
            reported += writer.stdout.read().split()
        log = seen(game, None, lambda view: view.log(after="3"))
        assert int(log[-1].id) - int(reported[-1]) in (0, 1)
        assert sheet(game, "Ada").counters["coin"] == len(log)
    with closing(sqlite3.connect(game.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


RACE = """
print(flush=True); input()
for n in range(15):
    game.do(c.Count("Ada", "coin", 1, "add"))
    try:
        game.do(eval(sys.argv[2]))
    except RollwrightError:
        pass
"""


@pytest.mark.parametrize(
    ("rules", "given", "command"),
    [
        ("skill-basics", {}, "c.Buy('Ada', list(game.book.spec.skills)[n])"),
        ("hestia", {"discipline": 6}, "c.Enter('Ada', 'languages', f'{id(game)} {n}')"),
    ],
)
def test_processes_writing_at_once_lose_nothing_and_cannot_overspend(start, rules, given, command):
    game = start(rules, Ada=given)
    game.do(c.Count("Ada", "coin", 0))
    writers = [spawn(game.path, RACE, command) for _ in range(4)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write("\n")
        writer.stdin.flush()
    assert [writer.communicate() and writer.returncode for writer in writers] == [0] * 4
    ada = sheet(game, "Ada")
    assert (ada.counters["coin"], game.book.sheets.balances(ada)[0].used) == (60, 6)


ATTEMPT = """
try:
    game.do(c.Notes("x" * 90_000))
except RollwrightError as error:
    print(error)
"""


def test_a_full_database_gives_a_clear_error_and_is_left_untouched(start):
    game = start("hestia", Ada={})
    before = game.path.read_bytes()
    game._store.run("PRAGMA max_page_count = 1")  # SQLite then fails just as on a full disk.
    with pytest.raises(StorageError, match="disk is full"):
        game.do(c.Notes("x" * 90_000))
    assert game.path.read_bytes() == before


@posix
def test_a_write_that_the_system_cuts_short_changes_nothing(start):
    game = start("hestia", Ada={})
    before, size = game.export(), game.path.stat().st_size + 4096
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"
    assert "Nothing was changed" in spawn(game.path, limit + ATTEMPT).communicate()[0]
    assert game.export() == before


@posix
def test_a_read_only_folder_gives_a_clear_error_and_is_left_untouched():
    with tempfile.TemporaryDirectory() as name:
        Campaign.create(path := Path(name, "game.db"), "hestia").close()
        before = path.read_bytes()
        path.chmod(0o666)
        path.parent.chmod(0o555)
        unprivileged = "import os; game.book; os.geteuid() or os.setuid(65534)"
        said = spawn(path, unprivileged + ATTEMPT).communicate()[0]
        path.parent.chmod(0o700)
        assert ("read-only" in said, path.read_bytes()) == (True, before)


@pytest.mark.parametrize(
    "command",
    [
        c.StartChallenge("Trial", {"dc": 9}, secrecy=None),
        c.RollDice("1d6", secrecy="whispered"),
        c.AddCharacter("Bo", npc="no"),
    ],
)
def test_a_value_of_the_wrong_kind_never_reaches_the_file(start, command):
    game = start("skill-basics")
    before = game.export()
    with pytest.raises(RollwrightError, match="wrong kind"):
        game.do(command)
    assert game.export() == before
