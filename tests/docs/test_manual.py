"""The manual is run, page by page, in an empty folder.

A `toml` block that starts with '# name.toml' is saved under that name; one that starts with
'# Add to name.toml' is added to it. In a `console` block, each command must succeed unless its
output is an error, and must print any output that is shown. '...' stands for any text.
"""

import doctest
import re
import runpy
from pathlib import Path

import pytest
from terminal import run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def save(block):
    adding, name = re.match(r"# (Add to )?([\w-]+\.toml)\n", block).groups()
    with Path(name).open("a" if adding else "w", encoding="utf-8") as file:
        file.write(block)


def type_in(block):
    for example in re.split(r"^\$ rollwright ", block, flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        done = run(line)
        printed = done.stdout + done.stderr
        expected = 2 if shown.startswith("Error") else int("lint" in line and " With " in shown)
        assert done.returncode == expected, f"{line}\n{printed}"
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{line}\n{printed}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_do_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in blocks(page):
        if language == "toml":
            save(block)
        elif language == "console":
            type_in(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs


def test_every_key_command_and_ruling_is_documented_as_it_is_now():
    refreshed = runpy.run_path(str(ROOT / "docs" / "generate.py"))["refreshed"]
    stale = [page.name for page in PAGES if refreshed(text := page.read_text("utf-8")) != text]
    assert stale == [], "Run 'make docs'."


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page.name, anchor)
