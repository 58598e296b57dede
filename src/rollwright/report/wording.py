"""A roll in words, for the terminal, the table and the exported log alike."""

from collections.abc import Iterator

from rollwright import names
from rollwright.report.numbers import signed
from rollwright.rules.effects import Change
from rollwright.rules.verdict import Drawn, Offer, Part, Verdict

STANDINGS = {"win": "wins", "draw": "draws", "lose": "loses"}


def outcome(name: str) -> str:
    """'yes-but' reads as 'Yes, but'."""
    head, _, tail = name.rpartition("-")
    return f"{names.title(head)}, {tail}" if head and tail in ("and", "but") else names.title(name)


def sum_of(parts: list[Part], total: int) -> str:
    """'14 roll + 10 skill score = 24'."""
    terms = [f"{'+' if p.value >= 0 else '−'} {abs(p.value)} {p.label}".strip() for p in parts]
    return f"{' '.join(terms).removeprefix('+ ')} = {total}" if parts else str(total)


def dice(drawn: list[Drawn]) -> str:
    return "; ".join(str(pool) for each in drawn for pool in each.pools if pool.dice)


def score(tallies: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in tallies.items())


def picks_due(offer: Offer) -> str:
    """'Pick 3 benefits', or each way where there are several."""

    def way(chosen: int, drawn: int) -> str:
        return " and ".join(
            [f"pick {chosen}"] * bool(chosen) + [f"draw {drawn} at random"] * bool(drawn)
        )

    if len(offer.ways) > 1:
        return names.listing((way(*each) for each in offer.ways.values()), "or").capitalize()
    ((chosen, drawn),) = offer.ways.values()
    also = f" and draw {drawn} at random" if drawn else ""
    return f"Pick {chosen} {offer.kind}{'s' * (chosen != 1)}{also}"


def picked(offer: Offer) -> list[str]:
    texts = {option.name: option.text for option in offer.options}
    return [texts.get(name) or names.title(name) for name in offer.picked or ()]


def change(each: Change) -> str:
    target = each.target.replace("_", " ")
    if each.amount is None:
        return f"{target}: {'+' if each.verb == 'add' else '−'}{each.entry or 'all'}"
    amount = -each.amount if each.verb == "spend" else each.amount
    return {"set": f"{target} = {amount}", "clear": f"{target} reset"}.get(
        each.verb
    ) or f"{target} {signed(amount)}"


def headline(verdict: Verdict) -> str:
    text = outcome(verdict.outcome)
    if verdict.standing and verdict.standing != verdict.outcome:
        text += f", and {STANDINGS[verdict.standing]} the opposed roll"
    return text


def details(verdict: Verdict) -> Iterator[tuple[str, str]]:
    """The labelled lines that explain a verdict."""
    for number, roll in enumerate(verdict.rolls, 1):
        yield f"Roll {number}", f"{brief(roll)}; {score(roll.tallies)}".strip("; ")
    if verdict.dice:
        yield "Dice", dice(verdict.dice)
    if verdict.total is not None:
        yield "Total", sum_of(verdict.total_parts, verdict.total)
    if verdict.target is not None:
        yield "Target", sum_of(verdict.target_parts, verdict.target)
    if verdict.margin is not None:
        yield "Margin", signed(verdict.margin)
    if verdict.text:
        yield "Result", verdict.text
    for tag in verdict.tags:
        yield names.title(tag.name), tag.text
    if verdict.tallies and not verdict.rolls:
        yield "Score", score(verdict.tallies)
    if offer := verdict.offer:
        yield from ((offer.kind.capitalize(), text) for text in picked(offer))
        if offer.picked is None:
            yield "Picks", picks_due(offer) + " (the target chooses)" * (offer.by == "target") + ":"
            yield from (("", f"{n}. {o.name}: {o.text}") for n, o in enumerate(offer.options, 1))


def brief(verdict: Verdict) -> str:
    """A verdict on one line."""
    sums = "" if verdict.total is None else f"total {verdict.total}"
    sums += "" if verdict.target is None else f" against {verdict.target}"
    how = ", ".join(filter(None, (dice(verdict.dice), sums.strip())))
    return f"{how}: {headline(verdict)}" if how else headline(verdict)
