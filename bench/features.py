"""Every other feature through each interface, at its usual size and at ten times that.

The usual size is a party of 5 with 1,000 events, and a rulebook of 15 skills with 3 actions each.
"""

import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx

import rollwright
from bench.measure import duration, table, typical
from bench.parties import CHECK, party, server
from bench.places import MAIN
from rollwright.analysis.compare import compare_books
from rollwright.analysis.lint import lint
from rollwright.campaign.campaign import Campaign
from rollwright.report import printables

Work = Callable[[], object] | None


def _rules(skills: int) -> str:
    lines = ['extends = "four-degrees"', 'action = "check"']
    for n in range(skills):
        lines += [f"[skills.craft-{n}]", 'attribute = "mind"']
        lines += [f'actions.act-{a}.target = "dc + {n % 5 + a}"' for a in range(3)]
    return "\n".join(lines)


def _features(folder: Path, web: httpx.Client, scale: int) -> dict[str, tuple[Work, Work, Work]]:
    campaign = party(folder / f"x{scale}.rollwright", 5 * scale, 1_000 * scale)
    (path := folder / f"x{scale}.toml").write_text(text := _rules(15 * scale))
    house = folder / "house.toml"
    house.write_text(f"extends = '{path.name}'\nchecks.check.dice.natural = '2d10'")
    (backup := folder / "backup.json").write_bytes(campaign.export())
    book, names, base = rollwright.load(path), map(str, range(999)), f"/gm/c/x{scale}"
    rows = {"dc": "1..50", "score": "0..19", "modifier": f"1..{scale}"}

    def cli(*words: object) -> Work:
        return lambda: subprocess.run(
            [MAIN / "rollwright", "-c", campaign.path, *(w() if callable(w) else w for w in words)],
            check=True,
            capture_output=True,
        )

    def get(address: str) -> Work:
        return lambda: web.get(base + address).raise_for_status()

    def post(address: str, **fields: object) -> Work:
        def send() -> None:
            reply = web.post(address, json=fields).raise_for_status().text
            assert '"error"' not in reply, reply

        return send

    def look(read: Callable) -> Work:
        def run() -> None:
            with campaign.view() as view:
                read(view)

        return run

    def new_file() -> Path:
        return folder / f"copy-{scale}-{next(names)}.db"

    bench = partial(post, "/gm/workbench/examine", text=text)
    intent = {"check": "check", "character": "Hero 0", "given": {"skill": "stealth", "dc": 12}}
    inputs = [f"{name}={value}" for name, value in rows.items()]
    return {
        "Roll from a sheet": (
            partial(campaign.do, CHECK),
            cli("check", "check", "--as", "Hero 0", "skill=stealth", "dc=12"),
            post(f"{base}/do/Check", intent=intent),
        ),
        "Odds from a sheet": (
            look(lambda view: view.question(CHECK.intent).answer(view.book)),
            cli("odds", "check", "--as", "Hero 0", "skill=stealth", "dc=12"),
            post(f"{base}/preview/roll", intent=intent),
        ),
        "The party": (look(lambda view: view.sheets()), cli("status"), get("/")),
        "The whole log": (
            look(lambda v: v.log()),
            cli("log", "--format", "csv"),
            get("/download/log.csv"),
        ),
        "Backup": (campaign.export, cli("export"), get("/download/backup.json")),
        "Restore": (
            lambda: Campaign.restore(new_file(), backup.read_bytes()).close(),
            cli("-c", new_file, "import", backup),
            None,
        ),
        "Load a rulebook": (partial(rollwright.load, path), cli("rules", path), None),
        "Sweep of 1,000 rows": (
            lambda: list(book.sweep("check", rows)),
            cli("odds", path, "check", *inputs),
            bench(task="odds", check="check", given=rows),
        ),
        "Compare": (
            partial(compare_books, [book, rollwright.load(house)]),
            cli("compare", house),
            None,
        ),
        "Lint": (partial(lint, book), cli("lint", path), bench(task="lint")),
        "Print the reference": (
            partial(printables.page, book, "reference"),
            cli("print", "reference", path),
            bench(task="save", form="reference"),
        ),
    }


def main() -> None:
    times: dict[str, list[list[str]]] = {}
    with tempfile.TemporaryDirectory() as folder, server(Path(folder)) as (link, _):
        web = httpx.Client(base_url=link.partition("/join")[0], trust_env=False, timeout=120)
        web.get(link)
        for scale in (1, 10):
            for name, works in _features(Path(folder), web, scale).items():
                found = [duration(typical(work, 3)) if work else "" for work in works]
                times.setdefault(name, []).append(found)
    rows = ([name, *(a and f"{a}, {b}" for a, b in zip(*both))] for name, both in times.items())
    title = "Other features, at the usual size and at ten times that"
    table(title, ("Feature", "Library", "Command line", "Web"), rows)


if __name__ == "__main__":
    main()
