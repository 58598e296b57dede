import json
import random
import tomllib
from contextlib import suppress
from functools import cache

import pytest
import tomlkit
from mangling import TOKENS, mangle_data, mangle_text
from random_play import random_command

import rollwright
from rollwright import Campaign, LimitError, RollwrightError
from rollwright.analysis.lint import lint
from rollwright.analysis.pace import pace
from rollwright.analysis.sampling import usual
from rollwright.campaign import commands as c
from rollwright.dice.faces import Faces
from rollwright.dice.parser import parse
from rollwright.report import printables
from rollwright.report.data import book_data, odds_data, verdict_data
from rollwright.report.log import log_csv, log_markdown
from rollwright.rules.character.sheet_file import write_sheet
from rollwright.rules.loading import built_in, starter
from rollwright.web import screens

EXPRESSIONS = [
    "4d6kh3 + 2",
    "(1d4)d6! * 3",
    "8d10ro1cs>=8",
    "2d20kl1 - 1d4 >= 9",
    "3d6!!dl1 / 2 % 5",
]
BOOKS = [None, *built_in(), *built_in("examples")]
quietly = suppress(RollwrightError)


def test_notation(fuzz):
    def attempt(chance):
        text = mangle_text(chance, chance.choice(EXPRESSIONS))
        if chance.random() < 0.3:
            text = "".join(chance.choices(TOKENS, k=chance.randint(1, 8)))
        assert str(parse(spelled := str(parse(text)))) == spelled
        total = rollwright.roll(text, seed=1).total
        assert rollwright.roll(spelled, seed=1).total == total
        with suppress(LimitError):
            odds = rollwright.odds(text)
            assert sum(odds.weights.values()) == odds.total
            assert odds.probability(total) > 0

    fuzz(attempt, 2)


def play_on(chance, campaign, turns):
    """Random commands, and then everything that the GM or a player can look at."""
    ids = []
    for _ in range(turns):
        with quietly:
            ids.append(campaign.do(random_command(chance, campaign.book, ids)).id)
    with campaign.view() as view:
        seats = [None, *(seat.name for seat in view.seats())]
    for seat in seats:
        with campaign.view(seat) as view:
            screens.regions(view)
            entries = view.log()
            screens.changed_cards(view, entries[-3:])
            assert len([screens.card(view, entry) for entry in entries]) == len(entries)
            assert log_csv(entries) and log_markdown("Log", entries)


def seated(chance, path, book):
    path.unlink(missing_ok=True)
    Campaign.create(path, book).close()
    campaign = Campaign(path, faces=Faces(chance))
    for command in (c.AddCharacter("Ada", roll=True), c.SeatPlayer("Pat", ["Ada"])):
        with quietly:
            campaign.do(command)
    return campaign


@cache
def source(name):
    data = tomllib.loads(starter(name))
    if len(data.get("skills", ())) > 8:  # Fewer actions, so that damage finds the rules.
        for skill in list(data["skills"].values())[2:]:
            skill.pop("actions", None)
    return data


def test_rulebooks(fuzz, tmp_path):
    def attempt(chance):
        data = source(chance.choice(BOOKS))
        if chance.random() < 0.1:
            book = rollwright.load_text(mangle_text(chance, tomlkit.dumps(data)))
        else:
            book = rollwright.load_text(tomlkit.dumps(mangle_data(chance, data)))
        json.dumps(book_data(book))
        for check in book.checks.values():
            versus = chance.choice([None, None, usual(check)])
            with quietly:
                json.dumps(verdict_data(book.check(check.name, usual(check), seed=1, vs=versus)))
            with quietly:
                odds = book.odds(check.name, usual(check), vs=versus)
                assert sum(odds.outcomes.values()) == 1
                json.dumps(odds_data(odds))
        with quietly:
            chance.choice([lint, pace, pace, lambda b: printables.page(b, "reference")])(book)
        with seated(chance, tmp_path / "game.db", book) as campaign:
            play_on(chance, campaign, 15)

    fuzz(attempt, 0.25)


@pytest.fixture
def played(tmp_path):
    """For each game: the file, the backup and a character file of a campaign with some history."""
    games = []
    for name in built_in():
        with seated(chance := random.Random(1), tmp_path / "played.db", name) as campaign:
            with campaign.view() as view:
                sheet = write_sheet(view.book.sheets, view.sheet("Ada")[1])
            play_on(chance, campaign, 60)
            games.append((campaign.path.read_bytes(), json.loads(campaign.export()), sheet))
    return games


def test_character_files(fuzz, played, tmp_path):
    def attempt(chance):
        file, _, text = chance.choice(played)
        if chance.random() < 0.2:
            text = mangle_text(chance, text)
        else:
            text = tomlkit.dumps(mangle_data(chance, tomllib.loads(text)))
        (path := tmp_path / "game.db").write_bytes(file)
        with Campaign(path, faces=Faces(chance)) as campaign:
            campaign.do(c.ImportCharacter(text, replace=True, override=chance.random() < 0.7))
            play_on(chance, campaign, 10)

    fuzz(attempt, 0.2)


def test_backups(fuzz, played, tmp_path):
    def attempt(chance):
        backup = dict(chance.choice(played)[1])
        part = chance.choice(["state", "events"])
        rules = [each for each in backup[part] if each.get("key") == "rulebook"]
        backup[part] = rules + mangle_data(chance, [x for x in backup[part] if x not in rules])
        (path := tmp_path / "game.db").unlink(missing_ok=True)
        Campaign.restore(path, json.dumps(backup).encode()).close()
        with Campaign(path, faces=Faces(chance)) as campaign:
            play_on(chance, campaign, 10)

    fuzz(attempt, 0.2)


def test_campaign_files(fuzz, played, tmp_path):
    def attempt(chance):
        data = bytearray(chance.choice(played)[0])
        for _ in range(chance.choice([1, 5, 50])):
            data[chance.randrange(len(data))] = chance.choice([0, 48, 57, 97, 255])
        (path := tmp_path / "game.db").write_bytes(data[: chance.choice([None] * 9 + [5000])])
        with Campaign(path, faces=Faces(chance)) as campaign:
            play_on(chance, campaign, 10)

    fuzz(attempt, 0.2)
