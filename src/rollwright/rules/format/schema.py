"""The rulebook format, apart from checks."""

from typing import Annotated, Any, Literal

from msgspec import field

from rollwright.rules.format.check_schema import Check
from rollwright.rules.format.fields import Count, Effects, Entry, Formula, Named, Slug, Word, doc

FORMAT = 1


class Ruling(Entry, kw_only=True):
    """A decision made where the game's own text is silent."""

    short = "says"

    says: Annotated[str, doc("The decision.")]
    key: Annotated[str, doc("The key that a house rule would change.")] = ""


class Attribute(Named, kw_only=True):
    """A number that every character has."""

    min: Annotated[int, doc("The lowest score.")] = -1000
    max: Annotated[int, doc("The highest score.")] = 1000
    roll: Annotated[str, doc("Dice to roll when a new character leaves it out.")] = ""
    default: Annotated[int | None, doc("Its score otherwise: 0, or the nearest allowed.")] = None


class Counter(Named, kw_only=True):
    """A number on the sheet that changes in play."""

    start: Annotated[Formula, doc("Its value on a new sheet, and after `clear`.")] = "0"
    min: Annotated[int, doc("It never falls below this.")] = 0
    max: Annotated[Formula, doc("It never rises above this.")] = ""
    gm: Annotated[bool, doc("Only the GM may change it by hand.")] = False


class List(Named, kw_only=True):
    """Named entries on the sheet. Formulas read how many there are."""

    repeats: Annotated[bool, doc("The same entry may be there twice.")] = False
    gm: Annotated[bool, doc("Only the GM may change it by hand.")] = False


class Skill(Named, kw_only=True):
    """A listed skill."""

    attribute: Annotated[Word, doc("Its key attribute. Using another takes the GM's leave.")] = ""
    specialties: Annotated[
        list[Slug], doc("Examples. If there are any, it is taken as `skill:specialty`.")
    ] = []
    check: Annotated[Slug, doc("The check that its actions extend, if not `action`.")] = ""
    actions: Annotated[dict[Slug, Check], doc("Each becomes a check named `skill.action`.")] = {}


class Level(Entry, kw_only=True):
    """The levels that characters can have. New ones start at `min`."""

    min: Annotated[int, doc("The first level.")] = 1
    max: Annotated[int, doc("The last level.")] = 20


class Character(Entry, kw_only=True):
    """How characters are made, and how far they can go."""

    attribute: Annotated[Attribute | None, doc("Keys that all attributes share.")] = None
    level: Annotated[Level | None, doc("Gives characters a `level`.")] = None
    free_skills: Annotated[
        Literal["anyone", "granted", "no"] | None,
        doc("Who may have an unlisted skill. By default `anyone`, or `no` if some are listed."),
    ] = None
    starting_skills: Annotated[Count | None, doc("How many skills are free at the start.")] = None
    starting_rank: Annotated[Count, doc("The rank of each.")] = 1
    max_rank: Annotated[Formula, doc("The top rank.")] = "100"
    rank_cost: Annotated[
        Formula,
        doc("Lets ranks be bought: what each adds to `spent`. Reads `rank`, `skill` and `score`."),
    ] = ""
    rank_names: Annotated[list[str], doc("A word for each rank, from 0 up.")] = []
    requires: Annotated[
        dict[Slug, "SheetRule"], doc("Other rules that every sheet must keep.")
    ] = {}


class SheetRule(Entry, kw_only=True):
    """A rule that every sheet must keep."""

    that: Annotated[Formula, doc("What must hold.")]
    otherwise: Annotated[str, doc("The reason given when it does not.")]


class Origin(Named, kw_only=True):
    """One background, career or the like."""

    starts: Annotated[list[Slug], doc("These are among the character's starting skills.")] = []
    suggests: Annotated[list[Slug], doc("Starting skills to offer. Any may be chosen.")] = []
    grants: Annotated[dict[Slug, Count], doc("Further skills at these ranks, free.")] = {}
    effects: Effects = []


class Origins(Named, kw_only=True):
    """A list that a new character chooses from or rolls on."""

    options: Annotated[dict[Slug, Origin], doc("The choices, all equally likely if rolled.")] = {}
    free: Annotated[bool, doc("A name that is not listed is allowed, and gives nothing.")] = False


