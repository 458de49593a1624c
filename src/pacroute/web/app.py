"""The server's addresses."""

from collections.abc import Callable
from functools import partial

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from pacroute.formats.background import Background
from pacroute.model.game import Game
from pacroute.progress import Progress
from pacroute.web import actions
from pacroute.web.answers import answer
from pacroute.web.document import Json
from pacroute.web.guard import OwnPageOnly, read_json
from pacroute.web.live_solve import report_lines
from pacroute.web.page import editor_page

_PAGE_HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY"}


def editor_app(game: Game, background: Background) -> Starlette:
    """The editor, which opens on this game."""
    page, workshop = editor_page(game, background), actions.Workshop(background)

    async def show_page(_: Request) -> Response:
        return HTMLResponse(page, headers=_PAGE_HEADERS)

    async def solve(request: Request) -> Response:
        given = await read_json(request)

        def work(progress: Progress) -> Json:
            return answer(partial(workshop.solve, given, progress), given.get("game"))

        return StreamingResponse(report_lines(request, work), media_type="application/x-ndjson")

    routes = [
        Route("/", show_page),
        Route("/solve", solve, methods=["POST"]),
        _route("/open", actions.open_game),
        _route("/zones", actions.open_zones),
        _route("/check", actions.check_piece),
        _route("/save", actions.save_game),
        _route("/export", workshop.export),
        _route("/backdrop", workshop.backdrop),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)])


def _route(path: str, action: Callable[[Json], Json]) -> Route:
    async def respond(request: Request) -> Response:
        given = await read_json(request)
        work = partial(action, given)
        return JSONResponse(await run_in_threadpool(answer, work, given.get("game")))

    return Route(path, respond, methods=["POST"])
