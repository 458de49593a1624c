import pytest

from pacroute import Game
from pacroute.editor import editor_app
from pacroute.settings.table import JobOptions, chosen
from tests.support.editor import served
from tests.support.pages import DESKTOP, watched_page


@pytest.fixture(scope="module")
def port():
    """An empty editor with no tiles, served from this process."""
    app = editor_app(Game(), chosen(JobOptions, {"tiles": "none"}))
    with served(app) as number:
        yield number


@pytest.fixture(scope="module")
def tab(browser):
    """One for all of a file's tests, since a new tab costs more than the editor's loading."""
    with watched_page(browser) as watched:
        yield watched


@pytest.fixture
def page(tab, port):
    tab.set_viewport_size(DESKTOP)
    tab.goto(f"http://127.0.0.1:{port}/")
    yield tab
    tab.unroute_all()
