"""The quick ways to odds give what the plain ways give."""

import random
from fractions import Fraction

import pytest
from flint import fmpq_mat

import rollwright
from rollwright.analysis.sampling import telling_range
from rollwright.errors import LimitError, Refused
from rollwright.report.data import odds_data
from rollwright.rules.loading import built_in
from rollwright.rules.odds import loops
from rollwright.rules.odds.chain import absorb
from rollwright.rules.odds.scores import explore

TANGLED = """
[checks.c]
inputs.a = {}
inputs.b = {}
inputs.c = {}
inputs.mood = { choices = ["low", "high"] }
requires = [{ that = "a + b != 3", otherwise = "Not {a} and {b}." }]
dice.roll = "(1 + (c == 2))d4"
values = { x = "roll + a + a - b", y = "-(x - c) + a", z = "if roll > 2 then 'low' else 'high'" }
outcomes = [{ name = "hit", when = "WHEN", success = true }, { name = "miss" }]
tags.t = "TAG"
picks = { count = "PICKS", capped = true, options = { p = "P.", q = "Q." } }
"""


def assert_rows_stand_alone(book, name, axes):
    for row in book.sweep(name, axes):
        (alone,) = book.sweep(name, row.inputs)
        assert odds_data(row) == odds_data(alone)


@pytest.mark.parametrize("place", ["WHEN", "TAG", "PICKS"])
@pytest.mark.parametrize(
    "formula",
    ["x >= 3", "y + b < -2", "x * b > c", "(roll + a) / 2 + b > 1", "max(x, y) > 2", "z == mood",
     "a + b > roll or x == c", "not x > c", "count(roll >= a + 2) > b", "(x > c) + b > a", "a > b"],
)  # fmt: skip
def test_rows_of_a_sweep_share_odds_only_if_they_are_alike(place, formula):
    text = TANGLED.replace(place, formula).replace("PICKS", "0")
    book = rollwright.load_text(text.replace("WHEN", "roll > 1").replace("TAG", "no"))
    assert_rows_stand_alone(
        book, "c", {"a": "-2..2", "b": "-1..2", "c": "0..2", "mood": "low,high"}
    )


@pytest.mark.parametrize("name", [*built_in(), "four-degrees", "highest-die"])
def test_sweeps_of_the_shipped_checks_match_their_rows_taken_alone(name):
    book, chance = rollwright.load(name), random.Random(1)
    for check in [each for each in book.checks.values() if not each.endings][:12]:
        axes = {each: list(telling_range(check, each)) for each in check.inputs}
        wide = chance.sample(list(axes), min(3, len(axes)))
        axes = {each: values[: 4 if each in wide else 1] for each, values in axes.items()}
        assert_rows_stand_alone(book, check.name, axes)


def random_chain(chance, size):
    chain = []
    for state in range(size):
        onward = state + 1 if state + 1 < size else -1
        near = [-1, -2, *range(max(0, state - chance.choice([0, 3, size])), min(size, state + 4))]
        targets = [onward, *chance.choices(near, k=chance.randint(0, 3))]
        weights = [chance.randint(1, 9) for _ in targets]
        chain.append((targets, weights, sum(weights)))
    return chain


def solved_whole(chain):
    """Each ending's chance and the expected steps, from one matrix."""
    size = len(chain)
    system, right = fmpq_mat(size, size), fmpq_mat(size, 3)
    for state, (targets, weights, total) in enumerate(chain):
        system[state, state] = right[state, 2] = total
        for target, weight in zip(targets, weights):
            if target < 0:
                right[state, -1 - target] += weight
            else:
                system[state, target] -= weight
    return [Fraction(str(each)) for each in system.solve(right).entries()[:3]]


@pytest.mark.parametrize("dense", [2, 60])
def test_a_chain_solved_in_parts_matches_one_solved_whole(monkeypatch, dense):
    monkeypatch.setattr(loops, "_DENSE", dense)
    chance = random.Random(dense)
    for _ in range(150):
        chain = random_chain(chance, chance.randint(1, 30))
        endings, steps, total = absorb(chain, 2)
        assert [Fraction(each, total) for each in (*endings, steps)] == solved_whole(chain)


def test_a_loop_with_no_way_out_is_refused():
    with pytest.raises(Refused, match="never end"):
        absorb([([1, -1], [1, 1], 2), ([2], [1], 1), ([1, 2], [1, 1], 2)], 1)


def test_a_fair_walk_over_the_most_scores_allowed_has_the_textbook_odds():
    chain = [([n - 1 if n else -1, n + 1 if n < 2499 else -2], [1, 1], 2) for n in range(2500)]
    (_, far), steps, total = absorb(chain, 2)
    assert (Fraction(far, total), Fraction(steps, total)) == (Fraction(1, 2501), 2500)


def test_a_challenge_whose_numbers_would_be_huge_is_refused():
    rules = 'extends = "skill-basics"\nchecks.challenge.values = { to_win = 50, to_lose = 50 }'
    with pytest.raises(LimitError, match="work budget"):
        rollwright.load_text(rules).odds("challenge", dc=9, advantage=20)


@pytest.mark.parametrize("gain", ["1", "2", "5", "1 + successes % 2", "0"])
@pytest.mark.parametrize(
    "inputs", [{"dc": 9, "needed": 7, "allowed": 5}, {"dc": 1, "successes": 2}, {"dc": 30}]
)
def test_a_race_carried_forward_matches_its_chain(gain, inputs):
    book = rollwright.load_text(f"""
        extends = "race"
        checks.challenge.outcomes = [
          {{ name = "great", when = "roll == 20", tally.successes = "{gain}" }},
          {{ name = "close", when = "roll == 10", tally = {{ successes = 2, failures = -1 }} }},
          {{ name = "success", when = "margin >= 0", tally.successes = 1 }},
          {{ name = "failure", tally.failures = 1 }},
        ]""")
    check, odds = book.find("challenge"), book.odds("challenge", inputs)
    (won, lost), steps, total = absorb(explore(check, odds.inputs, None, None), 2)
    assert odds.outcomes == {"won": Fraction(won, total), "lost": Fraction(lost, total)}
    assert odds.length == Fraction(steps, total)
