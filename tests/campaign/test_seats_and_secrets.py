import pytest
from playing import check, seen, sheet, verdict

from rollwright import Refused, RollwrightError
from rollwright.campaign import commands as c
from rollwright.errors import Forbidden


@pytest.fixture
def game(start):
    game = start("hestia", Ada={"might": 10, "skills": "law"}, Bo={})
    game.do(c.AddCharacter("Spy", {"might": 17}, npc=True))
    return game


def for_ada(game, entry):
    return seen(game, "P-Ada", lambda view: view.entry(entry.id))


@pytest.mark.parametrize(
    "command",
    [
        c.Count("Bo", "coin", 1),
        c.RollDice("1d6", "Bo"),
        c.RollDice("1d6", secrecy="hidden"),
        c.Set("Ada", {"might": 18}),
        c.Set("Ada", {"stress": 0}),
        c.Enter("Ada", "marked", "law"),
        c.Enter("Ada", "gear", "rope", override=True),
        c.Grant("Ada", "law"),
        c.Train("Ada", "law"),
        c.AddCharacter("Cy", npc=True),
        c.AddCharacter("Cy", {"Grant": "law"}),
        c.AddCharacter("Cy", {"might": 30}, override=True),
        c.RemoveCharacter("Ada"),
        c.EndSession(),
        c.SeatPlayer("P-Ada", ["Bo"]),
        c.Reroll("1"),
        c.Reveal("1"),
        c.Say("x", private=True),
        c.Check(c.Intent("skill", "Ada", {"rank": 3})),
        c.Check(c.Intent("skill", given={"rank": 3})),
        c.Check(c.Intent("social", "Ada", {"skill": "x"}, override=True)),
    ],
    ids=repr,
)
def test_a_player_acts_only_for_their_own_character_and_within_the_rules(game, command):
    before = game.export()
    with pytest.raises(Forbidden):
        game.do(command, seat="P-Ada")
    assert game.export() == before


def test_a_secret_roll_shows_only_that_it_happened_until_it_is_revealed(game):
    roll = check(game, "Ada", "save", [1], attribute="might", secrecy="secret")
    game.do(c.Say("You feel fine.", roll.id))
    shown = for_ada(game, roll).rolls[0]
    assert (shown.verdict, shown.account, sheet(game, "Ada").counters["stress"]) == (
        None,
        "You feel fine.",
        0,
    )
    game.do(c.Reveal(roll.id))
    assert (verdict(for_ada(game, roll)).total, sheet(game, "Ada").counters["stress"]) == (6, 1)
    game.do(c.Undo())
    assert (verdict(for_ada(game, roll)), sheet(game, "Ada").counters["stress"]) == (None, 0)


def test_a_secret_rolls_cost_is_paid_at_once_and_a_hidden_rolls_when_revealed(game):
    check(game, "Ada", "craft", skill="law", secrecy="secret")
    hidden = check(game, "Ada", "craft", skill="pottery", secrecy="hidden")
    assert sheet(game, "Ada").lists["marked"] == ["law"]
    assert verdict(for_ada(game, game.do(c.Reveal(hidden.id)))).total == verdict(hidden).total
    assert sheet(game, "Ada").lists["marked"] == ["law", "pottery"]


def test_a_hidden_roll_leaves_no_trace_and_no_gap(game):
    hidden = check(game, "Spy", "save", attribute="might")
    game.do(c.Reroll(hidden.id))
    game.do(c.Undo())
    game.do(c.RollDice("1d6"))
    assert [entry.id for entry in seen(game, "P-Ada", lambda view: view.log())] == [
        "1",
        "2",
        "3",
        "4",
        "5",
    ]
    with pytest.raises(RollwrightError, match="nothing numbered"):
        for_ada(game, hidden)


