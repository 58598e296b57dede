"""Runs the command line as a real process."""

import json
import shlex
import subprocess
import sys

COMMAND = [sys.executable, "-m", "rollwright"]


def run(line, **options):
    words = shlex.split(line) if isinstance(line, str) else line
    options = {"encoding": "utf-8", "stdin": subprocess.DEVNULL} | options
    return subprocess.run([*COMMAND, *words], capture_output=True, check=False, **options)


def data(line):
    done = run(f"{line} --json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
