"""The command line: a thin front end that holds no rule and decides no permission."""

import atexit
import codecs
import gc
import io
import sys
from importlib import import_module

import click

from rollwright.cli.shell import Shell, json_option
from rollwright.errors import RollwrightError

# A command's module is imported only when it runs, which keeps a plain roll quick.
COMMANDS = {
    "Play": {
        "roll": "rolling",
        "check": "checking",
        "odds": "odds",
        "rules": "rules",
        "serve": "serving",
    },
    "Campaigns": {
        **dict.fromkeys(
            ("new", "campaigns", "status", "log", "undo", "export", "import", "adopt", "settings"),
            "campaigns",
        ),
        "character": "characters",
        **dict.fromkeys(
            ("pick", "reroll", "reveal", "say", "notes", "ask", "propose", "allow", "deny"),
            "followups",
        ),
        **dict.fromkeys(("challenge", "encounter", "session", "seat"), "scenes"),
    },
    "Design": dict.fromkeys(
        ("starter", "solve", "compare", "pace", "lint", "print", "schema"), "design"
    ),
}
_MODULES = {name: module for section in COMMANDS.values() for name, module in section.items()}
_PLAIN = {"→": "->", "−": "-", "–": "-", "─": "-", "█": "#", "“": '"', "”": '"'}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (name := cmd_name.lower()) not in _MODULES:
            if ctx.resilient_parsing:
                return None
            from rollwright import names

            raise click.UsageError(names.unknown(cmd_name, _MODULES, "command"), ctx)
        module = vars(import_module(f"rollwright.cli.{_MODULES[name]}"))
        command: click.Command = module.get(f"{name}_command") or module[name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            commands = [(name, self.get_command(ctx, name)) for name in section]
            with formatter.section(title):
                formatter.write_dl(
                    [(name, each.get_short_help_str(64)) for name, each in commands if each]
                )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-c",
    "--campaign",
    envvar="ROLLWRIGHT_CAMPAIGN",
    metavar="CAMPAIGN",
    help="A campaign's name or path.",
)
@click.option("--seat", metavar="PLAYER", help="Act and see as this player, not as the GM.")
@click.version_option(package_name="rollwright")
@json_option
def rollwright(shell: Shell, campaign: str | None, seat: str | None) -> None:
    """Rolls, exact odds, character sheets and a live table, from one TOML rulebook.

    \b
    rollwright roll 4d6kh3
    rollwright rules
    rollwright serve
    """
    shell.campaign_name, shell.seat = campaign, seat


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """For a terminal that cannot show a character."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(
        _PLAIN.get(each, "?") for each in error.object[error.start : error.end]
    ), error.end


def main() -> None:
    # Most runs are over in a moment, and would spend a tenth of it looking for garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    codecs.register_error("plainly", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainly")
    try:
        rollwright(prog_name="rollwright", windows_expand_args=False)
    except RollwrightError as error:
        from rollwright.names import printable

        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2)
