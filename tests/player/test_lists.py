"""The replay in the field: the lists of stops, the search box, and the printed sheets."""

import csv
import re
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

from pacroute import Fruit, Game, Pacman, plan_from_orders, solve, write
from pacroute.records.briefing import map_link
from tests.player.conftest import press
from tests.support import pages
from tests.support.games import game_of
from tests.support.lines import line_game
from tests.support.pages import pixel_of
from tests.support.trips import two_trips

SURVEY = Game(
    pacmans=[
        Pacman(id="Åsa", lat=48.5, lon=11.2, speed=2, extra={"Phone": "555 0101"}),
        Pacman(id="Ben", lat=48.5, lon=11.2, speed=1),
        Pacman(id="Idle", lat=48.5, lon=11.2, speed=1),
    ],
    fruits=[
        Fruit(id="a", lat=48.501, lon=11.2, extra={"Name": "Old oak", "Gate": "<b>1234</b>"}),
        Fruit(id="b", lat=48.502, lon=11.201, extra={"Name": "Oak", "Gate": ""}),
        Fruit(id="c", lat=48.499, lon=11.203, extra={"Name": "Große Föhre", "Gate": "by the oak"}),
        Fruit(id="d", lat=48.498, lon=11.2, extra={"Name": "Spare", "Gate": ""}),
    ],
)
SURVEYED = plan_from_orders(SURVEY, {"Åsa": ["b", "a"], "Ben": ["c"]}, partial=True)
ROW_TEXTS = "rows => rows.map(row => [...row.querySelectorAll('.go > *')].map(it => it.innerText))"


@pytest.mark.parametrize(
    "start", ["2030-03-31T01:52:00.5", "2030-10-27T02:55+02:00", "2030-06-01T23:55"]
)
def test_the_list_agrees_with_the_stop_list_over_midnight_and_summer_time(
    show, page, tmp_path, start
):
    plan = show(two_trips(start_time=start, time_zone="Europe/Berlin"))
    write(plan, tmp_path / "stops.csv", format="stops")
    listed = list(csv.DictReader((tmp_path / "stops.csv").read_text("utf-8").splitlines()))
    rows = page.locator("#legend .stop")
    expect(rows).to_have_count(3)
    for stop, (number, name, when, notes, _) in zip(
        listed, rows.evaluate_all(ROW_TEXTS), strict=True
    ):
        assert (number, name, when[:8]) == (stop["stop"], stop["name"], stop["arrive"][11:])
        later = {stop["begin"][11:], stop["leave"][11:]} - {when[:8]}
        assert set(re.findall(r"\d\d:\d\d:\d\d", notes)) == later
        above = "preceding::*[@class='caption'] | *[@class='caption']"
        caption = rows.nth(int(number) - 1).locator(f"xpath={above}").last
        day = date.fromisoformat(stop["arrive"][:10])
        expect(caption).to_contain_text(f"{day:%a} {day.day} {day:%b}")
    zones = {text[9:] for text in page.locator("#legend .when").all_inner_texts()}
    assert zones == ({""} if "-06-" in start else {"CET", "CEST"})


def test_the_lists_show_trips_waits_and_the_fruits_left_out(show, page):
    show(two_trips())
    page.get_by_text("2 fruits left out").click()
    expect(page.locator("#legend .entry")).to_have_text(
        [
            re.compile(pattern)
            for pattern in (
                "Trip 1 of 2Start0:00:50.*waits 2 min 30 s",
                "1a0:02:30100 m",
                "2b0:04:10100 mwaits until 0:06:40leaves 0:07:00.*Load: 0.2",
                "Home0:10:20200 m",
                "Trip 2 of 2Start0:12:00",
                "3c0:17:00",
                "End0:20:20",
                "lockednobody has the skills.*Needs: key",
                "spareno room in this plan",
            )
        ]
    )


def test_a_stop_is_found_and_gone_to(screen):
    page = screen(SURVEYED)
    expect(page.locator("#legend .name")).to_have_text(["Åsa", "Ben", "Idle"])
    expect(page.locator("#legend .route summary:visible")).to_have_count(2)
    expect(page.locator("#legend .name").first).to_be_in_viewport()
    press(page, page.locator("#legend .name").first)
    row, fruit = page.locator("#legend .stop").nth(1), SURVEY.fruits[0]
    expect(row).to_contain_text("Gate: <b>1234</b>")
    expect(row.get_by_role("link")).to_have_attribute("href", map_link(fruit.lat, fruit.lon))
    press(page, row.get_by_role("button"))
    assert pages.clock_s(page) == pytest.approx(SURVEYED.routes[0].eat_times_s[1], abs=1e-3)
    box = page.locator("#map").bounding_box()
    assert pixel_of(page, fruit) == pytest.approx([box["width"] / 2, box["height"] / 2], abs=2)
    expect(page.locator("#tooltip")).to_contain_text("Old oak")
    expect(page.locator("#tooltip")).to_be_in_viewport(ratio=1)
    assert pages.fits_width(page)

    search, found = page.get_by_role("searchbox"), page.locator("#found .title")
    for query, names in {
        "OAK": ["Oak", "Old oak", "Große Föhre"],
        "555": ["Åsa"],
        "spare": ["Spare"],
        "(.*": [],
        " fohre grosse": ["Große Föhre"],
    }.items():
        search.fill(query)
        expect(found).to_have_text(names)
    press(page, found)
    assert pages.clock_s(page) == pytest.approx(SURVEYED.routes[1].time_s, abs=1e-3)
    search.clear()
    expect(page.locator("#legend [aria-current]")).to_contain_text("Große Föhre")
    expect(page.locator("#legend [aria-current]")).to_be_in_viewport()
    search.fill("asa")
    search.press("Enter")
    expect(page.locator("#legend [aria-pressed=true]")).to_contain_text("Åsa")
    expect(page.locator("#legend .stop").first).to_be_in_viewport()


