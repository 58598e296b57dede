"""The part of the rulebook format that describes a check."""

from typing import Annotated, Literal

from rollwright.rules.format.fields import Effects, Entry, Formula, Named, Slug, Word, doc


class Input(Named, kw_only=True):
    """Something a check is told: a whole number, unless the keys below make it another kind."""

    min: Annotated[int, doc("The lowest number allowed.")] = -1000
    max: Annotated[int, doc("The highest number allowed.")] = 1000
    default: Annotated[
        bool | int | str | None,
        doc("The value when none is given. `true` or `false` makes it a yes/no input."),
    ] = None
    choices: Annotated[list[Slug], doc("Makes it one of these words.")] = []
    text: Annotated[bool, doc("Makes it free text.")] = False
    sheet: Annotated[Formula, doc("How a character's sheet supplies it.")] = ""
    difficulty: Annotated[bool, doc("It says how hard the task is, so the GM can hide it.")] = False
    gm: Annotated[bool, doc("Only the GM may set it.")] = False


class Requirement(Entry, kw_only=True):
    """A rule that can refuse an attempt."""

    that: Annotated[Formula, doc("What must hold. It cannot read the dice.")]
    otherwise: Annotated[str, doc("The reason given when it does not.")]


class Outcome(Entry, kw_only=True):
    """One way for a roll to come out. The first whose `when` holds is the result."""

    name: Annotated[Slug, doc("What it is called. Several rows may share a name.")]
    when: Annotated[Formula, doc("When it happens. The last row leaves this out.")] = ""
    success: Annotated[bool, doc("Whether it counts as a success.")] = False
    text: Annotated[str, doc("What it means. May hold `{formulas}`.")] = ""
    effects: Effects = []
    tally: Annotated[dict[Word, Formula], doc("In a challenge, what it adds to each tally.")] = {}


class Ending(Entry, kw_only=True):
    """One way for a challenge to end. The first whose `when` holds is the result."""

    name: Annotated[Slug, doc("What it is called.")]
    when: Annotated[Formula, doc("When the tallies end the challenge this way.")]
    success: Annotated[bool, doc("Whether it counts as a win.")] = False
    text: Annotated[str, doc("What it means. May hold `{formulas}`.")] = ""
    effects: Effects = []


class Tag(Entry, kw_only=True):
    """Something to note beside the outcome, such as doubles."""

    short = "when"

    when: Annotated[Formula, doc("When it applies.")]
    text: Annotated[str, doc("What it means. May hold `{formulas}`.")] = ""
    effects: Effects = []


class Option(Entry, kw_only=True):
    """Something to pick."""

    short = "text"

    text: Annotated[str, doc("What it means. May hold `{formulas}`.")]
    effects: Effects = []


class Way(Entry, kw_only=True):
    """One way to take the picks. If several apply, the player chooses among them."""

    when: Annotated[Formula, doc("When it is open.")] = "yes"
    chosen: Annotated[Formula, doc("How many options are chosen. May read `picks`.")] = "0"
    random: Annotated[Formula, doc("How many are drawn at random. May read `picks`.")] = "0"


class Picks(Entry, kw_only=True):
    """Options that are picked after the roll."""

    count: Annotated[Formula, doc("How many are picked. Below 0 counts as 0.")]
    options: Annotated[dict[Slug, Option], doc("The options by name.")]
    kind: Annotated[Literal["benefit", "mishap"], doc("Whether picks are wanted.")] = "benefit"
    capped: Annotated[bool, doc("Says that a count past the options is meant to stop there.")] = (
        False
    )
    by: Annotated[Literal["roller", "target"], doc("Who picks.")] = "roller"
    ways: Annotated[dict[Slug, Way], doc("Ways to take them, if not all are chosen.")] = {}
    repeats: Annotated[bool, doc("Random draws may repeat an option.")] = False


class Opposed(Entry, kw_only=True):
    """How two rolls are compared."""

    compare: Annotated[Formula, doc("The higher wins. By default `margin`, else `total`.")] = ""
    ties: Annotated[Literal["draw", "roller", "opponent"], doc("Who wins when both are equal.")] = (
        "draw"
    )


class Check(Named, kw_only=True):
    """A kind of roll. Actions and traits take the same keys."""

    extends: Annotated[Slug, doc("A check to start from. Say only what differs.")] = ""
    template: Annotated[bool, doc("It is only for others to extend, and is never rolled.")] = False
    traits: Annotated[list[Slug], doc("Traits whose keys it takes on.")] = []
    remove: Annotated[list[str], doc("Inherited keys to drop, such as `inputs.level`.")] = []
    inputs: Annotated[dict[Word, Input], doc("What it is told.")] = {}
    refuses: Annotated[dict[Word, str], doc("Names it will not take, each with the reason.")] = {}
    ignores: Annotated[
        dict[Word, str], doc("Names that may be given but change nothing, each with the reason.")
    ] = {}
    requires: Annotated[list[Requirement], doc("Added to those it inherits.")] = []
    attributes: Annotated[list[Word], doc("The attributes that may give `score`.")] = []
    secret: Annotated[bool, doc("At the table it is rolled in secret by default.")] = False
    dice: Annotated[dict[Word, Formula], doc("Named dice, rolled in this order.")] = {}
    values: Annotated[dict[Word, Formula], doc("Named formulas, in any order.")] = {}
    total: Annotated[Formula, doc("What was rolled. Each term of a sum is shown.")] = ""
    target: Annotated[Formula, doc("What it is measured against.")] = ""
    margin: Annotated[Formula, doc("Higher is better. By default `total - target`.")] = ""
    outcomes: Annotated[list[Outcome], doc("How it can come out.")] = []
    tags: Annotated[dict[Slug, Tag], doc("Things to note beside the outcome.")] = {}
    picks: Annotated[Picks | None, doc("Options to pick after the roll.")] = None
    opposed: Annotated[Opposed | None, doc("How it is compared in an opposed roll.")] = None
    effects: Annotated[
        Effects, doc("Costs and marks of the attempt itself. Added to those it inherits.")
    ] = []
    tallies: Annotated[list[Word], doc("Makes it a challenge: the inputs that keep score.")] = []
    endings: Annotated[list[Ending], doc("How the challenge can end.")] = []
    intended: Annotated[
        list[Literal["inversion", "never", "idle"]],
        doc("Kinds of lint finding that are meant: see the workbench page."),
    ] = []
