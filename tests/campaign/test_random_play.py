"""Whatever is played, in any game, these things hold."""

import json
import random
from contextlib import suppress

import pytest
from random_play import random_command

from rollwright import Campaign, RollwrightError
from rollwright.campaign import commands as c
from rollwright.campaign.store import Store
from rollwright.dice.faces import Faces
from rollwright.report.log import log_csv, log_markdown
from rollwright.rules.character import legality
from rollwright.rules.loading import built_in
from rollwright.web import screens


def state(path):
    store = Store(path)
    try:
        return dict(store.run("SELECT key, value FROM state"))
    finally:
        store.close()


def assert_lawful(game, overridden):
    with game.view() as view:
        for key, sheet in view.sheets().items():
            pending = any(
                choice.kind == "forget" for choice in legality.choices(view.book.sheets, sheet)
            )
            for breach in legality.breaches(view.book.sheets, sheet).values():
                assert (breach.forget and pending) or key in overridden, breach


@pytest.mark.parametrize(
    ("rules", "seed"),
    [(name, seed) for name in built_in() for seed in range(3)]
    + [(name, 0) for name in built_in("examples")],
)
def test_sheets_stay_lawful_undo_is_exact_and_export_loses_nothing(tmp_path, rules, seed):
    chance, ids, overridden, kinds = random.Random(seed), [], set(), set()
    Campaign.create(path := tmp_path / "game.db", rules).close()
    with Campaign(path, faces=Faces(random.Random(seed))) as game:
        history = [state(path)]
        for _ in range(450):
            command = random_command(chance, game.book, ids)
            seat = "Pat" if chance.random() < 0.15 and not isinstance(command, c.Undo) else None
            try:
                entry = game.do(command, seat=seat)
            except RollwrightError:
                assert state(path) == history[-1]
                continue
            ids.append(entry.id)
            kinds.add(type(command))
            overridden |= {note.key for note in entry.sheets if note.overrides}
            if isinstance(command, c.Undo):
                history.pop()
                assert state(path) == history[-1]
            else:
                history.append(state(path))
            assert_lawful(game, overridden)
        assert len(kinds) >= 12
        for viewer in (None, "Pat"):
            with suppress(RollwrightError), game.view(viewer) as view:
                log = view.log()
                shown = [
                    *screens.regions(view).values(),
                    *(screens.card(view, each)["html"] for each in log),
                ]
                assert "Undefined" not in "".join([*shown, log_csv(log), log_markdown("", log)])
        with Campaign.restore(tmp_path / "copy.db", game.export()) as copy:
            assert json.loads(copy.export()) == json.loads(game.export())
            for expected in reversed(history[:-1]):
                copy.do(c.Undo())
                assert state(copy.path) == expected
