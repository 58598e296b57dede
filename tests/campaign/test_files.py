"""Campaign files, backups, character files and changed rules."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playing import check, seen, sheet, skills

import rollwright
from rollwright import Campaign, Refused, RollwrightError
from rollwright.campaign import commands as c
from rollwright.errors import StorageError
from rollwright.rules.character.sheet_file import write_sheet
from rollwright.rules.loading import load_text

FROZEN = Path(__file__).with_name("frozen")


@pytest.fixture
def game(start):
    game = start(
        "skill-basics", Ada={"reflex": 3, "background": "burglar", "buy": "society,society"}
    )
    game.do(c.Set("Ada", {"notes": 'Two lines,\nand "quotes".'}))
    game.do(c.Enter("Ada", "gear", "Crème brûlée"))
    return game


def test_new_and_import_never_overwrite(game):
    before = game.path.read_bytes()
    for make in (
        lambda: Campaign.create(game.path, "hestia"),
        lambda: Campaign.restore(game.path, game.export()),
    ):
        with pytest.raises(StorageError, match="already exists"):
            make()
    assert (game.path.read_bytes(), len(list(game.path.parent.iterdir()))) == (before, 1)


@pytest.mark.parametrize("content", [b"", b"Dear diary", b"SQLite format 3\0" + bytes(200)])
def test_a_file_that_is_not_a_campaign_is_left_untouched(tmp_path, content):
    (path := tmp_path / "other.db").write_bytes(content)
    with pytest.raises(StorageError, match="not a Rollwright campaign"):
        Campaign(path)
    assert path.read_bytes() == content


def test_a_newer_format_is_left_untouched(game):
    with closing(sqlite3.connect(game.path)) as db:
        db.execute("PRAGMA user_version = 2")
    before = game.path.read_bytes()
    with pytest.raises(StorageError, match="format 2"):
        Campaign(game.path)
    assert game.path.read_bytes() == before


def test_the_frozen_format_1_campaign_opens_whole(tmp_path):
    backup = (FROZEN / "format-1.json").read_bytes()
    copy = Path(shutil.copy(FROZEN / "format-1.rollwright", tmp_path))
    for campaign in (Campaign(copy), Campaign.restore(tmp_path / "restored.db", backup)):
        with campaign:
            assert json.loads(campaign.export()) == json.loads(backup)
            assert skills(campaign, "Ada") == {
                "stealth": (2, 0),
                "thievery": (2, 0),
                "society": (1, 0),
            }
            campaign.do(c.Reveal(seen(campaign, None, lambda view: view.held())[0]))
            for _ in range(12):
                campaign.do(c.Undo())
            campaign.do(
                c.ImportCharacter((FROZEN / "format-1.toml").read_text("utf-8"), replace=True)
            )
            assert sheet(campaign, "Ada").lists == {"gear": ["Crowbar"]}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data["events"].pop(1),
        lambda data: data["events"].pop(),
        lambda data: data["state"].clear(),
        lambda data: data["state"][0]["value"].update(attributes=7),
        lambda data: data.update(version=2),
    ],
)
def test_a_spoiled_backup_makes_no_campaign(game, tmp_path, spoil):
    spoil(data := json.loads(game.export()))
    with pytest.raises(StorageError):
        Campaign.restore(tmp_path / "new.db", json.dumps(data).encode())
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: (
            text.replace("[skills]", "\n[Skills]  ")
            .replace("reflex", "Reflex")
            .replace("stealth", "STEALTH")
        ),
    ],
)
def test_a_character_goes_out_and_comes_back_the_same(game, start, save):
    other = start("skill-basics")
    other.do(c.ImportCharacter(save(write_sheet(game.book.sheets, sheet(game, "Ada")))))
    assert sheet(other, "Ada") == sheet(game, "Ada")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("skills = { society = 2, insight = 2, medicine = 2, survival = 1 }", "7 used"),
        ("skills.stelth = 1", "Did you mean 'stealth'"),
        ("levle = 2", "line 3: levle: There is no key called 'levle'. Did you mean 'level'"),
        ("skills.stealth = { rank = -1 }", "from 0 to"),
    ],
)
def test_an_edited_character_is_held_to_the_rules(game, line, said):
    attributes = (
        "attributes = { might = 0, reflex = 0, intellect = 0, perception = 0, charisma = 0 }"
    )
    with pytest.raises(RollwrightError, match=said):
        game.do(c.ImportCharacter(f'name = "Bo"\n{attributes}\n{line}'))


def test_a_campaign_keeps_its_own_copy_of_the_rules(tmp_path):
    (rules := tmp_path / "house.toml").write_text('extends = "hestia"\nchecks.base.target = 15')
    Campaign.create(tmp_path / "game.db", rules).close()
    rules.unlink()
    with Campaign(tmp_path / "game.db") as game:
        assert check(game, "", "skill", rank=1).rolls[0].verdict.target == 15


def test_adopting_changed_rules_lists_the_conflicts_first_and_drops_nothing(game):
    book = load_text(
        'extends = "skill-basics"\nremove = ["skills.society",'
        ' "origins"]\nbudgets.skill-points.limit = 1\nattributes.luck = ""'
    )
    before = sheet(game, "Ada")
    with pytest.raises(Refused) as refusal:
        game.do(c.Adopt(book.data))
    assert all(
        each in str(refusal.value)
        for each in ("no skill called 'society'", "2 used", "Luck is new")
    )
    assert len(game.do(c.Adopt(book.data, accept=True)).sheets[0].overrides) == 1
    assert (sheet(game, "Ada").skills, sheet(game, "Ada").origins) == (
        before.skills,
        before.origins,
    )
    game.do(c.Undo())
    assert (sheet(game, "Ada"), game.book.data) == (before, rollwright.load("skill-basics").data)
