import time
from fractions import Fraction

import icepool
import pytest
from icepool import d

import rollwright
from rollwright.errors import LimitError


def test_4d6_drop_lowest_has_its_published_counts():
    counts = [1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21]
    odds = rollwright.odds("4d6dl1")
    assert [chance * 1296 for _, chance in odds.items()] == counts
    assert odds.mean == Fraction(15869, 1296)
    assert (odds.probability(2), odds.at_least(17), odds.at_most(3)) == (
        0,
        Fraction(75, 1296),
        Fraction(1, 1296),
    )


@pytest.mark.parametrize(
    ("expression", "oracle"),
    [
        ("12d8 - 3d10", lambda: 12 @ d(8) - 3 @ d(10)),
        ("15d12kh6", lambda: d(12).highest(15, 6)),
        ("9d30kl4", lambda: d(30).lowest(9, 4)),
        ("9d10dl2dh3", lambda: d(10).pool(9)[2:6].sum()),
        ("6d6!!kh3", lambda: d(6).explode(depth=4).highest(6, 3)),
        ("5d10!!kl3", lambda: d(10).explode(depth=4).lowest(5, 3)),
        ("4d8!>=7", lambda: 4 @ d(8).explode([7, 8], depth=4)),
        ("4d6!kh3", lambda: d(6).explode_to_pool(4, depth=4).highest(3).sum()),
        ("3d6!>=5dl1", lambda: d(6).explode_to_pool(3, [5, 6], depth=4).lowest(drop=1).sum()),
        ("8d6ro<3kh5", lambda: d(6).reroll([1, 2], depth=1).highest(8, 5)),
        ("8d6rr<3", lambda: 8 @ d(6).reroll([1, 2], depth="inf")),
        ("20d10cs>=8", lambda: 20 @ (d(10) >= 8)),
        ("(2d4)d6", lambda: (2 @ d(4)) @ d(6)),
        ("3d6 * 1d10 / 1d4", lambda: (3 @ d(6)) * d(10) // d(4)),
        ("4dF + 2", lambda: 4 @ icepool.Die([-1, 0, 1]) + 2),
    ],
)
def test_icepool_agrees(expression, oracle):
    die = oracle()
    expected = {value: Fraction(n, die.denominator()) for value, n in die.items() if n}
    assert dict(rollwright.odds(expression, depth=4).items()) == expected


def test_the_last_face_stands_at_the_depth():
    odds = rollwright.odds("1d6!", depth=1)
    assert odds.probability(12) == odds.truncated == Fraction(1, 36)
    assert rollwright.odds("2d6!", depth=0).truncated == Fraction(11, 36)
    assert rollwright.odds("2d6kl1!", depth=0).truncated == Fraction(1, 36)
    assert rollwright.odds("2d6rr1").truncated == 0


@pytest.mark.parametrize("expression", ["1d2!", "50d6!", "3d4!! + 2d100!", "(1d2!)d4", "2d6!kh1!"])
def test_the_default_depth_leaves_under_one_in_a_trillion(expression):
    assert 0 < rollwright.odds(expression).truncated < Fraction(1, 10**12)


def test_the_work_budget_admits_what_it_says():
    assert rollwright.odds("500d20").mean == 5250
    assert rollwright.odds("100d20kh50").probability(50) == Fraction(1, 20**100)


@pytest.mark.parametrize(
    "expression",
    ["10000d1000000", "5000d100kh2500", "1d1000000 * 1d1000000", "50d20!kh9ro1kh3", "1d100!>1",
     "(1d5000)d(1d5000)", "+".join(["400d20"] * 25)],
)  # fmt: skip
def test_past_the_work_budget_the_refusal_is_quick(expression):
    started = time.process_time()
    with pytest.raises(LimitError, match="work budget"):
        rollwright.odds(expression)
    assert time.process_time() - started < 1


@pytest.mark.parametrize("expression", ["2d6 - 9", "1d4 * 1000", "4dF"])
def test_single_questions_agree_with_the_whole_table(expression):
    table = dict(rollwright.odds(expression).items())
    for value in (-(10**30), *table, 1, 10**30):
        odds = rollwright.odds(expression)
        assert odds.probability(value) == table.get(value, 0)
        assert odds.at_most(value) == sum(chance for v, chance in table.items() if v <= value)
        assert odds.mean == sum(v * chance for v, chance in table.items())
