"""Rules that depend on which skill or attribute is in use, and what a sheet supplies."""

from fractions import Fraction

import pytest
from playing import check, seen, sheet, verdict

import rollwright
from rollwright.analysis.lint import lint
from rollwright.campaign import commands as c
from rollwright.errors import BrokenRule, Missing

BOOK = rollwright.load_text("""
[checks.strike]
dice.roll = "2d6"
total = "roll + 3 * (skill == 'long sword') + 2 * (attribute == 'dex')"
outcomes = [{ name = "hit", when = "total >= 10", success = true }, { name = "miss" }]
tags.flourish = "skill == 'long sword' and roll == 12"

[checks.percentile]
inputs.rank = { min = 0, max = 99, default = 50 }
dice.roll = "1d100"
outcomes = [{ name = "pass", when = "roll <= rank", success = true }, { name = "fail" }]

[checks.trek]
inputs.supply = { min = 0, max = 9, default = 2 }
dice.roll = "1d2"
tallies = ["supply"]
outcomes = [{ name = "day", tally.supply = "-roll" }]
endings = [
  { name = "home", when = "supply == 0", success = true },
  { name = "lost", when = "supply < 0" },
]

[attributes]
dex = { min = 0, max = 5 }
wit = { min = 0, max = 5 }

[skills]
lore.attribute = "wit"
fight.attribute = "dex"

[character]
free_skills = "anyone"
max_rank = 9
rank_cost = "(1 + (skill == 'lore')) * (1 + (rank > score))"

[counters]
supply = { start = 1 }
stress = { max = "2 + fight" }

[budgets.points]
limit = 20
used = "spent"
""")


def chance(game, intent):
    return seen(game, None, lambda view: view.question(intent)).answer(BOOK).success


def test_the_odds_know_the_skill_and_attribute_that_the_roll_does(start):
    game, given = start(BOOK, Ada={}), {"skill": "Long-Sword", "attribute": "dex"}
    rolled = verdict(check(game, "Ada", "strike", [2, 3], **given))
    assert [(part.label, part.value) for part in rolled.total_parts] == [
        ("roll", 5),
        ("skill", 3),
        ("attribute", 2),
    ]
    assert chance(game, c.Intent("strike", "Ada", given)) == Fraction(5, 6)
    assert BOOK.odds("strike", given).success == Fraction(5, 6)
    assert BOOK.odds("strike").success == Fraction(1, 6)
    assert lint(BOOK) == []


def test_a_default_never_stands_in_for_a_skill_that_was_not_named(start):
    with pytest.raises(Missing, match="needs a skill"):
        check(start(BOOK, Ada={}), "Ada", "percentile")


def test_a_tally_is_not_taken_from_a_counter_of_the_same_name(start):
    assert chance(start(BOOK, Ada={}), c.Intent("trek", "Ada")) == Fraction(3, 4)


def test_costs_read_the_skill_and_its_attribute_and_limits_read_its_rank(start):
    game = start(BOOK, Ada={"dex": 2, "wit": 1})
    game.do(c.Buy("Ada", "fight", ranks=3))
    game.do(c.Buy("Ada", "lore", ranks=2))
    assert BOOK.sheets.balances(sheet(game, "Ada"))[0].used == (1 + 1 + 2) + (2 + 4)
    game.do(c.Set("Ada", {"stress": 5}))
    with pytest.raises(BrokenRule, match="above 5"):
        game.do(c.Set("Ada", {"stress": 6}))


def test_a_skill_that_looks_mistyped_is_allowed_and_queried(start):
    game = start("hestia", Ada={"discipline": 10, "skills": "herbalism"})
    assert (
        "Was Herbalism meant?" in check(game, "Ada", "craft", skill="herbalsm").rolls[0].rulings[0]
    )
    assert check(game, "Ada", "craft", skill="riding").rolls[0].rulings == []
    assert "Was Herbalism meant?" in game.do(c.Train("Ada", "herbalsm")).summary


def test_an_origin_that_is_set_later_brings_its_skills(start):
    game = start("skill-basics", Ada={})
    game.do(c.Set("Ada", {"background": "Soldier", "genetic trait": "keen-eared"}))
    ranks = {name: skill.rank for name, skill in sheet(game, "Ada").skills.items()}
    assert ranks == {"athletics": 2, "intimidation": 2, "awareness": 1}
    with pytest.raises(BrokenRule, match="has what soldier gave"):
        game.do(c.Set("Ada", {"background": "burglar"}))
