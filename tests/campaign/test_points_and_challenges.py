"""Skill Basics' characters, encounters and named challenges."""

from fractions import Fraction

import pytest
from playing import check, seen, sheet, skills, verdict

from rollwright import Campaign, Refused
from rollwright.campaign import commands as c
from rollwright.errors import Forbidden


@pytest.fixture
def game(start):
    return start(
        "skill-basics",
        Ada={"reflex": 3, "might": 1, "background": "burglar"},
        Bo={"skills": "society,medicine"},
    )


def test_a_background_or_any_two_skills_gives_rank_2_free(game):
    assert skills(game, "Ada") == {"stealth": (2, 0), "thievery": (2, 0)}
    assert skills(game, "Bo") == {"society": (2, 0), "medicine": (2, 0)}
    with pytest.raises(Refused, match="starts with 2 skills"):
        game.do(c.AddCharacter("Cy", {"background": "burglar", "skills": "society"}))
    with pytest.raises(Refused, match="Did you mean 'stealth'"):
        game.do(c.AddCharacter("Cy", {"skills": "stelth"}))


def test_a_genetic_trait_grants_skills_and_talents_free(game):
    game.do(c.AddCharacter("Cy", {"genetic trait": "spirit-touched"}))
    cy = sheet(game, "Cy")
    assert (cy.rank("mysticism"), cy.lists["talents"], game.book.sheets.balances(cy)[0].used) == (
        1,
        ["Senses ghosts"],
        0,
    )


def test_six_points_at_level_1_and_four_for_each_later_level(game):
    for skill in ["society", "insight", "survival"] * 2:
        game.do(c.Buy("Ada", skill), seat="P-Ada")
    with pytest.raises(Refused, match="7 used, but there are 6"):
        game.do(c.Buy("Ada", "medicine"))
    game.do(c.Set("Ada", {"level": 3}))
    assert game.book.sheets.balances(sheet(game, "Ada"))[0].limit == 14


def test_the_top_rank_is_half_the_level_plus_2(game):
    with pytest.raises(Refused, match="top rank at level 1 is 2"):
        game.do(c.Buy("Ada", "stealth"))
    game.do(c.Set("Ada", {"level": 2}))
    game.do(c.Buy("Ada", "stealth"))
    with pytest.raises(Refused, match="top rank at level 1"):
        game.do(c.Set("Ada", {"level": 1}))


def test_only_bought_ranks_are_refunded(game):
    game.do(c.Buy("Ada", "society"))
    game.do(c.Refund("Ada", "society"))
    assert "society" not in skills(game, "Ada")
    with pytest.raises(Refused, match="bought no rank"):
        game.do(c.Refund("Ada", "stealth"))


def test_buy_a_rank_then_undo_and_the_point_comes_back(game):
    before = sheet(game, "Ada")
    game.do(c.Buy("Ada", "society"), seat="P-Ada")
    game.do(c.Undo(), seat="P-Ada")
    assert sheet(game, "Ada") == before


def test_a_check_adds_the_skills_key_ability(game):
    assert verdict(check(game, "Ada", "check", [10], skill="stealth", dc=15)).margin == 0
    assert verdict(check(game, "Ada", "thievery.pick-lock", [10], dc=15)).margin == 0


def test_a_player_can_only_ask_for_a_swap_and_the_log_gives_the_reason(game):
    given = {"dc": 10, "attribute": "might"}
    with pytest.raises(Forbidden, match="GM's leave"):
        check(game, "Ada", "stealth.hide", seat="P-Ada", **given)
    proposal = game.do(
        c.Propose(c.Intent("stealth.hide", "Ada", given, reason="Holding still")), seat="P-Ada"
    )
    with pytest.raises(Refused, match="not ruled"):
        check(game, "Ada", "", seat="P-Ada", request=proposal.id)
    allowed = game.do(c.Rule(proposal.id))
    entry = check(game, "Ada", "", [10], seat="P-Ada", request=allowed.id)
    assert (verdict(entry).total, entry.rolls[0].rulings) == (
        13,
        ["Might in place of Reflex: Holding still"],
    )
    with pytest.raises(Refused, match="already been answered"):
        check(game, "Ada", "", seat="P-Ada", request=allowed.id)


