"""Sets up the environments, then runs each part. `python -m bench odds rolls` runs some."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from bench.places import D20, MAIN, ROOT

PARTS = ("odds", "unseen", "rolls", "limits", "campaign", "table", "features")
_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 12))"


def _find_python() -> str:
    """icepool's newest release needs Python 3.12."""
    names = [sys.executable, *(f"python3.{minor}" for minor in range(16, 11, -1))]
    pyenv = sorted(Path.home().glob(".pyenv/versions/3.*/bin/python"), reverse=True)
    for path in filter(None, map(shutil.which, [*names, *pyenv])):
        if not subprocess.run([path, "-c", _NEW_ENOUGH], capture_output=True).returncode:
            return path
    sys.exit("The benchmark needs Python 3.12 or later. Name one: make bench PEERS=/path/to/python")


def _install(python: str, scripts: Path, *packages: str) -> None:
    if not scripts.exists():
        subprocess.run([python, "-m", "venv", scripts.parent], check=True)
    pip = [scripts / "python", "-m", "pip", "install", "-qq", "--disable-pip-version-check"]
    subprocess.run([*pip, "--upgrade", *packages], check=True)


def _versions(scripts: Path, *packages: str) -> str:
    code = "import importlib.metadata as m, sys; print(*(p + ' ' + m.version(p) for p in sys.argv"
    command = [scripts / "python", "-c", code + "[1:]), sep=', ')", *packages]
    return subprocess.check_output(command, text=True).strip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--python", help="a Python 3.12 or later, for every library")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    python = arguments.python or _find_python()
    _install(python, MAIN, str(ROOT), "icepool", "dyce", "psutil", "httpx")
    _install(python, D20, "d20")  # Its lark-parser would overwrite lark.
    version = subprocess.check_output([MAIN / "python", "--version"], text=True).strip()
    print(
        f"{version} on {platform.system()} {platform.machine()} with {os.cpu_count()} cores:",
        f"{_versions(MAIN, 'icepool', 'dyce')}, {_versions(D20, 'd20')}.",
        flush=True,
    )
    for part in arguments.parts or PARTS:
        subprocess.run([MAIN / "python", "-m", f"bench.{part}"], cwd=ROOT, check=True)


main()
