"""Each example rulebook reproduces figures that were published for its mechanic."""

from fractions import Fraction

import pytest

import rollwright


def rounded(chance, places):
    return int(chance * 10**places + Fraction(1, 2))


def test_2d6_plus_2_in_three_bands():
    outcomes = rollwright.load("three-bands").odds("move", score=2).outcomes
    assert outcomes == {
        "miss": Fraction(1, 6),
        "weak-hit": Fraction(5, 12),
        "strong-hit": Fraction(5, 12),
    }


@pytest.mark.parametrize(("dice", "figures"), [(2, [750, 306, 28]), (3, [875, 421, 74])])
def test_the_highest_of_a_d6_pool(dice, figures):
    odds = rollwright.load("highest-die").odds("action", rank=dice)
    critical = odds.outcomes["critical"]
    assert [
        rounded(c, 3) for c in (odds.success, critical + odds.outcomes["success"], critical)
    ] == figures


def test_four_degrees_needing_an_11():
    outcomes = rollwright.load("four-degrees").odds("check", dc=11).outcomes
    assert [20 * chance for chance in outcomes.values()] == [1, 9, 9, 1]


@pytest.mark.parametrize(("dc", "figures"), [(6, [83, 68, 53, 39]), (4, [95, 89, 82, 74])])
def test_so_many_successes_before_three_failures(dc, figures):
    rows = rollwright.load("race").sweep("challenge", dc=dc, needed="4,6,8,10")
    assert [rounded(odds.success, 2) for odds in rows] == figures


def test_a_compounding_trait_die_with_a_wild_die():
    rows = rollwright.load("wild-die").sweep("trait", rank="1..5")
    assert [rounded(odds.success, 2) for odds in rows] == [63, 75, 81, 85, 88]
