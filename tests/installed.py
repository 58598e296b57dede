"""Installs the wheel into a clean environment outside the checkout, and uses it from there.

It downloads packages, so `make wheel` runs it and `make test` does not. INSTALL_PYTHON names
another interpreter, and INSTALL_FROM another source, such as a git URL.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from serving import Server

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("é clean")
    python = os.environ.get("INSTALL_PYTHON", sys.executable)
    subprocess.run([python, "-m", "venv", folder / "env"], check=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [scripts / "python", "-m", "pip", "--quiet"]
    if not (source := os.environ.get("INSTALL_FROM")):
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (source,) = folder.glob("*.whl")
    subprocess.run([*pip, "install", "-c", ROOT / "constraints.txt", source], check=True)
    return scripts


@pytest.fixture
def rollwright(scripts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")  # The plainest terminal there is.
    return lambda line: subprocess.check_output([scripts / "rollwright", *line.split()], text=True)


def test_the_package_says_that_it_is_typed(scripts):
    assert list(scripts.parent.glob("**/site-packages/rollwright/py.typed"))


def test_checks_odds_and_the_workbench(rollwright):
    assert "Craft: Success" in rollwright("check hestia craft rank=2 --dice 7,4")
    assert "87.10%" in rollwright("odds skill-basics challenge dc=6")
    rollwright("starter mine.toml")
    rollwright("odds mine.toml test dc=5..9 --chart odds.png")
    rollwright("print reference mine.toml -o rules.html")
    assert Path("odds.png").read_bytes().startswith(b"\x89PNG")
    assert "My Game" in Path("rules.html").read_text("utf-8")


def test_a_campaign_and_its_table(rollwright, scripts, data_folder):
    rollwright("-c friday new sweetheart")
    rollwright("-c friday character add Zoë dex=12 skills=stealth")
    assert "Success" in rollwright("-c friday check --as zoë stealth.hide --dice 13")
    with Server(data_folder, command=[scripts / "rollwright"]) as server, server.client() as gm:
        assert "Zoë" in gm.get("c/friday/").text
        assert gm.get("static/table.js").status_code == 200
        assert "10.5" in gm.post("c/friday/preview/dice", json={"expression": "3d6"}).text
        gm.post("c/friday/do/RollDice", json={"expression": "1d6"}).raise_for_status()
    assert len(json.loads(rollwright("-c friday log --json"))["events"]) == 3
