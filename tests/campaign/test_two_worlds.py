"""Two random games that differ only in their secrets look exactly alike to a player."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace
from playing import events
from random_play import random_command

from rollwright import Campaign, RollwrightError
from rollwright.campaign import commands as c
from rollwright.dice.faces import Faces
from rollwright.report.log import entry_data
from rollwright.rules.loading import built_in
from rollwright.web import screens


class World:
    def __init__(self, path, rules):
        Campaign.create(path, rules, title="Friday").close()
        self.faces = Faces(random.Random(0))
        self.game = Campaign(path, faces=self.faces, clock=lambda: "2000-01-01T00:00:00")
        self.game.do(c.SeatPlayer("Pat"))

    def play(self, command, seat, seed, secret_seed):
        """What the player is told. Open dice fall alike in both worlds, and secret dice do not."""
        try:
            secret = isinstance(command, c.Check) and self._secret(command.intent)
            self.faces.chance.seed(secret_seed if secret else seed)
            while isinstance(command, c.Undo) and seat is None and self._last_is_hidden():
                self.game.do(command)
            entry = self.game.do(command, seat=seat)
        except RollwrightError as error:
            return seat and str(error)
        return seat and entry

    def _secret(self, intent):
        check = self.game.book.checks.get(intent.check)
        return intent.secrecy or (check and check.spec.secret)

    def _last_is_hidden(self):
        with self.game.view() as view:
            standing = [each for each in view.log() if not each.undone and each.kind != "undo"]
        return standing and standing[-1].gm_only

    def seen(self):
        with suppress(RollwrightError), self.game.view("Pat") as view:
            log = view.log(last=8)
            return screens.regions(view), view.challenges(), list(map(entry_data, log))


def made_harder(command, book):
    """The same order from the GM, but with another difficulty if players are not to know it."""
    if isinstance(command, c.StartChallenge) and command.secrecy != "open":
        return replace(command, given={"dc": 13})
    if not isinstance(command, (c.Ask, c.Check)) or not command.intent.secrecy:
        return command
    intent, check = command.intent, book.checks.get(command.intent.check)
    given = {n: v + 3 if check and n in check.difficulty else v for n, v in intent.given.items()}
    return replace(command, intent=replace(intent, given=given))


def behind_the_screen(chance, book):
    """Something that only the GM of one world does."""
    command = random_command(chance, book, [])
    if isinstance(command, c.Check) and not command.intent.opponent and not command.intent.request:
        # The Spy also acts in the open, where what it has spent would rightly show.
        who = command.intent.character.replace("Spy", "Ghost")
        return replace(command, intent=replace(command.intent, character=who, secrecy="hidden"))
    return chance.choice(
        [
            c.AddCharacter(chance.choice(["Ghost", "Adam"]), npc=True, roll=True),
            c.Count("Ghost", "coin", chance.randint(1, 9)),
            c.RollDice("1d20", secrecy="hidden"),
            c.StartChallenge("Doom", {"dc": 9}, secrecy="hidden"),
            c.Check(c.Intent(character="Ada", challenge="Doom")),
            c.Say("A plot.", private=True),
            c.Notes(str(chance.random())),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", built_in())
def test_a_player_cannot_tell_them_apart(tmp_path, rules, seed):
    chance, plot = random.Random(seed), random.Random(-seed - 1)
    one, other = (World(tmp_path / f"{name}.db", rules) for name in "ab")
    with one.game, other.game:
        for turn in range(400):
            with one.game.view() as view:
                ids = [each.id for each in view.log(last=6) if not each.gm_only]
            command, seat = (
                random_command(chance, one.game.book, ids),
                chance.choice([None, None, "Pat"]),
            )
            if isinstance(command, (c.Reveal, c.Reroll)) and seat is None:
                continue  # These are the GM choosing to tell.
            with suppress(RollwrightError):
                other.game.do(behind_the_screen(plot, other.game.book))
            twin = command if seat else made_harder(command, other.game.book)
            assert one.play(command, seat, turn, -turn) == other.play(twin, seat, turn, -turn - 999)
            assert one.seen() == other.seen()
        assert events(other.game) > events(one.game) + 50
