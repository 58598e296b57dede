"""Where a whole document goes."""

import json
from pathlib import Path

import click

from rollwright import files
from rollwright.cli.shell import Shell, styled

output_option = click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Save it here."
)


def deliver(
    shell: Shell, key: str, text: str, output: Path | None, *, replace: bool = True
) -> None:
    """To a file, or to standard output as UTF-8 whatever the terminal's encoding."""
    if output:
        files.write_new(output, text, replace=replace)
        shell.show(lambda: {"file": str(output)}, lambda: styled(f"Saved {output}"))
    elif shell.json:
        click.echo(json.dumps({key: text}))
    else:
        click.echo(text.encode())
