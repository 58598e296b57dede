"""Giving a campaign a command, and printing what it logged."""

import click

from rollwright.campaign.commands import Command, Pick
from rollwright.campaign.entries import Entry
from rollwright.campaign.view import ShownChallenge
from rollwright.cli import picking
from rollwright.cli.shell import Shell, aside, block, styled
from rollwright.errors import BrokenRule
from rollwright.report import log, wording
from rollwright.report.data import Json, odds_data
from rollwright.report.numbers import decimal, percent
from rollwright.report.sheets import sheet_data
from rollwright.rules.character import legality


def entry_text(entry: Entry, *, full: bool = False) -> str:
    heading = styled(log.heading(entry), bold=not entry.undone, dim=entry.undone or None)
    return (
        f"{styled(f'#{entry.id}', dim=True)} {heading}\n{block(log.lines(entry, full=full), 4)}"
    ).rstrip()


def do(shell: Shell, command: Command) -> Entry:
    """Also says what now waits: picks, choices on a sheet, and how a challenge stands."""
    campaign = shell.campaign
    try:
        entry = campaign.do(command, seat=shell.seat)
    except BrokenRule as rule:
        if shell.seat or not (field := command.insisting()):
            raise
        raise BrokenRule(f"{rule} To go ahead, add --{field.rpartition('.')[2]}.") from None
    with campaign.view(shell.seat) as view:
        rules = view.book.sheets
        sheets = [view.sheet(n.key)[1] for n in entry.sheets if view.may_open(n.key)]
        picks = [each for each in view.picks() if each.roll == entry.id] if entry.rolls else []
        titles = [roll.title for roll in entry.rolls] + [getattr(command, "name", "")] * (
            entry.kind == "challenge"
        )
        challenges = [each for each in view.challenges() if each.name in titles] if titles else []
    choices = [
        (f"{sheet.name} to choose", c.message)
        for sheet in sheets
        for c in legality.choices(rules, sheet)
    ]

    def data() -> Json:
        more = {"character": sheet_data(rules, sheets[0])} if len(sheets) == 1 else {}
        more |= {"challenge": challenge_data(shell, challenges[0])} if challenges else {}
        return log.entry_data(entry) | more

    def text() -> str:
        parts = [
            entry_text(entry, full=True),
            block(choices, 4),
            *(challenge_text(shell, c) for c in challenges),
        ]
        return "\n".join(filter(None, parts))

    shell.show(data, text)
    if picks and getattr(command, "pick", None):
        aside(picking.TOO_FEW)
    for pending in picks if shell.interactive else ():
        if click.confirm(styled(f"Pick for {pending.character or 'this roll'} now?"), default=True):
            do(shell, Pick(pending.roll, picking.ask(pending.offer), side=pending.side))
    return entry


def challenge_data(shell: Shell, challenge: ShownChallenge) -> Json:
    question, ending = challenge.question, challenge.ending
    return {
        "name": challenge.name,
        "given": challenge.given,
        "tallies": challenge.score,
        "held": challenge.held,
        "ending": ending and ending.outcome,
        "odds": question and odds_data(question.answer(shell.campaign.book)),
    }


def challenge_text(shell: Shell, challenge: ShownChallenge) -> str:
    lines = [("Score", wording.score(challenge.score))]
    if challenge.held:
        seen = (
            f"; players see {wording.score(challenge.players_see)}" if challenge.players_see else ""
        )
        lines.append(("Held back", f"{challenge.held} roll{'s' * (challenge.held > 1)}{seen}"))
    if challenge.ending:
        lines.append(
            ("Ending", f"{wording.outcome(challenge.ending.outcome)}. {challenge.ending.text}")
        )
    elif challenge.question:
        odds = challenge.question.answer(shell.campaign.book)
        if odds.length:
            lines.append(
                (
                    "To win",
                    f"{percent(odds.success)}, in {decimal(odds.length, 1)} more rolls on average",
                )
            )
            lines.append(
                (
                    "Endings",
                    "; ".join(
                        f"{wording.outcome(n)} {percent(c, 1)}" for n, c in odds.outcomes.items()
                    ),
                )
            )
    return f"{styled(challenge.name, bold=True)}\n{block(lines, 4)}"
