"""Rolls, odds and rules as the JSON that scripts rely on."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from rollwright.report.numbers import exact, ratio
from rollwright.rules.check import Check
from rollwright.rules.inputs import kind_of
from rollwright.rules.rulebook import Rulebook
from rollwright.rules.verdict import Verdict

if TYPE_CHECKING:
    from rollwright.dice.odds.distribution import Distribution
    from rollwright.rules.odds.result import Odds

Json = dict[str, Any]


def verdict_data(verdict: Verdict) -> Json:
    offer = verdict.offer
    data = {
        "check": verdict.check,
        "inputs": verdict.inputs,
        "outcome": verdict.outcome,
        "success": verdict.success,
        "text": verdict.text,
        "dice": [
            {"name": d.name, "total": d.total, "pools": to_builtins(d.pools)} for d in verdict.dice
        ],
        "total": verdict.total,
        "total_parts": to_builtins(verdict.total_parts),
        "target": verdict.target,
        "target_parts": to_builtins(verdict.target_parts),
        "margin": verdict.margin,
        "tags": [tag.name for tag in verdict.tags],
        "picks": verdict.picks,
        "options": verdict.options,
    }
    if offer:
        data |= {
            "picked": offer.picked,
            "pick_kind": offer.kind,
            "picked_by": offer.by,
            "option_text": {option.name: option.text for option in offer.options},
            "ways": {name: {"chosen": c, "random": r} for name, (c, r) in offer.ways.items()},
        }
    if verdict.tallies:
        data |= {"tallies": verdict.tallies, "rolls": list(map(verdict_data, verdict.rolls))}
    if verdict.standing:
        data |= {"standing": verdict.standing}
    return data | ({"opponent": verdict_data(verdict.opponent)} if verdict.opponent else {})


def chances(named: Mapping[Any, Fraction]) -> Json:
    return {str(name): exact(chance) for name, chance in named.items()}


def distribution_data(odds: "Distribution") -> Json:
    return {
        "expression": odds.expression,
        "distribution": {str(v): ratio(odds.weights[v], odds.total) for v in sorted(odds.weights)},
        "mean": exact(odds.mean),
        "truncated": exact(odds.truncated),
    }


def odds_data(odds: "Odds") -> Json:
    if odds.refused:
        return {"inputs": odds.inputs, "success": None, "outcomes": {}, "refused": odds.refused}
    data = {
        "inputs": odds.inputs,
        "success": exact(odds.success),
        "outcomes": chances(odds.outcomes),
    }
    data |= {"picks": chances(odds.picks)} if odds.pick_weights else {}
    data |= {"tags": chances(odds.tags)} if odds.tag_weights else {}
    data |= {} if odds.length is None else {"length": exact(odds.length)}
    return data | ({"truncated": exact(cut)} if (cut := odds.truncated) else {})


def check_data(check: Check) -> Json:
    spec = check.spec
    inputs: dict[str, Json] = {}
    for name, each in check.inputs.items():
        kind = kind_of(each)
        inputs[name] = {"kind": kind, "about": each.about, "default": check.defaults.get(name)}
        inputs[name] |= {"min": each.min, "max": each.max} if kind == "number" else {}
        inputs[name] |= {"choices": each.choices} if each.choices else {}
    return {
        "name": check.name,
        "title": check.title,
        "about": spec.about,
        "skill": check.skill or None,
        "traits": spec.traits,
        "inputs": inputs,
        "outcomes": list(dict.fromkeys(row.name for row in check.endings or check.outcomes)),
        "options": {name: option.text for name, option in spec.picks.options.items()}
        if spec.picks
        else {},
    }


def book_data(book: Rulebook) -> Json:
    spec = book.spec
    return {
        "title": spec.title,
        "about": spec.about,
        "credit": spec.credit,
        "attributes": list(spec.attributes),
        "skills": {
            name: {"attribute": each.attribute or None} for name, each in spec.skills.items()
        },
        "checks": {name: check_data(check) for name, check in book.checks.items()},
        "origins": {kind: list(each.options) for kind, each in spec.origins.items()},
        "rulings": to_builtins(spec.rulings),
        "options": {name: each.get("about", "") for name, each in spec.options.items()},
    }
