"""One case of each kind of fault that fuzzing has found."""

import json
import sqlite3
from contextlib import closing

import pytest

import rollwright
from rollwright import Campaign
from rollwright.campaign import commands as c
from rollwright.errors import RulebookError, StorageError


@pytest.mark.parametrize(
    "line",
    [
        "character.starting_skills = -1",
        "character.starting_rank = 1001",
        "origins.background.options.x.grants.stealth = -1",
        "progress = { needed = 1, training = -2 }",
        "character.level = { min = 5, max = 2 }",
    ],
)
def test_impossible_numbers_for_characters_are_refused_at_load(line):
    with pytest.raises(RulebookError, match=r"line 2.*(from 0 to 1,000|above max)"):
        rollwright.load_text(f'extends = "skill-basics"\n{line}')


@pytest.mark.parametrize(
    ("kind", "damage"), [("request:", {"id": "x"}), ("seat:", {"characters": ["table"]})]
)
def test_a_backup_that_refers_to_the_wrong_kind_of_thing_is_refused(start, tmp_path, kind, damage):
    game = start("hestia", Ada={})
    game.do(c.Ask(c.Intent("save", given={"attribute": "might"})))
    backup = json.loads(game.export())
    next(each for each in backup["state"] if kind in each["key"])["value"].update(damage)
    with pytest.raises(StorageError, match="not a whole Rollwright backup"):
        Campaign.restore(tmp_path / "copy.db", json.dumps(backup).encode())


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM state WHERE key = 'table'",
        "UPDATE events SET body = x'00'",
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = 'CREATE ' || x'ff'",
    ],
)
def test_a_damaged_campaign_file_is_called_damaged(start, damage):
    path = start("hestia", Ada={}).path
    with closing(sqlite3.connect(path, isolation_level=None)) as raw:
        raw.executescript(damage)
    with pytest.raises(StorageError, match="damaged"), Campaign(path) as game:
        game.do(c.EndSession())
        game.export()


def test_a_secret_entry_filed_as_public_by_damage_is_not_shown(start):
    game = start("hestia", Ada={})
    game.do(c.Say("The abbot did it.", private=True))
    with closing(sqlite3.connect(game.path, isolation_level=None)) as raw:
        raw.execute("UPDATE events SET public = 1, number = 9 WHERE public = 0")
    with pytest.raises(StorageError, match="damaged"), game.view("P-Ada") as view:
        view.log()


def test_a_backup_with_picks_and_no_way_to_make_them_is_refused(start, tmp_path):
    game = start("sweetheart", Ada={"dex": 10})
    game.do(c.Check(c.Intent("acrobatics.feat", "Ada"), [11]))
    backup = json.loads(game.export())
    backup["events"][-1]["event"]["rolls"][0]["verdict"]["offer"]["ways"] = {}
    with pytest.raises(StorageError, match="ways"):
        Campaign.restore(tmp_path / "copy.db", json.dumps(backup).encode())
