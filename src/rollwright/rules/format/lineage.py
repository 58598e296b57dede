"""Spells out a check from the checks it extends and the traits it takes."""

from rollwright import names
from rollwright.errors import Key, RulebookError
from rollwright.rules.format.check_schema import Check
from rollwright.rules.format.conform import Data, build
from rollwright.rules.format.merging import merge, reach, remove

Layer = tuple[Key, Data]

DEPTH = 20
_ADDED = ("requires", "effects")
_OWN = ("extends", "template", "remove", "title")


class Lineage:
    """The layers of one check, from its furthest base to its own keys, and what they add up to."""

    def __init__(self, book: Data, key: Key, base: str = "") -> None:
        self.key = key
        self.layers: list[Layer] = []
        self._book = book
        self._added: dict[str, list[Key]] = {}
        self._gather(key, base, ())
        data: Data = {}
        traits = [str(at[1]) for at, _ in self.layers if at[0] == "traits"]
        for at, layer in self.layers:
            data = remove(data, layer.get("remove", []), at)
            own = {name: v for name, v in layer.items() if at == key or name not in _OWN}
            if at[0] == "traits":
                own.pop("about", None)
            for name in own.keys() & _ADDED:
                before = self._added[name] if name in data else []
                self._added[name] = before + [(*at, name, i) for i in range(len(own[name]))]
                own[name] = data.get(name, []) + own[name]
            data = merge(data, own)
        try:
            self.check = build(data | {"traits": traits}, Check)
        except RulebookError as error:
            raise RulebookError(error.problem, self.place(error.key)) from None

    def _gather(self, key: Key, base: str, above: tuple[Key, ...]) -> None:
        if key in above or len(above) > DEPTH:
            loop = " → ".join(str(each[-1]) for each in (*above, key))
            raise RulebookError(
                f"This goes round in a loop or past {DEPTH} steps: {loop}.", above[-1]
            )
        if any(at == key for at, _ in self.layers):
            return
        layer: Data = reach(self._book, key)[1]
        parents = [("checks", layer.get("extends", base), ("extends",))]
        parents += [("traits", each, ("traits",)) for each in layer.get("traits", [])]
        for section, name, at in parents:
            known = self._book.get(section, {})
            if name and name not in known:
                raise RulebookError(names.unknown(name, known, section[:-1]), (*key, *at))
            if name:
                self._gather((section, name), "", (*above, key))
        self.layers.append((key, layer))

    def place(self, key: Key) -> Key:
        """Where in the rulebook a key of the finished check was written."""
        if len(key) > 1 and key[0] in _ADDED and isinstance(key[1], int):
            return (*self._added[str(key[0])][key[1]], *key[2:])
        at, _ = max(reversed(self.layers), key=lambda layer: reach(layer[1], key)[0])
        return (*at, *key)
