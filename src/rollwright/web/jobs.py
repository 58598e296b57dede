"""The worker process: reads a job from each line of its input, and writes back what to show."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec

from rollwright.analysis.progress import Progress
from rollwright.campaign.campaign import rulebook_from
from rollwright.dice.odds.expression import odds
from rollwright.errors import RollwrightError
from rollwright.report import printables
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.odds.result import Odds
from rollwright.rules.question import Question
from rollwright.web import workbench_jobs
from rollwright.web.render import macro

Result = dict[str, Any]


@lru_cache(maxsize=1024)
def _answer(rules: str, question: str) -> Odds:
    return msgspec.json.decode(question, type=Question).answer(rulebook_from(rules))


def chance(progress: Progress, rules: str, question: str) -> Result:
    return {"html": macro("odds", "chance")(_answer(rules, question))}


def party(
    progress: Progress, rules: str, questions: dict[str, str], reasons: dict[str, str]
) -> Result:
    answers = [(name, _answer(rules, question)) for name, question in questions.items()]
    return {
        "html": macro("odds", "party")(sorted(answers, key=lambda each: -each[1].success), reasons)
    }


def dice(progress: Progress, expression: str) -> Result:
    return {"html": macro("odds", "spread")(odds(expression))}


def paper(progress: Progress, rules: str, page: str, sheet: object) -> Result:
    return {
        "html": printables.page(rulebook_from(rules), page, msgspec.convert(sheet, Sheet | None))
    }


_JOBS: dict[str, Callable[..., Result]] = {
    job.__name__: job for job in (chance, party, dice, paper, workbench_jobs.workbench)
}


def _send(message: Result) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server stops its workers itself.
    if hasattr(os, "nice"):
        os.nice(5)
    due = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            _send({"progress": [done, total]})

    for line in sys.stdin:
        job, arguments = json.loads(line)
        due = time.monotonic() + 0.3
        try:
            _send(_JOBS[job](progress, **arguments))
        except RollwrightError as error:
            _send({"error": str(error), "line": getattr(error, "line", 0)})


if __name__ == "__main__":
    main()
