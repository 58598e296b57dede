from fractions import Fraction

import pytest

import rollwright
from rollwright import Refused

book = rollwright.load("skill-basics")


def test_a_check_adds_rank_ability_and_modifier():
    result = book.check("check", dc=15, rank=2, score=3, modifier=-1, dice=[11])
    assert (result.success, result.margin) == (True, 0)


def test_an_ordinary_check_has_no_natural_1_or_20():
    assert [odds.success for odds in book.sweep("check", dc=[1, 21])] == [1, 0]


def test_advantage_and_disadvantage_cancel_and_each_level_adds_a_die():
    assert book.check("check", dc=10, advantage=3, disadvantage=1, dice=[4, 17, 9]).total == 17
    assert book.check("check", dc=10, advantage=1, disadvantage=3, dice=[4, 17, 9]).total == 4
    assert book.odds("check", dc=11, advantage=1).success == Fraction(3, 4)


@pytest.mark.parametrize(
    ("word", "rank"), [("trained", 1), ("Expert", 2), ("master", 5), ("legendary", 9)]
)
def test_the_older_words_mean_ranks(word, rank):
    assert book.check("check", dc=1, needs=word, rank=rank).success
    with pytest.raises(Refused, match=f"rank {rank} or more"):
        book.check("check", dc=1, needs=word, rank=rank - 1)


def test_a_trained_action_needs_rank_1():
    with pytest.raises(Refused, match="Trained"):
        book.check("thievery.pick-lock", dc=1)
    assert book.check("thievery.pick-lock", dc=1, rank=1).success


@pytest.mark.parametrize("action", ["crafting.repair", "survival.forage"])
def test_exploration_and_downtime_are_refused_in_an_encounter(action):
    assert book.check(action, dc=1).success
    with pytest.raises(Refused, match="in an encounter"):
        book.check(action, dc=1, encounter="yes")


@pytest.mark.parametrize(
    ("action", "cost"),
    [
        ("stealth.hide", ("ap", 1)),
        ("athletics.force-open", ("ap", 2)),
        ("athletics.catch-hold", ("rp", 1)),
        ("survival.track", ("ap", 1)),
        ("survival.cover-tracks", ("ap", 1)),
    ],
)
def test_actions_cost_ap_or_rp_only_in_an_encounter(action, cost):
    assert [(c.target, c.amount) for c in book.check(action, dc=5, encounter=True).costs] == [cost]
    assert book.check(action, dc=5).costs == []


def test_searching_deceiving_translating_and_recalling_are_secret():
    secret = {name for name, check in book.checks.items() if check.spec.secret}
    assert {
        "awareness.search",
        "deception.lie",
        "society.translate",
        "society.recall-lore",
    } <= secret


def test_the_named_skills_have_their_key_abilities():
    keys = {name: skill.attribute for name, skill in book.spec.skills.items()}
    assert len(keys) == 15
    assert keys.items() >= {
        "stealth": "reflex", "thievery": "reflex", "society": "intellect",
        "mysticism": "intellect", "intimidation": "charisma", "survival": "perception",
    }.items()  # fmt: skip


@pytest.mark.parametrize(
    ("inputs", "faces", "scores", "ending"),
    [
        ({}, [11, 11, 11], [(1, 0), (2, 0), (3, 0)], "yes-and"),
        ({}, [10, 11, 11, 11], [(0, 1), (1, 1), (2, 1), (3, 1)], "yes"),
        ({"successes": 2, "failures": 2}, [11], [(3, 2)], "yes-but"),
        ({"successes": 2, "failures": 2}, [10], [(2, 3)], "no-but"),
        ({"successes": 2, "failures": 2}, [1], [(1, 3)], "no"),
        ({}, [1, 10], [(0, 2), (0, 3)], "no-and"),
        ({}, [10, 20, 20], [(0, 1), (1, 0), (3, 0)], "yes-and"),
        ({"modifier": 7}, [19, 18], [(2, 0), (3, 0)], "yes-and"),
        ({"modifier": -7}, [3, 4], [(0, 2), (0, 3)], "no-and"),
        ({"modifier": 40}, [1, 1], [(0, 2), (0, 4)], "no-and"),
        ({"modifier": -40}, [20, 20], [(2, 0), (4, 0)], "yes-and"),
        ({"advantage": 1, "successes": 2}, [1, 12], [(3, 0)], "yes-and"),
    ],
)
def test_a_challenge_moves_its_tallies_to_an_ending(inputs, faces, scores, ending):
    result = book.check("challenge", dc=11, dice=faces, **inputs)
    assert [tuple(roll.tallies.values()) for roll in result.rolls] == scores
    assert (result.outcome, result.success) == (ending, ending.startswith("yes"))


def test_the_table_of_win_chance_by_target_number():
    table = "99.16 97.78 95.44 91.72 87.10 81.33 74.51 66.84 58.57 50.00 41.43 33.16 25.49 18.67"
    table += " 12.90 7.79 4.30 2.10 0.79"
    rows = list(book.sweep("challenge", dc="2..20"))
    assert [f"{float(100 * odds.success):.2f}" for odds in rows] == table.split()
    assert all(sum(odds.outcomes.values()) == 1 and len(odds.outcomes) == 6 for odds in rows)
    assert rows[4].success == Fraction(3227513, 3705380)


def test_a_challenge_has_odds_from_any_score():
    assert book.odds("challenge", dc=11, successes=1, failures=2).success == Fraction(11, 42)
    for use in (book.check, book.odds):
        with pytest.raises(Refused, match="already over"):
            use("challenge", dc=11, successes=3)
