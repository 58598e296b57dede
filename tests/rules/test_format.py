import tomllib
from fractions import Fraction

import jsonschema
import pytest

import rollwright
from rollwright.errors import LimitError, Refused, RollwrightError, RulebookError
from rollwright.rules.format.json_schema import json_schema
from rollwright.rules.format.merging import reach
from rollwright.rules.loading import built_in, load_text, starter

SMALL = """title = "Small"
[checks.test]
inputs.bonus = { min = 0, max = 5 }
dice.roll = "1d6"
total = "roll + bonus"
outcomes = [
  { name = "hit", when = "total >= 5", success = true },
  { name = "miss" },
]
"""
SHIPPED = built_in() | built_in("examples")


@pytest.mark.parametrize(
    ("old", "new", "where", "said"),
    [
        ("roll + bonus", "roll + bonsu", "line 5: checks.test.total", "Did you mean 'bonus'"),
        ("total >= 5", "total + 5", "line 7: checks.test.outcomes[1].when", "yes or no is needed"),
        ("total >= 5", "total >=", "line 7: checks.test.outcomes[1].when", "ends too soon"),
        ("roll + bonus", "1d6 + bonus", "checks.test.total", "under 'dice'"),
        ("roll + bonus", "total + 1", "checks.test.total", "need each other"),
        ("roll + bonus", "best(roll)", "checks.test.total", "no table or function called 'best'"),
        ('"1d6"', '"(total)d6"', "line 4: checks.test.dice.roll", "before the roll"),
        ('"1d6"', '"1d6!>=9"', "checks.test.dice.roll", "no face can meet"),
        ("max = 5", "maks = 5", "line 3: checks.test.inputs.bonus.maks", "There is no key"),
        ("max = 5", 'max = "5"', "checks.test.inputs.bonus.max", "whole number"),
        ("max = 5", "max = 5, default = 9", "checks.test.inputs.bonus.default", "from 0 to 5"),
        ("inputs.bonus", "inputs.d6", "checks.test.inputs.d6", "looks like dice"),
        ('{ name = "miss" }', '{ name = "miss", when = "yes" }', "outcomes[2]", "whatever is left"),
        ('{ name = "miss" }', "{ success = false }", "outcomes[2]", "'name' is missing"),
        ('"miss" }', '"miss", effects = [{ add = "hp" }] }', "effects[1].add", "Declare it"),
        ('"miss" }', '"miss", text = "{dmg}" }', "outcomes[2].text", "called 'dmg'"),
        ("[checks.test]", '[checks.test]\nextends = "test"', "checks.test", "loop"),
        (
            "[checks.test]",
            '[checks.test]\nextends = "tset"',
            "checks.test.extends",
            "no check called",
        ),
        ('title = "Small"', "format = 2", "line 1: format", "reads format 1"),
        ('title = "Small"', 'extends = "hestai"', "line 1: extends", "Did you mean 'hestia'"),
        ('title = "Small"', "title = “Small”", "line 1", "straight quotes"),
    ],
)
def test_a_mistake_names_its_file_and_key_and_what_would_be_right(tmp_path, old, new, where, said):
    path = tmp_path / "small.toml"
    path.write_text(SMALL.replace(old, new), encoding="utf-8")
    with pytest.raises(RulebookError) as error:
        rollwright.load(path)
    assert all(part in str(error.value) for part in (str(path), where, said)), error.value


def test_a_mistake_is_placed_in_the_file_that_wrote_it(tmp_path):
    (tmp_path / "base.toml").write_text(SMALL.replace("roll + bonus", "roll + luck"))
    (tmp_path / "house.toml").write_text('extends = "base.toml"\n[checks.more]\nextends = "test"')
    with pytest.raises(RulebookError) as error:
        rollwright.load(tmp_path / "house.toml")
    assert (error.value.file, error.value.line) == (str(tmp_path / "base.toml"), 5)


def test_house_rules_say_only_what_differs(tmp_path):
    (tmp_path / "house.toml").write_text(
        'extends = "hestia"\nremove = ["checks.violence"]\nchecks.skill.dice.natural = "1d20"'
    )
    book = rollwright.load(tmp_path / "house.toml")
    assert book.odds("craft", rank=2).success == Fraction(11, 20)
    assert "violence" not in book.checks


