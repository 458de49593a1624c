"""Where is my next stop: by the replay's clock, and by the real one."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from pacroute.records.briefing import map_link
from tests.player.conftest import press
from tests.support import pages
from tests.support.pages import button, scrub
from tests.support.trips import two_trips

START = datetime(2030, 6, 1, 21, 55, tzinfo=UTC)  # five minutes before midnight in Berlin


def test_a_heading_tells_the_next_stop_and_shows_it_without_moving_the_clock(screen):
    plan = two_trips()
    page = screen(plan)
    line = page.locator("#legend .next")
    expect(line).to_be_in_viewport(ratio=1)
    for time_s, text in {
        0: "a0:02:30",
        260: "Home0:10:20",
        670: "c0:17:00",
        1100: "End0:20:20",
        200: "b0:04:10",
    }.items():
        scrub(page, time_s)
        expect(line).to_have_text(f"Next: {text}")
    page.get_by_role("slider", name="Time").press("End")
    expect(line).to_have_text("Next: nothing")
    expect(line.get_by_role("link")).to_have_count(0)
    scrub(page, 200)
    fruit = plan.game.fruits[1]
    expect(line.get_by_role("link")).to_have_attribute("href", map_link(fruit.lat, fruit.lon))
    press(page, line.get_by_role("button"))
    expect(page.locator("#tooltip b")).to_have_text("Fruit b")
    expect(page.locator("#legend [aria-current] .title")).to_have_text("b")
    expect(page.locator("#legend [aria-current]")).to_be_in_viewport()
    assert pages.clock_s(page) == 200
    expect(button(page, "Now")).to_be_hidden()


def test_a_plan_under_way_keeps_to_the_real_time_until_the_clock_is_moved(own_page, open_replay):
    page = own_page

    def live_until(elapsed_s):
        page.clock.set_fixed_time(START + timedelta(seconds=elapsed_s))
        page.clock.run_for(1100)

    page.clock.install(time=START)
    live_until(200)
    open_replay(page, two_trips(start_time=START, time_zone="Europe/Berlin"))
    expect(page.locator("#wall-time")).to_have_text("Sat 1 Jun, 23:58:20")
    live_until(260)
    expect(page.locator("#legend .next")).to_have_text("Next: HomeSun 2 Jun, 00:05:20")
    scrub(page, 10)
    live_until(300)
    assert pages.clock_s(page) == 10
    button(page, "Now").click()
    assert pages.clock_s(page) == 300
    live_until(9000)
    expect(button(page, "Now")).to_be_hidden()
    assert pages.clock_s(page) == 300
