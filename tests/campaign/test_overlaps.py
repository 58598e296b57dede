"""One change never wipes out another that came in between."""

import random
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import check, seen, sheet

from rollwright import load_text
from rollwright.campaign import commands as c
from rollwright.campaign.model import RollState
from rollwright.campaign.notes import merged
from rollwright.campaign.store import encode
from rollwright.rules.effects import Change

RULES = """
lists.conditions = {}
lists.wounds = { repeats = true }
counters.stress = { start = 0, max = 3 }

[checks.fall]
dice.roll = "1d6"
outcomes = [
  { name = "safe", when = "roll > 2", success = true },
  { name = "down", effects = [
    { add = "conditions", entry = "prone" }, { add = "wounds", entry = "bruise" },
    { add = "stress" },
  ] },
]

[checks.slip]
dice.roll = "1d6"
outcomes = [{ name = "slips" }]
picks.count = "roll < 3"
picks.options.flat = { text = "Flat.", effects = [{ add = "conditions", entry = "Prone" }] }
picks.options.slow.text = "Slow."

[checks.rest]
dice.roll = "1d6"
outcomes = [
  { name = "restless", when = "roll > 2" },
  { name = "rested", effects = [{ clear = "conditions" }, { clear = "stress" }] },
]

[checks.climb]
inputs.slips = { default = 0 }
tallies = ["slips"]
dice.roll = "1d6"
outcomes = [{ name = "slip", tally.slips = 1 }]
endings = [
  { name = "fell", when = "slips > 0", effects = [{ add = "conditions", entry = "prone" }] },
]

[checks.crawl]
dice.roll = "1d6"
outcomes = [{ name = "crawls" }]
effects = [{ add = "conditions", entry = "prone" }]
"""


@pytest.fixture
def game(start):
    return start(load_text(RULES), Ada={}, Bo={})


def conditions(game):
    return [each.lower() for each in sheet(game, "Ada").lists.get("conditions", [])]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_condition_from_two_rolls_goes_only_when_both_are_rerolled(game, order):
    rolls = [check(game, "Ada", "fall", [1]) for _ in range(2)]
    game.do(c.Reroll(rolls[order[0]].id, [6]))
    assert (conditions(game), sheet(game, "Ada").lists.get("wounds", [])) == (["prone"], ["bruise"])
    game.do(c.Reroll(rolls[order[1]].id, [6]))
    assert (conditions(game), sheet(game, "Ada").lists.get("wounds", [])) == ([], [])


def test_a_condition_stays_for_a_later_pick_reveal_or_cost(game):
    picking = check(game, "Ada", "slip", [1])
    secret = check(game, "Ada", "fall", [1], secrecy="secret")
    for later in (
        c.Pick(picking.id, ["flat"]),
        c.Reveal(secret.id),
        c.Check(c.Intent("crawl", "Ada")),
    ):
        first = check(game, "Ada", "fall", [1])
        game.do(later)
        game.do(c.Reroll(first.id, [6]))
        assert conditions(game) == ["prone"]
        game.do(c.Enter("Ada", "conditions", "prone", remove=True))


def test_a_condition_that_went_and_came_back_is_not_the_rolls(game):
    first = check(game, "Ada", "fall", [1])
    game.do(c.Enter("Ada", "conditions", "prone", remove=True))
    game.do(c.Enter("Ada", "conditions", "prone"))
    game.do(c.Reroll(first.id, [6]))
    assert conditions(game) == ["prone"]


def test_a_condition_stays_for_a_later_ending(game):
    first = check(game, "Ada", "fall", [1])
    game.do(c.StartChallenge("Wall", {}))
    check(game, "Ada", "", [1], challenge="Wall")
    game.do(c.Reroll(first.id, [6]))
    assert conditions(game) == ["prone"]


@pytest.mark.parametrize("seed", range(12))
def test_a_sheet_is_as_if_rerolled_rolls_had_never_been_made(start, seed):
    chance, book = random.Random(seed), load_text(RULES)
    game, standing = start(book, Ada={}), {}
    for _ in range(16):
        if standing and chance.random() < 0.45:
            name, _ = standing.pop(old := chance.choice(list(standing)))
            entry = game.do(c.Reroll(old, [face := chance.choice([1, 1, 6])]))
        else:
            name, face = chance.choice(["fall", "fall", "rest"]), 1
            entry = check(game, "Ada", name, [face])
        standing[entry.id] = name, face
    plain = start(book, Ada={})
    for name, face in standing.values():
        check(plain, "Ada", name, [face])
    assert sheet(game, "Ada") == sheet(plain, "Ada")


