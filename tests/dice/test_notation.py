import time
from collections import Counter

import pytest

import rollwright
from rollwright.errors import LimitError, NotationError, RollwrightError


@pytest.mark.parametrize(
    ("expression", "faces", "total"),
    [
        ("1d20−2", [10], 8),
        ("1d20 – 2", [10], 8),
        ("1D20+4", [10], 14),
        ("2d20kh1 + 5", [18, 9], 23),
        ("2d6 × 10", [1, 2], 30),
        ("d%", [100], 100),
        ("4dF", [-1, 0, 1, 1], 1),
        ("0d6", [], 0),
        ("(1d4)d6", [2, 3, 4], 7),
        ("4d6k3", [1, 2, 3, 4], 9),
        ("4d6d1", [1, 2, 3, 4], 9),
        ("4d6ph", [1, 2, 3, 4], 6),
        ("4d6pl2", [1, 2, 3, 4], 7),
        ("2d20kl", [18, 9], 9),
        ("2d6!", [6, 2, 6, 1], 15),
        ("2d6e6kh2", [6, 2, 5], 11),
        ("2d6!!kh1", [6, 2, 5], 11),
        ("1d8!>=7", [7, 3], 10),
        ("1d8! >= 10", [8, 2], 1),
        ("1d8!=7", [7], 0),
        ("2d6ro1", [1, 4, 1], 5),
        ("1d6ro<3", [3], 3),
        ("1d6rr1", [1, 1, 5], 5),
        ("3d6mi2ma5", [1, 3, 6], 10),
        ("3d6min2max5", [1, 3, 6], 10),
        ("4d10cs>=8", [8, 7, 10, 1], 2),
        ("4d10cs>8", [8, 7, 10, 1], 1),
        ("2d6kh1ro6", [6, 3, 1], 1),
        ("2d6ro6kh1", [6, 3, 1], 3),
        ("-7 / 2", [], -4),
        ("-7 // 2 + 7 % 4", [], -1),
        ("2 + 3 * (1d4 - 1)", [3], 8),
        ("1d6 > 3", [3], 0),
        ("1d6 [fire] + 1 # to hit", [2], 3),
    ],
)
def test_faces_give_the_total(expression, faces, total):
    assert rollwright.roll(expression, dice=faces).total == total


def test_a_result_shows_how_it_was_read_and_every_die():
    roll = rollwright.roll("4D6K3+1d6!! [fire]", dice=[1, 5, 3, 4, 6, 2])
    assert str(roll) == "4d6kh3 + 1d6!! [fire] = 20  [4d6kh3 (~1~, 5, 3, 4); 1d6!! (6+2)]"


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("3d6x10", "Write ! to explode, or * for times"),
        ("2d6r1", "ro to reroll once, or rr"),
        ("1d1!", "never stop exploding"),
        ("1d6rr<7", "never stop rerolling"),
        ("1d8!>=10", "no face can meet"),
        ("1d6ro7", "no face can meet"),
        ("1d6 fire", "label"),
        ("1d6 2", "operator"),
        ("1.5d6", "whole numbers"),
        ("1d0", "at least 1"),
        ("1d6/0", "divides by zero"),
        ("(1d6", "never closed"),
        ("(0-1)d6", "negative"),
        ("strength + 1", "not dice notation"),
        ("", "nothing to roll"),
    ],
)
def test_bad_notation_says_what_would_be_right(expression, said):
    for use in (rollwright.roll, rollwright.odds):
        with pytest.raises(NotationError) as error:
            use(expression)
        assert said in str(error.value)


@pytest.mark.parametrize(
    ("expression", "limit"),
    [
        ("9999999d999999999", "10,000"),
        ("6000d6 + 6000d6", "10,000"),
        ("1d1000001", "1,000,000"),
        ("1+" * 500 + "1", "1,000"),
        ("(" * 51 + "1" + ")" * 51, "50"),
        ("*".join(["9" * 20] * 9), "100 digits"),
    ],
)
def test_past_a_limit_the_refusal_is_quick_and_names_it(expression, limit):
    for use in (rollwright.roll, rollwright.odds):
        started = time.process_time()
        with pytest.raises(LimitError, match=limit):
            use(expression)
        assert time.process_time() - started < 1


def test_the_limits_themselves_are_allowed():
    assert len(rollwright.roll("10000d1000000").pools[0].dice) == 10_000
    assert rollwright.roll("(" * 50 + "1" + ")" * 50).total == 1
    assert rollwright.odds("1+" * 499 + "1").mean == 500


@pytest.mark.parametrize(
    ("faces", "said"), [([1], "Too few"), ([1, 2, 3], "Too many"), ([1, 7], "shows 1 to 6")]
)
def test_hand_rolled_faces_must_fit(faces, said):
    with pytest.raises(RollwrightError, match=said):
        rollwright.roll("2d6", dice=faces)


def test_a_seed_repeats_a_roll():
    rolls = [rollwright.roll("20d20", seed=seed).pools for seed in (1, 1, 2)]
    assert rolls[0] == rolls[1] != rolls[2]


@pytest.mark.parametrize("sides", [6, 100, 200, 300])
def test_the_system_source_favours_no_face(sides):
    # Taking bytes modulo 100 or 200 would score in the thousands. A fair die stays under this
    # bound on all but about one run in 10^12.
    rolls = (rollwright.roll(f"10000d{sides}").pools[0].dice for _ in range(20))
    counts = Counter(die.value for dice in rolls for die in dice)
    expected = 200_000 / sides
    assert set(counts) == set(range(1, sides + 1))
    assert sum((n - expected) ** 2 / expected for n in counts.values()) < 1.5 * sides + 100
