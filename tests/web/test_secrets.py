"""Two games that differ only in their secrets send a player's browser the very same bytes."""

import re

from serving import Server, updates

from rollwright.campaign import commands as c


def evening(home, world):
    """Everything that the player receives. `world` is 0 or 1, and changes only what is secret."""
    received = []

    def note(answer):
        headers = {k: v for k, v in answer.headers.items() if k not in ("date", "set-cookie")}
        received.append((answer.status_code, headers, answer.text))
        return answer

    def do(client, name, /, **fields):
        answer = client.post(f"do/{name}", json=fields).raise_for_status()
        if client is pat:
            note(answer)
        if not answer.json()["id"].startswith("g"):
            received.append(next(events))
        return answer.json()["id"]

    def plot():
        """What goes on behind the screen, in one world only."""
        for step in range(2 * world):
            do(
                gm,
                "Check",
                intent={"character": "Ada", "challenge": "Vault", "secrecy": "hidden"},
                dice=[1 + 19 * step],
            )
            do(gm, "Check", intent={"check": "check", "character": "Spy", "given": {"dc": 5}})
            do(gm, "Say", text="The spy is watching.", private=True)
            do(gm, "Undo")

    def look_around():
        for path in (
            "",
            "older?before=4",
            "older?before=g1",
            "download/log.md",
            "download/log.csv",
            "download/backup.json",
            "download/character.toml?character=Ada",
            "print/sheet?character=Ada",
            "panel/history?character=Ada",
            "panel/history?character=Spy",
            "panel/sheet?character=npc:spy",
            "panel/follow-up?roll=g1",
            "panel/roll?challenge=Vault",
            "panel/roll?challenge=Doom",
            "panel/encounter",
            "panel/session",
        ):
            note(pat.get(path))
        for name in ("Vault", "Doom"):
            note(pat.post("preview/challenge", json={"name": name}))
            note(pat.post("preview/roll", json={"intent": {"character": "Ada", "challenge": name}}))
        for roll in ("g1", "g2", "5", "99"):
            note(pat.post("do/Pick", json={"roll": roll}))
        with updates(pat, after="2") as catch_up:
            received.append(next(catch_up))

    with Server(home) as server, server.campaign("skill-basics") as game:
        game.do(c.AddCharacter("Ada", {"background": "burglar"}))
        game.do(c.SeatPlayer("Pat", ["Ada"]))
        if world:
            game.do(c.AddCharacter("Spy", npc=True, roll=True))
            game.do(c.StartChallenge("Doom", {"dc": 3}, secrecy="hidden"))
            game.do(c.Notes("The vault is a mimic."))
        with server.client(game) as gm, server.client(game, "Pat") as pat, updates(pat) as events:
            received.append(next(events))
            do(gm, "StartChallenge", name="Vault", given={"dc": 12})
            plot()
            look_around()
            do(pat, "Check", intent={"character": "Ada", "challenge": "Vault"}, dice=[20])
            do(
                gm,
                "Check",
                intent={"character": "Ada", "challenge": "Vault", "secrecy": "secret"},
                dice=[2 + 17 * world],
            )
            # A secret action from the sheet, and a secret request: the dice are the system's.
            search = do(
                pat,
                "Check",
                intent={"check": "awareness.search", "character": "Ada", "given": {"dc": 10}},
            )
            do(gm, "Say", text="You find nothing.", about=search)
            do(gm, "Reroll", roll=search)
            terms = {
                "check": "check",
                "given": {"dc": 5 + 30 * world, "stake": "exhaustion"},
                "hide_dc": True,
            }
            asked = do(gm, "Ask", intent=terms | {"secrecy": "secret"})
            note(pat.get(f"panel/roll?request={asked}"))
            do(pat, "Check", intent={"request": asked, "character": "Ada"})
            # An open roll against a hidden DC, then a reroll and an undo.
            asked = do(gm, "Ask", intent=terms | {"given": {"dc": 13 + 2 * world}})
            note(pat.post("preview/roll", json={"intent": {"request": asked, "character": "Ada"}}))
            roll = do(pat, "Check", intent={"request": asked, "character": "Ada"}, dice=[16])
            do(gm, "Reroll", roll=roll, dice=[3])
            do(gm, "Undo")
            look_around()
            gms_log = gm.get("download/log.md").text
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:+]+)?", "", repr(received)), gms_log


def test_a_player_receives_the_same_bytes_whatever_the_secrets(tmp_path):
    (one, gms), (other, other_gms) = (evening(tmp_path / str(world), world) for world in (0, 1))
    assert gms != other_gms
    assert ("You find nothing." in one, "Spy" in other_gms, len(one) > 100_000) == (
        True,
        True,
        True,
    )
    assert one == other
