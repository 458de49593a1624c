"""The map editor: a server on the loopback address alone, and the addresses that it answers."""

import os
import socket
from collections.abc import Callable
from functools import partial

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from pacroute.editor.actions import Workshop, check_piece, check_settings, open_zones
from pacroute.editor.answers import answer, report_lines
from pacroute.editor.ground import FixedGround
from pacroute.editor.guard import OwnPageOnly, read_json
from pacroute.editor.opening import open_files
from pacroute.editor.page import editor_page
from pacroute.editor.shapes import require_shape
from pacroute.editor.typed import find_place, type_into_piece
from pacroute.errors import PacrouteError
from pacroute.model.game import Game
from pacroute.records.flatten import Json
from pacroute.services import Progress
from pacroute.settings.table import JobOptions

_PAGE_HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY"}

_LOOPBACK = "127.0.0.1"
_GOODBYE_S = 1


def editor_app(game: Game, options: JobOptions) -> Starlette:
    """The editor, which opens on this game and these settings."""
    ground = FixedGround(game, options.reading)
    page, workshop = editor_page(ground, options), Workshop(options, ground)

    async def show_page(_: Request) -> Response:
        return HTMLResponse(page, headers=_PAGE_HEADERS)

    async def solve(request: Request) -> Response:
        given = await _read(request, "game", "file", "rules")

        def work(progress: Progress) -> Json:
            return answer(partial(workshop.plans.solve, given, progress), given)

        return StreamingResponse(report_lines(request, work), media_type="application/x-ndjson")

    routes = [
        Route("/", show_page),
        Route("/solve", solve, methods=["POST"]),
        _route("/open", partial(open_files, ground), "options"),
        _route("/zones", open_zones, "file", "data"),
        _route("/check", check_piece, "kind", "piece"),
        _route("/typed", type_into_piece, "kind", "piece", "typed"),
        _route("/place", find_place, "text"),
        _route("/settings", check_settings, "rules"),
        _route("/save", workshop.save, "game", "file", "format"),
        _route("/reorder", workshop.plans.reorder, "order"),
        _route("/order", workshop.plans.read_order, "stops", "game", "file", "rules"),
        _route("/export", workshop.export, "format"),
        _route("/backdrop", workshop.backdrop, "background"),
        _route("/ground", ground.near, "middle", "reach_m"),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)])


async def _read(request: Request, *needs: str) -> Json:
    given = await read_json(request)
    await run_in_threadpool(require_shape, given, needs)
    return given


def _route(path: str, action: Callable[[Json], Json], *needs: str) -> Route:
    async def respond(request: Request) -> Response:
        given = await _read(request, *needs)
        work = partial(action, given)
        return JSONResponse(await run_in_threadpool(answer, work, given))

    return Route(path, respond, methods=["POST"])


class EditorServer:
    """Holds its port from the start, so that `url` can be opened before `run` is called."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        try:
            self._socket = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            message = (
                f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). "
                "Give another --port, or none to take a free one."
            )
            raise PacrouteError("bad-port", message) from None
        self.url = f"http://{_LOOPBACK}:{self._socket.getsockname()[1]}/"
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=_GOODBYE_S,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Answer requests until Ctrl-C."""
        with self._socket:
            self._server.run([self._socket])
