"""Carrying out changes to a sheet's counters and lists."""

from collections import Counter
from collections.abc import Iterable

from rollwright import names
from rollwright.errors import Refused
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.effects import Change

_LARGEST = 10**15


def apply(
    rules: SheetRules, sheet: Sheet, changes: Iterable[Change], *, force: bool = False
) -> None:
    """Change `sheet` in place. Spending what is not there is refused, unless forced."""
    for change in changes:
        if change.amount is None:
            _change_list(rules, sheet, change, force)
        else:
            _change_counter(rules, sheet, change, change.amount, force)


def reversal(before: Sheet, after: Sheet) -> list[Change]:
    """The changes that take back what happened to counters and lists, whatever happens next."""
    changes = [
        Change("add", name, before.counters.get(name, 0) - value)
        for name, value in after.counters.items()
        if value != before.counters.get(name, 0)
    ]
    for name in before.lists | after.lists:
        was, now = Counter(before.lists.get(name, ())), Counter(after.lists.get(name, ()))
        changes += [Change("clear", name, entry=entry) for entry in (now - was).elements()]
        changes += [Change("add", name, entry=entry) for entry in (was - now).elements()]
    return changes


def counter_title(rules: SheetRules, name: str) -> str:
    spec = rules.book.counters.get(name)
    return (spec and spec.title) or names.title(name)


def bounds(rules: SheetRules, sheet: Sheet, counter: str) -> tuple[int, int]:
    spec, ceiling = rules.book.counters.get(counter), rules.ceilings.get(counter)
    high = min(_LARGEST, int(ceiling.run(rules.values(sheet)))) if ceiling else _LARGEST
    return spec.min if spec else -_LARGEST, high


def _change_counter(
    rules: SheetRules, sheet: Sheet, change: Change, amount: int, force: bool
) -> None:
    name, now = change.target, sheet.counters.get(change.target, 0)
    low, high = bounds(rules, sheet, name)
    if change.verb == "spend" and now - amount < low and not force:
        raise Refused(
            f"That costs {amount} {counter_title(rules, name)}, and {sheet.name} has {now}."
        )
    if change.verb == "clear":
        value = int(rules.starts[name].run(rules.values(sheet))) if name in rules.starts else 0
    else:
        value = {"add": now + amount, "spend": now - amount, "set": amount}[change.verb]
    sheet.counters[name] = max(low, min(value, high))


def _change_list(rules: SheetRules, sheet: Sheet, change: Change, force: bool) -> None:
    entries, spec = sheet.lists.setdefault(change.target, []), rules.book.lists.get(change.target)
    held = names.match(change.entry, entries)
    if change.verb == "add":
        if held is None or (spec and spec.repeats):
            entries.append(change.entry[:200])
    elif held is not None:
        entries.remove(held)
    elif not change.entry:
        entries.clear()
    elif change.verb == "spend" and not force:
        what = f"entry in {sheet.name}'s {change.target.replace('_', ' ')}"
        raise Refused(names.unknown(change.entry, entries, what))
