"""The application: its routes, its guard, and how errors are answered."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from anyio import to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from rollwright.errors import Forbidden, Missing, RollwrightError, StorageError
from rollwright.web import host, table
from rollwright.web.guard import Guard
from rollwright.web.render import templates
from rollwright.web.site import Site, Visitor, visit

_THREADS = 6
"""Enough that a slow disk holds up one campaign only. More just fight over the interpreter."""

_STATIC = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}


async def static(visitor: Visitor) -> Response:
    path = _STATIC.get(visitor.request.path_params["file"])
    if path is None:
        raise HTTPException(404)
    return Response(
        path.read_bytes(), media_type="text/css" if path.suffix == ".css" else "text/javascript"
    )


async def _problem(request: Request, error: Exception) -> Response:
    status, message = 403 if isinstance(error, Forbidden) else 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, Missing):
        message = f"Fill in {error.wanted}" + (
            ", or ask the GM." if "table" in request.path_params else "."
        )
    elif isinstance(error, StorageError) and "table" in request.path_params:
        message = "The campaign's file could not be used, so nothing was changed. Tell the GM."
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(templates.get_template("problem.html").render(message=message), status)
    return JSONResponse({"error": message, "line": getattr(error, "line", 0)}, status)


async def _nowhere(request: Request) -> Response:
    raise HTTPException(
        403,
        "This needs a link to the table. The GM's is in the terminal, and the GM has the players'.",
    )


def application(site: Site) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = _THREADS
        watcher = asyncio.create_task(site.rooms.watch())
        await site.workers.warm()
        yield
        watcher.cancel()
        await site.lan.close()
        await site.workers.close()
        site.rooms.close()

    files = Route("/static/{file}", visit(static))
    app = Starlette(
        routes=[
            Mount("/gm/c/{room}", routes=table.ROUTES),
            Mount("/play/{table}/{seat}", routes=[*table.ROUTES, files]),
            Mount("/gm", routes=[*host.ROUTES, files]),
            Route("/join/{token}", visit(host.join)),
            Route("/join/{table}/{token}", visit(table.page)),
            Route("/{anything:path}", _nowhere),
        ],
        middleware=[Middleware(Guard, site.hosts, site.public_url)],
        exception_handlers=dict.fromkeys(
            (HTTPException, RollwrightError, ClientDisconnect), _problem
        ),
        lifespan=lifespan,
    )
    app.state.site = site
    return app