class Budget(Named, kw_only=True):
    """Something that a sheet has only so much of."""

    limit: Annotated[Formula, doc("How much there is.")]
    used: Annotated[Formula, doc("How much is taken.")]
    forget: Annotated[
        list[Word], doc("Lists, or `skills`, that the player gives up from when it is overfull.")
    ] = []


class Test(Entry, kw_only=True):
    """The roll that a marked skill gets when a game session ends."""

    check: Annotated[Slug, doc("The check to roll.")]
    attribute: Annotated[Word, doc("The attribute that gives its `score`.")] = ""
    with_rank: Annotated[bool, doc("The skill gives its `rank`.")] = False
    gains_on: Annotated[Literal["success", "failure"], doc("What earns progress.")] = "success"


class Progress(Entry, kw_only=True):
    """Ranks that are earned by use and training."""

    needed: Annotated[Formula, doc("The progress that it takes to reach `rank`.")]
    marks: Annotated[Word, doc("The list of skills that may gain when a game session ends.")] = ""
    test: Annotated[Test | None, doc("What each must roll. With none, each gains 1.")] = None
    training: Annotated[Count, doc("The progress from one span of downtime.")] = 0


class Events(Entry, kw_only=True):
    """What happens to sheets as play goes on."""

    encounter_start: Annotated[Effects, doc("For everyone in a new encounter.")] = []
    turn_start: Annotated[Effects, doc("For the character whose turn begins.")] = []
    encounter_end: Annotated[Effects, doc("For everyone in the encounter.")] = []
    session_end: Annotated[Effects, doc("For every player character, after any tests.")] = []
    initiative: Annotated[Formula, doc("Dice for the turn order, highest first.")] = ""


class StandIn(Named, kw_only=True):
    """Lets an action be rolled with another skill, at the price of a list entry."""

    skill: Annotated[Slug, doc("The skill that is rolled instead.")]
    spends: Annotated[Word, doc("The list that the entry is taken from.")]


class Stake(Named, kw_only=True):
    """Something that a player may offer to put on a roll."""

    on: Annotated[Literal["success", "failure", "always"], doc("When it is paid.")] = "success"
    effects: Effects = []


class Book(Entry, kw_only=True):
    """The top of the file."""

    format: Annotated[int, doc("The version of this format: 1.")] = FORMAT
    title: Annotated[str, doc("The game's name.")] = "Untitled"
    about: Annotated[str, doc("What the game is like.")] = ""
    credit: Annotated[str, doc("Whose game it is.")] = ""
    extends: Annotated[str, doc("A built-in rulebook or a path. Say only what differs.")] = ""
    use: Annotated[list[Slug], doc("Ready-made `options` to turn on.")] = []
    remove: Annotated[list[str], doc("Inherited keys to drop, such as `skills.bolt`.")] = []
    options: Annotated[
        dict[Slug, dict[str, Any]], doc("Ready-made house rules, each written like a rulebook.")
    ] = {}
    rulings: Annotated[dict[Slug, Ruling], doc("Decisions to show to players.")] = {}
    tables: Annotated[
        dict[Word, list[int | str] | dict[str, int | str]], doc("Lookups for formulas.")
    ] = {}
    checks: Annotated[dict[Slug, Check], doc("The kinds of roll.")] = {}
    traits: Annotated[dict[Slug, Check], doc("Bundles of check keys for checks to share.")] = {}
    action: Annotated[Slug, doc("The check that skills' actions extend.")] = ""
    skills: Annotated[dict[Slug, Skill], doc("The skill list.")] = {}
    attributes: Annotated[dict[Word, Attribute], doc("The attributes.")] = {}
    character: Annotated[Character, doc("How characters are made.")] = field(
        default_factory=Character
    )
    origins: Annotated[dict[Slug, Origins], doc("Backgrounds, careers and the like.")] = {}
    counters: Annotated[dict[Word, Counter], doc("Numbers on every sheet.")] = {}
    lists: Annotated[dict[Word, List], doc("Lists on every sheet.")] = {}
    budgets: Annotated[dict[Slug, Budget], doc("Limits such as points or slots.")] = {}
    progress: Annotated[Progress | None, doc("Advancement by use and training.")] = None
    events: Annotated[Events, doc("Turns, encounters and game sessions.")] = field(
        default_factory=Events
    )
    stand_ins: Annotated[dict[Word, StandIn], doc("Other skills for an action.")] = {}
    stakes: Annotated[dict[Slug, Stake], doc("Stakes that the sheet can pay.")] = {}
