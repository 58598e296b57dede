"""Binding a check to a character: the numbers come from the sheet."""

from collections.abc import Mapping

from msgspec import Struct

from rollwright import names
from rollwright.dice.formula import Value
from rollwright.errors import Missing, Refused, RollwrightError
from rollwright.rules.character.sheet import Sheet
from rollwright.rules.character.sheet_rules import SheetRules
from rollwright.rules.check import Check
from rollwright.rules.effects import Change
from rollwright.rules.inputs import as_number
from rollwright.rules.verdict import Verdict


class Attempt(Struct, kw_only=True):
    """What a character is about to roll."""

    check: Check
    inputs: dict[str, object]
    skill: str = ""
    attribute: str = ""
    usual: str = ""
    """The attribute or attributes that the rules name, if another is being used."""
    by_hand: list[str] = []
    """Inputs that were typed in although the sheet or the GM supplies them."""
    stand_in: str = ""
    spends: list[Change] = []
    stake: str = ""

    @property
    def context(self) -> dict[str, Value]:
        """What the check's formulas know of this attempt besides its inputs."""
        known = {"skill": self.skill, "attribute": self.attribute}
        return {name: value for name, value in known.items() if name not in self.check.inputs}

    def prepare(self) -> dict[str, Value]:
        return self.check.prepare(self.context | self.check.bind(self.inputs))


def reads(rules: SheetRules, check: Check, name: str) -> bool:
    """Whether `check` takes a skill's `rank` or an attribute's `score` from the sheet."""
    source = "skill" if name == "rank" else "attribute"
    supplies = rules.supplies[check].values()
    return source in check.named or any(rule.names & {name, source} for rule in supplies)


def attempt(
    rules: SheetRules,
    check: Check,
    sheet: Sheet,
    given: Mapping[str, object],
    *,
    encounter: bool = False,
) -> Attempt:
    """`given` holds inputs, and may name a skill, specialty, attribute, stake or stand-in."""
    said, inputs = _separate(rules, check, given)
    found = Attempt(check=check, inputs=inputs)
    if stake := said.get("stake"):
        found.stake = names.match(stake, rules.book.stakes) or names.tidy(stake, "stake", 200)
    for word, stand_in in rules.book.stand_ins.items():
        if word in said:
            if (word, check.name) not in rules.stand_ins:
                raise Refused(f"A {word} cannot stand in for {check.name}.")
            found.check = check = rules.stand_ins[word, check.name]
            found.stand_in = word
            found.spends.append(Change("spend", stand_in.spends, entry=said[word]))
            said = {name: text for name, text in said.items() if name not in ("skill", "specialty")}
    found.skill = _skill(rules, check, sheet, said)
    _choose_attribute(rules, found, said.get("attribute", ""))
    values = rules.values(sheet, encounter=encounter)
    values |= {"rank": sheet.rank(found.skill), "skill": found.skill} if found.skill else {}
    values |= (
        {"score": values[found.attribute], "attribute": found.attribute} if found.attribute else {}
    )
    supplies = rules.supplies[check]
    found.inputs = {check.input_name(name): value for name, value in inputs.items()}
    found.by_hand = [name for name in found.inputs if name in supplies or check.inputs[name].gm]
    for name, rule in supplies.items():
        if name in found.inputs:
            continue
        if rule.names <= values.keys():
            found.inputs[name] = rule.run(values)
        elif check.defaults.get(name, True):  # Only a default of 0 or no can mean "none applies".
            raise _unnamed(rules, check, bool({"rank", "skill"} & rule.names - values.keys()))
    found.inputs |= {name: getattr(found, name) for name in check.named}
    return found


def _separate(
    rules: SheetRules, check: Check, given: Mapping[str, object]
) -> tuple[dict[str, str], dict[str, object]]:
    said, inputs = {}, {}
    for written, value in check.heeded(given).items():
        name = names.identifier(written)
        if name in check.spec.refuses:
            raise Refused(check.spec.refuses[name])
        naming = name in ("skill", "attribute") and as_number(value) is None
        if naming or (
            name in ("specialty", "stake", *rules.book.stand_ins) and name not in check.inputs
        ):
            if str(value).strip():
                said[name] = names.tidy(str(value), name, 200)
        else:
            inputs[written] = value
    return said, inputs


def _skill(rules: SheetRules, check: Check, sheet: Sheet, said: dict[str, str]) -> str:
    written = said.get("skill") or check.skill
    if specialty := said.get("specialty"):
        written = f"{written}:{specialty}"
    if not written:
        return ""
    if not check.skill and not reads(rules, check, "rank"):
        raise Refused(f"{check.name} uses no skill.")
    name = rules.skill_name(sheet, written, bare=True)
    if check.skill and name.partition(":")[0] != check.skill:
        raise Refused(f"{check.name} is rolled with {check.skill}, not {name}.")
    held = [each for each in sheet.skills if each.startswith(f"{name}:")]
    if held and not said.get("skill"):
        choices = names.listing((f"skill={each}" for each in held), "or")
        raise RollwrightError(f"Say which specialty this is: {choices}, or skill={name} for none.")
    return name


def _choose_attribute(rules: SheetRules, found: Attempt, written: str) -> None:
    check, allowed = found.check, found.check.spec.attributes
    if not reads(rules, check, "score"):
        if written:
            raise Refused(f"{check.name} uses no attribute.")
        return
    key = rules.key_attribute(found.skill)
    usual = [key] if key and (key in allowed or not allowed) else allowed
    if not written:
        found.attribute = usual[0] if len(usual) == 1 else ""
        return
    found.attribute = names.find(written, rules.book.attributes, "attribute")
    if usual and found.attribute not in usual:
        found.usual = names.listing(usual, "or")


def forbidden_attribute(found: Attempt) -> str:
    """The rule against this attempt's attribute, if there is one. A mere swap breaks none."""
    allowed = found.check.spec.attributes
    if allowed and found.attribute and found.attribute not in allowed:
        return f"{found.check.name} uses {names.listing(allowed, 'or')}, not {found.attribute}."
    return ""


def _unnamed(rules: SheetRules, check: Check, skill: bool) -> Missing:
    if skill:
        return Missing(f"{check.name} needs a skill. Name it with skill=.", "Skill")
    attributes = names.listing(check.spec.attributes or rules.book.attributes, "or")
    return Missing(
        f"{check.name} needs an attribute. Name {attributes} with attribute=.", "Attribute"
    )


def stake_changes(rules: SheetRules, sheet: Sheet, stake: str, verdict: Verdict) -> list[Change]:
    """What a listed stake costs now. Any other stake is for the story to settle."""
    spec = rules.book.stakes.get(stake)
    won = verdict.standing == "win" if verdict.standing else verdict.success
    if spec is None or spec.on == ("failure" if won else "success"):
        return []
    return rules.stakes[stake].changes(rules.values(sheet))


def progress_test(rules: SheetRules, sheet: Sheet, skill: str) -> Attempt:
    """The roll that a marked skill gets when a game session ends."""
    test = rules.book.progress and rules.book.progress.test
    assert test
    given = {"attribute": test.attribute} | ({"skill": skill} if test.with_rank else {})
    return attempt(rules, rules.checks[test.check], sheet, given)
