"""A check's inputs: their kinds, and reading what users give for them."""

import re
from collections.abc import Sequence

from rollwright import names
from rollwright.dice.typecheck import Kind
from rollwright.errors import RollwrightError
from rollwright.rules.format.check_schema import Input

Given = bool | int | str

_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_NUMBER = re.compile(r"\s*([-+−–]?)\s*([0-9]{1,18})\s*")


def kind_of(spec: Input) -> Kind:
    if spec.choices or spec.text:
        return "text"
    return "yes/no" if type(spec.default) is bool else "number"


def as_number(value: object) -> int | None:
    if type(value) is int:
        return value
    if isinstance(value, str) and (found := _NUMBER.fullmatch(value)):
        return int(found[2]) * (1 if found[1] in ("", "+") else -1)
    return None


def read_number(name: str, value: object, low: int = -(10**15), high: int = 10**15) -> int:
    number = as_number(value)
    if number is None:
        raise RollwrightError(f"{name} must be a whole number, not {str(value)[:40]!r}.")
    if not low <= number <= high:
        raise RollwrightError(f"{name} must be from {low} to {high}, not {str(value)[:40]}.")
    return number


def read_input(name: str, spec: Input, value: object) -> Given:
    if spec.text:
        listed = names.match(str(value), spec.choices)
        return names.tidy(str(value), name) if listed is None else listed
    if spec.choices:
        return names.find(str(value), spec.choices, f"choice of {name}")
    if type(spec.default) is not bool:
        return read_number(name, value, spec.min, spec.max)
    answer = _YES_NO.get(str(value).strip().lower())
    if answer is None:
        raise RollwrightError(f"{name} must be yes or no, not {str(value)[:40]!r}.")
    return answer


def every_value(spec: Input) -> Sequence[Given]:
    """All that an input can be. Free text has only its default."""
    if spec.choices or spec.text:
        return spec.choices or [spec.default or "text"]
    return (False, True) if type(spec.default) is bool else range(spec.min, spec.max + 1)


def describe(spec: Input) -> str:
    if spec.text:
        return "any text"
    if spec.choices:
        return names.listing(filter(None, spec.choices), "or")
    return "yes or no" if type(spec.default) is bool else f"{spec.min} to {spec.max}"
