"""Fuzzing: whatever comes in gives a result or a RollwrightError, within a cap on time and memory.

`make fuzz` sets FUZZ_ROUNDS and FUZZ_SEED to go further. A failure names the seed of its round.
"""

import os
import random
import signal
import sys
from contextlib import suppress

import pytest

from rollwright import RollwrightError

ROUNDS, SEED = int(os.environ.get("FUZZ_ROUNDS", "600")), os.environ.get("FUZZ_SEED", "")
SECONDS, MORE_BYTES = 60, 1_000_000_000


@pytest.fixture
def fuzz():
    if sys.platform != "linux":
        pytest.skip("The caps on memory and time need Linux.")
    import resource

    import psutil

    def run(attempt, share=1.0):
        """Calls `attempt` with a seeded source of chance, and requires that some get through."""
        passed = 0
        for number in range(int(ROUNDS * share)):
            signal.alarm(SECONDS)
            try:
                with suppress(RollwrightError):
                    attempt(random.Random(f"{SEED}:{number}"))
                    passed += 1
            except Exception as error:
                error.add_note(f"In round {number} with FUZZ_SEED={SEED}")
                raise
        assert passed > ROUNDS * share / 50

    def stop(*_):
        raise TimeoutError

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGALRM, stop)
    cap = psutil.Process().memory_info().vms + MORE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, limits[1]))
    yield run
    signal.alarm(0)
    signal.signal(signal.SIGALRM, handler)
    resource.setrlimit(resource.RLIMIT_AS, limits)
