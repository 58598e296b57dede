from fractions import Fraction
from math import comb

import pytest

import rollwright
from rollwright import Refused, RollwrightError
from rollwright.analysis.compare import compare_books, compare_checks
from rollwright.analysis.lint import lint
from rollwright.analysis.pace import pace
from rollwright.analysis.solve import solve
from rollwright.rules.loading import built_in, load_text, starter

hestia, basics, sweetheart = map(rollwright.load, ("hestia", "skill-basics", "sweetheart"))


@pytest.mark.parametrize(
    ("check", "given", "name", "chance", "value"),
    [
        ("check", {"rank": 3}, "dc", "75%", 9),
        ("check", {"rank": 3}, "dc", "0.74", 9),
        ("check", {"rank": 3}, "dc", "100", 4),
        ("check", {"rank": 3}, "dc", "0", 24),
        ("check", {"dc": 11}, "advantage", "7/8", 2),
        ("challenge", {}, "dc", "87%", 6),
        ("thievery.pick-lock", {"dc": 11}, "rank", "10%", 1),
    ],
)
def test_solve_finds_the_nearest_chance(check, given, name, chance, value):
    found = solve(basics.find(check), given, name, chance)
    assert (found.value, found.success) == (
        value,
        basics.odds(check, given | {name: value}).success,
    )


def test_solve_can_aim_at_one_outcome_and_refuses_a_bad_chance():
    assert solve(sweetheart.find("stealth.hide"), {}, "score", "50%", of="3 picks").value == 15
    with pytest.raises(RollwrightError, match="0% to 100%"):
        solve(basics.find("check"), {}, "dc", "120%")


def test_compare_puts_the_largest_difference_first():
    flat = load_text('extends = "hestia"\nchecks.skill.dice.natural = "1d20"')
    cases = compare_checks(
        [(hestia.find("skill"), {"rank": "0..3"}), (flat.find("skill"), {})]
    ).cases
    assert [(c.label, 100 * c.difference) for c in cases] == [
        ("rank=3", 14),
        ("rank=1", 9),
        ("rank=2", 9),
        ("rank=0", 4),
    ]


def test_compare_lines_up_three_games_by_their_own_inputs():
    sides = [
        (hestia.find("skill"), {"rank": "1,2,3"}),
        (basics.find("check"), {"dc": 15, "rank": "1,5,9", "score": "0,2,4"}),
        (
            sweetheart.find("stealth.hide"),
            {"score": "10,12,14", "level": "1,3,5", "proficient": "yes"},
        ),
    ]
    cases = compare_checks(sides, paired=True, labels=["novice", "professional", "master"]).cases
    assert (cases[0].label, [100 * each for each in cases[0].chances]) == ("novice", [21, 35, 55])


def test_a_house_rule_differs_from_its_base_only_where_it_should():
    cases = compare_books([sweetheart, rollwright.load("sweetheart+mended-bolt")]).cases
    assert {case.label.split()[0] for case in cases} == {"bolt.run"}
    assert compare_books([hestia, hestia]).cases == []


def test_actions_that_share_their_rules_each_show_a_change_and_one_alone_shows_its_own():
    def changed(rule):
        cases = compare_books([basics, load_text(f'extends = "skill-basics"\n{rule}')]).cases
        return {case.label.split()[0] for case in cases}

    assert changed('checks.check.target = "dc + 2"') == basics.checks.keys()
    assert changed('skills.athletics.actions.swim.target = "dc + 2"') == {"athletics.swim"}


def test_rank_1_to_3_at_discipline_10_takes_100_11_game_sessions():
    found, p = pace(hestia, {"discipline": 10}, 1, 3), Fraction(11, 20)

    def within(sessions):
        return sum(
            comb(sessions, k) * p**k * (1 - p) ** (sessions - k) for k in range(5, sessions + 1)
        )

    assert (found.mean, found.spans, len(found.percentiles)) == (Fraction(100, 11), 5, 6)
    assert all(
        within(n - 1) < Fraction(share, 100) <= within(n) for share, n in found.percentiles.items()
    )


