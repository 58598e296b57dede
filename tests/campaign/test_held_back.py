"""Secrets around a roll: in the request for it, on the other side of it, and when revealed."""

import pytest
from playing import check, seen, sheet, verdict

import rollwright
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


def test_a_challenges_hidden_difficulty_survives_requests_and_revealed_rolls(game):
    game.do(c.StartChallenge("Vault", {"dc": 17}, hide_dc=True))
    game.do(c.Ask(c.Intent(challenge="Vault", given={"dc": 23})))
    rolled = check(game, "Ada", "", [9], challenge="Vault", secrecy="secret")
    game.reveal_all()
    with game.view("P-Ada") as view:
        shown = verdict(view.entry(rolled.id))
        assert (view.requests()[0].given, shown.total, shown.target) == ({}, 9, None)


def test_a_request_is_answered_on_its_own_terms_only(game):
    game.do(c.StartChallenge("Vault", {"dc": 30}))
    asked = game.do(c.Ask(c.Intent("awareness.search", given={"dc": 7}))).id
    with pytest.raises(Forbidden, match="hidden difficulty"):
        check(game, "Ada", "", request=asked, dc=1, seat="P-Ada")
    rolled = check(game, "Ada", "", request=asked, challenge="Vault", seat="P-Ada")
    assert (rolled.rolls[0].title, verdict(rolled)) == ("Awareness: Search", None)


def test_a_request_stands_again_when_a_swap_for_it_is_refused(game):
    asked = game.do(c.Ask(c.Intent("stealth.hide", given={"dc": 12}))).id
    swap = c.Intent(character="Ada", request=asked, given={"attribute": "might"})
    game.do(c.Rule(game.do(c.Propose(swap), seat="P-Ada").id, allow=False))
    (request,) = seen(game, "P-Ada", lambda view: view.requests())
    assert (request.id, request.given) == (asked, {"dc": 12})


def test_a_stake_is_given_back_if_hidden_rolls_had_lost_the_challenge(game):
    game.do(c.StartChallenge("Vault", {"dc": 10}))
    check(game, "Ada", "", [12], challenge="Vault", stake="exhaustion")
    for face, secrecy in [(5, "hidden")] * 3 + [(12, None)] * 2:
        check(game, "Ada", "", [face], challenge="Vault", secrecy=secrecy)
    assert sheet(game, "Ada").counters["exhaustion"] == 1
    game.reveal_all()
    assert sheet(game, "Ada").counters["exhaustion"] == 0


def test_a_hidden_challenge_that_was_put_away_stays_hidden(game):
    game.do(c.StartChallenge("Doom", {"dc": 9}, secrecy="hidden"))
    check(game, "Ada", "", challenge="Doom")
    game.do(c.CloseChallenge("Doom"))
    assert game.reveal_all() == []


def test_a_hidden_rolls_cost_is_not_taken_from_a_later_turn(game):
    game.do(c.StartEncounter())
    check(game, "Ada", "athletics.force-open", dc=9, secrecy="hidden")
    game.do(c.NextTurn())
    game.reveal_all()
    assert sheet(game, "Ada").counters["ap"] == 3


def test_held_effects_do_not_pass_to_a_namesake(start):
    game = start("hestia", Ada={})
    check(game, "Ada", "save", [1], attribute="might", secrecy="secret")
    game.do(c.RemoveCharacter("Ada"))
    game.do(c.AddCharacter("Ada"))
    game.reveal_all()
    assert sheet(game, "Ada").counters["stress"] == 0


def test_wording_does_not_quote_an_npcs_sheet(start):
    game = start("hestia", Ada={})
    game.do(c.AddCharacter("Smith", {"skills": "iron"}, npc=True))
    rolled = check(game, "Smith", "craft", [1, 1], skill="iron", secrecy="open")
    assert "passable" in verdict(rolled).text
    assert verdict(seen(game, "P-Ada", lambda view: view.entry(rolled.id))).text == ""


def test_a_roll_can_be_revealed_after_its_challenge_has_left_the_rules(game):
    game.do(c.StartChallenge("Vault", {"dc": 10}))
    rolled = check(game, "Ada", "", challenge="Vault", secrecy="secret")
    game.do(c.Adopt(rollwright.load("hestia").data, accept=True))
    assert [entry.about for entry in game.reveal_all()] == [rolled.id]
