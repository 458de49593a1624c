import pytest

from pacroute import Game
from pacroute.editor import editor_app
from pacroute.settings.table import JobOptions, chosen
from tests.support.editor import served
from tests.support.pages import watched_page


@pytest.fixture(scope="module")
def port():
    """An empty editor with no tiles, served from this process."""
    app = editor_app(Game(), chosen(JobOptions, {"tiles": "none"}))
    with served(app) as number:
        yield number


@pytest.fixture
def page(browser, port):
    with watched_page(browser) as watched:
        watched.goto(f"http://127.0.0.1:{port}/")
        yield watched
