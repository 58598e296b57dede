"""The rulebook format as a JSON Schema, for editors."""

from typing import Any

import msgspec

from rollwright.rules.format.fields import Entry
from rollwright.rules.format.schema import Book


def entries() -> dict[str, type[Entry]]:
    found, stack = {}, [Entry]
    while stack:
        kind = stack.pop()
        found[kind.__name__] = kind
        stack += kind.__subclasses__()
    return found


def json_schema() -> dict[str, Any]:
    """It accepts the loader's shorthands, and requires no key, since any may be inherited."""
    definitions = msgspec.json.schema(Book)["$defs"]
    definitions["Book"]["properties"]["options"]["additionalProperties"] = {"$ref": "#/$defs/Book"}
    for name, definition in definitions.items():
        definition.pop("required", None)
        if entries()[name].short:
            definition["type"] = ["object", "string"]
        for field in definition["properties"].values():
            for each in (field, field.get("additionalProperties", {})):
                if each.get("title") == "formula":
                    each["type"] = ["string", "integer", "boolean"]
            if field.get("type") == "array":
                item = field.pop("items")
                field["anyOf"] = [{"type": field.pop("type"), "items": item}, item]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {
        "$schema": dialect,
        "title": "Rollwright rulebook",
        "$ref": "#/$defs/Book",
        "$defs": definitions,
    }
