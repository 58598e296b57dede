"""`rules`."""

import click

from rollwright import names
from rollwright.cli.shell import Shell, json_option, section, styled
from rollwright.report import rules_text
from rollwright.report.data import book_data, check_data
from rollwright.rules.check import Check
from rollwright.rules.loading import built_in, load
from rollwright.rules.rulebook import Rulebook


@click.command()
@click.argument("rulebook", required=False)
@click.argument("check", required=False)
@json_option
def rules(shell: Shell, rulebook: str | None, check: str | None) -> None:
    """List the rulebooks, or explain one of them or one of its checks.

    In a campaign it explains the campaign's own rules.
    """
    if (
        shell.campaign_name
        and not check
        and (not rulebook or names.match(rulebook, shell.campaign.book.checks))
    ):
        book, check = shell.campaign.book, rulebook
    elif rulebook:
        book = load(rulebook)
    else:
        _list(shell)
        return
    if check:
        found = book.find(check)
        rulings = {"rulings": book_data(book)["rulings"]}
        shell.show(lambda: check_data(found) | rulings, lambda: _check_text(book, found))
    else:
        shell.show(lambda: book_data(book), lambda: _book_text(book))


def _list(shell: Shell) -> None:
    shelves = {
        shelf: {name: load(name).spec for name in built_in(folder)}
        for shelf, folder in (("rulebooks", ""), ("examples", "examples"))
    }
    shell.show(
        lambda: {
            s: [{"name": n, "title": b.title, "about": b.about} for n, b in books.items()]
            for s, books in shelves.items()
        },
        lambda: "\n\n".join(
            section(s.title(), ((n, b.about) for n, b in books.items()))
            for s, books in shelves.items()
        ),
    )


def _book_text(book: Rulebook) -> str:
    spec = book.spec

    def summary(check: Check) -> tuple[str, str]:
        needed = "".join(f" {name}=" for name in check.inputs if name not in check.defaults)
        traits = [rules_text.trait_title(book, each) for each in check.spec.traits if check.skill]
        return check.name, check.spec.about + f" [{', '.join(traits)}]" * bool(
            traits
        ) + f" Needs{needed}" * bool(needed)

    sections = {
        "Checks": list(map(summary, book.checks.values())),
        "Traits": rules_text.trait_lines(book),
        "Skills": [
            (name, skill.attribute or skill.about or "no attribute")
            for name, skill in spec.skills.items()
        ],
        "Characters": list(rules_text.character_lines(book)),
        "Rulings": [
            (n, r.says + f" (key: {r.key})" * bool(r.key)) for n, r in spec.rulings.items()
        ],
        "House-rule options": [
            (name, each.get("about", "")) for name, each in spec.options.items()
        ],
    }
    head = f"{styled(spec.title, bold=True)}\n" + styled(
        "\n".join(filter(None, (spec.about, spec.credit)))
    )
    return "\n\n".join(
        [head, *(section(title, lines) for title, lines in sections.items() if lines)]
    )


def _check_text(book: Rulebook, check: Check) -> str:
    places = [".".join(map(str, key)) for key, _ in check.lineage.layers]
    sections = {
        "Inputs": list(rules_text.input_lines(check)),
        "Rules": list(rules_text.rule_lines(check)),
        "Options": rules_text.option_lines(check),
        "Rulings": [
            (name, ruling.says)
            for name, ruling in book.spec.rulings.items()
            if any(f"{ruling.key}.".startswith(f"{place}.") for place in places)
        ],
    }
    head = (
        f"{styled(f'{book.title}: {check.title}', bold=True)}\n{styled(check.spec.about)}".strip()
    )
    return "\n\n".join(
        [head, *(section(title, lines) for title, lines in sections.items() if lines)]
    )
