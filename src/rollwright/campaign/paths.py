"""Where campaigns are kept."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from rollwright import names
from rollwright.errors import RollwrightError

SUFFIX = ".rollwright"
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # Windows gives these names to devices.


def home() -> Path:
    return Path(os.environ.get("ROLLWRIGHT_HOME") or user_data_path("rollwright", appauthor=False))


def saved() -> dict[str, Path]:
    """The campaigns in the data folder, by name."""
    return {path.stem: path for path in sorted(home().glob(f"*{SUFFIX}"))}


def in_home(name: str) -> Path:
    stem = re.sub(r"[^\w-]", "", names.fold(names.tidy(name, "campaign name", 60))).strip("-")
    if not stem or _RESERVED.fullmatch(stem):
        raise RollwrightError(f"'{name}' cannot name a campaign. Use some other letters or digits.")
    return home() / f"{stem}{SUFFIX}"


def locate(campaign: str | os.PathLike[str]) -> Path:
    """Anything with a folder or an extension is a path. Anything else is in the data folder."""
    if not isinstance(campaign, str) or re.search(r"[/\\]|\.\w+$", campaign):
        return Path(campaign).expanduser()
    return in_home(campaign)
