"""Secrets around a roll: in the request for it, on the other side of it, and when revealed."""

import pytest
from playing import check, seen, verdict

from rollwright.campaign import commands as c
from rollwright.errors import Forbidden, Refused


@pytest.fixture
def game(start):
    campaign = start("skill-basics", Ada={})
    campaign.do(c.AddCharacter("Guard", npc=True))
    return campaign


@pytest.mark.parametrize(
    ("name", "secrecy", "shown"),
    [
        ("stealth.hide", None, {"dc": 23}),
        ("stealth.hide", "secret", {}),
        ("awareness.search", None, {}),
        ("awareness.search", "open", {"dc": 23}),
    ],
)
def test_a_request_for_a_secret_roll_does_not_show_its_difficulty(game, name, secrecy, shown):
    game.do(c.Ask(c.Intent(name, given={"dc": 23}, secrecy=secrecy)))
    assert seen(game, "P-Ada", lambda view: view.requests())[0].given == shown


def test_a_secret_challenge_keeps_its_difficulty_and_score_until_all_of_it_is_revealed(game):
    game.do(c.StartChallenge("Vault", {"dc": 23}, secrecy="secret"))
    for _ in range(3):
        check(game, "Ada", "", [12], challenge="Vault")
    before = seen(game, "P-Ada", lambda view: view.challenge("Vault"))
    assert (before.given, before.score["failures"], before.ending) == ({}, 0, None)
    with pytest.raises(Forbidden):
        game.reveal_all("Vault", seat="P-Ada")
    game.reveal_all("Vault")
    after = seen(game, "P-Ada", lambda view: view.challenge("Vault"))
    assert (after.given, after.held, after.ending.outcome) == ({"dc": 23}, 0, "no-and")


def test_revealing_everything_leaves_a_hidden_challenge_hidden(game):
    game.do(c.StartChallenge("Doom", {"dc": 9}, secrecy="hidden"))
    check(game, "Ada", "", challenge="Doom")
    secret = check(game, "Ada", "awareness.search", dc=9)
    assert [entry.about for entry in game.reveal_all()] == [secret.id]


def test_an_open_roll_under_an_npcs_attribute_does_not_show_it(start):
    game = start("sweetheart", Ada={})
    game.do(c.AddCharacter("Guard", {"dex": 13}, npc=True))
    rolled = check(game, "Guard", "stealth.hide", [1], secrecy="open")
    shown = verdict(seen(game, "P-Ada", lambda view: view.entry(rolled.id)))
    assert (shown.total, shown.target, shown.margin, shown.success) == (1, None, None, True)


def test_an_opposed_roll_is_secret_if_either_action_is(game):
    search = {"check": "awareness.search"}
    rolled = check(game, "Guard", "stealth.hide", opponent="Ada", opponent_given=search)
    assert rolled.rolls[0].secrecy == "secret"


def test_another_skill_opposes_an_action_with_the_plain_check(game):
    theirs = {"skill": "awareness"}
    rolled = check(game, "Ada", "stealth.hide", opponent="Guard", opponent_given=theirs)
    assert (verdict(rolled).opponent.check, rolled.rolls[0].sides[1].skill) == (
        "check",
        "awareness",
    )


def test_a_request_cannot_drop_an_opponent(game):
    with pytest.raises(Refused, match="for both sides"):
        game.do(c.Ask(c.Intent("stealth.hide", "Ada", {"dc": 9}, opponent="Guard")))


def test_an_undo_that_names_its_entry_undoes_nothing_else(game):
    meant = game.do(c.Count("Ada", "coin", 1))
    game.do(c.Enter("Ada", "gear", "rope"), seat="P-Ada")
    with pytest.raises(Refused, match="happened since"):
        game.do(c.Undo(meant.id))
