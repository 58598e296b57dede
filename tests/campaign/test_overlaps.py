"""One change never wipes out another that came in between."""

import pytest
from playing import check, seen, sheet

from rollwright import load_text
from rollwright.campaign import commands as c

RULES = """
lists.conditions = {}
lists.wounds = { repeats = true }

[checks.fall]
dice.roll = "1d6"
outcomes = [
  { name = "safe", when = "roll > 2", success = true },
  { name = "down", effects = [
    { add = "conditions", entry = "prone" }, { add = "wounds", entry = "bruise" },
  ] },
]

[checks.slip]
dice.roll = "1d6"
outcomes = [{ name = "slips" }]
picks.count = "roll < 3"
picks.options.flat = { text = "Flat.", effects = [{ add = "conditions", entry = "Prone" }] }
picks.options.slow.text = "Slow."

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
        ("a\nc", "a\nb\n\nc\nd", "a\n\nc\nd"),
        ("a\nb one\n\nc", "a\nb two\n\nc", "a\nb one\nb two\n\nc"),
        ("a\nb\n\nc\nd", "a\r\nb\r\n\r\nc\r\nd\r\n", "a\nb\n\nc\nd"),
        ("first\na\nb\n\nc", "", "first"),
    ],
)
def test_two_edits_of_the_same_notes_are_both_kept(game, theirs, mine, kept):
    was = "a\nb\n\nc"
    game.do(c.Set("Ada", {"notes": theirs}))
    game.do(c.Set("Ada", {"notes": mine}, was=was), seat="P-Ada")
    game.do(c.Notes(theirs))
    game.do(c.Notes(mine, was))
    assert (sheet(game, "Ada").notes, seen(game, None, lambda view: view.notes)) == (kept, kept)
