"""Holds TOML to a schema, in two steps so that files can be merged in between.

`tidy` checks and normalises what one file says. `build` makes structs of the merged whole, and
only then minds what is missing. msgspec's own errors leave out table keys, which are the very
thing a designer needs, so this walks its type information instead.
"""

from functools import cache
from typing import Any, TypeVar, cast

from msgspec import inspect as types

from rollwright import names
from rollwright.errors import Key, RulebookError

T = TypeVar("T")
Data = dict[str, Any]

_NUMBERS = 10**15
_KINDS: dict[type, tuple[Any, str]] = {
    types.StrType: (str, "text in quotes"),
    types.IntType: (int, "a whole number"),
    types.BoolType: (bool, "true or false"),
    types.ListType: (list, "a list in [square brackets]"),
    types.DictType: (dict, "a table of names"),
    types.StructType: (dict, "a table of keys"),
    types.LiteralType: (str, "text in quotes"),
}


@cache
def _info(kind: Any) -> types.Type:
    return types.type_info(kind)


def tidy(data: Any, kind: type, key: Key = ()) -> Data:
    return cast(Data, _tidy(data, _info(kind), key))


def _tidy(value: Any, wanted: types.Type, key: Key) -> Any:
    if isinstance(wanted, types.Metadata):
        return _styled(value, wanted, key)
    if isinstance(wanted, types.AnyType):
        return value
    if isinstance(wanted, types.UnionType):
        options = [each for each in wanted.types if type(each) in _KINDS]
        fitting = [each for each in options if _KINDS[type(each)][0] is type(value)]
        if not fitting and len(options) > 1:
            raise _wrong(value, names.listing((_KINDS[type(o)][1] for o in options), "or"), key)
        return _tidy(value, (fitting or options)[0], key)
    if isinstance(wanted, types.StructType) and type(value) is not dict:
        short = getattr(wanted.cls, "short", "")
        value = {short: value} if short and type(value) is str else value
    if isinstance(wanted, types.ListType) and type(value) in (str, dict):
        value = [value]
    plain, description = _KINDS[type(wanted)]
    if plain is not type(value):
        raise _wrong(value, description, key)
    if isinstance(wanted, types.StructType):
        return _struct(value, wanted, key)
    if isinstance(wanted, types.DictType):
        spelled = [(_tidy(name, wanted.key_type, key), item) for name, item in value.items()]
        return _unique([(n, _tidy(v, wanted.value_type, (*key, n))) for n, v in spelled], key)
    if isinstance(wanted, types.ListType):
        return [_tidy(item, wanted.item_type, (*key, i)) for i, item in enumerate(value)]
    if isinstance(wanted, types.LiteralType):
        choices = list(map(str, wanted.values))
        if (choice := names.match(value, choices)) is None:
            raise RulebookError(names.unknown(value, choices, "choice"), key)
        return choice
    if isinstance(wanted, types.IntType):
        if abs(value) >= _NUMBERS:
            raise RulebookError("That number is past the limit of 15 digits.", key)
        if wanted.le is not None and not 0 <= value <= wanted.le:
            raise RulebookError(f"This must be from 0 to {wanted.le:,}, not {value}.", key)
    return names.printable(value.replace("\r\n", "\n").strip()) if plain is str else value


def _styled(value: Any, wanted: types.Metadata, key: Key) -> Any:
    style = (wanted.extra or {}).get("as")
    if style == "formula" and type(value) in (int, bool):
        return str(_tidy(value, _info(int if type(value) is int else bool), key)).lower()
    value = _tidy(value, wanted.type, key)
    if style not in ("slug", "word"):
        return value
    if len(value) > 80 or not names.fold(value):
        raise RulebookError(f"A name needs 1 to 80 characters, unlike {value[:90]!r}.", key)
    return names.fold(value) if style == "slug" else names.identifier(value)


def _struct(value: Data, wanted: types.StructType, key: Key) -> Data:
    fields = _fields(wanted)
    pairs = []
    for written, item in value.items():
        name = written if written in fields else names.identifier(written)
        if name not in fields:
            raise RulebookError(names.unknown(written, fields, "key"), (*key, written))
        pairs.append((name, _tidy(item, fields[name].type, (*key, name))))
    return _unique(pairs, key)


def _fields(struct: types.StructType) -> dict[str, types.Field]:
    return {field.name: field for field in struct.fields}


def _unique(pairs: list[tuple[str, Any]], key: Key) -> Data:
    table: Data = {}
    for name, value in pairs:
        if name in table:
            raise RulebookError(f"'{name}' is written twice, in different spellings.", (*key, name))
        table[name] = value
    return table


def _wrong(value: Any, description: str, key: Key) -> RulebookError:
    found = {"dict": "a table", "list": "a list"}.get(type(value).__name__) or repr(value)[:40]
    return RulebookError(f"This must be {description}, not {found}.", key)


def build(data: Data, kind: type[T], key: Key = ()) -> T:
    return cast(T, _build_struct(data, cast(types.StructType, _info(cast(Any, kind))), key))


def _build_struct(data: Data, wanted: types.StructType, key: Key) -> Any:
    fields = _fields(wanted)
    for name, field in fields.items():
        if field.required and name not in data:
            raise RulebookError(f"The key '{name}' is missing.", key)
    return wanted.cls(**{n: _build(v, fields[n].type, (*key, n)) for n, v in data.items()})


def _build(value: Any, wanted: types.Type, key: Key) -> Any:
    if type(value) not in (dict, list):
        return value
    if isinstance(wanted, types.Metadata):
        wanted = wanted.type
    if isinstance(wanted, types.UnionType):
        wanted = next((each for each in wanted.types if isinstance(each, types.StructType)), wanted)
    if isinstance(wanted, types.StructType):
        return _build_struct(value, wanted, key)
    if isinstance(wanted, types.DictType):
        return {name: _build(v, wanted.value_type, (*key, name)) for name, v in value.items()}
    if isinstance(wanted, types.ListType):
        return [_build(v, wanted.item_type, (*key, i)) for i, v in enumerate(value)]
    return value
