import socket
from threading import Thread

import pytest
import uvicorn

from pacroute import Game
from pacroute.editor import editor_app
from pacroute.settings.table import JobOptions, chosen
from tests.support.pages import watched_page


@pytest.fixture(scope="module")
def port():
    """An empty editor with no tiles, served from this process."""
    app = editor_app(Game(), chosen(JobOptions, {"tiles": "none"}))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


@pytest.fixture
def page(browser, port):
    with watched_page(browser) as watched:
        watched.goto(f"http://127.0.0.1:{port}/")
        yield watched
