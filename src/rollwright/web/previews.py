"""What a form shows before it is sent: the odds of a roll, or a new character's budgets."""

import random

from starlette.responses import JSONResponse, Response

from rollwright.campaign import commands
from rollwright.campaign.store import encode
from rollwright.campaign.view import View
from rollwright.dice.faces import Faces
from rollwright.errors import Missing
from rollwright.report.sheets import layout
from rollwright.rules.character.creation import create
from rollwright.rules.question import Question
from rollwright.web import forms
from rollwright.web.render import macro
from rollwright.web.site import Visitor


def _chance(visitor: Visitor, rules: str, question: Question | None) -> Response:
    if question is None:
        return JSONResponse({"html": macro("odds", "unknown")()})
    return visitor.site.workers.respond(
        visitor.base, "chance", rules=rules, question=encode(question)
    )


async def roll(visitor: Visitor) -> Response:
    fields = await visitor.fields()
    intent = forms.intent(fields)
    try:
        if not fields.get("everyone"):
            return _chance(
                visitor, *await visitor.look(lambda view: (view.rules_text, view.question(intent)))
            )
        rules, found = await visitor.look(lambda view: (view.rules_text, view.candidates(intent)))
    except Missing as missing:
        return JSONResponse({"html": macro("odds", "unfinished")(missing.wanted)})
    questions = {name: encode(each) for name, each in found.items() if not isinstance(each, str)}
    reasons = {name: each for name, each in found.items() if isinstance(each, str)}
    return visitor.site.workers.respond(
        visitor.base, "party", rules=rules, questions=questions, reasons=reasons
    )


async def challenge(visitor: Visitor) -> Response:
    name = str((await visitor.fields()).get("name"))
    return _chance(
        visitor, *await visitor.look(lambda view: (view.rules_text, view.challenge(name).question))
    )


async def dice(visitor: Visitor) -> Response:
    expression = str((await visitor.fields()).get("expression", ""))
    return visitor.site.workers.respond(visitor.base, "dice", expression=expression)


async def character(visitor: Visitor) -> Response:
    fields = await visitor.fields() | {"name": "This character", "dice": None}
    draft = forms.command("AddCharacter", fields, gm=False)
    assert isinstance(draft, commands.AddCharacter)

    def build(view: View) -> str:
        # These dice are thrown away. Whatever would depend on them is left out of the preview.
        rules = view.book.sheets
        sheet, *_ = create(rules, draft.name, draft.given, Faces(random.Random(0)))
        unrolled = {
            n for n, each in view.book.spec.attributes.items() if each.roll and n not in draft.given
        }
        unknown = [name for name, (_, limit) in rules.budgets.items() if limit.names & unrolled]
        return macro("builder", "preview")(
            layout(rules, sheet), unknown, "roll" in draft.given.values()
        )

    return JSONResponse({"html": await visitor.look(build)})
