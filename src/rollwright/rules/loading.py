"""From a name, a path or text to a checked rulebook."""

import re
from os import PathLike
from pathlib import Path

from rollwright import files, names
from rollwright.errors import RollwrightError, RulebookError
from rollwright.rules.format.conform import Data, tidy
from rollwright.rules.format.lineage import DEPTH
from rollwright.rules.format.merging import line_of, merge, reach, remove
from rollwright.rules.format.schema import FORMAT, Book
from rollwright.rules.rulebook import Rulebook

_BUILT_IN = Path(__file__).parent.parent / "rulebooks"


def built_in(folder: str = "") -> dict[str, Path]:
    """The rulebooks that ship: the games, or those in the folder 'examples'."""
    return {path.stem: path for path in sorted((_BUILT_IN / folder).glob("*.toml"))}


def starter(source: str | None = None) -> str:
    """The text of the commented starter rulebook, or of a shipped one, to edit."""
    shipped = built_in() | built_in("examples")
    own = Path(__file__).parent / "format" / "starter.toml"
    return files.read_text(
        shipped[names.find(source, shipped, "built-in rulebook")] if source else own
    )


def load(rulebook: str | PathLike[str]) -> Rulebook:
    """A built-in rulebook by name, or a TOML file by path. `name+option` turns an option on."""
    reader = _Reader()
    return reader.finish(reader.open(str(rulebook), Path()))


def load_built_in(name: str) -> Rulebook:
    """As `load`, for a name that a stranger typed: it can read no other file."""
    reader = _Reader()
    return reader.finish(reader.open(name, None))


def load_text(text: str, name: str = "the rulebook") -> Rulebook:
    """A rulebook from text. It may extend built-in rulebooks only, so it can read no file."""
    reader = _Reader()
    return reader.finish(reader.read(files.decode(text.encode(errors="replace"), name), name, None))


def base_of(rulebook: str) -> Rulebook:
    """The rulebook that a house-rule file, or `name+option`, departs from."""
    path = _file(Path(), rulebook)
    if path is None:
        base = rulebook.rpartition("+")[0]
    else:
        base = tidy(files.parse_toml(files.read_text(path)), Book).get("extends", "")
    if not base:
        raise RollwrightError(f"{rulebook} extends no other rulebook. Name one to compare it with.")
    reader = _Reader()
    return reader.finish(reader.open(base, path.parent if path else Path()))


def restore(data: Data) -> Rulebook:
    """A rulebook from the `data` of one that was loaded before."""
    return Rulebook(tidy(data, Book))


class _Reader:
    def __init__(self) -> None:
        self.sources: list[tuple[str, str, Data]] = []
        self.depth = 0

    def open(self, name: str, folder: Path | None) -> Data:
        path = None if folder is None else _file(folder, name)
        if path is None and "+" in name and self.depth < DEPTH:
            base, *options = name.split("+")
            return _use(self.open(base, folder), options)
        known = built_in() | built_in("examples")
        if found := names.match(name, known):
            return self.read(files.read_text(known[found]), found, None)
        if path is not None:
            return self.read(files.read_text(path), str(path), path.parent)
        if folder is not None and re.search(r"[./\\]", name):
            raise RollwrightError(f"There is no rulebook file at {folder / name}.")
        what = "built-in rulebook" if folder is None else "rulebook"
        raise RollwrightError(names.unknown(name, known, what))

    def read(self, text: str, file: str, folder: Path | None) -> Data:
        try:
            raw = files.parse_toml(text)
        except RollwrightError as error:
            line = re.search(r"at line (\d+)", str(error))
            raise RulebookError(str(error), (), file, int(line[1]) if line else 0) from None
        try:
            if type(version := reach(raw, ("format",))[1]) is int and version != FORMAT:
                problem = f"This Rollwright reads format {FORMAT}, not {version}."
                raise RulebookError(f"{problem} A newer release may read it.", ("format",))
            own = tidy(raw, Book)
            for name, option in own.get("options", {}).items():
                own["options"][name] = option = tidy(option, Book, ("options", name))
                if nested := option.keys() & {"extends", "use", "options"}:
                    raise RulebookError(
                        "An option cannot hold this.", ("options", name, min(nested))
                    )
            base = self._base(own.pop("extends", ""), folder)
            base = _use(
                base, [each for each in own.get("use", []) if each not in own.get("options", {})]
            )
            self.sources.append((file, text, raw))
            mine = [each for each in own.pop("use", []) if each in own.get("options", {})]
            return _use(merge(remove(base, own.pop("remove", []), ()), own), mine)
        except RulebookError as error:
            if error.file:
                raise
            raise RulebookError(error.problem, error.key, file, line_of(text, error.key)) from None

    def _base(self, name: str, folder: Path | None) -> Data:
        self.depth += 1
        if self.depth > DEPTH:
            problem = f"These rulebooks extend each other in a loop, or past {DEPTH} steps."
            raise RulebookError(problem, ("extends",))
        try:
            return self.open(name, folder) if name else {}
        except RulebookError:
            raise
        except RollwrightError as error:
            raise RulebookError(str(error), ("extends",)) from None

    def finish(self, data: Data) -> Rulebook:
        try:
            return Rulebook(data)
        except RulebookError as error:
            key = error.key
            file, text, _ = max(reversed(self.sources), key=lambda each: reach(each[2], key)[0])
            raise RulebookError(error.problem, key, file, line_of(text, key)) from None


def _file(folder: Path, name: str) -> Path | None:
    with files.storage_errors("read", name[:200]):
        path = folder / name
        return path if "\0" not in name and path.is_file() else None


def _use(data: Data, options: list[str]) -> Data:
    for wanted in options:
        offered = dict(data.get("options", {}))
        if (name := names.match(wanted, offered)) is None:
            raise RulebookError(names.unknown(wanted, offered, "house-rule option"), ("use",))
        option = dict(offered.pop(name))
        title = f"{data.get('title', '')} ({option.pop('title', names.title(name))})"
        option.pop("about", None)
        data = remove(data, option.pop("remove", []), ("options", name))
        data = merge(data, option) | {"options": offered, "title": title}
    return data
