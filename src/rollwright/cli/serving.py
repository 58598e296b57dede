"""`serve`."""

import click

from rollwright.cli.shell import Shell, json_option


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="By default 8642, or any free port if that is taken.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the GM's link.")
@click.option("--lan", is_flag=True, help="Let phones on this network in from the start.")
@click.option(
    "--public-url", metavar="URL", help="The https:// address of a proxy in front of the table."
)
@click.option("--samples", is_flag=True, help="First make a sample party in each built-in game.")
@json_option
def serve(
    shell: Shell,
    port: int | None,
    no_browser: bool,
    lan: bool,
    public_url: str | None,
    samples: bool,
) -> None:
    """Start the live table. The first line printed is the GM's link."""
    from rollwright.campaign.samples import make_samples
    from rollwright.web.server import serve

    if samples:
        make_samples()
    campaign = shell.campaign.path if shell.campaign_name else None
    serve(campaign, port=port, lan=lan, browser=not no_browser, public_url=public_url)
