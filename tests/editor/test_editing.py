"""Making a game with the mouse, the keyboard and a finger."""

import pytest
from playwright.sync_api import expect

from pacroute import read_game, solve
from tests.support import pages
from tests.support.editor import click_map, download, drag, open_file, saved_game, solve_in
from tests.support.kml import find, valid_kml
from tests.support.pages import button, map_pixels, pixel_of


def add(page, tool, *pixels):
    button(page, tool).click()
    for pixel in pixels:
        click_map(page, *pixel)


def test_a_game_is_built_solved_watched_downloaded_saved_and_reopened(page, tmp_path):
    page.get_by_label("Go to latitude").fill("33.9°S 151.2°E")
    page.keyboard.press("Enter")
    add(page, "Add Pacman", (100, 300), (650, 450))
    page.get_by_label("Speed (m/s)").first.fill("3.5")
    add(page, "Add fruit", (400, 300), (500, 150), (600, 250), (200, 500))
    button(page, "Undo").click()
    add(page, "Draw zone", (220, 240), (300, 260), (260, 380), (220, 240))
    expect(page.locator("#counts")).to_have_text("2 Pacmans · 3 fruits · 1 zone")

    solve_in(page)
    button(page, "Play").click()
    expect(page.locator("#elapsed")).not_to_have_text("0:00")
    button(page, "Pause").click()
    kml = valid_kml(download(page, "Download plan", tmp_path).read_bytes())
    assert len(find(kml, "//gx:Track")) == 2

    saved = download(page, "Save", tmp_path)
    expect(page.locator("#unsaved")).to_be_hidden()
    game = read_game(saved)
    assert [pacman.speed for pacman in game.pacmans] == [1.4, 3.5]
    assert pixel_of(page, game.fruits[1]) == pytest.approx([500, 150], abs=1)
    assert (game.fruits[0].lat, game.fruits[0].lon) == pytest.approx((-33.9, 151.2), abs=0.01)
    plan = solve(game)
    expect(page.locator("#greedy")).to_contain_text(f"{plan.makespan:.3f} s")
    pages.scrub(page, 60)
    pixels = map_pixels(page)
    for route in plan.routes:
        assert pages.shows_pacman(pixels, pixel_of(page, route.position_at(60)), route.color)

    first_bytes = saved.read_bytes()
    page.reload()
    open_file(page, saved)
    assert download(page, "Save", tmp_path).read_bytes() == first_bytes


def test_a_drag_is_one_step_of_the_history_and_makes_the_plan_stale(page, tmp_path):
    add(page, "Add Pacman", (100, 300))
    add(page, "Add fruit", (400, 300))
    solve_in(page)
    before = saved_game(page, tmp_path)
    drag(page, (400, 300), (450, 200))
    expect(page.locator("#stale")).to_be_visible()
    for name in ("Play", "Download plan"):
        expect(button(page, name)).to_be_disabled()
    moved = saved_game(page, tmp_path)
    assert pixel_of(page, moved.fruits[0]) == pytest.approx([450, 200], abs=1)
    assert pixel_of(page, moved.pacmans[0]) == pytest.approx([100, 300], abs=1)
    page.keyboard.press("Control+z")
    expect(page.locator("#stale")).to_be_hidden()
    assert saved_game(page, tmp_path) == before
    page.keyboard.press("Control+Shift+z")
    assert saved_game(page, tmp_path) == moved


def test_delete_and_clear_can_be_undone(page):
    add(page, "Add fruit", (400, 300), (500, 300))
    page.keyboard.press("Delete")
    expect(page.locator("#counts")).to_have_text("1 fruit")
    button(page, "Clear").click()
    expect(page.locator("#counts")).to_have_text("Empty")
    for counts in ("1 fruit", "2 fruits"):
        button(page, "Undo").click()
        expect(page.locator("#counts")).to_have_text(counts)


def test_a_dragged_box_is_reshaped_moved_and_saved_as_a_b_row(page, tmp_path):
    add(page, "Add fruit", (100, 100))
    button(page, "Draw zone").click()
    drag(page, (200, 200), (300, 300))
    expect(page.locator("#inspector-title")).to_have_text("Zone")
    drag(page, (300, 200), (350, 150))
    download(page, "Save", tmp_path)
    drag(page, (250, 250), (260, 270))
    saved = download(page, "Save", tmp_path)
    assert "\nB,0," in saved.read_text()
    box = read_game(saved).obstacles[0].box
    corners = [*pixel_of(page, box.corner), *pixel_of(page, box.opposite)]
    assert corners == pytest.approx([210, 170, 360, 320], abs=1)


def test_a_zone_that_crosses_itself_is_refused(page):
    add(page, "Draw zone", (200, 200), (300, 300), (300, 200), (200, 300))
    button(page, "Finish").click()
    expect(page.locator(".message.error")).to_contain_text("itself")
    expect(page.locator("#counts")).to_have_text("Empty")


