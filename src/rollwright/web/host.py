"""The GM's routes outside any one campaign: the list of campaigns, the workbench, the network."""

from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rollwright import names
from rollwright.campaign import archive, paths
from rollwright.campaign.campaign import Campaign
from rollwright.errors import RollwrightError
from rollwright.rules.format.schema import Book
from rollwright.rules.loading import built_in, load_built_in, starter
from rollwright.web import forms, table
from rollwright.web.rooms import Rooms, room_id
from rollwright.web.site import Visitor, visit


def _listing(rooms: Rooms) -> list[dict[str, object]]:
    found: list[dict[str, object]] = []
    for name, path in rooms.paths().items():
        try:
            with Campaign(path) as campaign, campaign.view() as view:
                about = f"{view.book.title}, game session {view.table.session}"
                about += f" ({path.stem})" * (names.fold(view.table.title) != path.stem)
                found.append(
                    {
                        "id": name,
                        "title": view.table.title,
                        "about": about,
                        "party": list(view.party().values()),
                    }
                )
        except RollwrightError as error:
            found.append({"id": "", "title": path.stem, "about": str(error), "party": []})
    return found


@cache
def _shelf(folder: str) -> dict[str, Book]:
    return {name: load_built_in(name).spec for name in built_in(folder)}


async def home(visitor: Visitor) -> Response:
    def build() -> Response:
        return visitor.page(
            "home.html",
            campaigns=_listing(visitor.site.rooms),
            games=_shelf(""),
            examples=_shelf("examples"),
        )

    return await run_in_threadpool(build)


async def join(visitor: Visitor) -> Response:
    """The GM's link opens on the campaign that the server was started with, if any."""
    rooms = visitor.site.rooms
    if rooms.extra is None:
        return await home(visitor)
    room = await run_in_threadpool(rooms.get, room_id(rooms.extra))
    return await table.page(Visitor(visitor.request, visitor.token, room, None))


def _opened(campaign: Campaign) -> Response:
    with campaign:
        return JSONResponse({"go": f"/gm/c/{room_id(campaign.path)}/"})


async def create(visitor: Visitor) -> Response:
    fields = await visitor.fields()
    title = str(fields.get("name", ""))
    return await run_in_threadpool(
        lambda: _opened(Campaign.create(paths.in_home(title), forms.rulebook(fields), title=title))
    )


async def restore(visitor: Visitor) -> Response:
    path, backup = (
        paths.in_home(visitor.request.query_params.get("name", "")),
        await visitor.body(archive.LARGEST),
    )
    return await run_in_threadpool(lambda: _opened(Campaign.restore(path, backup, "That file")))


async def lan(visitor: Visitor) -> Response:
    site = visitor.site
    if (await visitor.fields()).get("open"):
        await site.lan.open(visitor.request.app)
        return JSONResponse({"summary": "Phones on this network can now join."})
    if visitor.request.url.hostname in site.lan.addresses:
        raise RollwrightError(
            "That would shut this screen out too. Do it on the computer that runs the table."
        )
    site.lan.addresses = []
    for room in list(site.rooms.open.values()):
        room.announce()
    await site.lan.close()
    return JSONResponse({"summary": "Only this computer can reach the table."})


async def workbench(visitor: Visitor) -> Response:
    return visitor.page(
        "workbench.html", text=starter(), shipped=list(built_in() | built_in("examples"))
    )


async def source(visitor: Visitor) -> Response:
    return JSONResponse({"text": starter(visitor.request.query_params.get("name"))})


async def examine(visitor: Visitor) -> Response:
    return visitor.site.workers.respond("workbench", "workbench", fields=await visitor.fields())


ROUTES = [
    Route("/", visit(home)),
    Route("/create", visit(create), methods=["POST"]),
    Route("/restore", visit(restore), methods=["POST"]),
    Route("/lan", visit(lan), methods=["POST"]),
    Route("/workbench", visit(workbench)),
    Route("/workbench/source", visit(source)),
    Route("/workbench/examine", visit(examine), methods=["POST"]),
]
