"""The fixed questions about odds: dice expressions, and the checks of the built-in games."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from bench import odds_terms as terms
from bench.odds_terms import Case, joined, number, plain, top

EXPRESSIONS = [
    plain(100, 20),
    plain(300, 6),
    plain(20, 100),
    terms.highest(50, 20, 25),
    terms.highest(10, 100, 5),
    terms.highest(30, 12, 20),
    terms.middle(20, 20, 5),
    terms.exploding(30, 6, 12),
    terms.exploding(10, 10, 12),
    terms.compounding_highest(5, 6, 3, 15),
    terms.compounding_highest(10, 10, 5, 10),
    terms.compounding_highest(12, 8, 6, 8),
    terms.compounding_highest(20, 6, 10, 6),
    terms.exploding_highest(8, 6, 4, 5),
    terms.rerolled_once(80, 12, 2),
    terms.without_ones(100, 10),
    terms.counting(700, 10, 8),
    joined(plain(30, 6), "+", plain(30, 8), "+", plain(30, 12), "-", plain(10, 20)),
    joined(plain(40, 20), ">=", plain(65, 12)),
    terms.rolled_count(plain(6, 10), 12),
    joined(plain(15, 20), "*", plain(15, 20)),
    joined(plain(1, 20), "+", number(5)),
    plain(3, 6),
    plain(8, 6),
    terms.highest(2, 20, 1),
    terms.highest(4, 6, 3),
    terms.exploding(2, 6, 8),
    terms.rerolled_once(2, 6, 2),
    terms.counting(7, 10, 8),
    joined(plain(2, 6), "+", plain(1, 8), "+", number(3)),
]


def _sweep(book: str, check: str, **inputs: Any) -> Callable[[Any], Callable[[], Any]]:
    def prepare(rollwright: Any) -> Callable[[], Any]:
        rules = rollwright.load(book)
        return lambda: [row.success for row in rules.sweep(check, **inputs)]

    return prepare


def _share(hits: Any) -> Fraction:
    return Fraction(hits.get(True, 0), hits.total)


def _hestia_icepool(i: Any) -> list[Fraction]:
    rolls = [2 @ i.d(10) + (i.d(6).highest(boons) if boons else 0) for boons in range(4)]
    return [roll.probability(">=", 20 - 5 * rank) for rank, roll in product(range(4), rolls)]


def _hestia_dyce(y: Any) -> list[Fraction]:
    rolls = [2 @ y.H(10) + (top(y, boons, y.H(6), 1) if boons else 0) for boons in range(4)]
    return [_share(roll.ge(20 - 5 * rank)) for rank, roll in product(range(4), rolls)]


def _basics_icepool(i: Any) -> list[Fraction]:
    rolls = [i.d(20).highest(1 + advantage) for advantage in range(3)]
    rows = product(range(5, 31), range(11), rolls)
    return [roll.probability(">=", dc - rank) for dc, rank, roll in rows]


def _basics_dyce(y: Any) -> list[Fraction]:
    rolls = [top(y, 1 + advantage, y.H(20), 1) for advantage in range(3)]
    rows = product(range(5, 31), range(11), rolls)
    return [_share(roll.ge(dc - rank)) for dc, rank, roll in rows]


def _picks(margin: int) -> int:
    return 3 if margin >= 5 else 1 if margin >= 0 else 0


def _sweetheart_ours(rollwright: Any) -> Callable[[], Any]:
    rules = rollwright.load("sweetheart")
    inputs = {"score": range(3, 19), "level": range(1, 11), "proficient": True}
    return lambda: [row.picks.get(3, 0) for row in rules.sweep("stealth.hide", inputs)]


def _sweetheart_icepool(i: Any) -> list[Fraction]:
    rows = product(range(3, 19), range(1, 11))
    return [(score + level - i.d(20)).map(_picks).probability(3) for score, level in rows]


def _sweetheart_dyce(y: Any) -> list[Fraction]:
    rows = product(range(3, 19), range(1, 11))
    return [_share((score + level - y.H(20)).apply(_picks).eq(3)) for score, level in rows]


def _challenge_icepool(i: Any, dc: int, goal: int) -> Fraction:
    def effect(face: int) -> int:
        if face == 20 or (face - dc >= 15 and face != 1):
            return 2
        return -2 if face == 1 or face - dc <= -15 else 1 if face >= dc else -1

    def step(score: tuple[int, int], kind: int) -> tuple[int, int]:
        if max(score) >= goal:
            return score
        mine, other = score if kind > 0 else score[::-1]
        if abs(kind) == 2:
            mine, other = (mine, other - 1) if other else (mine + 1, other)
        return (mine + 1, other) if kind > 0 else (other, mine + 1)

    end = i.map(step, (0, 0), i.d(20).map(effect), repeat="inf", star=False)
    return end.map(lambda score: score[0] >= goal, star=False).probability(True)


def long_challenge(goal: int, dc: int) -> Case:
    def ours(rollwright: Any) -> Callable[[], Any]:
        rules = rollwright.load_text(
            'extends = "skill-basics"\n'
            f"checks.challenge.values = {{ to_win = {goal}, to_lose = {goal} }}"
        )
        return lambda: [rules.odds("challenge", dc=dc).success]

    name = f"skill-basics challenge to {goal} successes, DC {dc}"
    return Case(name, lambda i: [_challenge_icepool(i, dc, goal)], ours=ours)


_TWENTY = """extends = "race"
checks.challenge.outcomes = [
  { name = "great", when = "roll == 20", success = true, tally.successes = 2 },
  { name = "success", when = "margin >= 0", success = true, tally.successes = 1 },
  { name = "failure", tally.failures = 1 },
]"""


def race(needed: int, allowed: int, dc: int, *, twenty: bool = False) -> Case:
    """With `twenty`, a natural 20 is two successes."""

    def step(score: tuple[int, int], hits: int) -> tuple[int, int]:
        if score[0] >= needed or score[1] >= allowed:
            return score
        return score[0] + hits, score[1] + (not hits)

    def icepool(i: Any) -> list[Fraction]:
        roll = i.d(20).map(lambda face: (face >= dc) + (twenty and face == 20))
        end = i.map(step, (0, 0), roll, repeat=needed + allowed, star=False)
        return [end.map(lambda score: score[0] >= needed, star=False).probability(True)]

    def ours(rollwright: Any) -> Callable[[], Any]:
        rules = rollwright.load_text(_TWENTY) if twenty else rollwright.load("race")
        return lambda: [rules.odds("challenge", dc=dc, needed=needed, allowed=allowed).success]

    name = f"{needed} successes before {allowed} failures, DC {dc}" + ", a 20 is two" * twenty
    return Case(name, icepool, ours=ours)


GAMES = [
    long_challenge(10, 9),
    long_challenge(16, 9),
    race(40, 30, 9),
    Case(
        "hestia skill, 16 rows",
        _hestia_icepool,
        _hestia_dyce,
        ours=_sweep("hestia", "skill", rank="0..3", boons="0..3"),
    ),
    Case(
        "skill-basics check, 858 rows",
        _basics_icepool,
        _basics_dyce,
        ours=_sweep("skill-basics", "check", dc="5..30", rank="0..10", advantage="0..2"),
    ),
    Case(
        "skill-basics challenge, 19 rows",
        lambda i: [_challenge_icepool(i, dc, 3) for dc in range(2, 21)],
        ours=_sweep("skill-basics", "challenge", dc="2..20"),
    ),
    Case(
        "sweetheart picks, 160 rows", _sweetheart_icepool, _sweetheart_dyce, ours=_sweetheart_ours
    ),
]