def test_rulebooks_cannot_extend_each_other_in_a_loop(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "a.toml"')
    with pytest.raises(RulebookError, match="loop"):
        rollwright.load(tmp_path / "a.toml")


def test_an_uploaded_rulebook_cannot_extend_a_path(tmp_path):
    (tmp_path / "base.toml").write_text(SMALL)
    with pytest.raises(RulebookError, match="no built-in rulebook"):
        load_text(f"extends = '{tmp_path / 'base.toml'}'")
    assert (
        load_text('extends = "sweetheart"\nuse = ["mended-bolt"]').title
        == "Sweetheart (mended Bolt)"
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", " \t\n\n").encode(),
        lambda text: (
            text.replace("checks.test", "Checks.Test")
            .replace("inputs.bonus", "Inputs.BONUS")
            .encode()
        ),
        lambda text: (
            text.replace("roll + bonus", " Roll+BONUS ").replace('"hit"', '" Hit "').encode()
        ),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, save):
    (tmp_path / "small.toml").write_bytes(save(SMALL))
    assert rollwright.load(tmp_path / "small.toml").odds("test", bonus=1).outcomes[
        "hit"
    ] == Fraction(1, 2)


def test_another_encoding_or_a_huge_file_is_refused_by_name(tmp_path):
    path = tmp_path / "small.toml"
    path.write_text(SMALL, encoding="utf-16")
    with pytest.raises(RollwrightError, match="UTF-8"):
        rollwright.load(path)
    path.write_text(SMALL + "#" * 1_000_000)
    with pytest.raises(LimitError, match="1 MB"):
        rollwright.load(path)


def test_names_ignore_case_spaces_and_composition():
    assert (
        rollwright.load("Skill Basics").find("Survival.Cover Tracks").name
        == "survival.cover-tracks"
    )
    book = load_text(SMALL.replace("checks.test", 'checks."caf\u00e9"'))
    assert book.check("CAFE\u0301", Bonus="5").success


def test_formulas_cannot_grow_numbers_without_bound():
    squares = "\n".join(f'values.v{n + 1} = "v{n} * v{n}"' for n in range(60))
    book = load_text(SMALL.replace("dice.roll", f'values.v0 = "bonus"\n{squares}\ndice.roll'))
    with pytest.raises(LimitError, match="100 digits"):
        book.check("test", bonus=2)


ENDLESS = SMALL.replace("true }", "true, tally.bonus = STEP }") + (
    'tallies = ["bonus"]\nendings = [{ name = "done", when = "bonus < 0" }]'
)


def test_a_challenge_must_be_able_to_end():
    with pytest.raises(Refused, match="never end"):
        load_text(ENDLESS.replace("STEP", "0")).odds("test", bonus=0)
    with pytest.raises(LimitError, match="2,500 open scores"):
        load_text(ENDLESS.replace("STEP", "1")).odds("test", bonus=0)
    with pytest.raises(LimitError, match="able to end"):
        load_text(ENDLESS.replace("STEP", "0")).check("test", bonus=0)


def test_a_sweep_has_a_limit():
    with pytest.raises(LimitError, match="100,000"):
        rollwright.load("skill-basics").sweep("check", dc="1..100", rank="0..50", score="0..50")


@pytest.mark.parametrize("name", built_in())
def test_each_ruling_names_a_key_that_a_house_rule_can_change(name):
    book = rollwright.load(name)
    for ruling in book.spec.rulings.values():
        key = tuple(ruling.key.split("."))
        assert reach(book.data, key)[0] == len(key), ruling.key


def test_the_json_schema_accepts_what_ships_and_refuses_a_wrong_key():
    validator = jsonschema.Draft202012Validator(json_schema())
    for text in [starter(), *map(starter, SHIPPED)]:
        validator.validate(tomllib.loads(text))
    assert not validator.is_valid(tomllib.loads(SMALL.replace("max =", "maks =")))
    assert not validator.is_valid(tomllib.loads(SMALL.replace("max = 5", 'max = "5"')))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = “Mine”", "straight quotes"),
        ('title\xa0= "Mine"', "no-break spaces"),
        ('```toml\ntitle = "Mine"\n```', "Remove the ``` lines"),
        ('title = "Mine"\rformat = 1', "line endings"),
        ('format = "1"', "must be a whole number"),
    ],
)
def test_what_pasting_does_to_a_file_is_named(text, cause):
    with pytest.raises(RulebookError, match=cause):
        load_text(text)
