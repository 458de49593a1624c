"""Nothing typed or drawn is lost or changed by accident, and a field shows what the game holds."""

import pytest
from playwright.sync_api import expect

from pacroute import Position
from tests.support import pages
from tests.support.editor import asks_before_leaving, click_map, saved_game
from tests.support.pages import button, pixel_of


@pytest.fixture(scope="module")
def phone_tab(browser):
    with pages.watched_page(browser, pages.PHONE, has_touch=True, is_mobile=True) as tab:
        yield tab


@pytest.fixture(params=["desktop", "phone"])
def any_page(port, request):
    if request.param == "desktop":
        return request.getfixturevalue("page")
    tab = request.getfixturevalue("phone_tab")
    tab.goto(f"http://127.0.0.1:{port}/")
    return tab


def field(page, name):
    return page.locator(f"#fields [name={name}]")


def enter(page, name, text):
    field(page, name).fill(text)
    page.keyboard.press("Enter")


def add(page, tool, *pixels):
    button(page, tool).click()
    for pixel in pixels:
        click_map(page, *pixel)


def stroke(page, *pixels):
    """With a finger if the page is a phone's, and else with the mouse."""
    page.evaluate("scrollTo(0, 0)")
    pages.settle(page)
    box = page.locator("#map").bounding_box()
    first, *others = ({"x": box["x"] + x, "y": box["y"] + y} for x, y in pixels)
    if page.viewport_size == pages.PHONE:
        screen = page.context.new_cdp_session(page)
        steps = [("Start", [first]), *(("Move", [each]) for each in others), ("End", [])]
        for step, points in steps:
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{step}", "touchPoints": points})
        return
    page.mouse.move(**first)
    page.mouse.down()
    for each in others:
        page.mouse.move(**each)
    page.mouse.up()


def test_a_typed_value_is_held_by_the_game_or_shown_as_refused(any_page, tmp_path):
    page, error = any_page, any_page.locator("#field-error")
    add(page, "Add Pacman", (100, 300), (250, 300))
    enter(page, "speed", "2,5")
    expect(field(page, "speed")).to_have_value("2.5")
    page.keyboard.press("Control+z")
    expect(field(page, "speed")).to_have_value("1.4")
    page.keyboard.press("Control+y")
    expect(field(page, "speed")).to_have_value("2.5")
    assert saved_game(page, tmp_path).pacmans[1].speed == 2.5
    expect(page.locator("#unsaved")).to_be_hidden()
    assert not asks_before_leaving(page)

    field(page, "id").fill(" 0 ")
    assert asks_before_leaving(page)
    stroke(page, (100, 300))
    expect(page.locator("#refused")).to_contain_text("Pacman 1")
    expect(field(page, "id")).to_have_value("0")
    expect(error).to_be_hidden()
    button(page, "Show").click()
    expect(field(page, "id")).to_have_value(" 0 ")
    expect(error).to_contain_text("in use")
    enter(page, "id", "")
    expect(error).to_contain_text("empty")
    assert pages.fits_width(page)

    button(page, "Undo").click()
    expect(field(page, "id")).to_have_value("1")
    expect(field(page, "speed")).to_have_value("2.5")
    expect(error).to_be_hidden()

    field(page, "speed").fill("18 km/h")
    stroke(page, (180, 200))
    expect(field(page, "id")).to_have_value("2")
    expect(field(page, "speed")).to_have_value("5")


def test_solve_and_save_wait_for_a_refused_value(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    add(page, "Add Pacman", (100, 300))
    enter(page, "speed", "fast")
    add(page, "Add fruit", (300, 300))
    for name in ("Solve", "Save"):
        button(page, name).click()
        expect(field(page, "speed")).to_be_focused()
        expect(page.locator("#field-error")).to_contain_text("'fast'")
    assert not {"solve", "save"} & set(asked)


def test_what_was_typed_or_drawn_outlasts_the_server(browser, port, tmp_path):
    with browser.new_context(viewport=pages.DESKTOP) as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}/")
        add(page, "Add Pacman", (100, 300))
        page.route("**/*", lambda route: route.abort())
        enter(page, "speed", "7")
        expect(page.locator("#field-error")).to_contain_text("does not answer")
        button(page, "Draw zone").click()
        stroke(page, (200, 200), (300, 300))
        expect(page.locator(".message.error")).to_contain_text("does not answer")
        page.unroute("**/*")
        button(page, "Finish").click()
        expect(page.locator(".message.error")).to_be_hidden()
        game = saved_game(page, tmp_path)
        assert (game.pacmans[0].speed, len(game.obstacles)) == (7, 1)


