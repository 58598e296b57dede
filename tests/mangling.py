"""Ways to damage text and data at random."""

import copy
import re

NUMBERS = [0, 1, -1, 2, 3, 7, 20, 100, 999, 10_001, 10**6, 10**14, -(10**14), 2**63 - 1]
TOKENS = [
    *(
        "d",
        "d6",
        "2d10",
        "d%",
        "4dF",
        "d1",
        "kh",
        "kl2",
        "dl1",
        "dh",
        "!",
        "!!",
        "!>=5",
        "e1",
        "ro<3",
    ),
    *("rr1", "mi2", "ma5", "cs>=4", "+", "-", "*", "/", "//", "%", "(", ")", ">=", "==", "!=", "<"),
    *(
        " ",
        " if ",
        " then ",
        " else ",
        " and ",
        " or ",
        " not ",
        "yes",
        "'x'",
        "[a]",
        "#",
        ",",
        "−",
    ),
    *("max(", "count(", "highest(", "margin", "rank", "natural", "level", "{", "}", "İ", "٣", "\0"),
    *map(str, NUMBERS),
]
ODD = [
    True,
    False,
    "",
    " ",
    "x",
    "a.b",
    "a:b",
    "{x}",
    "1/0",
    "é" * 300,
    1.5,
    [],
    [[]],
    [1],
    {},
    {"a": 1},
]


def mangle_text(chance, text):
    pieces = re.findall(r"[^\W\d]+|\d+|.", text, re.DOTALL)
    for _ in range(chance.randint(1, 2)):
        at = chance.randint(0, len(pieces))
        alike = pieces[at:] and pieces[at].isdigit() and chance.random() < 0.7
        new = str(chance.choice(NUMBERS if alike else TOKENS + pieces))
        pieces[at : at + (1 if alike else chance.randint(0, 1))] = [new] * chance.choice(
            [0, 1, 1, 1]
        )
    return "".join(pieces)


def _places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, (dict, list)):
            yield from _places(value)


def mangle_data(chance, data):
    """A copy with a few values changed, dropped, moved or renamed. Most keep their type."""
    data = copy.deepcopy(data)
    for _ in range(chance.choice([1, 1, 2, 3])):
        places = list(_places(data))
        holder, key = chance.choice(places)
        value, way = holder[key], chance.random()
        if way < 0.15 and len(places) > 9:
            del holder[key]
        elif way < 0.22 and isinstance(key, str):
            holder[mangle_text(chance, key)] = holder.pop(key)
        elif way < 0.3:
            holder[key] = copy.deepcopy(chance.choice(ODD))
        elif way < 0.55 or not isinstance(value, (int, str)):
            alike = [h[k] for h, k in places if type(h[k]) is type(value)]
            holder[key] = copy.deepcopy(chance.choice(alike))
        elif isinstance(value, str):
            holder[key] = mangle_text(chance, value)
        else:
            holder[key] = not value if isinstance(value, bool) else chance.choice(NUMBERS)
    return data
