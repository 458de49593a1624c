"""Only the editor's own page may use the server, and only with requests of a sane size."""

import json
import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pacroute.errors import PacrouteError
from pacroute.records.flatten import Json

LARGEST_REQUEST_BYTES = 64_000_000

# Parsed, an empty list takes twenty times its bytes. These are counted first, at no cost.
_MOST_CONTAINERS, _MOST_VALUES = 2_000_000, 12_000_000
_ROOM_TO_EDIT = 1.1

# Any port, so that a tunnel may give the server another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")

_HALF_A_CHARACTER = re.compile(rb"\\u[dD][89a-fA-F]|\xed[\xa0-\xbf]")


class OwnPageOnly:
    """Refuses another site's requests (by Origin), and a name rebound to us (by Host)."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if _OWN_HOST.fullmatch(host) and headers.get("origin") in (None, f"http://{host}"):
            await self._app(scope, receive, send)
        else:
            refusal = PlainTextResponse("Only the editor's own page may use this server.", 403)
            await refusal(scope, receive, send)


def require_room(game: bytes) -> None:
    """Refuse to open a game that could not be sent back, to be saved or solved."""
    if _fullness(game) * _ROOM_TO_EDIT > 1:
        message = (
            "This game has too many cells or corners for the editor. Remove the columns that you "
            "do not need, or use pacroute solve."
        )
        raise PacrouteError("too-large", message)


def _fullness(body: bytes | bytearray) -> float:
    containers, values = body.count(b"[") + body.count(b"{"), body.count(b",")
    return max(
        len(body) / LARGEST_REQUEST_BYTES, containers / _MOST_CONTAINERS, values / _MOST_VALUES
    )


async def read_json(request: Request) -> Json:
    """A request's object. Another site's form cannot send this media type."""
    too_large = HTTPException(
        413,
        f"The editor takes at most {LARGEST_REQUEST_BYTES // 10**6} MB at once. "
        "Use pacroute solve for a game this large.",
    )
    if int(request.headers.get("content-length", 0)) > LARGEST_REQUEST_BYTES:
        raise too_large
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send application/json.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_REQUEST_BYTES:
            raise too_large
    if _fullness(body) > 1:
        raise HTTPException(413, "This has too many parts for the editor. Use pacroute solve.")
    try:
        given = json.loads(body)
        if _HALF_A_CHARACTER.search(body):
            json.dumps(given, ensure_ascii=False).encode()  # which no answer could hold
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise HTTPException(400, "Send one JSON object.")
    return given
