import csv
import io
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from playing import seen

import rollwright
from rollwright.campaign import commands as c
from rollwright.report import charts, printables
from rollwright.report.log import log_csv, log_markdown
from rollwright.report.numbers import exact, percent
from rollwright.rules.loading import built_in, load_text, starter


def test_a_percentage_never_rounds_to_never_or_always():
    chances = [0, Fraction(1, 10**9), Fraction(5, 8), 1 - Fraction(1, 10**9), 1]
    assert [percent(Fraction(each), 0) for each in chances] == ["0%", "<1%", "63%", ">99%", "100%"]


def test_a_fraction_of_any_length_is_written_out():
    assert exact(Fraction(1, 10**5000)) == "1/1" + "0" * 5000


def test_users_text_stays_text_in_a_spreadsheet_and_in_markdown(start):
    game = start("hestia", **{"=SUM(A1)": {}})
    game.do(c.Say("<script>x</script> [link](http://x)\n# Heading"))
    log = seen(game, None, lambda view: view.log())
    cells = [cell for row in csv.reader(io.StringIO(log_csv(log))) for cell in row]
    assert "'=SUM(A1)" in cells
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)
    assert not re.search(r"(?<!\\)[<\[]|^# Heading", log_markdown("Friday", log), re.MULTILINE)


@pytest.mark.parametrize(
    ("name", "check", "given", "options", "words"),
    [
        ("hestia", "lore", {"score": "3..18", "rank": "0..3"}, {}, ["rank 3", "chance of success"]),
        ("skill-basics", "check", {"dc": "5..25", "rank": "0..9"}, {}, ["dc", "rank", "80"]),
        ("skill-basics", "challenge", {"dc": "2..20"}, {}, ["Yes, and", "No, but"]),
        ("skill-basics", "challenge", {"dc": "2..20"}, {"of": "length"}, ["mean rolls"]),
        ("sweetheart", "stealth.hide", {"score": "3..18"}, {}, ["3 picks"]),
    ],
)
def test_a_chart_is_labelled_from_the_rulebook(name, check, given, options, words):
    sweep = rollwright.load(name).sweep(check, given)
    svg = charts.sweep_chart(sweep.check, sweep.axes, list(sweep), "svg", **options)
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert [word for word in words if f"<!-- {word} -->" not in svg.decode()] == []


@pytest.mark.parametrize("page", printables.PAGES)
@pytest.mark.parametrize("name", built_in() | built_in("examples"))
def test_a_printable_stands_alone(name, page):
    book = rollwright.load(name)
    html = printables.page(book, page)
    assert book.title in html
    assert not re.search(r"<script|<link|src=|href=", html)
    assert ("%</td>" in html) == (page != "sheet")


def test_a_rulebooks_text_stays_text_in_print():
    book = load_text(starter().replace("Try something risky.", "<img src=x onerror=alert(1)>"))
    assert "<img" not in printables.page(book, "reference")