def test_a_hidden_dc_stays_hidden_through_a_reroll_and_an_undo(game):
    roll = check(game, "Ada", "violence", [9], violence=1, defense=77, hide_dc=True)
    game.do(c.Reroll(roll.id, [8]))
    game.do(c.Undo())
    game.do(c.Undo())
    log = seen(game, "P-Ada", lambda view: view.log(after="4"))
    results = [
        (v.total, v.target, v.margin, "defense" in v.inputs)
        for e in log
        if e.rolls and (v := verdict(e))
    ]
    assert results == [(10, None, None, False), (9, None, None, False)]


def test_an_npc_sheet_and_the_gms_notes_are_the_gms_alone(game):
    game.do(c.Notes("The spy is the miller."))
    roll = check(game, "Spy", "save", [9], attribute="might", secrecy="open")
    shown = for_ada(game, roll)
    assert (
        verdict(shown).total,
        verdict(shown).inputs,
        verdict(shown).total_parts,
        shown.sheets,
    ) == (17, {}, [], [])
    assert seen(game, "P-Ada", lambda view: (view.notes, list(view.party().values()))) == (
        "",
        ["Ada", "Bo"],
    )
    with pytest.raises(RollwrightError, match="Choose from: Ada, Bo"):
        game.do(c.RollDice("1d6", "Spy"), seat="P-Ada")
    game.do(c.AddCharacter("Spy"), seat="P-Ada")
    assert [sheet(game, name).npc for name in ("pc:spy", "npc:spy")] == [False, True]
    with pytest.raises(RollwrightError, match="Say pc:spy or npc:spy"):
        game.do(c.Set("Spy", {"notes": "Works for the duke."}))


def test_the_gm_makes_a_secret_rolls_picks(start):
    game = start("sweetheart", Ada={"dex": 5})
    roll = check(game, "Ada", "acrobatics.feat", [6], secrecy="secret")
    assert seen(game, "P-Ada", lambda view: view.picks()) == []
    assert game.do(c.Pick(roll.id, ["prone"])).gm_only
    assert sheet(game, "Ada").lists == {}
    game.do(c.Reveal(roll.id))
    assert sheet(game, "Ada").lists == {"conditions": ["prone"]}


def test_a_challenges_tally_leaves_out_what_is_held_back(start):
    game = start("skill-basics", Ada={})
    game.do(c.StartChallenge("Climb", {"dc": 11}))
    secret = check(game, "Ada", "", [2], challenge="Climb", secrecy="secret")
    check(game, "Ada", "", [20], challenge="Climb")

    def scores():
        return [
            tuple(seen(game, s, lambda view: view.challenge("Climb")).score.values())
            for s in (None, "P-Ada")
        ]

    assert scores() == [(1, 0), (2, 0)]
    game.do(c.Reveal(secret.id))
    assert scores() == [(1, 0), (1, 0)]


def test_a_player_undoes_only_their_own_sheet_edits_and_never_a_roll(game):
    game.do(c.Count("Ada", "coin", 5), seat="P-Ada")
    game.do(c.Count("Bo", "coin", 7), seat="P-Bo")
    game.do(c.RollDice("1d6"), seat="P-Ada")
    assert game.do(c.Undo(), seat="P-Ada").summary == "Undone: Ada updates Coin"
    with pytest.raises(Refused, match="no sheet edit"):
        game.do(c.Undo(), seat="P-Ada")
    game.do(c.Set("Bo", {"stress": 1}))
    with pytest.raises(Forbidden, match="changed since"):
        game.do(c.Undo(), seat="P-Bo")


def test_a_retry_with_the_same_key_rolls_once(game):
    first, again = (game.do(c.RollDice("9d1000"), seat="P-Ada", key="k") for _ in range(2))
    assert first == again != game.do(c.RollDice("9d1000"), seat="P-Bo", key="k")


def test_a_revoked_link_stays_dead_and_no_export_holds_a_token(game):
    token = game.token("P-Ada")
    assert (game.seat_for(token), token.encode() in game.export()) == ("P-Ada", False)
    game.do(c.Revoke("p-ada"))
    game.do(c.Undo())
    assert game.seat_for(token) is None
