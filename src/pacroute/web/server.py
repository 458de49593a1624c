"""Serve the editor on the loopback address."""

import os
import socket

import uvicorn
from starlette.types import ASGIApp

from pacroute.errors import PacrouteError

_LOOPBACK = "127.0.0.1"
_GOODBYE_S = 1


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
