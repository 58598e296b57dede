"""The templates. They lay out what the layers below have already decided."""

from collections.abc import Callable
from functools import cache
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from rollwright import names
from rollwright.report import log, numbers, rules_text, wording
from rollwright.rules.formulas import spell
from rollwright.rules.inputs import describe
from rollwright.web.rooms import short_hash


def _link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


templates = Environment(
    loader=PackageLoader("rollwright.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {
    "log": log,
    "wording": wording,
    "rules_text": rules_text,
    "link": _link,
    "describe": describe,
}
templates.filters |= {
    "percent": numbers.percent,
    "decimal": numbers.decimal,
    "signed": numbers.signed,
    "heading": names.title,
    "spell": spell,
    "hash": short_hash,
}


@cache
def macro(template: str, name: str) -> Callable[..., str]:
    found: Callable[..., str] = getattr(templates.get_template(f"{template}.html").module, name)
    return found