def test_a_bad_value_is_refused_in_the_command_lines_words(page, cli, tmp_path):
    add(page, "Add Pacman", (100, 300))
    speed = page.locator("#fields").get_by_label("Speed")
    speed.fill("-2")
    speed.press("Enter")
    expect(speed).to_have_attribute("aria-invalid", "true")
    said = cli("solve", "-", stdin=b"Type,Lat,Lon,Speed\nP,1,1,-2\n").err
    assert page.locator("#field-error").inner_text() in said
    speed.fill("2")
    with page.expect_download():
        speed.press("Control+s")
    expect(page.locator("#field-error")).to_be_hidden()
    assert saved_game(page, tmp_path).pacmans[0].speed == 2


def test_the_keyboard_alone_makes_and_solves_a_game(page, tmp_path):
    step = ["Shift+ArrowRight"]
    for key in ["p", "Enter", "f", *step, "Enter", *step, "Enter", "v", "[", "ArrowUp"]:
        page.keyboard.press(key)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#legend")).to_contain_text("2 fruits")
    page.keyboard.press("Space")
    expect(page.locator("#elapsed")).not_to_have_text("0:00")
    game = saved_game(page, tmp_path)
    (pacman,), (nudged, last) = game.pacmans, game.fruits
    assert pacman.lon < nudged.lon < last.lon
    assert nudged.lat > last.lat == pytest.approx(pacman.lat, abs=2e-5)


def test_a_finger_makes_and_solves_a_game_on_a_phone(browser, port):
    with pages.watched_page(browser, pages.PHONE, has_touch=True, is_mobile=True) as page:
        page.goto(f"http://127.0.0.1:{port}/")
        for tool, x in (("Add Pacman", 80), ("Add fruit", 250)):
            button(page, tool).tap()
            page.touchscreen.tap(x, 200)
        assert pages.fits_width(page)
        button(page, "Solve").tap()
        expect(page.locator("#legend")).to_contain_text("1 fruit")
        expect(page.locator("#map")).to_be_in_viewport(ratio=0.99)
        assert pages.fits_width(page)


def test_a_piece_placed_beyond_the_date_line_gets_a_valid_longitude(page, tmp_path):
    page.get_by_label("Go to latitude").fill("-16.8, 180")
    page.keyboard.press("Enter")
    add(page, "Add fruit", (100, 300), (700, 300))
    west, east = saved_game(page, tmp_path).fruits.lon
    assert 179.9 < west < 180
    assert -180 < east < -179.9


def test_a_place_that_is_none_is_refused_until_one_is_pasted(page):
    place = page.get_by_label("Go to latitude")
    for text in ("Paris", "91, 0"):
        place.fill(text)
        place.press("Enter")
        expect(page.locator(".message.error")).to_contain_text(f"'{text}' is no place")
    place.fill("48°51'36\"N 2°21'00\"E")
    place.press("Enter")
    expect(page.locator("#welcome")).to_be_hidden()
    expect(page.locator(".message.error")).to_be_hidden()
    page.keyboard.type("f\n")
    expect(page.locator("#fields [name=lat]")).to_have_value("48.86")
    expect(page.locator("#fields [name=lon]")).to_have_value("2.35")


def test_a_value_typed_just_before_a_drag_is_kept(page, tmp_path):
    add(page, "Add Pacman", (100, 300))
    page.locator("#fields").get_by_label("Radius").fill("25")
    drag(page, (100, 300), (200, 350))
    (pacman,) = saved_game(page, tmp_path).pacmans
    assert pacman.radius == 25
    assert pixel_of(page, pacman) == pytest.approx([200, 350], abs=1)


def test_a_piece_goes_exactly_where_the_typed_coordinates_say(page, tmp_path):
    page.keyboard.press("g")
    page.keyboard.type("48.5, 11.2\np")
    expect(page.locator("#hint")).to_contain_text("Enter adds")
    page.keyboard.press("Enter")
    (pacman,) = saved_game(page, tmp_path).pacmans
    assert (pacman.lat, pacman.lon) == (48.5, 11.2)


def test_each_typed_place_gets_one_piece_even_on_or_beside_another(page, tmp_path):
    for place in ("48.5, 11.2", "48.5, 11.2", "48.50001, 11.2"):
        page.keyboard.type(f"g{place}\np\n")
        pages.settle(page)
        page.keyboard.press("Enter")
    assert [each.lat for each in saved_game(page, tmp_path).pacmans] == [48.5, 48.5, 48.50001]


def test_keys_lead_to_the_fields_and_back_to_the_map(page, tmp_path):
    page.keyboard.type("p\ne")
    page.keyboard.type("Ana")
    page.keyboard.press("Tab")
    page.keyboard.type("-999\n")
    expect(page.locator("#field-error")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#map")).to_be_focused()
    expect(page.locator("#field-error")).to_be_hidden()
    (pacman,) = saved_game(page, tmp_path).pacmans
    assert (pacman.id, pacman.alt) == ("Ana", 0)
    button(page, "Delete").press("Enter")
    expect(page.locator("#map")).to_be_focused()
