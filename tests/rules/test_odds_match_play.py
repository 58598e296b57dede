"""Every sequence of faces, played for real, gives exactly the odds that are reported."""

from collections import Counter
from fractions import Fraction

import pytest
from exhaust import exhaust
from hypothesis import given, settings
from hypothesis import strategies as st

import rollwright
from rollwright.analysis.sampling import telling_range
from rollwright.rules import opposed, play
from rollwright.rules.loading import load_text, starter

BOOKS = [
    rollwright.load(n)
    for n in ("hestia", "skill-basics", "sweetheart", "three-bands", "highest-die", "four-degrees")
]
BOOKS.append(load_text(starter()))
FEW_DICE = {"boons": [0, 1], "banes": [0, 1], "advantage": [0, 1], "disadvantage": [0, 1]}


@st.composite
def bound_checks(draw):
    book = draw(st.sampled_from(BOOKS))
    check = draw(st.sampled_from([each for each in book.checks.values() if not each.endings]))
    few = FEW_DICE | ({"rank": [0, 1, 2], "modifier": [-1, 1]} if "pool" in check.spec.dice else {})
    values = {name: few.get(name) or telling_range(check, name) for name in check.inputs}
    return book, check, {name: draw(st.sampled_from(each)) for name, each in values.items()}


def marginal(chances, part):
    totals = Counter()
    for result, chance in chances.items():
        totals[result[part]] += chance
    return totals


@settings(max_examples=150)
@given(bound_checks())
def test_a_check(bound):
    book, check, inputs = bound
    (odds,) = book.sweep(check.name, inputs)
    assert odds.refused == check.refusal(check.prepare(inputs))
    if odds.refused:
        return

    def roll(faces):
        verdict = play.play(check, check.prepare(inputs), faces)
        return verdict.outcome, verdict.success, verdict.picks, bool(verdict.tags)

    chances, _ = exhaust(roll)
    assert marginal(chances, 0) == Counter(odds.outcomes)
    assert marginal(chances, 1)[True] == odds.success
    assert marginal(chances, 2) == Counter(odds.picks or {0: 1})
    assert marginal(chances, 3)[True] == sum(odds.tags.values())


@pytest.mark.parametrize(
    ("name", "check", "mine", "theirs"),
    [
        ("sweetheart", "bolt.run", {"score": 12}, {"score": 9}),
        ("skill-basics", "check", {"rank": 3}, {"score": 1}),
        ("highest-die", "action", {"rank": 2}, {"rank": 1}),
    ],
)
def test_an_opposed_roll(name, check, mine, theirs):
    book = rollwright.load(name)

    def roll(faces):
        verdict = opposed.contest(
            *opposed.prepare(book.find(check), mine, book.find(check), theirs), faces
        )
        return verdict.standing, verdict.picks

    chances, odds = exhaust(roll)[0], book.odds(check, mine, vs=theirs)
    assert marginal(chances, 0) == Counter(odds.outcomes)
    assert marginal(chances, 1) == Counter(odds.picks or {0: 1})


SHRINKING_POOL = """
[checks.climb]
inputs.hits = { default = 0 }
inputs.tries = { default = 0 }
tallies = ["hits", "tries"]
dice.pool = "(3 - tries)d3cs>=3"
outcomes = [
  { name = "gain", when = "pool > 0", success = true, tally = { hits = "pool", tries = 1 } },
  { name = "slip", tally = { hits = "-min(hits, 1)", tries = 1 } },
]
endings = [
  { name = "top", when = "hits >= 2", success = true },
  { name = "fall", when = "tries >= 3" },
]
"""


def test_a_challenge_whose_dice_depend_on_the_score():
    book = load_text(SHRINKING_POOL)
    check, odds = book.find("climb"), book.odds("climb")

    def roll(faces):
        verdict = play.play(check, check.prepare(check.bind({})), faces)
        return verdict.outcome, len(verdict.rolls)

    chances, _ = exhaust(roll)
    assert marginal(chances, 0) == Counter(odds.outcomes)
    assert sum(length * chance for length, chance in marginal(chances, 1).items()) == odds.length


@pytest.mark.parametrize("size", [3, 14])
def test_a_looping_challenge_agrees_with_one_real_roll_from_each_score(size):
    """The odds from a score must be the average of the odds from wherever one roll leads."""
    book = load_text(
        f'extends = "skill-basics"\n[checks.challenge.values]\nto_win = {size}\nto_lose = {size}'
    )
    check = book.find("challenge")

    def worth(score):
        inputs = check.bind({"dc": 9, **score})
        if ending := play.ended(check, check.prepare(inputs)):
            return Fraction(ending.success), 0
        odds = book.odds("challenge", inputs)
        return odds.success, odds.length

    for score in (
        {"successes": s, "failures": f} for s in (0, 1, size - 1) for f in (0, 1, size - 1)
    ):
        values = check.prepare(check.bind({"dc": 9, **score}))
        moves, _ = exhaust(
            lambda faces, v=values: tuple(play.roll_once(check, dict(v), faces).tallies.items())
        )
        after = [(chance, *worth(dict(move))) for move, chance in moves.items()]
        assert worth(score) == (
            sum(c * win for c, win, _ in after),
            1 + sum(c * n for c, _, n in after),
        )


def test_a_sweep_gives_each_row_what_it_would_give_alone():
    book = BOOKS[0]
    rows = list(book.sweep("lore", score="8..12..2", rank="0..3", boons=[0, 2], banes="1,0"))
    assert len(rows) == 48
    for row in rows:
        (alone,) = book.sweep("lore", row.inputs)
        assert (row.refused, row.outcomes) == (alone.refused, alone.outcomes)