def test_edits_made_since_a_roll_survive_its_reroll(game):
    first = check(game, "Ada", "fall", [1])
    game.do(c.Set("Ada", {"stress": 3}))
    game.do(c.Enter("Ada", "conditions", "dazed"))
    game.do(c.Reroll(first.id, [6]))
    assert (conditions(game), sheet(game, "Ada").counters) == (["dazed"], {"stress": 2})


def test_a_roll_stored_with_its_reversal_and_no_effects_is_taken_back(game):
    first = check(game, "Ada", "fall", [1])
    key = seen(game, None, lambda view: view.sheet("Ada")[0])
    state = RollState(reversal={key: [Change("clear", "conditions", entry="prone")]})
    with closing(sqlite3.connect(game.path)) as db, db:
        db.execute("UPDATE events SET body = json_remove(body, '$.effects')")
        db.execute("UPDATE state SET value = ? WHERE key = ?", (encode(state), f"roll:{first.id}"))
    game.do(c.Reroll(first.id, [6]))
    assert conditions(game) == []


def test_rolls_that_gave_nothing_do_not_keep_a_condition(game):
    first = check(game, "Ada", "fall", [1], secrecy="secret")
    game.do(c.Count("Ada", "coin", 3))
    game.do(c.Reveal(first.id))
    check(game, "Bo", "fall", [1])
    check(game, "Ada", "fall", [1], secrecy="hidden")
    check(game, "Ada", "fall", [1])
    game.do(c.Undo())
    game.do(c.Reroll(first.id, [6]))
    assert conditions(game) == []


@pytest.mark.parametrize(
    ("theirs", "mine", "kept"),
    [
        ("a\nb\n\nc", "a\nc\nd", "a\nc\nd"),
        ("c\n\nb", "a\nb\n\nc", "c\n\nb"),
        ("a\nnew\nb\n\nc", "a\nb\n\nc\nd", "a\nnew\nb\n\nc\nd"),
        ("a\nc", "a\nb\n\nc\nd", "a\nc\nd"),
        ("a\nb one\n\nc", "a\nb two\n\nc", "a\nb one\nb two\n\nc"),
        ("a\nb\n\nc\nd", "a\r\nb\r\n\r\nc\r\nd\r\n", "a\nb\n\nc\nd"),
        ("first\na\nb\n\nc", "", "first"),
        ("a\nb\n\nc\nx", "a\nx\nb\n\nc", "a\nx\nb\n\nc\nx"),
        ("a\nb\n\nc\na", "top\na\nb\n\nc", "top\na\nb\n\nc\na"),
        ("c\n\na\nb", "a\nb\nmine\n\nc", "c\n\na\nb\nmine"),
    ],
)
def test_two_edits_of_the_same_notes_are_both_kept(game, theirs, mine, kept):
    was = "a\nb\n\nc"
    game.do(c.Set("Ada", {"notes": theirs}))
    game.do(c.Set("Ada", {"notes": mine}, was=was), seat="P-Ada")
    game.do(c.Notes(theirs))
    game.do(c.Notes(mine, was))
    assert (sheet(game, "Ada").notes, seen(game, None, lambda view: view.notes)) == (kept, kept)


@settings(max_examples=300)
@given(*[st.lists(st.sampled_from("abc "), max_size=6)] * 3, st.data())
def test_no_new_line_is_lost_in_a_merge(was, theirs, mine, data):
    theirs.insert(data.draw(st.integers(0, len(theirs))), "theirs")
    mine.insert(data.draw(st.integers(0, len(mine))), "mine")
    lines = merged(*map("\n".join, (was, theirs, mine))).splitlines()
    assert (lines.count("theirs"), lines.count("mine")) == (1, 1)


def test_long_notes_merge():
    was = "\n".join(map(str, range(5_000)))
    assert merged(was, f"top\n{was}", f"{was}\nend") == f"top\n{was}\nend"
    assert merged(was, f"top\n{was}\nend", f"{was}\nmine") == f"top\n{was}\nend\nmine"
