"""The roller and the odds are two forms of one notation. These tests hold them together."""

from fractions import Fraction

import pytest
from exhaust import exhaust
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rollwright
from rollwright.dice.notation import read
from rollwright.dice.odds import keep
from rollwright.dice.odds.die import Search
from rollwright.dice.odds.joint import weigh_readings
from rollwright.dice.readings import Reading
from rollwright.dice.rolled import kept_values
from rollwright.dice.roller import roll_tree
from rollwright.errors import LimitError, NotationError

FINITE = ["kh1", "kh2", "kl1", "kl2", "dh1", "dl1", "kh0", "ro1", "ro>=2", "mi2", "ma2"]
ENDLESS = ["!", "!!", "!1", "!>=2", "!!1", "rr1", "rr>2"]


def pools(operators, counts=("0", "1", "2", "3", "(1d2)"), sides=("2", "3", "F", "(1d2+1)")):
    return st.builds(
        lambda count, size, steps, end: f"{count}d{size}{' '.join(steps)}{end}",
        st.sampled_from(counts),
        st.sampled_from(sides),
        st.lists(st.sampled_from(operators), max_size=3),
        st.sampled_from(["", "", " cs>=2", " cs2"]),
    )


def rolled(expression, longest=99):
    tree = read(expression)
    return exhaust(lambda faces: roll_tree(tree, faces).total, longest)


def odds_of(expression, **options):
    try:
        return rollwright.odds(expression, **options)
    except (NotationError, LimitError):
        assume(False)


@settings(max_examples=300)
@given(pools(FINITE))
def test_every_face_sequence_of_a_term_gives_exactly_its_odds(expression):
    assert dict(odds_of(expression).items()) == rolled(expression)[0]


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(["1d4", "2d2", "1dF", "3", "-1d3", "1000000", "(1d2*50)"]),
        min_size=3,
        max_size=3,
    ),
    st.lists(
        st.sampled_from(["+", "-", "*", "/", "%", ">=", "==", "<", "!="]), min_size=2, max_size=2
    ),
)
def test_every_face_sequence_of_arithmetic_gives_exactly_its_odds(terms, symbols):
    expression = f"{terms[0]} {symbols[0]} {terms[1]} {symbols[1]} {terms[2]}"
    assert dict(odds_of(expression).items()) == rolled(expression)[0]


@settings(max_examples=120)
@given(pools(FINITE + ENDLESS * 2, counts=("1", "2", "(1d2)"), sides=("3",)))
def test_endless_dice_are_within_what_the_listed_sequences_leave_open(expression):
    odds = odds_of(expression, depth=7)
    seen, unfinished = rolled(expression, longest=7)
    assert sum(odds.weights.values()) == odds.total
    assert odds.truncated <= unfinished
    for value in {*seen, *odds.weights}:
        assert 0 <= odds.probability(value) - seen.get(value, 0) <= unfinished


@pytest.mark.parametrize(
    "expression",
    ["5d4kh3", "5d4kl2", "5d4dh1dl1", "6d3dl1dh2", "6d3dl3dh1", "3d12kh2", "3d14kl2", "4d5kh3ro1",
     "4d4dl1dh1ro4", "5d4kh3cs2", "4d5kl3mi2ma4", "4d4kl2ro<3", "1d2*2*2*2*2*2*1d3*2*2/3+1d4",
     "(2d4-5)*(2d3-4)", "(1d2)d3*(1d4-2)", "-(1d2)d3*2d2", "7d3dl2dh2", "4d4dl1dh1cs3"],
)  # fmt: skip
def test_larger_pools_match_the_roller(expression):
    assert dict(rollwright.odds(expression).items()) == rolled(expression)[0]


@pytest.mark.parametrize("block", [2, 3, 5])
@pytest.mark.parametrize("expression", ["4d7kh3", "5d6kl4", "4d8kh2cs3", "3d6ro1kh2ma4"])
def test_faces_taken_in_blocks_match_the_roller(monkeypatch, block, expression):
    monkeypatch.setattr(keep, "_block", lambda *_: block)
    assert dict(rollwright.odds(expression).items()) == rolled(expression)[0]


READINGS = (
    Reading("sum"),
    Reading("count", 2, 3),
    Reading("count", 1, 1),
    Reading("highest", 1),
    Reading("lowest", 2),
    Reading("matches"),
)


@pytest.mark.parametrize("readings", [READINGS, READINGS[:3]])
@pytest.mark.parametrize(
    "expression", ["4d4", "0d6", "4d3kh3mi2", "3dFro0", "3d3kh2ro1", "(1d3)d3", "2d3!", "2d3!kh2"]
)
def test_joint_readings_match_the_roller(expression, readings):
    tree = read(expression)

    def play(faces):
        values = kept_values(roll_tree(tree, faces).traces[-1])
        return tuple(reading.read(values) for reading in readings)

    seen, unfinished = exhaust(play, longest=8)
    weights, total = weigh_readings(tree, readings, Search(8, 1))
    assert sum(weights.values()) == total
    for values in {*seen, *weights}:
        assert 0 <= Fraction(weights.get(values, 0), total) - seen.get(values, 0) <= unfinished