def test_pace_gives_the_earliest_level_for_each_bought_rank():
    assert pace(basics, {}, 2, 5).levels == {3: 2, 4: 4, 5: 6}
    assert pace(rollwright.load("four-degrees")).levels == {1: 1, 2: 5, 3: 10, 4: 15}
    with pytest.raises(Refused, match="do not grow"):
        pace(rollwright.load("three-bands"))


def test_lint_finds_the_bolt_inversion_and_nothing_else():
    assert [(each.where, each.kind) for each in lint(sweetheart)] == [("bolt.run", "inversion")]


@pytest.mark.parametrize(
    "name", ["hestia", "skill-basics", "sweetheart+mended-bolt", *built_in("examples"), None]
)
def test_lint_is_silent_on_sound_rulebooks(name):
    assert lint(rollwright.load(name) if name else load_text(starter())) == []


PLAIN = """
[checks.test]
inputs.dc = { min = 1, max = 30 }
inputs.bonus = { default = 0 }
dice.roll = "2d6"
total = "roll + bonus"
target = "dc"
outcomes = [{ name = "hit", when = "margin >= 0", success = true }, { name = "miss" }]
"""


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (PLAIN, []),
        (
            PLAIN.replace(
                '{ name = "miss', '{ name = "big", when = "margin >= 5" }, { name = "miss'
            ),
            ["never"],
        ),
        (
            PLAIN.replace(
                "[{", '[{ name = "odd", when = "bonus == 777 and roll == 12", success = true }, {'
            ),
            [],
        ),
        (PLAIN + 'tags.lucky = "roll == 13"', ["never"]),
        (PLAIN + "inputs.luck = { default = 0 }", ["idle"]),
        (PLAIN.replace("roll + bonus", "roll + bonus - bonus"), ["idle"]),
        (
            PLAIN + 'picks = { count = "3 * (margin > 0)", options = { a = "A", b = "B" } }',
            ["picks"],
        ),
        (
            PLAIN + 'picks = { count = "3 * (margin > 0)", capped = true, options = { a = "A" } }',
            [],
        ),
        (PLAIN + 'picks = { count = "margin < 3", options = { a = "A" } }', ["inversion"]),
        (PLAIN.replace("margin >= 0", "margin == 0"), ["inversion"]),
        (PLAIN.replace("roll + bonus", "roll + 10 / (bonus - 1)"), ["error"]),
    ],
)
def test_lint_finds_each_kind_of_mistake(text, kinds):
    assert [each.kind for each in lint(load_text(text))] == kinds


DOUBLES = """
[checks.test]
inputs.size = { min = -1, max = 2, default = 2 }
dice.roll = "(size)d6"
total = "roll"
target = 7
outcomes = [
  { name = "success", when = "margin >= 0 or roll == 2", success = true },
  { name = "miss" },
]
"""


def kinds_found(text):
    return {finding.kind for finding in lint(load_text(text.replace("min = -1", "min = 1")))}


def test_a_finding_can_be_marked_as_intended():
    assert kinds_found(DOUBLES) == {"inversion"}
    assert kinds_found(DOUBLES + 'intended = "inversion"') == set()


def test_lint_finds_a_success_that_is_not_one_and_a_rank_with_no_cost():
    assert kinds_found(DOUBLES.replace(", success = true", "")) == {"success"}
    costs = '[tables]\ncost = [0, 1, 2]\n[character]\nrank_cost = "cost(rank)"\nmax_rank = '
    assert "error" in kinds_found(DOUBLES + costs + "3")
    assert "error" not in kinds_found(DOUBLES + costs + "2")


def test_a_row_whose_dice_cannot_be_rolled_does_not_stop_a_sweep():
    book = load_text(DOUBLES)
    assert [bool(row.refused) for row in book.sweep("test", size="-1..1")] == [True, False, False]
    assert not solve(book.find("test"), {}, "size", "99%").reachable
