"""Short ways to drive a campaign in tests."""

from rollwright.campaign import commands as c


def check(campaign, character, name, dice=None, *, seat=None, pick=(), target="", **given):
    """Keywords that belong to an Intent go there, and the rest are the check's inputs."""
    terms = {key: given.pop(key) for key in list(given) if key in c.Intent.__struct_fields__}
    intent = c.Intent(name, character, given, **terms)
    return campaign.do(c.Check(intent, dice, list(pick), target=target), seat=seat)


def verdict(entry):
    return entry.rolls[0].verdict


def sheet(campaign, name):
    with campaign.view() as view:
        return view.sheet(name)[1]


def skills(campaign, name):
    return {skill: (s.rank, s.progress) for skill, s in sheet(campaign, name).skills.items()}


def seen(campaign, seat, read):
    with campaign.view(seat) as view:
        return read(view)


def events(campaign):
    return len(seen(campaign, None, lambda view: view.log()))