def test_a_slip_is_a_tap_and_a_small_zone_moves_whole(any_page, tmp_path):
    page = any_page
    button(page, "Add fruit").click()
    is_phone = page.viewport_size == pages.PHONE
    expect(page.locator("#hint")).to_contain_text("Tap the map" if is_phone else "Click the map")
    assert not is_phone or button(page, "Add fruit").bounding_box()["width"] >= 44
    for slipped in ((106, 305), (92, 300)):
        stroke(page, (100, 300), slipped)
        expect(page.locator("#counts")).to_have_text("1 fruit")

    button(page, "Draw zone").click()
    stroke(page, (200, 200), (205, 206))
    stroke(page, (260, 200))
    expect(button(page, "Finish")).to_be_visible()
    button(page, "Draw zone").click()
    for name, is_finishable in (("Undo", False), ("Redo", True), ("Undo", False), ("Undo", False)):
        button(page, name).click()
        expect(button(page, "Finish")).to_be_visible(visible=is_finishable)
    expect(page.locator("#counts")).to_have_text("1 fruit")

    stroke(page, (200, 200), (220, 220))
    expect(page.locator("#inspector-title")).to_have_text("Zone")
    stroke(page, (211, 209), (231, 239), (251, 269))
    game = saved_game(page, tmp_path)
    box = game.obstacles[0].box
    found = [each for at in (game.fruits[0], *box[:2]) for each in pixel_of(page, at)]
    assert found == pytest.approx([100, 300, 240, 260, 260, 280], abs=1)


def test_the_arrows_move_only_a_piece_that_is_held_and_seen(page, tmp_path):
    def place():
        return saved_game(page, tmp_path).fruits[0].position

    page.keyboard.type("f\n]")
    first = place()
    page.locator("#map").focus()
    for _ in range(5):
        page.keyboard.down("ArrowUp")
    page.keyboard.up("ArrowUp")
    assert pixel_of(page, first)[1] - pixel_of(page, place())[1] == pytest.approx(10, abs=1)
    page.keyboard.press("Control+z")
    assert place() == first

    for leave in (
        lambda: page.keyboard.press("v"),
        lambda: page.keyboard.type("g48.5, 11.2\n"),
        lambda: pages.look_at(page, Position(lat=10, lon=10), 16),
    ):
        page.keyboard.press("]")
        leave()
        before = pixel_of(page, first)
        page.keyboard.press("ArrowRight")
        assert pixel_of(page, first)[0] < before[0]
        assert place() == first


def test_a_dragged_piece_stays_under_the_pointer_while_the_wheel_turns(page, tmp_path):
    add(page, "Add fruit", (200, 300))
    pages.settle(page)
    left = page.locator("#map").bounding_box()["x"]
    scale = page.locator(".leaflet-control-scale-line")
    before = scale.inner_text()
    page.mouse.down()
    page.mouse.move(left + 300, 350)
    page.mouse.wheel(0, -400)
    expect(scale).not_to_have_text(before)
    expect(page.locator(".leaflet-zoom-anim")).to_have_count(0)
    page.mouse.move(left + 500, 200)
    page.mouse.up()
    assert pixel_of(page, saved_game(page, tmp_path).fruits[0]) == pytest.approx([500, 200], abs=2)


def test_the_end_of_a_solve_leaves_typing_and_drawing_alone(page):
    held = []
    page.route("**/solve", lambda route: held.append(route))

    def solve_during(work):
        with page.expect_request("**/solve"):
            button(page, "Solve").click()
        work()
        held.pop().continue_()
        expect(button(page, "Solve")).to_be_visible()

    add(page, "Add Pacman", (100, 300))
    add(page, "Add fruit", (300, 300))
    solve_during(lambda: field(page, "id").fill("Oa"))
    expect(field(page, "id")).to_be_focused()
    page.keyboard.press("Escape")
    expect(field(page, "id")).to_have_value("0")

    solve_during(lambda: add(page, "Draw zone", (400, 200), (500, 200), (450, 280)))
    button(page, "Finish").click()
    expect(page.locator("#counts")).to_contain_text("1 zone")
    button(page, "Draw zone").click()
    stroke(page, (400, 400), (500, 500))
    expect(field(page, "id")).to_have_value("1")
    enter(page, "id", "0")
    expect(page.locator("#field-error")).to_contain_text("another zone")
