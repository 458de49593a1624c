import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from pacroute import Fruit, Game, Pacman, Position, add_enu, plan_from_orders, solve, write
from pacroute.geometry.points import Point3D
from pacroute.model.obstacles import Zone, Zones
from pacroute.player.scene import scene_of
from pacroute.settings.table import WriteOptions
from tests.support import pages
from tests.support.command import SAMPLES, run_as_process
from tests.support.games import HARD_GAMES, game_of
from tests.support.lines import line_game, lon_at
from tests.support.pages import button, color_share, map_pixels, pixel_of, scrub
from tests.support.trips import EAST_M_AT_S, two_trips

TWO_WALKERS = game_of(
    [(48.5, 11.2, 2), (48.502, 11.2, 1)], [(48.5, 11.202), (48.5005, 11.204), (48.502, 11.203)]
)
FAR_NORTH = game_of([(80, -30, 100)], [(82, 60), (78, 170)])


@pytest.mark.parametrize(
    ("game", "zoom"),
    [
        (TWO_WALKERS, 22),
        (HARD_GAMES["date line"], 20),
        (HARD_GAMES["pole"], 20),
        (HARD_GAMES["oceans"], 18),
        (FAR_NORTH, 18),
    ],
    ids=["park", "date line", "pole", "oceans", "far north"],
)
def test_each_pacman_is_drawn_where_the_plan_says(show, page, game, zoom):
    plan = show(solve(game, dwell=20))
    for route, share in zip(plan.routes, (0.37, 0.81), strict=False):
        time_s = round(route.time_s * share, 3)
        scrub(page, time_s)
        place = route.position_at(time_s)
        pages.look_at(page, place, zoom)
        pixels, (x, y) = map_pixels(page), pixel_of(page, place)
        assert pages.shows_pacman(pixels, (x, y), route.color)
        assert not pages.shows_pacman(pixels, (x + 10, y + 10), route.color)


@pytest.mark.parametrize("name", ["date line", "pole"])
def test_the_first_view_frames_a_game_at_the_edge_of_the_map(show, page, name):
    plan = show(solve(HARD_GAMES[name]))
    box = page.locator("#map").bounding_box()
    spots = np.array([pixel_of(page, piece) for piece in (*plan.game.fruits, *plan.game.pacmans)])
    shares = spots / (box["width"], box["height"])
    assert ((shares > 0) & (shares < 1)).all()
    assert np.ptp(shares, axis=0).max() > 0.6


def test_a_route_crosses_the_date_line_the_short_way(show, page):
    plan = show(solve(game_of([(0, 179.99, 5)], [(0, -179.99)])))
    scrub(page, plan.makespan - 1)
    pixels, color = map_pixels(page), plan.routes[0].color
    for lon in (179.995, 180, -179.995):
        x, y = map(int, pixel_of(page, Position(lat=0, lon=lon)))
        assert color_share(pixels, (x + 0.5, y + 0.5), color, 0.5) == 1
    assert color_share(pixels, pixel_of(page, Position(lat=0, lon=179.989)), color, 4) == 0


def test_a_fruit_fades_when_it_is_eaten_and_returns_on_rewinding(show, page):
    plan = show(solve(game_of([(48.5, 11.2, 2, 30)], [(48.5, 11.202), (48.502, 11.202)])))
    route, spot = plan.routes[0], pixel_of(page, plan.game.fruits[0])
    for offset_s, is_there in ((-0.1, True), (0.1, False), (-0.1, True)):
        scrub(page, route.eat_times_s[0] + offset_s)
        assert (color_share(map_pixels(page), spot, route.color, 4) > 0.5) == is_there


def test_erasing_fruits_one_by_one_leaves_what_drawing_afresh_does(show, page):
    crowd = np.random.default_rng(0).random((150, 2)) / 5000 + (48.5, 11.2)
    plan = show(solve(game_of([(48.503, 11.2, 50)], crowd.tolist())))
    picture = "document.querySelector('canvas.fruits').toDataURL()"
    start_s = plan.routes[0].eat_times_s[0]
    pages.settle(page)
    all_there = page.evaluate(picture)
    for time_s in np.linspace(start_s, (start_s + plan.makespan) / 2, 4):
        scrub(page, time_s)
    patched = page.evaluate(picture)
    scrub(page, plan.makespan - 0.01)
    scrub(page, time_s)
    assert page.evaluate(picture) == patched != all_there


