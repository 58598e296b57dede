"""The routes of one campaign's table.

The GM and players share them; the seat makes the difference.
"""

import json
from functools import partial
from urllib.parse import quote

import msgspec
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from rollwright import names
from rollwright.campaign.view import View
from rollwright.errors import BrokenRule, Forbidden, RollwrightError
from rollwright.report.log import log_csv, log_markdown
from rollwright.rules.character.sheet_file import write_sheet
from rollwright.web import panels, previews, screens
from rollwright.web.forms import command
from rollwright.web.guard import PRINT_POLICY
from rollwright.web.site import Visitor, visit
from rollwright.web.stream import stream


async def page(visitor: Visitor) -> Response:
    def build(view: View) -> Response:
        entries = view.log(last=screens.PAGE)
        return visitor.page(
            "table.html",
            title=view.table.title,
            seat=view.seat,
            regions={name: Markup(html) for name, html in screens.regions(view).items()},
            cards=[screens.card(view, entry) for entry in reversed(entries)],
            more=len(entries) == screens.PAGE,
        )

    return await visitor.look(build)


async def do(visitor: Visitor) -> Response:
    fields, name = await visitor.fields(), visitor.request.path_params["command"]
    key, gm = visitor.request.headers.get("idempotency-key", "")[:100], visitor.seat is None
    room, given = visitor.room, await run_in_threadpool(command, name, fields, gm=gm)
    try:
        entry = await room.use(partial(room.campaign.do, given, seat=visitor.seat, key=key))
    except BrokenRule as refusal:
        return JSONResponse(
            {"error": str(refusal), "insist": given.insisting() if gm else None}, 400
        )
    room.announce()
    return JSONResponse({"id": entry.id, "summary": entry.summary})


async def reveal(visitor: Visitor) -> Response:
    room, challenge = visitor.room, str((await visitor.fields()).get("challenge", ""))
    await room.use(partial(room.campaign.reveal_all, challenge, seat=visitor.seat))
    room.announce()
    return JSONResponse({"summary": "Revealed."})


async def panel(visitor: Visitor) -> Response:
    name, query = visitor.request.path_params["panel"], visitor.request.query_params
    if name == "invite":
        return JSONResponse({"html": await run_in_threadpool(panels.invite, visitor)})
    render = panels.PANELS[names.find(name, panels.PANELS, "panel")]
    return JSONResponse({"html": await visitor.look(lambda view: render(view, query))})


async def renew(visitor: Visitor) -> Response:
    if visitor.seat is not None:
        raise Forbidden("Only the GM can make a new link.")
    seat = str((await visitor.fields()).get("seat"))
    await run_in_threadpool(visitor.room.campaign.token, seat, renew=True)
    visitor.room.announce()
    return JSONResponse({"summary": "The old link no longer works."})


async def older(visitor: Visitor) -> Response:
    def build(view: View) -> Response:
        entries = view.log(last=screens.PAGE, before=visitor.request.query_params.get("before", ""))
        cards = [screens.card(view, entry) for entry in reversed(entries)]
        return JSONResponse({"cards": cards, "more": len(entries) == screens.PAGE})

    return await visitor.look(build)


async def download(visitor: Visitor) -> Response:
    what, query = visitor.request.path_params["file"], visitor.request.query_params

    def build(view: View) -> tuple[str, bytes]:
        if what == "character.toml":
            sheet = view.sheet(query.get("character", ""))[1]
            return f"{names.fold(sheet.name)}.toml", write_sheet(view.book.sheets, sheet).encode()
        title = view.table.title
        if what == "backup.json":
            return f"{names.fold(title)}.json", visitor.room.campaign.export(visitor.seat)
        if what == "log.csv":
            return f"{names.fold(title)}.csv", log_csv(view.log()).encode("utf-8-sig")
        if what == "log.md":
            return f"{names.fold(title)}.md", log_markdown(title, view.log()).encode()
        raise HTTPException(404, "There is no such download.")

    name, data = await visitor.look(build)
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, media_type="application/octet-stream", headers=headers)


async def paper(visitor: Visitor) -> Response:
    who = visitor.request.query_params.get("character")
    rules, sheet = await visitor.look(
        lambda view: (view.rules_text, view.sheet(who)[1] if who else None)
    )
    job = {
        "rules": rules,
        "page": visitor.request.path_params["page"],
        "sheet": msgspec.to_builtins(sheet),
    }
    result = json.loads(
        [line async for line in visitor.site.workers.run(visitor.base, "paper", job)][-1]
    )
    if "error" in result:
        raise RollwrightError(result["error"])
    return HTMLResponse(result["html"], headers={"content-security-policy": PRINT_POLICY})


ROUTES = [
    Route("/", visit(page)),
    Route("/stream", visit(stream)),
    Route("/do/{command}", visit(do), methods=["POST"]),
    Route("/reveal", visit(reveal), methods=["POST"]),
    Route("/renew", visit(renew), methods=["POST"]),
    Route("/panel/{panel}", visit(panel)),
    Route("/preview/roll", visit(previews.roll), methods=["POST"]),
    Route("/preview/challenge", visit(previews.challenge), methods=["POST"]),
    Route("/preview/character", visit(previews.character), methods=["POST"]),
    Route("/preview/dice", visit(previews.dice), methods=["POST"]),
    Route("/older", visit(older)),
    Route("/download/{file}", visit(download)),
    Route("/print/{page}", visit(paper)),
]
