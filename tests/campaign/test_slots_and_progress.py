"""Hestia's characters."""

import pytest
from playing import check, seen, sheet, skills, verdict

from rollwright import Refused, RollwrightError
from rollwright.campaign import commands as c
from rollwright.rules.character.legality import choices


@pytest.fixture
def game(start):
    return start("hestia", Ada={"discipline": 3, "savvy": 12, "might": 10, "skills": "Herbalism"})


def pending(game):
    return [choice.kind for choice in choices(game.book.sheets, sheet(game, "Ada"))]


def test_a_character_starts_with_one_skill_and_rolls_what_is_left_out(game):
    game.do(
        c.AddCharacter(
            "Bo", {"might": 9, "discipline": 9, "savvy": 9, "career": "Miner"}, dice=[1, 2, 6]
        )
    )
    assert (sheet(game, "Bo").attributes["agility"], skills(game, "Bo")) == (9, {"mining": (1, 0)})
    with pytest.raises(Refused, match="starts with 1 skill"):
        game.do(c.AddCharacter("Cy", {"skills": "a, b"}))
    with pytest.raises(Refused, match="from 3 to 18"):
        game.do(c.AddCharacter("Cy", {"might": 19}))


def test_the_gm_can_override_a_rule_and_the_log_says_so(game):
    entry = game.do(c.AddCharacter("Ogre", {"might": 25, "skills": "a, b"}, override=True))
    assert [
        "from 3 to 18" in rule or "starts with" in rule for rule in entry.sheets[0].overrides
    ] == [True, True]
    game.do(c.Count("Ogre", "coin", 5))


def test_a_check_takes_its_numbers_from_the_sheet(game):
    result = verdict(check(game, "ada", "lore", [6], skill="HERBALISM", attribute="savvy"))
    assert (result.total, result.success) == (20, True)
    with pytest.raises(Refused, match="discipline or savvy"):
        check(game, "Ada", "lore", skill="herbalism", attribute="might")
    with pytest.raises(Refused, match="rank 1"):
        check(game, "Ada", "lore", skill="law", attribute="savvy")
    with pytest.raises(Refused, match="never help"):
        check(game, "Ada", "violence", skill="herbalism", violence=1, defense=10)


def test_each_used_or_witnessed_skill_gets_one_discipline_test(game):
    for _ in range(3):
        check(game, "Ada", "craft", skill="herbalism")
    check(game, "Ada", "craft", skill="pottery")
    game.do(c.Mark("Ada", "law"))
    game.do(c.Mark("Ada", "riding"))
    game.do(c.Mark("Ada", "Riding", remove=True))
    entry = game.do(c.EndSession([17, 17, 16]))
    assert [roll.verdict.total for roll in entry.rolls] == [20, 20, 19]
    assert skills(game, "Ada") == {"herbalism": (1, 1), "pottery": (1, 0)}
    assert game.do(c.EndSession([])).rolls == []


def test_rank_n_costs_n_progress_and_rank_3_is_the_top(game):
    steps = []
    for _ in range(5):
        game.do(c.Train("Ada", "herbalism"))
        steps.append(skills(game, "Ada")["herbalism"])
    assert steps == [(1, 1), (2, 0), (2, 1), (2, 2), (3, 0)]
    with pytest.raises(Refused, match="top rank"):
        game.do(c.Train("Ada", "herbalism"))
    assert len(seen(game, None, lambda view: view.log(character="Ada", advancement=True))) == 6


@pytest.fixture
def full(game):
    game.do(c.Enter("Ada", "languages", "Old Tongue"))
    game.do(c.Enter("Ada", "rituals", "Ward"))
    game.do(c.Train("Ada", "herbalism"))
    return game


def test_languages_and_rituals_fill_slots(full):
    with pytest.raises(Refused, match="4 used, but there are 3"):
        full.do(c.Enter("Ada", "languages", "Cant"))


def test_a_rank_with_no_room_waits_until_something_is_forgotten(full):
    full.do(c.Train("Ada", "law"))
    assert (skills(full, "Ada")["law"], pending(full)) == ((0, 1), ["make-room"])
    full.do(c.Forget("Ada", "herbalism"), seat="P-Ada")
    assert (skills(full, "Ada"), pending(full)) == ({"law": (1, 0)}, [])


def test_declining_forgets_nothing(full):
    full.do(c.Train("Ada", "law"))
    full.do(c.Decline("Ada", "law"), seat="P-Ada")
    assert (skills(full, "Ada"), pending(full)) == ({"herbalism": (1, 1), "law": (0, 1)}, [])


def test_stress_overfills_the_slots_and_cannot_be_forgotten(full):
    check(full, "Ada", "save", [1], attribute="might")
    assert (sheet(full, "Ada").counters["stress"], pending(full)) == (1, ["forget"])
    with pytest.raises(Refused, match="cannot be forgotten"):
        full.do(c.Forget("Ada", "stress"))
    full.do(c.Forget("Ada", "old tongue"))
    assert pending(full) == []


def test_a_drop_in_discipline_is_a_choice_and_loses_nothing(full):
    full.do(c.Set("Ada", {"discipline": 4}))
    full.do(c.Train("Ada", "law"))
    full.do(c.Set("Ada", {"discipline": 3}))
    assert (skills(full, "Ada")["law"], pending(full)) == ((1, 0), ["forget"])


def test_a_reroll_is_logged_beside_the_first_and_takes_its_effects_back(game):
    first = check(game, "Ada", "save", [1], attribute="might")
    second = game.do(c.Reroll(first.id, [20]))
    assert (second.about, verdict(second).success, sheet(game, "Ada").counters["stress"]) == (
        first.id,
        True,
        0,
    )
    assert seen(game, None, lambda view: view.entry(first.id)).rolls[0].replaced


def test_any_sheet_keeps_counters_gear_and_notes(game):
    for command in (
        c.Count("Ada", "Hit Points", 8),
        c.Count("Ada", "hit-points", -3, "add"),
        c.Enter("Ada", "gear", "Rope"),
        c.Set("Ada", {"notes": "Owes the miller."}),
    ):
        game.do(command, seat="P-Ada")
    ada = sheet(game, "Ada")
    assert (ada.counters["hit_points"], ada.lists["gear"], ada.notes) == (
        5,
        ["Rope"],
        "Owes the miller.",
    )
    with pytest.raises(RollwrightError, match="Did you mean 'discipline'"):
        game.do(c.Set("Ada", {"disciplin": 9}))


def test_a_background_that_looks_mistyped_gets_a_hint(game):
    listed = next(iter(game.book.spec.origins["background"].options))
    hint = f"Was {listed.capitalize()} meant?"
    assert hint in game.do(c.AddCharacter("Cy", {"background": listed + "r"})).text
    assert hint in game.do(c.Set("Ada", {"background": listed + "r"})).summary
    for name, background in (("Di", listed), ("Ed", "Moon pirate")):
        assert "meant" not in game.do(c.AddCharacter(name, {"background": background})).text
