"""The same questions for Rollwright, icepool (`i`) and dyce (`y`).

Each is put as that library's manual puts such questions. dyce is left out where it has no exact
way to ask.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

Ask = Callable[[Any], Any]


class Case(NamedTuple):
    name: str
    icepool: Ask
    dyce: Ask | None = None
    depth: int | None = None
    ours: Callable[[Any], Callable[[], Any]] | None = None
    """Loads a rulebook and gives the work to time. Without it, `name` is the dice notation."""


def _top(y: Any, count: int, die: Any, keep: int) -> Any:
    return (count @ y.P(die)).at(slice(-keep, None))


def _reroll_once(y: Any, sides: int, most: int) -> Any:
    return y.expand(lambda r: r.h if r.outcome <= most else r.outcome, y.H(sides))


def _compound(count: int, sides: int, keep: int, depth: int) -> Case:
    return Case(
        f"{count}d{sides}!!kh{keep}",
        lambda i: i.d(sides).explode(depth=depth).highest(count, keep),
        lambda y: _top(y, count, y.explode_n(y.H(sides), n=depth), keep),
        depth,
    )


def _sum(count: int, sides: int) -> Case:
    return Case(f"{count}d{sides}", lambda i: count @ i.d(sides), lambda y: count @ y.H(sides))


def _keep(count: int, sides: int, keep: int) -> Case:
    return Case(
        f"{count}d{sides}kh{keep}",
        lambda i: i.d(sides).highest(count, keep),
        lambda y: _top(y, count, y.H(sides), keep),
    )


def _explode(count: int, sides: int, depth: int) -> Case:
    return Case(
        f"{count}d{sides}!",
        lambda i: count @ i.d(sides).explode(depth=depth),
        lambda y: count @ y.explode_n(y.H(sides), n=depth),
        depth,
    )


def _count(count: int, sides: int, least: int) -> Case:
    return Case(
        f"{count}d{sides}cs>={least}",
        lambda i: count @ (i.d(sides) >= least),
        lambda y: count @ y.H(sides).ge(least),
    )


def _reroll(count: int, sides: int, most: int) -> Case:
    return Case(
        f"{count}d{sides}ro<={most}",
        lambda i: count @ i.d(sides).reroll(range(1, most + 1), depth=1),
        lambda y: count @ _reroll_once(y, sides, most),
    )


EXPRESSIONS = [
    _sum(100, 20),
    _sum(300, 6),
    _sum(20, 100),
    _keep(50, 20, 25),
    _keep(10, 100, 5),
    _keep(30, 12, 20),
    Case(
        "20d20dl5dh5",
        lambda i: i.d(20).pool(20)[5:-5].sum(),
        lambda y: (20 @ y.P(20)).at(slice(5, -5)),
    ),
    _explode(30, 6, 12),
    _explode(10, 10, 12),
    _compound(5, 6, 3, 15),
    _compound(10, 10, 5, 10),
    _compound(12, 8, 6, 8),
    _compound(20, 6, 10, 6),
    Case("8d6!kh4", lambda i: i.d(6).explode_to_pool(8, depth=5).highest(4).sum(), depth=5),
    _reroll(80, 12, 2),
    Case("100d10rr1", lambda i: 100 @ i.d(10).reroll([1], depth="inf")),
    _count(700, 10, 8),
    Case(
        "30d6 + 30d8 + 30d12 - 10d20",
        lambda i: 30 @ i.d(6) + 30 @ i.d(8) + 30 @ i.d(12) - 10 @ i.d(20),
        lambda y: 30 @ y.H(6) + 30 @ y.H(8) + 30 @ y.H(12) - 10 @ y.H(20),
    ),
    Case(
        "40d20 >= 65d12",
        lambda i: 40 @ i.d(20) >= 65 @ i.d(12),
        lambda y: (40 @ y.H(20)).ge(65 @ y.H(12)),
    ),
    Case(
        "(6d10)d12",
        lambda i: (6 @ i.d(10)) @ i.d(12),
        lambda y: y.expand(lambda r: r.outcome @ y.H(12), 6 @ y.H(10)),
    ),
    Case(
        "15d20 * 15d20",
        lambda i: (15 @ i.d(20)) * (15 @ i.d(20)),
        lambda y: (15 @ y.H(20)) * (15 @ y.H(20)),
    ),
    Case("1d20 + 5", lambda i: i.d(20) + 5, lambda y: y.H(20) + 5),
    _sum(3, 6),
    _sum(8, 6),
    _keep(2, 20, 1),
    _keep(4, 6, 3),
    _explode(2, 6, 8),
    _reroll(2, 6, 2),
    _count(7, 10, 8),
    Case(
        "2d6 + 1d8 + 3",
        lambda i: 2 @ i.d(6) + i.d(8) + 3,
        lambda y: 2 @ y.H(6) + y.H(8) + 3,
    ),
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
    rolls = [2 @ y.H(10) + (_top(y, boons, y.H(6), 1) if boons else 0) for boons in range(4)]
    return [_share(roll.ge(20 - 5 * rank)) for rank, roll in product(range(4), rolls)]


def _basics_icepool(i: Any) -> list[Fraction]:
    rolls = [i.d(20).highest(1 + advantage) for advantage in range(3)]
    rows = product(range(5, 31), range(11), rolls)
    return [roll.probability(">=", dc - rank) for dc, rank, roll in rows]


def _basics_dyce(y: Any) -> list[Fraction]:
    rolls = [_top(y, 1 + advantage, y.H(20), 1) for advantage in range(3)]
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


def _long_challenge(goal: int) -> Case:
    def ours(rollwright: Any) -> Callable[[], Any]:
        rules = rollwright.load_text(
            'extends = "skill-basics"\n'
            f"checks.challenge.values = {{ to_win = {goal}, to_lose = {goal} }}"
        )
        return lambda: [rules.odds("challenge", dc=9).success]

    name = f"skill-basics challenge to {goal} successes"
    return Case(name, lambda i: [_challenge_icepool(i, 9, goal)], ours=ours)


def _race_icepool(i: Any) -> list[Fraction]:
    def step(score: tuple[int, int], hit: bool) -> tuple[int, int]:
        return score if score[0] >= 40 or score[1] >= 30 else (score[0] + hit, score[1] + (not hit))

    end = i.map(step, (0, 0), i.d(20) >= 9, repeat=70, star=False)
    return [end.map(lambda score: score[0] >= 40, star=False).probability(True)]


GAMES = [
    _long_challenge(10),
    _long_challenge(16),
    Case(
        "40 successes before 30 failures",
        _race_icepool,
        ours=_sweep("race", "challenge", dc=9, needed=40, allowed=30),
    ),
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
