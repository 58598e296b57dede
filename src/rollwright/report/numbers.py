"""Exact numbers, written for people and for scripts."""

from fractions import Fraction


def exact(number: Fraction) -> str:
    """'16/25', '1' or '0'."""
    return ratio(number.numerator, number.denominator)


def ratio(weight: int, total: int) -> str:
    from flint import fmpq  # Python's own str() refuses more than 4,300 digits, and is slower.

    return str(fmpq(weight, total))


def percent(chance: Fraction, places: int = 2) -> str:
    return share(chance.numerator, chance.denominator, places)


def share(weight: int, total: int, places: int = 2) -> str:
    """A percentage, rounded half up. It says 0% or 100% only for never and always."""
    scale = 10**places
    rounded = (200 * scale * weight + total) // (2 * total)
    if weight in (0, total):
        return "100%" if weight else "0%"
    if rounded in (0, 100 * scale):
        return f">{100 - 1 / scale:.{places}f}%" if rounded else f"<{1 / scale:.{places}f}%"
    return f"{rounded / scale:.{places}f}%"


def decimal(number: Fraction, places: int = 2) -> str:
    digits = int(abs(number) * 10**places + Fraction(1, 2))
    whole, part = divmod(digits, 10**places)
    return f"{'-' * (number < 0 < digits)}{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def with_exact(chance: Fraction) -> str:
    """A percentage, and the fraction too if it is short enough to read."""
    short = 1 < chance.denominator < 10**12
    return f"{percent(chance)} ({chance})" if short else percent(chance)


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"