def test_the_radius_is_drawn_to_scale(show, page):
    plan = show(solve(game_of([(70, 20, 1, 100)], [(70, 20.02)])))
    pixels, start = map_pixels(page), plan.game.pacmans[0].position

    def redness(north_m):
        x, y = pixel_of(page, add_enu(start, Point3D(-5, north_m, 0)))
        return pixels[int(y), int(x), 0]

    assert redness(95) > redness(105) + 15


def test_play_runs_in_real_time_and_pause_stops_it(show, page):
    show(solve(TWO_WALKERS))
    page.get_by_label("Pace").select_option(label="Real time")
    started_s = time.monotonic()
    button(page, "Play").click()
    expect(page.locator("#elapsed")).not_to_have_text("0:00")
    button(page, "Pause").click()
    paused_at_s = pages.clock_s(page)
    assert 0.5 <= paused_at_s <= time.monotonic() - started_s
    pages.settle(page)
    assert pages.clock_s(page) == paused_at_s


def test_the_keyboard_scrubs_and_plays_to_the_end(show, page):
    plan = show(solve(TWO_WALKERS))
    page.get_by_role("slider", name="Time").focus()
    for key in ("End", "ArrowLeft"):
        page.keyboard.press(key)
    assert 0 < pages.clock_s(page) < plan.makespan
    page.keyboard.press("Space")
    expect(page.locator("#legend")).to_contain_text("1 of 1 fruit")
    assert pages.clock_s(page) == pytest.approx(plan.makespan, abs=1e-3)


def test_the_legend_lists_hides_and_highlights_routes(show, page):
    plan = show(solve(TWO_WALKERS))
    rows = page.locator("#legend li")
    for index, route in enumerate(plan.routes):
        minutes, seconds = divmod(round(route.time_s), 60)
        expect(rows.nth(index)).to_contain_text(f"{len(route.fruit_indices)} fruit")
        expect(rows.nth(index)).to_contain_text(f"{minutes}:{seconds:02}")

    def bright():
        pixels = map_pixels(page)
        return [pages.shows_pacman(pixels, pixel_of(page, r.pacman), r.color) for r in plan.routes]

    assert bright() == [True, True]
    page.get_by_label("Show 0").uncheck()
    assert bright() == [False, True]
    page.get_by_label("Show 0").check()
    rows.first.get_by_role("button").first.press("Enter")
    assert bright() == [True, False]


def test_a_zone_is_filled_and_its_hole_is_not(show, page):
    def square(half_deg):
        corners = ((-1, -1), (-1, 1), (1, 1), (1, -1))
        return [Position(lat=a * half_deg, lon=b * half_deg) for a, b in corners]

    walker = game_of([(0, -0.004, 1)], [(0, 0.004)])
    zones = Zones([Zone(outline=square(0.002), holes=[square(0.001)])])
    show(solve(Game(pacmans=walker.pacmans, fruits=walker.fruits, obstacles=zones)))
    pixels = map_pixels(page)
    spots = (pixel_of(page, Position(lat=0.0003, lon=lon)) for lon in (0.0003, 0.0015, 0.0027))
    assert [pixels[int(y), int(x), 0] > 60 for x, y in spots] == [False, True, False]


def test_a_zone_across_the_date_line_has_no_seam(show, page):
    walker = game_of([(0, 179.996, 1)], [(0, -179.996)])
    corner, opposite = Position(lat=-0.002, lon=179.998), Position(lat=0.002, lon=-179.998)
    zones = Zones([Zone.from_box(corner=corner, opposite=opposite)])
    show(solve(Game(pacmans=walker.pacmans, fruits=walker.fruits, obstacles=zones)))
    x, y = map(int, pixel_of(page, Position(lat=0.0003, lon=180)))
    reds = map_pixels(page)[y, x - 5 : x + 6, 0]
    assert reds.min() > 60
    assert np.ptp(reds) < 20


