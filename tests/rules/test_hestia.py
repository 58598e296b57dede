from fractions import Fraction

import pytest

import rollwright
from rollwright import Refused, RollwrightError
from rollwright.rules.effects import Change

book = rollwright.load("hestia")


@pytest.mark.parametrize("check", ["skill", "craft"])
def test_a_skill_test_is_2d10_plus_skill_score_against_20(check):
    assert [100 * odds.success for odds in book.sweep(check, rank=range(4))] == [1, 21, 64, 94]


def test_rank_3_is_the_top():
    with pytest.raises(RollwrightError, match="from 0 to 3"):
        book.check("skill", rank=4)


@pytest.mark.parametrize("check", ["attribute", "lore", "physical"])
@pytest.mark.parametrize(("rank", "bonus"), [(1, 2), (2, 4), (3, 6)])
def test_an_attribute_test_adds_score_and_skill_bonus(check, rank, bonus):
    assert book.check(check, score=10, rank=rank, dice=[5]).margin == 5 + 10 + bonus - 20


def test_an_attribute_test_has_no_natural_1_or_20():
    assert book.check("attribute", score=18, rank=1, dice=[1]).success
    assert not book.check("attribute", score=3, banes=1, dice=[20, 6]).success


@pytest.mark.parametrize(("check", "inputs"), [("lore", {"score": 18}), ("social", {})])
def test_lore_and_social_need_the_skill(check, inputs):
    for use in (book.check, book.odds):
        with pytest.raises(Refused, match="rank 1"):
            use(check, rank=0, **inputs)


def test_anyone_may_try_a_physical_feat():
    assert book.odds("physical", score=10).success == Fraction(11, 20)


@pytest.mark.parametrize(
    ("rank", "quality"), list(enumerate(["shoddy", "passable", "good", "expert"]))
)
def test_a_missed_craft_is_made_at_the_usual_quality(rank, quality):
    result = book.check("craft", rank=rank, dice=[1, 1])
    assert not result.success
    assert quality in result.text


def test_a_passed_craft_beats_expectations_unless_unskilled():
    assert "better" in book.check("craft", rank=1, dice=[10, 10]).text
    unskilled = book.check("craft", rank=0, dice=[10, 10])
    assert unskilled.success
    assert "shoddy" in unskilled.text


def test_a_missed_social_test_goes_back_to_roleplay():
    assert "roleplay" in book.check("social", rank=1, dice=[1, 1]).text


def test_boons_and_banes_cancel_and_the_highest_d6_counts():
    assert book.check("skill", rank=1, boons=3, banes=1, dice=[5, 5, 2, 6]).total == 21
    assert book.check("skill", rank=1, boons=1, banes=3, dice=[5, 5, 2, 6]).total == 9
    assert book.check("skill", rank=1, boons=2, banes=2, dice=[5, 5]).total == 15


def test_every_check_takes_boons_and_banes():
    assert all({"boons", "banes"} <= check.inputs.keys() for check in book.checks.values())


def test_a_save_adds_half_the_score_and_a_miss_costs_stress():
    passed, missed = (book.check("save", score=13, dice=[face]) for face in (14, 13))
    assert (passed.success, passed.changes) == (True, [])
    assert (missed.success, missed.changes) == (False, [Change("add", "stress", 1)])


@pytest.mark.parametrize("given", [{"rank": 0}, {"rank": 2}, {"skill": "fencing"}])
def test_skills_never_help_violence(given):
    with pytest.raises(Refused, match="never help"):
        book.check("violence", violence=2, defense=12, **given)


@pytest.mark.parametrize(
    ("face", "defense", "outcome"),
    [(10, 12, "hit"), (9, 12, "miss"), (20, 99, "critical-hit"), (1, -5, "critical-miss")],
)
def test_violence_meets_the_defense_and_naturals_always_count(face, defense, outcome):
    result = book.check("violence", violence=2, defense=defense, dice=[face])
    assert (result.outcome, result.success) == (outcome, outcome.endswith("hit"))


def test_a_result_labels_each_modifier():
    result = book.check("lore", score=12, rank=2, banes=1, dice=[7, 3])
    parts = [(part.label, part.value) for part in result.total_parts]
    assert parts == [("roll", 7), ("score", 12), ("skill bonus", 4), ("bane", -3)]
    assert (result.total, result.target, result.margin) == (20, 20, 0)
