"""The names and keys that scripts rely on."""

import csv
import io
import json
import os
import subprocess

import pytest
from terminal import COMMAND, data, run


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_roll():
    assert data("roll 2d20kh1 + 5 --dice 18,9")["total"] == 23
    assert data("roll -1d4 --dice 3")["total"] == -3
    assert data("roll 9d99 --seed 4") == data("roll 9d99 --seed 4")


def test_odds_of_an_expression():
    result = data("odds 1d2! --depth 1")
    assert result["distribution"] == {"1": "1/2", "3": "1/4", "4": "1/4"}
    assert (result["mean"], result["truncated"]) == ("9/4", "1/4")


def test_check_with_no_terminal_reports_the_picks_due():
    result = data("check Sweetheart stealth.hide score=12 proficient=YES --dice 3")
    assert {key: result[key] for key in ("outcome", "success", "margin", "picks", "picked")} == {
        "outcome": "success", "success": True, "margin": 10, "picks": 3, "picked": None,
    }  # fmt: skip
    assert (len(result["options"]), result["inputs"]["proficient"]) == (4, True)
    assert data("check sweetheart stealth.hide score=12 --dice 12 --pick silent,cover")[
        "picked"
    ] == ["silent"]


def test_odds_of_a_check_give_a_row_for_each_combination():
    rows = data("odds hestia social rank=0..2 boons=0,1")["rows"]
    assert (len(rows), rows[0]["success"]) == (6, None)
    assert rows[4] == {
        "inputs": {"boons": 0, "banes": 0, "rank": 2},
        "success": "16/25",
        "outcomes": {"success": "16/25", "failure": "9/25"},
    }


def test_a_sweep_as_csv_and_as_a_chart(tmp_path):
    done = run("odds hestia skill rank=0..3 --format csv --chart out.png")
    assert list(csv.reader(io.StringIO(done.stdout)))[:2] == [["rank", "success"], ["0", "0.01"]]
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_solve_pace_and_lint():
    solved = data("solve skill-basics check rank=3 --for dc --chance 75%")
    assert (solved["value"], solved["success"]) == (9, "3/4")
    assert data("pace hestia discipline=10 --from 1 --to 3")["mean"] == "100/11"
    done = run("lint sweetheart --json")
    assert (done.returncode, json.loads(done.stdout)["findings"][0]["where"]) == (1, "bolt.run")


def test_a_campaign_by_name_from_the_environment(monkeypatch, data_folder):
    monkeypatch.setenv("ROLLWRIGHT_CAMPAIGN", "Friday Night")
    data("new hestia")
    data("character add Ada discipline=10 savvy=12 skills=Herbalism")
    assert data("check --as ada lore skill=herbalism attribute=savvy --dice 6")["success"]
    data("character train Ada herbalism")
    assert data("character show Ada")["skills"] == {"herbalism": {"rank": 1, "progress": 1}}
    assert data("odds --as Ada craft skill=herbalism")["rows"][0]["success"] == "21/100"
    assert data("undo")["undone"]["summary"] == "Ada trains in Herbalism"
    assert [len(data(line)["events"]) for line in ("log", "log --last 2")] == [4, 2]
    assert data("check hestia skill rank=1 --dice 9,9")["success"]
    assert run("roll 1d6 --seed 1").returncode == 2
    assert [path.name for path in data_folder.iterdir()] == ["friday-night.rollwright"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("roll 3d6x10", "Write ! to explode"),
        ("roll 2d6 --dice 1", "Too few faces"),
        ("roll 2d6 --sed 1", "No such option"),
        ("odds 9999d9999", "work budget"),
        ("odds hestai skill", "Did you mean 'hestia'"),
        ("odds hestia lore score=10 rank=0", "rank 1"),
        ("check hestia", "Its checks: skill"),
        ("check hestia crfat rank=1", "Did you mean 'craft'"),
        ("check hestia craft rnak=1", "Did you mean 'rank'"),
        ("check hestia craft", "needs rank="),
        ("check hestia craft rank=1 Rank=2", "twice"),
        ("check sweetheart hide score=9", "Did you mean 'stealth.hide'"),
        ("check sweetheart stealth.hide score=9 proficient=maybe", "yes or no"),
        ("check missing.toml test", "no rulebook file"),
        ("log", "needs a campaign"),
        ("-c nowhere log", "no campaign called"),
        ("chek", "Did you mean 'check'"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(line, said):
    done = run(line)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
    assert "Traceback" not in done.stderr


def test_users_text_cannot_steer_the_terminal():
    assert "\x1b" not in run(["roll", "1d6 [\x1b]0;x\x07]"]).stderr
    done = run(["roll", "1d6 # \x1b]0;title\x07"])
    assert (done.returncode, "\x1b" in done.stdout) == (0, False)


def test_nothing_assumes_a_utf_8_terminal():
    plain = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run("odds hestia skill rank=2", env=plain, encoding="cp1252")
    assert (done.returncode, "###" in done.stdout) == (0, True)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_in_a_terminal_check_asks_for_the_picks():
    ours, theirs = os.openpty()
    line = ["check", "sweetheart", "stealth.hide", "score=12", "--dice", "12"]
    with subprocess.Popen([*COMMAND, *line], stdin=theirs, stdout=theirs) as process:
        os.write(ours, b"1 2\n2\n")
    said = b""
    while b"Benefit" not in said:
        said += os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert (process.returncode, b"Choose 1, not 2" in said) == (0, True)
