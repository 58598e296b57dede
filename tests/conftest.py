import pytest
from hypothesis import HealthCheck, settings

from rollwright import Campaign
from rollwright.campaign.commands import AddCharacter, SeatPlayer

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    folder = tmp_path / "data"
    monkeypatch.setenv("ROLLWRIGHT_HOME", str(folder))
    monkeypatch.delenv("ROLLWRIGHT_CAMPAIGN", raising=False)
    return folder


@pytest.fixture
def start(tmp_path):
    """Makes a campaign. Each character is played by a seat named 'P-' and their name."""
    made = []

    def make(rulebook, **characters):
        campaign = Campaign.create(tmp_path / f"game{len(made)}.db", rulebook, title="Friday")
        made.append(campaign)
        for name, given in characters.items():
            campaign.do(AddCharacter(name, given))
            campaign.do(SeatPlayer(f"P-{name}", [name]))
        return campaign

    yield make
    for campaign in made:
        campaign.close()
