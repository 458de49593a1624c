"""What the map answers, and how the clock is driven."""

import pytest
from playwright.sync_api import expect

from pacroute import Fruit, Game, Pacman, plan_from_orders
from tests.player.conftest import press
from tests.support import pages
from tests.support.pages import button, pixel_of, scrub
from tests.support.trips import two_trips

NAMES = [f"Survey team number {n} of the northern district" for n in (1, 2, 12)]
MAST = [Fruit(id=f"m{n}", lat=48.502, lon=11.203, alt=n) for n in range(40)]
LONE = Fruit(id="lone", lat=48.5, lon=11.203)
DEPOT = plan_from_orders(
    Game(
        pacmans=[Pacman(id=name, lat=48.5, lon=11.2, speed=1) for name in NAMES],
        fruits=[LONE, *MAST],
    ),
    {NAMES[0]: ["lone", *(fruit.id for fruit in MAST)]},
)
BETWEEN_TAPS_MS = 250  # Leaflet zooms at any two within 200 ms, however far apart
RECORD_LABELS = """() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.labels = {};
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        if (this.canvas.matches(".actors")) labels[text] = y;
        fillText.call(this, text, x, y);
    };
}"""


def press_on(page, place, off_px=0):
    page.wait_for_timeout(BETWEEN_TAPS_MS)
    x, y = pixel_of(page, place)
    press(page, page.locator("#map"), position={"x": x - off_px, "y": y})


def test_every_piece_on_a_spot_answers_eaten_or_not(screen):
    page = screen(DEPOT)
    tooltip = page.locator("#tooltip")
    press_on(page, DEPOT.game.pacmans[0])
    expect(tooltip.locator("b")).to_have_text([f"Pacman {name}" for name in NAMES])
    scrub(page, DEPOT.makespan)
    press_on(page, LONE, off_px=15 if page.viewport_size == pages.PHONE else 5)
    expect(tooltip).to_contain_text(f"Fruit lonePacman {NAMES[0]} ate it at 3:42, as stop 1")
    expect(page.locator("#legend [aria-current]")).to_contain_text("lone")
    scrub(page, 1)
    expect(tooltip).to_contain_text("eats it")
    press_on(page, MAST[0])  # near the top edge
    expect(tooltip.locator("b")).to_have_text([f"Fruit {fruit.id}" for fruit in MAST])
    expect(tooltip).to_be_in_viewport(ratio=1)
    tooltip.locator("b").last.click()
    expect(tooltip.locator("b").last).to_be_in_viewport()
    page.get_by_label(f"Show {NAMES[0]}").uncheck()
    expect(tooltip).to_be_hidden()


def test_an_eaten_fruit_leaves_a_mark_and_names_on_one_spot_can_be_read(show, page):
    show(DEPOT)
    page.evaluate(RECORD_LABELS)
    button(page, "Show everything").click()
    pages.settle(page)
    labels = page.evaluate("labels")
    assert len(labels) == 3
    assert max(map(len, labels)) < 25
    top, middle, bottom = sorted(labels.values())
    assert min(middle - top, bottom - middle) >= 11

    def inked():
        return page.evaluate(
            """([x, y]) => document.querySelector("canvas.fruits").getContext("2d")
                .getImageData(x - 12, y - 12, 24, 24).data.filter((a, at) => a && at % 4 === 3)
                .length""",
            pixel_of(page, LONE),
        )

    whole = inked()
    scrub(page, DEPOT.makespan)
    assert 20 < inked() < 0.6 * whole


def test_space_pauses_after_a_click_and_back_leaves_the_controls_as_the_map_is(show, page):
    show(DEPOT)
    page.get_by_label("Pace").select_option(label="Real time")
    for name in ("Play", "Show everything"):
        button(page, "Play").click()
        button(page, name).click()
        expect(page.locator("#transport")).to_have_class("playing")
        page.keyboard.press("Space")
        expect(page.locator("#transport")).not_to_have_class("playing")
    scrub(page, 100)
    page.get_by_label(f"Show {NAMES[1]}").uncheck()
    page.get_by_role("searchbox").fill("m1")
    page.goto("about:blank")
    page.go_back()
    pages.settle(page)
    expect(page.locator("#elapsed")).to_have_text("0:00")
    expect(page.get_by_role("searchbox")).to_be_empty()
    expect(page.get_by_label(f"Show {NAMES[1]}")).to_be_checked()
    assert pages.clock_s(page) == 0


@pytest.mark.parametrize(
    ("clock", "times_s"),
    [
        ({}, {"4:27": 267, "0:10:05.5": 605.5, "90": 90, "2 min 5s": 125, "21:00": None}),
        (
            {"start_time": "2030-10-27T02:55+02:00", "time_zone": "Europe/Berlin"},
            {"2:57": 120, "2030-10-27 02:01:30 CET": 390, "+4:27": 267, "9:00": None, "?": None},
        ),
    ],
    ids=["time spent", "as the clocks go back"],
)
def test_an_exact_time_can_be_typed(show, page, clock, times_s):
    show(two_trips(**clock))
    field = page.get_by_label("Go to this moment")
    for text, time_s in times_s.items():
        before_s = pages.clock_s(page)
        page.get_by_title("Type an exact time").click()
        field.fill(text)
        field.press("Enter")
        if time_s is None:
            assert field.evaluate("it => it.validationMessage").startswith("Type a time from")
            field.press("Escape")
        assert pages.clock_s(page) == (time_s or before_s)
