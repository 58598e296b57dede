"""Commands about a campaign as a whole."""

from pathlib import Path

import click
from msgspec import to_builtins

from rollwright import files
from rollwright.campaign import archive, commands, paths
from rollwright.campaign.campaign import Campaign
from rollwright.cli.documents import deliver, output_option
from rollwright.cli.doing import challenge_data, challenge_text, do, entry_text
from rollwright.cli.shell import Shell, block, json_option, section, styled
from rollwright.report import log as log_report
from rollwright.report import wording
from rollwright.rules.loading import load


def _made(shell: Shell, campaign: Campaign) -> None:
    with campaign:
        title = campaign.book.title
    shell.show(
        lambda: {"campaign": str(campaign.path), "rulebook": title},
        lambda: styled(f"Made a {title} campaign at {campaign.path}"),
    )


@click.command()
@click.argument("rulebook")
@click.option("--title", default="", help="What to call it at the table.")
@json_option
def new(shell: Shell, rulebook: str, title: str) -> None:
    """Start a campaign, with its own copy of a rulebook.

    \b
    rollwright -c friday new RULEBOOK
    """
    _made(shell, Campaign.create(shell.named_campaign, rulebook, title=title))


@click.command()
@json_option
def campaigns(shell: Shell) -> None:
    """List the campaigns in your data folder."""
    saved = {name: str(path) for name, path in paths.saved().items()}
    shell.show(
        lambda: {"campaigns": saved},
        lambda: block(saved.items(), 0) or styled(f"There are none in {paths.home()}."),
    )


@click.command()
@json_option
def status(shell: Shell) -> None:
    """Show where things stand, and what is waiting."""
    with shell.campaign.view(shell.seat) as view:
        table, party, picks, requests = view.table, view.party(), view.picks(), view.requests()
        challenges, held, game = view.challenges(), view.held(), view.book.title
    lines = [
        ("Rules", game),
        ("Game session", str(table.session)),
        ("Party", ", ".join(party.values()) or "nobody yet"),
    ]
    if encounter := table.encounter:
        order = [
            f"[{t.name}]" if i == encounter.turn else t.name for i, t in enumerate(encounter.order)
        ]
        lines.append((f"Round {encounter.round}", ", ".join(order)))
    lines += [
        (f"Pick #{p.roll}", f"{p.title}, by {p.chooser}: {wording.picks_due(p.offer)}")
        for p in picks
    ]
    for request in requests:
        who = ", ".join(party.get(key, key) for key in request.characters)
        terms = "".join(f" {name}={value}" for name, value in request.given.items())
        lines.append(
            (
                f"{'Proposal' if request.proposed else 'Request'} #{request.id}",
                f"{who}: {request.check}{terms}",
            )
        )
    lines += [("Held back", ", ".join(f"#{each}" for each in held))] * bool(held)
    shell.show(
        lambda: {
            **to_builtins(
                {"title": table.title, "session": table.session, "encounter": table.encounter}
            ),
            **to_builtins(
                {"party": list(party.values()), "picks": picks, "requests": requests, "held": held}
            ),
            "challenges": [challenge_data(shell, each) for each in challenges],
        },
        lambda: "\n".join(
            [section(table.title, lines), *(challenge_text(shell, each) for each in challenges)]
        ),
    )


@click.command()
@click.option("-n", "--last", type=click.IntRange(min=0), help="Only the newest so many.")
@click.option("--before", default="", metavar="ID", help="Only what came before this entry.")
@click.option("--character", default="", metavar="NAME", help="Only what concerns this character.")
@click.option("--format", "form", type=click.Choice(["markdown", "csv"], case_sensitive=False))
@output_option
@json_option
def log(
    shell: Shell,
    last: int | None,
    before: str,
    character: str,
    form: str | None,
    output: Path | None,
) -> None:
    """Show the history. With --seat, only what that player may see."""
    with shell.campaign.view(shell.seat) as view:
        entries, title = view.log(last=last, before=before, character=character), view.table.title
    if form == "csv" or (output and not form and output.suffix.lower() == ".csv"):
        # Spreadsheets need the byte-order mark to read a file as UTF-8.
        deliver(
            shell,
            "csv",
            "\ufeff" * bool(output) + log_report.log_csv(entries),
            output,
            replace=False,
        )
    elif form or output:
        deliver(shell, "markdown", log_report.log_markdown(title, entries), output, replace=False)
    else:
        shell.show(
            lambda: {"events": list(map(log_report.entry_data, entries))},
            lambda: "\n".join(map(entry_text, entries)) or "Nothing has happened yet.",
        )


@click.command()
@json_option
def undo(shell: Shell) -> None:
    """Take back the last change. Each use steps further back."""
    entry = shell.campaign.do(commands.Undo(), seat=shell.seat)
    with shell.campaign.view(shell.seat) as view:
        undone = view.entry(entry.about)
    shell.show(
        lambda: log_report.entry_data(entry) | {"undone": log_report.entry_data(undone)},
        lambda: entry_text(entry),
    )


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@json_option
def export(shell: Shell, file: Path | None) -> None:
    """Back up the whole campaign as JSON, secrets included."""
    backup = shell.campaign.export(shell.seat).decode()
    shell.json &= bool(file)
    deliver(shell, "", backup, file, replace=False)


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def import_command(shell: Shell, file: Path) -> None:
    """Make a new campaign from a backup. It never overwrites."""
    _made(
        shell,
        Campaign.restore(
            shell.named_campaign, files.read_text(file, archive.LARGEST).encode(), str(file)
        ),
    )


@click.command()
@click.argument("rulebook")
@click.option("--accept", is_flag=True, help="Go ahead despite conflicts. Nothing is dropped.")
@json_option
def adopt(shell: Shell, rulebook: str, accept: bool) -> None:
    """Play by changed rules. Any conflicts are listed first."""
    do(shell, commands.Adopt(load(rulebook).data, accept))


@click.command()
@click.option("--title", help="What the campaign is called.")
@click.option(
    "--open-secrets/--keep-secrets",
    default=None,
    help="Whether secret actions are rolled in the open.",
)
@json_option
def settings(shell: Shell, title: str | None, open_secrets: bool | None) -> None:
    """Change the campaign's title, or open all secret actions."""
    do(shell, commands.Settings(title, open_secrets))
