"""What a long history costs: a campaign of 100,000 events against one of 100."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from bench.measure import duration, once, ratio, table
from bench.parties import CHECK, party
from rollwright import Campaign
from rollwright.campaign.commands import Undo


def _open(campaign: Campaign) -> None:
    with Campaign(campaign.path) as again, again.view() as view:
        view.sheets()


def _page(campaign: Campaign, seat: str | None) -> None:
    with campaign.view(seat) as view:
        assert len(view.log(last=30)) == 30


WORK = {
    "Opening": _open,
    "The GM's latest page": partial(_page, seat=None),
    "A player's latest page": partial(_page, seat="Player 1"),
    "Rolling, saved to disk": lambda campaign: campaign.do(CHECK),
    "Undoing": lambda campaign: campaign.do(Undo()),
}


def _rows(campaigns: list[Campaign]) -> Iterator[list[str]]:
    for name, work in WORK.items():
        rounds = [[once(partial(work, each))[0] for each in campaigns] for _ in range(51)]
        short, long = map(median, zip(*rounds))
        yield [name, duration(short), duration(long), ratio(long / short, met=long <= 1.5 * short)]


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        party(Path(folder, "short.db"), 4, 100) as short,
        party(Path(folder, "long.db"), 4, 100_000) as long,
    ):
        head = ("Work", "100 events", "100,000 events", "Cost")
        table("A long campaign (target: at most 1.5×)", head, _rows([short, long]))
