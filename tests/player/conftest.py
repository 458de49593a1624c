import pytest

import pacroute
from tests.support.pages import watched_page


@pytest.fixture
def page(browser):
    with watched_page(browser) as watched:
        yield watched


@pytest.fixture
def show(page, tmp_path):
    """`show(plan)` writes a replay and opens it from disk."""

    def write_and_open(plan, **options):
        pacroute.write(plan, tmp_path / "replay.html", **options)
        page.goto((tmp_path / "replay.html").as_uri())
        return plan

    return write_and_open
