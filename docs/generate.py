"""Rewrites what the manual takes from the source, between <!-- name --> and <!-- end -->."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click
from msgspec import NODEFAULT
from msgspec import inspect as types

import rollwright
from rollwright.campaign import commands
from rollwright.cli import COMMANDS
from rollwright.cli import rollwright as command_line
from rollwright.rules.format.schema import Book

_BLOCK = re.compile(r"(<!-- (\w+) ?([\w-]*) -->\n).*?(<!-- end -->)", re.DOTALL)
_PLAIN = {types.IntType: "number", types.BoolType: "true or false", types.StrType: "text"}


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |\n" for row in lines)


def _kind(wanted: types.Type, found: list[types.StructType]) -> str:
    if isinstance(wanted, types.Metadata):
        style = (wanted.extra or {}).get("as")
        return {"formula": "formula", "slug": "name", "word": "name"}.get(style) or _kind(
            wanted.type, found
        )
    if isinstance(wanted, types.StructType):
        found += [] if any(each.cls is wanted.cls for each in found) else [wanted]
        return f"[{wanted.cls.__name__}](#{wanted.cls.__name__.lower()})"
    if isinstance(wanted, types.UnionType):
        options = [each for each in wanted.types if not isinstance(each, types.NoneType)]
        return " or ".join(_kind(each, found) for each in options)
    if isinstance(wanted, types.ListType):
        return f"list of {_kind(wanted.item_type, found)}"
    if isinstance(wanted, types.DictType):
        return f"table of {_kind(wanted.value_type, found)}"
    if isinstance(wanted, types.LiteralType):
        return ", ".join(f"`{each}`" for each in wanted.values)
    return _PLAIN.get(type(wanted), "keys")


def _default(field: types.Field) -> str:
    if field.required:
        return "required"
    blank = field.default in (NODEFAULT, None, "") or field.default is False
    return "" if blank else f"`{field.default}`"


def keys(_: str) -> Iterator[str]:
    found = [types.type_info(Book)]
    for struct in found:  # The list grows as tables are found inside tables.
        short = f" Bare text stands for `{struct.cls.short}`." if struct.cls.short else ""
        yield f"\n## {struct.cls.__name__}\n\n{struct.cls.__doc__}{short}\n\n"
        rows = [
            [
                f"`{f.name}`",
                _kind(f.type, found),
                _default(f),
                f.type.extra_json_schema["description"],
            ]
            for f in struct.fields
        ]
        yield _table(["Key", "Holds", "Default", "Meaning"], rows)


def rulings(name: str) -> Iterator[str]:
    spec = rollwright.load(name).spec
    yield f"{spec.about}\n\nCredit: {spec.credit}\n\n"
    rows = [[each.says, f"`{each.key}`"] for each in spec.rulings.values()]
    yield _table(["Our ruling", "Key to change"], rows)


def _command(path: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            yield from _command(f"{path} {name}", inner)
        return
    words = " ".join([path, *command.collect_usage_pieces(context)[1:]])
    about = " ".join(inspect.cleandoc(command.help or "").partition("\b")[0].split())
    yield f"\n**`{words}`**  \n{about}\n"
    options = [p for p in command.params if isinstance(p, click.Option) and p.name != "as_json"]
    records = (option.get_help_record(context) for option in options)
    listed = "".join(f"- `{flag}`" + f": {text}" * bool(text) + "\n" for flag, text in records)
    yield listed and f"\n{listed}"


def command_list(_: str) -> Iterator[str]:
    for title, section in COMMANDS.items():
        yield f"\n## {title}\n"
        for name in section:
            yield from _command(name, command_line.get_command(click.Context(command_line), name))


def python_commands(_: str) -> Iterator[str]:
    classes = [getattr(commands, name) for name in commands.__all__]
    rows = [
        [f"`{c.__name__}({', '.join(c.__struct_fields__)})`", "yes" if c.for_players else ""]
        for c in classes
        if issubclass(c, commands.Command) and c is not commands.Command
    ]
    yield _table(["Command", "Players may give it"], rows)


def refreshed(text: str) -> str:
    makers = {each.__name__: each for each in (keys, rulings, command_list, python_commands)}
    return _BLOCK.sub(lambda m: m[1] + "".join(makers[m[2]](m[3])) + m[4], text)


if __name__ == "__main__":
    for page in Path(__file__).parent.glob("*.md"):
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
