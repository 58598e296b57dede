from fractions import Fraction

import pytest

import rollwright
from rollwright import Refused

book = rollwright.load("sweetheart")
OPTIONS = {
    "acrobatics.feat": 4, "bolt.run": 3, "craft.create": 3, "craft.appraise": 3,
    "craft.dismantle": 4, "diligence.practice": 0, "diligence.check-in": 3, "diligence.endure": 3,
    "expertise.ask": 3, "implicature.bargain": 5, "implicature.appraise": 3,
    "implicature.cypher": 3, "library-science.ask": 3, "logistics.organize": 3, "nonverbals.act": 3,
    "nonverbals.communicate": 2, "perform.performance": 3, "psychology.analyze": 4,
    "psychology.predict": 3, "rumor.gossip": 4, "sleight.conceal": 3, "spellcraft.tweak": 3,
    "spellcraft.design": 3, "stealth.hide": 4, "survivalism.jaunt": 3, "survivalism.travel": 3,
}  # fmt: skip
FIXED = {"craft": 15, "expertise": 15, "logistics": 10}


def at_margin(action, margin, **more):
    """The action with a 10 on the die, and a modifier that makes this the margin."""
    inputs = (
        {"modifier": margin + 5}
        if action.split(".")[0] in FIXED
        else {"score": 10, "modifier": margin}
    )
    return book.check(action, dice=[10], **inputs, **more)


def test_there_are_16_skills_and_26_actions_with_their_options():
    actions = {
        n: len(c.picks.spec.options) if c.picks else 0 for n, c in book.checks.items() if c.skill
    }
    assert (len(book.spec.skills), actions) == (16, OPTIONS)


def test_each_skill_has_its_attribute():
    keyed = {
        "dex": ["acrobatics", "bolt", "sleight", "stealth"],
        "wis": ["diligence", "psychology", "survivalism"],
        "int": ["implicature", "library-science", "spellcraft"],
        "cha": ["nonverbals", "perform", "rumor"],
        "": list(FIXED),
    }
    assert {n: s.attribute for n, s in book.spec.skills.items()} == {
        s: a for a in keyed for s in keyed[a]
    }


def test_equal_to_the_target_succeeds_and_naturals_are_nothing_special():
    assert [book.check("test", score=12, dice=[face]).margin for face in (12, 13)] == [0, -1]
    assert [o.success for o in book.sweep("test", score=10, modifier=[-10, 2, 10])] == [
        0,
        Fraction(3, 5),
        1,
    ]
    assert book.check("test", score=18, dice=[1]).picks == 0


def test_level_counts_only_when_proficient():
    targets = [
        book.check("stealth.hide", score=10, level=3, proficient=p).target for p in ("no", "yes")
    ]
    assert targets == [10, 13]


@pytest.mark.parametrize("action", [name for name in OPTIONS if name.split(".")[0] in FIXED])
def test_three_skills_have_fixed_targets(action):
    targets = [book.check(action, proficient=each, modifier=1).target for each in (False, True)]
    assert targets == [6, FIXED[action.split(".")[0]] + 1]
    assert book.check(action, score=18, level=9, proficient=True).target == targets[1] - 1
    assert book.odds(action, score=18, level=9).success == Fraction(1, 4)


@pytest.mark.parametrize(
    "action", sorted(OPTIONS.keys() - {"acrobatics.feat", "diligence.practice"})
)
def test_the_usual_picks_are_none_one_or_three_up_to_the_options(action):
    most = min(3, OPTIONS[action])
    assert [at_margin(action, margin).picks for margin in (-1, 0, 4, 5)] == [0, 1, 1, most]


def test_a_missed_feat_brings_a_mishap_and_one_more_per_full_five():
    margins = (5, 0, -1, -4, -5, -9, -10, -15, -25)
    assert [at_margin("acrobatics.feat", m).picks for m in margins] == [0, 0, 1, 1, 2, 2, 3, 4, 4]
    assert (
        at_margin("acrobatics.feat", -1).offer.kind
        == at_margin("bolt.run", 0).offer.kind
        == "mishap"
    )


def test_the_higher_margin_wins_and_the_worse_bolt_takes_one_more():
    def chase(mine, theirs):
        result = book.check("bolt.run", score=12, vs=10, dice=[mine, theirs])
        return result.standing, result.picks, result.opponent.picks

    assert chase(10, 9) == ("win", 1, 2)
    assert chase(11, 9) == ("draw", 1, 1)
    assert chase(13, 1) == ("lose", 1, 3)
    assert chase(7, 1) == ("lose", 3, 3)


def test_mended_bolt_gives_fewer_mishaps_to_a_better_roll():
    mended = rollwright.load("sweetheart+mended-bolt")
    assert [mended.check("bolt.run", score=10, dice=[face]).picks for face in (5, 6, 10, 11)] == [
        0,
        1,
        1,
        2,
    ]


def test_each_pick_traded_in_a_bargain_adds_two_and_picks_stop_at_zero():
    results = [at_margin("implicature.bargain", margin, traded=2) for margin in (-4, 1)]
    assert [(each.margin, each.picks) for each in results] == [(0, 0), (5, 1)]


def test_an_option_is_chosen_at_most_once():
    assert at_margin("stealth.hide", 5, pick=["Silent", "cover", "4"]).picked == [
        "silent",
        "cover",
        "vantage",
    ]
    with pytest.raises(Refused, match="only once"):
        at_margin("stealth.hide", 5, pick=["silent", "silent", "cover"])


def test_picks_stay_open_until_chosen_unless_there_is_no_choice():
    assert at_margin("stealth.hide", 5).picked is None
    assert at_margin("sleight.conceal", 5).picked == ["quick", "well-hidden", "handy"]


def test_predict_draws_at_random_with_repeats_and_uses_no_faces():
    assert len(at_margin("psychology.predict", 0).picked) == 1
    assert at_margin("psychology.predict", 5).picked is None
    drawn = [
        at_margin("psychology.predict", 5, way="random", seed=seed).picked for seed in range(20)
    ]
    assert {len(each) for each in drawn} == {3}
    assert {len(set(each)) for each in drawn} > {3}
    mixed = at_margin("psychology.predict", 5, pick=["wants"]).picked
    assert (mixed[0], len(mixed)) == ("wants", 2)


def test_practice_is_no_roll():
    result = book.check("diligence.practice", trick="wall run", dice=[])
    assert (result.success, [change.entry for change in result.changes]) == (True, ["wall run"])