def test_a_long_list_makes_few_rows_and_outlasts_a_new_scene(show, page):
    places = np.random.default_rng(0).random((3000, 2)) / 50 + (48.5, 11.2)
    plan = show(solve(game_of([(48.5, 11.2, 2), (48.5, 11.2, 2)], places.tolist())))
    place = 1000
    fruit = int(plan.routes[0].fruit_indices[place])
    page.get_by_label("Show 1").uncheck()
    pages.scrub(page, 60)
    in_player = "async (fruit) => { const { player } = await import('player/replay.js'); %s }"
    adding = """player.legend.controlsOfStop = ({ pacman, place, fruit }) =>
        [Object.assign(document.createElement("data"), { value: [pacman, place, fruit] })];
    player.legend.reveal(fruit).querySelector("a").focus();"""
    page.evaluate(in_player % adding, fruit)
    row = page.locator(f"#legend [data-fruit='{fruit}']")
    expect(row).to_be_in_viewport()
    pages.settle(page)
    before = row.bounding_box()
    renewing = "player.showPlan(structuredClone(player.board.scene), { isSameGame: true })"
    page.evaluate(in_player % renewing)
    expect(row.locator("data")).to_have_attribute("value", f"0,{place},{fruit}")
    expect(row.get_by_role("link")).to_be_focused()
    expect(page.get_by_label("Show 1")).not_to_be_checked()
    assert (row.bounding_box()["y"], pages.clock_s(page)) == (pytest.approx(before["y"], abs=1), 60)
    page.locator("aside").evaluate("menu => menu.scrollTop = 20_000")
    page.wait_for_function("() => document.elementFromPoint(150, 400).closest('.stop')")
    assert page.locator("#legend .stop").count() < 300


def count_pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))


def test_it_prints_a_sheet_for_each_pacman_that_is_shown(show, page):
    show(SURVEYED, title="Spring <survey>")
    assert count_pages(page) == 4
    page.get_by_label("Show Ben").uncheck()
    page.emulate_media(media="print")
    sheets = page.locator(".sheet")
    expect(sheets.locator("h1 bdi")).to_have_text(["Åsa", "Idle", "1 fruit left out"])
    expect(sheets.first).to_contain_text(re.compile("Spring <survey>.*555 0101.*1Oak.*2Old oak"))
    expect(page.locator("#map")).to_be_hidden()
    page.emulate_media(media="null")
    for stops, page_count in ((40, 1), (50, 1), (100, 3)):
        show(solve(line_game({}, **{f"f{at}": 10 * at for at in range(stops)})))
        assert count_pages(page) == page_count


def test_many_columns_fit_a_sheet_and_a_pressed_stop_shows_them_all(screen):
    cells = {f"Column number {at}": f"Some value {at}" for at in range(9)}
    cells["Way in"] = "Through the gate.\nMind the dog.\nRing twice."
    fruits = [Fruit(id=f"{'Long name ' * 4}{at}", lat=0, lon=at, extra=cells) for at in range(16)]
    page = screen(solve(Game(pacmans=[Pacman(lat=0, lon=0, speed=100)], fruits=fruits)))
    assert count_pages(page) == 1
    row = page.locator("#legend .stop").nth(8)
    row.evaluate("row => row.scrollIntoView({ block: 'end' })")
    press(page, row.get_by_role("button"))
    expect(row.get_by_text("Ring twice")).to_be_in_viewport()


def test_a_name_that_turns_the_writing_round_leaves_other_words_in_order(show, page):
    pacman = Pacman(id="\N{RIGHT-TO-LEFT OVERRIDE}Ana", lat=0, lon=0, speed=1)
    fruit = Fruit(id="רחוב", lat=0, lon=0.001, extra={"טלפון": "555"})
    show(solve(Game(pacmans=[pacman], fruits=[fruit])))
    page.locator("#legend .stop .go").click()
    lefts = """(box, words) => words.map((word) => {
        const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
        while (!texts.nextNode().data.includes(word));
        const [range, at] = [new Range(), texts.currentNode.data.indexOf(word)];
        range.setStart(texts.currentNode, at);
        range.setEnd(texts.currentNode, at + 1);
        return range.getBoundingClientRect().left;
    })"""
    for box, words in {"#tooltip": ["Ana", "eats"], ".stop .cells": ["טלפון", "555"]}.items():
        first, second = page.locator(box).evaluate(lefts, words)
        assert first < second