def test_a_stake_is_paid_only_if_it_works(game):
    for face in (1, 20):
        check(game, "Ada", "check", [face], dc=10, stake="Exhaustion")
    assert sheet(game, "Ada").counters["exhaustion"] == 1


def test_actions_spend_ap_and_a_new_turn_refreshes_it(game):
    game.do(c.StartEncounter(["Ada", "Wolves"], keep_order=True))
    for action in ("athletics.force-open", "survival.track", "athletics.catch-hold"):
        check(game, "Ada", action, dc=5)
    assert sheet(game, "Ada").counters == {"ap": 0, "rp": 0, "exhaustion": 0}
    with pytest.raises(Refused, match="costs 1 AP, and Ada has 0"):
        check(game, "Ada", "stealth.hide", dc=5)
    game.do(c.NextTurn())
    assert sheet(game, "Ada").counters["ap"] == 0
    assert game.do(c.NextTurn()).summary == "Round 2: Ada's turn"
    assert sheet(game, "Ada").counters == {"ap": 3, "rp": 1, "exhaustion": 0}


def test_the_gm_may_allow_exploration_in_an_encounter(game):
    game.do(c.StartEncounter())
    with pytest.raises(Refused, match="unless the GM allows"):
        check(game, "Ada", "stealth.shadow", dc=5)
    with pytest.raises(Forbidden):
        check(game, "Ada", "stealth.shadow", dc=5, encounter="no", seat="P-Ada")
    assert (
        "GM override"
        in check(game, "Ada", "stealth.shadow", dc=5, override=True).rolls[0].rulings[0]
    )


def test_a_secret_action_is_secret_by_default_and_the_gm_may_open_one_or_all(game):
    def secrecy(**terms):
        return check(game, "Ada", "awareness.search", dc=5, **terms).rolls[0].secrecy

    assert (secrecy(), secrecy(secrecy="open")) == ("secret", "open")
    game.do(c.Settings(open_secrets=True))
    assert secrecy() == "open"


def test_an_opposed_check_with_no_dc_compares_totals(game):
    result = verdict(
        check(
            game,
            "Ada",
            "check",
            [5, 12],
            skill="stealth",
            opponent="Bo",
            opponent_given={"skill": "awareness"},
        )
    )
    assert (result.total, result.opponent.total, result.outcome) == (10, 12, "lose")


def test_a_named_challenge_lasts_takes_several_rollers_and_shows_its_odds(game):
    game.do(c.StartChallenge("The Vault", {"dc": 11}))
    check(game, "Ada", "", [6], challenge="the vault", skill="thievery", stake="exhaustion")
    for _ in range(2):
        check(game, "Bo", "", [10], challenge="the vault", seat="P-Bo")
    with Campaign(game.path) as reopened:
        shown = seen(reopened, "P-Ada", lambda view: view.challenge("The Vault"))
    assert shown.score == {"successes": 1, "failures": 2}
    assert shown.question.answer(game.book).success == Fraction(11, 42)
    check(game, "Bo", "", [11], challenge="The Vault")
    last = check(game, "Bo", "", [2], challenge="The Vault")
    assert seen(game, None, lambda view: view.challenge("The Vault")).ending.outcome == "no-but"
    game.do(c.Reroll(last.id, [11]))
    assert seen(game, None, lambda view: view.challenge("The Vault")).ending.outcome == "yes-but"
    assert sheet(game, "Ada").counters["exhaustion"] == 1
    with pytest.raises(Refused, match="is over"):
        check(game, "Bo", "", challenge="The Vault")
