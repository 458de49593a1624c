import pytest

import pacroute
from tests.support.pages import DESKTOP, PHONE, watched_page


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


@pytest.fixture(params=["desktop", "phone"])
def screen(request, browser, tmp_path):
    """`screen(plan)` opens a replay under a mouse or under a finger, and gives its page."""
    is_phone = request.param == "phone"
    with watched_page(browser, PHONE if is_phone else DESKTOP, has_touch=is_phone) as page:

        def write_and_open(plan, **options):
            pacroute.write(plan, tmp_path / "replay.html", **options)
            page.goto((tmp_path / "replay.html").as_uri())
            return page

        yield write_and_open


def press(page, target, **where):
    """A tap on a phone, and else a click."""
    (target.tap if page.viewport_size == PHONE else target.click)(**where)