def test_a_zone_round_a_pole_has_no_seam(show, page):
    walker = game_of([(89.985, 0, 9), (89.985, 180, 9)], [(89.985, 1)])
    zones = Zones([Zone(outline=[Position(lat=89.99, lon=lon) for lon in range(-170, 180, 20)])])
    show(solve(Game(pacmans=walker.pacmans, fruits=walker.fruits, obstacles=zones)))
    pole, rim = (pixel_of(page, Position(lat=lat, lon=0)) for lat in (90, 89.991))
    x, y, reach = int(pole[0]), int(pole[1]), int(rim[1] - pole[1])
    reds = map_pixels(page)[y - reach : y + reach, x - 5 : x + 3, 0]  # the grid's text is beyond
    assert reds.min() > 60
    assert np.ptp(reds) < 20


def test_a_large_maze_has_passages_on_a_phone(cli, browser, tmp_path):
    cli("maze", "generate", "--size", 201, "-o", "maze.in")
    assert cli("maze", "solve", "maze.in", "-o", "maze.html").code == 0
    with pages.watched_page(browser, pages.PHONE, device_scale_factor=2) as page:
        page.goto((tmp_path / "maze.html").as_uri())
        blues = map_pixels(page)[..., 2]
    y, x = np.array(blues.shape) // 2
    assert 0.3 < (blues[y - 100 : y + 100, x - 100 : x + 100] > 120).mean() < 0.7


def test_the_legend_shows_a_long_name_whole(show, page):
    pacman = Pacman(id="PacmanFromMouse #31", lat=0, lon=0, speed=1)
    show(solve(Game(pacmans=[pacman], fruits=[Fruit(lat=0, lon=0.001)])))
    is_whole = "it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight"
    pages.settle(page)
    assert page.locator("#legend .name").evaluate(is_whole)


def test_a_maze_shows_its_walls(cli, page, tmp_path):
    assert cli("maze", "solve", SAMPLES / "mazes/PROG13.IN", "-o", "maze.html").code == 0
    page.goto((tmp_path / "maze.html").as_uri())
    expect(page.locator("#legend")).to_contain_text("Walls")
    assert (map_pixels(page)[..., 2] > 150).mean() > 0.1


def test_a_games_text_stays_text(show, page):
    pieces = [{"id": text, "lat": 48 + n / 1000} for n, text in enumerate(pages.HOSTILE_IDS)]
    game = Game(
        pacmans=[Pacman(**piece, lon=11, speed=1) for piece in pieces],
        fruits=[Fruit(**piece, lon=11.002) for piece in pieces],
    )
    show(solve(game))
    expect(page.locator("#legend .name")).to_have_text(pages.HOSTILE_IDS)
    for fruit in game.fruits:
        x, y = pixel_of(page, fruit)
        page.locator("#map").hover(position={"x": x, "y": y})
        expect(page.locator("#tooltip b")).to_have_text(f"Fruit {fruit.id}")
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_it_fits_a_phone_either_way_up(own_page, open_replay):
    page = open_replay(own_page, solve(HARD_GAMES["awkward names"]))
    for viewport in (pages.PHONE, {"width": 844, "height": 390}):
        page.set_viewport_size(viewport)
        page.reload()
        expect(button(page, "Play")).to_be_in_viewport()
        expect(page.locator(".leaflet-control-scale")).to_be_in_viewport()
        expect(page.locator("#legend summary").first).to_be_in_viewport()
        assert pages.fits_width(page)


def test_the_first_view_is_clear_of_the_scale_bar(tab, open_replay):
    for height_deg in (0.01, 0.0106, 0.0112):  # across one step of the zoom
        game = game_of([(0, 0, 1)], [(height_deg, 0.005)])
        page = open_replay(tab(is_phone=True), solve(game))
        bar = page.locator(".leaflet-control-scale").bounding_box()
        assert pixel_of(page, game.pacmans[0])[1] + 10 < bar["y"]


