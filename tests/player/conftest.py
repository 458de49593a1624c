from contextlib import ExitStack
from functools import cache, partial

import pytest

import pacroute
from tests.support.pages import DESKTOP, PHONE, watched_page


@pytest.fixture(scope="module")
def tab(browser):
    """`tab(is_phone)` is shared by a module's tests: a new one costs more than a replay's load."""
    with ExitStack() as tabs:

        @cache
        def opened(is_phone):
            viewport = PHONE if is_phone else DESKTOP
            return tabs.enter_context(watched_page(browser, viewport, has_touch=is_phone))

        def cleared(is_phone):
            page = opened(is_phone)
            page.mouse.move(0, 0)
            page.emulate_media(media="null")
            return page

        yield cleared


@pytest.fixture
def page(tab):
    return tab(is_phone=False)


@pytest.fixture
def own_page(browser):
    """For a test that gives the page routes, scripts or a clock, which would outlast it."""
    with watched_page(browser) as watched:
        yield watched


@pytest.fixture
def open_replay(tmp_path):
    """`open_replay(page, plan)` writes a replay and opens it from disk."""

    def write_and_open(page, plan, **options):
        pacroute.write(plan, tmp_path / "replay.html", **options)
        page.goto((tmp_path / "replay.html").as_uri())
        return page

    return write_and_open


@pytest.fixture
def show(page, open_replay):
    """`show(plan)` opens a replay in `page`, and gives the plan back."""

    def open_in_page(plan, **options):
        open_replay(page, plan, **options)
        return plan

    return open_in_page


@pytest.fixture(params=["desktop", "phone"])
def screen(request, tab, open_replay):
    """`screen(plan)` opens a replay under a mouse or under a finger, and gives its page."""
    return partial(open_replay, tab(is_phone=request.param == "phone"))


def press(page, target, **where):
    """A tap on a phone, and else a click."""
    (target.tap if page.viewport_size == PHONE else target.click)(**where)
