"""Random commands for any rulebook. Many are refused, which is part of what is tested."""

from rollwright.analysis.sampling import telling_range
from rollwright.campaign import commands as c

NAMES = ("Ada", "Bo", "Spy")


def random_command(chance, book, ids):
    spec, pick = book.spec, chance.choice
    who, event = pick(NAMES), pick(ids[-4:] or ["1"])
    listed = [f"{n}:{s.specialties[0]}" if s.specialties else n for n, s in spec.skills.items()]
    skill, override = pick(listed[:6] or ["law", "riding", "knots"]), chance.random() < 0.1
    check = pick(list(book.checks.values()))
    supplied = book.sheets.supplies[check]
    given = {
        n: pick(telling_range(check, n))
        for n in check.inputs
        if n not in {*supplied, *check.defaults}
    }
    if not check.skill and {"rank", "proficient"} & supplied.keys():
        given["skill"] = skill
    if not check.skill and "score" in supplied and not (spec.skills and "skill" in given):
        given["attribute"] = pick(check.spec.attributes or list(spec.attributes))
    secrecy = pick([None, None, None, "secret", "hidden"])
    intent = c.Intent(check.name, who, given, secrecy=secrecy, hide_dc=chance.random() < 0.2)
    options = list(check.picks.spec.options) if check.picks else []
    number = pick([*spec.attributes, *spec.counters, "level"])
    return pick(
        [
            c.AddCharacter(who, npc=who == "Spy", roll=True),
            c.AddCharacter(who, npc=who == "Spy"),
            *[
                c.Check(intent),
                c.Check(intent, pick=options),
                c.Buy(who, skill, override),
                c.Train(who, skill),
            ]
            * 3,
            c.Check(c.Intent(check.name, who, given, opponent=pick([*NAMES, "2"]))),
            *[c.Check(c.Intent(character=who, challenge="Trial", secrecy=secrecy))] * 3,
            c.Check(c.Intent(character=who, request=event)),
            c.Ask(intent),
            c.Propose(intent),
            c.Rule(event),
            c.StartChallenge("Trial", {"dc": 10}, secrecy="secret" if secrecy else "open"),
            c.CloseChallenge("Trial"),
            c.Pick(event, ["1"]),
            c.Pick(event, ["1", "2", "3"]),
            c.Reroll(event),
            c.Reveal(event),
            c.Say("Hm.", event),
            c.RollDice("2d6", who, secrecy),
            c.Refund(who, skill),
            c.Start(who, skill),
            c.Grant(who, skill, override=override),
            c.Forget(who, skill),
            c.Decline(who, skill),
            c.Set(who, {number: chance.randint(0, 6)}, override),
            c.Count(who, "coin", chance.randint(0, 9)),
            c.Enter(who, pick(list(spec.lists)), pick(["x", "y"]), chance.random() < 0.3, override),
            c.EndSession(),
            c.StartEncounter(),
            c.NextTurn(),
            c.EndEncounter(),
            c.Undo(),
            c.Undo(),
            c.SeatPlayer("Pat", [who]),
            c.RemoveCharacter(who) if override else c.Notes(skill),
        ]
    )