def test_the_bytes_depend_on_neither_folder_nor_zone_nor_locale(cli, tmp_path):
    elsewhere = {"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONHASHSEED": "7"}
    first = cli("solve", SAMPLES / "campus.csv", "-o", "-", "--to", "html")
    second = run_as_process(
        "solve", "campus.csv", "-o", "-", "--to", "html", cwd=SAMPLES, **elsewhere
    )
    assert first.raw == second.raw
    assert first.raw.startswith(b"<!doctype html>")
    assert b"\r" not in first.raw


def test_ten_thousand_fruits_take_under_3_mb(cli, tmp_path):
    cli("generate", "--pacmans", 50, "--fruits", 10_000, "-o", "big.csv")
    assert cli("solve", "big.csv", "-o", "big.html").code == 0
    assert (tmp_path / "big.html").stat().st_size < 3_000_000


def test_the_drawing_follows_the_wheel_and_a_drag_on_a_dense_screen(browser, tmp_path):
    plan = solve(TWO_WALKERS)
    write(plan, tmp_path / "replay.html")
    route = plan.routes[0]
    with pages.watched_page(browser, device_scale_factor=2) as page:
        page.goto((tmp_path / "replay.html").as_uri())
        before = pixel_of(page, route.pacman)
        scale = page.locator(".leaflet-control-scale-line")
        first_scale = scale.get_attribute("style")
        page.mouse.move(700, 300)
        page.mouse.wheel(0, 120)
        expect(scale).not_to_have_attribute("style", first_scale)
        expect(page.locator(".leaflet-zoom-anim")).to_have_count(0)
        page.mouse.down()
        page.mouse.move(760, 250, steps=2)
        after = pixel_of(page, route.pacman)
        assert abs(after[0] - before[0]) > 60
        assert pages.shows_pacman(map_pixels(page)[::2, ::2], after, route.color)


def test_split_numbers_the_stops_and_no_fruit_leaves_them_out():
    plan = solve(game_of([(0, 0, 1)], [(0, 0.003), (0, 0.001), (0, 0.002)]))
    assert scene_of(plan, WriteOptions(split=True))["fruits"]["stop"] == [3, 1, 2]
    assert scene_of(plan, WriteOptions(no_fruit=True))["fruits"]["lat"] == []


def test_the_replay_tells_the_trip_and_stands_still_in_each_pause(show, page):
    [route] = show(two_trips()).routes
    statuses = {
        25: "Resting; trip 1 at 0:50",
        100: "Trip 1 of 2",
        300: "Trip 1 of 2: waiting until 6:40",
        670: "Resting; trip 2 at 12:00",
        1120: "Trip 2 of 2",
    }
    for time_s, status in statuses.items():
        scrub(page, time_s)
        expect(page.locator("#legend .status")).to_have_text(status)
        place = Position(lat=0, lon=lon_at(EAST_M_AT_S[time_s]))
        assert pages.shows_pacman(map_pixels(page), pixel_of(page, place), route.color)
    x, y = pixel_of(page, Position(lat=0, lon=lon_at(500)))
    assert color_share(map_pixels(page), (x, y - 12), route.color, radius=2) > 0.1  # the end
    x, y = pixel_of(page, Position(lat=0, lon=lon_at(-60)))
    page.locator("#map").hover(position={"x": x, "y": y})
    expect(page.locator("#tooltip")).to_contain_text("Left out: nobody has the skills")


def test_a_week_plays_by_the_users_clock_and_hurries_through_its_nights(show, page):
    game = line_game({"trips": 2, "every": "24h"}, a=100, b=-100)
    clock = {"start_time": "2030-03-30T08:00", "time_zone": "Europe/Berlin"}  # summer time begins
    show(plan_from_orders(game, {"Ana": [["a"], ["b"]]}, **clock))
    expect(page.get_by_label("Pace")).to_have_value("10")  # 400 s on trips
    scrub(page, 200)
    expect(page.locator("#legend .status")).to_have_text(
        re.compile("trip 2 at Sun,? 31 Mar.*08:00")
    )
    button(page, "Play").click()
    expect(page.locator("#legend .status")).to_have_text("Trip 2 of 2")
