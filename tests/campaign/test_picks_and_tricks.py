"""Sweetheart's characters."""

import pytest
from playing import check, seen, sheet, verdict

from rollwright import Refused, RollwrightError
from rollwright.campaign import commands as c
from rollwright.errors import Forbidden


@pytest.fixture
def game(start):
    ada = {
        "dex": 8,
        "wis": 14,
        "level": 3,
        "skills": "stealth, diligence, Craft:Smithing, craft:jewelry",
    }
    return start("sweetheart", Ada=ada, Bo={"dex": 12})


def test_proficiency_adds_the_level(game):
    assert [
        verdict(check(game, "Ada", name)).target for name in ("stealth.hide", "sleight.conceal")
    ] == [11, 8]


def test_proficiency_counts_only_for_its_specialty(game):
    targets = [
        verdict(check(game, "Ada", "craft.create", skill=f"craft:{s}")).target
        for s in ("smithing", "jewelry", "alchemy")
    ]
    assert targets == [15, 15, 5]
    with pytest.raises(RollwrightError, match="which specialty"):
        check(game, "Ada", "craft.create")
    with pytest.raises(Refused, match="needs a specialty"):
        game.do(c.Buy("Bo", "perform"))


def test_only_the_gm_grants_a_special_skill(game):
    with pytest.raises(Refused, match="GM can grant"):
        game.do(c.Buy("Ada", "dreamwalking"), seat="P-Ada")
    game.do(c.Grant("Ada", "Dreamwalking"))
    assert (
        verdict(check(game, "Ada", "special", skill="dreamwalking", attribute="wis")).target == 17
    )


def test_a_practiced_trick_tests_diligence_once_and_keeps_the_actions_picks(game):
    check(game, "Ada", "diligence.practice", trick="Quick mould", seat="P-Ada")
    result = verdict(check(game, "Ada", "craft.dismantle", [12], trick="quick mould", seat="P-Ada"))
    assert (result.target, result.picks, result.options[-1]) == (17, 3, "quiet")
    with pytest.raises(Refused, match="no entry"):
        check(game, "Ada", "craft.dismantle", trick="quick mould")


def test_picks_wait_for_the_right_person_and_lasting_mishaps_become_conditions(game):
    roll = check(game, "Ada", "acrobatics.feat", [14], seat="P-Ada")
    with pytest.raises(Refused, match="nothing for you"):
        game.do(c.Pick(roll.id, ["prone", "drop"]), seat="P-Bo")
    with pytest.raises(Refused, match="Choose 2, not 1"):
        game.do(c.Pick(roll.id, ["prone"]), seat="P-Ada")
    game.do(c.Pick(roll.id, ["prone", "drop"]), seat="P-Ada")
    assert (
        sheet(game, "Ada").lists["conditions"],
        seen(game, None, lambda view: view.picks()),
    ) == (["prone"], [])
    game.do(c.Enter("Ada", "conditions", "Prone", remove=True), seat="P-Ada")
    assert "conditions" not in sheet(game, "Ada").lists


def test_on_a_check_in_the_target_picks(game):
    with pytest.raises(Forbidden):
        check(
            game, "Ada", "diligence.check-in", [17], seat="P-Ada", target="Bo", pick=["heartened"]
        )
    roll = check(game, "Ada", "diligence.check-in", [17], seat="P-Ada", target="Bo")
    assert [len(seen(game, seat, lambda view: view.picks())) for seat in ("P-Ada", "P-Bo")] == [
        0,
        1,
    ]
    game.do(c.Pick(roll.id, ["heartened"]), seat="P-Bo")
    assert verdict(seen(game, "P-Ada", lambda view: view.entry(roll.id))).picked == ["heartened"]


def test_in_an_opposed_roll_each_side_takes_its_own_picks(game):
    roll = check(game, "Ada", "bolt.run", [7, 12], opponent="Bo")
    assert (verdict(roll).standing, verdict(roll).picks, verdict(roll).opponent.picks) == (
        "win",
        1,
        2,
    )
    game.do(c.Pick(roll.id, ["fatigued", "astray"]), seat="P-Bo")
    assert [sheet(game, name).lists.get("conditions") for name in ("Ada", "Bo")] == [
        None,
        ["fatigued"],
    ]
    assert verdict(check(game, "Ada", "bolt.run", [7, 12], opponent="15")).opponent.margin == 3
