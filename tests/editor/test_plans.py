"""Changing a plan by hand, and a plan that is no longer for what the page shows."""

import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.command import STORED
from tests.support.editor import asks_before_leaving, choose_file, download, open_file, solve_in
from tests.support.pages import DESKTOP, PHONE, button, watched_page

STORED_ZIP = STORED / "editor-1.zip"
HEADER = "Type,id,Lat,Lon,Alt,Speed/Weight,Radius"
# Ana eats a, b and c to her east, and Bo x and y to his. Cy is too far off to get any.
GAME = f"""{HEADER}
P,Ana,1,1,0,10,2
P,Bo,1.01,1,0,10,2
P,Cy,1.1,1,0,10,2
F,a,1,1.001,0,1
F,b,1,1.002,0,1
F,c,1,1.004,0,1
F,x,1.01,1.001,0,1
F,y,1.01,1.003,0,1
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.csv").write_text(GAME)
    return tmp_path / "game.csv"


def row(page, name):
    return page.locator("#legend .entry").filter(has=page.locator(f".title:text-is('{name}')"))


def open_lists(page):
    for summary in page.locator("#legend details:not([open]) > summary:visible").element_handles():
        summary.click()


def expect_order(page, *routes):
    for pacman, names in enumerate(routes):
        stops = page.locator(f".route[data-pacman='{pacman}'] .stop .title")
        expect(stops).to_have_text(list(names))


def middle(locator, down=0.5):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] * down


def exported(cli, tmp_path, trips, *flags):
    """The routes that the command gives for each Pacman's trips, such as "ab c"."""
    rows = [
        f"{pacman},{number},{fruit}\n"
        for pacman, own in trips.items()
        for number, trip in enumerate(own.split(), 1)
        for fruit in trip
    ]
    (tmp_path / "order.csv").write_text("pacman_id,trip,fruit_id\n" + "".join(rows))
    return cli("export", "game.csv", "order.csv", "-o", "-", "--to", "csv", *flags).raw


def downloaded(page, tmp_path):
    page.get_by_label("Plan format").select_option("csv")
    return download(page, "Download plan", tmp_path).read_bytes()


def test_stops_move_by_mouse_and_keys_and_come_back(page, game, cli, tmp_path):
    open_file(page, game)
    solve_in(page)
    open_lists(page)
    row(page, "c").locator(".go").click()
    button(page, "Move c up").click()
    expect_order(page, "acb", "xy")
    page.keyboard.press("Enter")
    expect_order(page, "cab", "xy")
    page.keyboard.press("Alt+ArrowDown")
    expect_order(page, "acb", "xy")

    button(page, "Give c to…").press("Enter")
    page.get_by_role("button", name="Bo done").press("Enter")
    expect_order(page, "ab", "xyc")
    expect(button(page, "Give c to…")).to_be_focused()

    page.set_viewport_size({**DESKTOP, "height": 1500})
    for name, target, down in (("y", row(page, "a"), 0.2), ("x", page.locator(".head").last, 0.5)):
        page.mouse.move(*middle(row(page, name).locator(".grip")))
        page.mouse.down()
        page.mouse.move(*middle(target, down), steps=3)
        page.mouse.up()
        expect(row(page, name)).to_have_attribute("aria-current", "true")
    expect_order(page, "yab", "c", "x")
    order = {"Ana": "yab", "Bo": "c", "Cy": "x"}
    assert downloaded(page, tmp_path) == exported(cli, tmp_path, order)

    page.locator("#map").focus()
    for _ in range(6):
        page.keyboard.press("Control+z")
    expect_order(page, "abc", "xy", "")
    expect(page.locator("#by-hand")).to_be_hidden()
    assert downloaded(page, tmp_path) == cli("solve", game, "-o", "-", "--to", "csv").raw


def test_a_finger_moves_stops_on_a_phone(browser, port, game, cli, tmp_path):
    with watched_page(browser, PHONE, has_touch=True, is_mobile=True) as page:
        page.goto(f"http://127.0.0.1:{port}/")
        open_file(page, game)
        solve_in(page)
        open_lists(page)
        row(page, "a").locator(".go").tap()
        button(page, "Move a down").tap()
        expect_order(page, "bac", "xy")
        expect(page.locator("#undo-move")).to_be_in_viewport(ratio=1)

        row(page, "a").evaluate("row => row.scrollIntoView({block: 'center'})")
        pages.settle(page)
        touches = page.context.new_cdp_session(page)
        for kind, *points in (
            ("touchStart", middle(row(page, "a").locator(".grip"))),
            ("touchMove", middle(row(page, "c"), 0.8)),
            ("touchEnd",),
        ):
            fingers = [{"x": x, "y": y} for x, y in points]
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        expect_order(page, "bca", "xy")
        assert pages.fits_width(page)
        assert downloaded(page, tmp_path) == exported(cli, tmp_path, {"Ana": "bca", "Bo": "xy"})


def test_a_broken_rule_shows_at_once_and_stops_the_download(page, game, cli, tmp_path):
    loads = [f"{line},,1" if line[0] == "F" else f"{line},,2,any" for line in GAME.split()[1:]]
    game.write_text("\n".join([f"{HEADER},rule:load,rule:capacity,rule:trips", *loads]))
    open_file(page, game)
    solve_in(page)
    open_lists(page)
    expect_order(page, "abc", "xy")
    row(page, "c").locator(".go").click()
    row(page, "c").evaluate("row => row.scrollIntoView({block: 'end'})")
    button(page, "Move c up").click()
    expect(page.locator("#broken")).to_contain_text("load of 3, past its capacity of 2")
    moved, bar = row(page, "c").bounding_box(), page.locator("#by-hand").bounding_box()
    assert moved["y"] + moved["height"] <= bar["y"] + 1
    expect(button(page, "Download plan")).to_be_disabled()
    button(page, "Move c up").click()
    expect_order(page, "acb", "xy")

    button(page, "Divide its trips anew").click()
    expect(page.locator("#broken li")).to_have_count(0)
    assert downloaded(page, tmp_path) == exported(cli, tmp_path, {"Ana": "ac b", "Bo": "xy"})

    button(page, "Give c to…").click()
    page.locator("#takers button", has_text="Nobody").click()
    expect(page.locator("#broken")).to_contain_text("Nobody eats fruit 'c'")
    expect(page.locator(".unserved")).to_contain_text("1 fruit left out")
    button(page, "Take back the last change").click()
    expect(button(page, "Download plan")).to_be_enabled()
    button(page, "Redo").click()
    button(page, "Accept the gap").click()
    partial = exported(cli, tmp_path, {"Ana": "a b", "Bo": "xy"}, "--partial")
    assert downloaded(page, tmp_path) == partial


def test_any_change_makes_a_plan_stale_and_a_hand_order_is_not_lost(page, game, cli, tmp_path):
    open_file(page, game)
    page.locator("#solve").dblclick()
    expect(button(page, "Download plan")).to_be_enabled()
    dwell = page.get_by_label("Dwell (s)", exact=True).first
    dwell.press_sequentially("6")
    expect(page.locator("#stale")).to_be_visible()
    expect(button(page, "Download plan")).to_be_disabled()
    dwell.clear()
    expect(button(page, "Download plan")).to_be_enabled()

    open_lists(page)
    row(page, "y").locator(".go").press("Alt+ArrowUp")
    expect_order(page, "abc", "yx")
    dwell.fill("60")
    button(page, "Or keep your order of stops").click()
    by_hand = exported(cli, tmp_path, {"Ana": "abc", "Bo": "yx"}, "--dwell", 60)
    assert downloaded(page, tmp_path) == by_hand
    page.get_by_text("More rules").click()
    button(page, "Solve").click()
    expect(page.locator("#by-hand")).to_be_hidden()
    expect(page.locator("#greedy")).to_be_in_viewport()
    expect(page.locator(".message.warning")).to_contain_text("Undo brings that back")
    page.locator("#undo").click()
    expect(page.locator("#by-hand")).to_be_visible()
    assert downloaded(page, tmp_path) == by_hand


def test_a_hand_order_is_saved_and_outlives_a_change_of_pieces(page, game, cli, tmp_path):
    open_file(page, game)
    solve_in(page)
    open_lists(page)
    row(page, "y").locator(".go").press("Alt+ArrowUp")
    expect_order(page, "abc", "yx")
    by_hand = downloaded(page, tmp_path)
    expect(page.locator("#unsaved")).to_be_visible()
    ZipFile(download(page, "Save", tmp_path)).extractall("saved")
    expect(page.locator("#unsaved")).to_be_hidden()
    assert cli("export", "saved/game.csv", "saved/game.stops.csv", "-o", "-").raw == by_hand

    page.locator("#map").focus()
    page.keyboard.type("]]]]")  # past the three Pacmans, to fruit a
    page.keyboard.press("Delete")
    expect(page.locator("#counts")).to_contain_text("4 fruits")
    page.keyboard.type("f\n")
    expect(page.locator("#counts")).to_contain_text("5 fruits")
    download(page, "Save", tmp_path)
    expect(page.locator(".message.warning")).to_contain_text("order of stops is stale")
    button(page, "Or keep your order of stops").click()
    expect(page.locator("#broken")).to_contain_text("Nobody eats fruit '4'")
    assert asks_before_leaving(page)

    saved = download(page, "Save", tmp_path)
    page.reload()
    choose_file(page, saved)
    expect(page.locator("#broken")).to_contain_text("Nobody eats fruit '4'")
    open_lists(page)
    expect_order(page, "bc", "yx", "")
    assert not asks_before_leaving(page)


def test_a_list_of_stops_opens_as_the_plan_that_export_makes(page, game, cli, tmp_path):
    by_hand = exported(cli, tmp_path, {"Ana": "ya", "Cy": "cbx"})
    choose_file(page, [tmp_path / "order.csv", game])
    expect(page.locator("#by-hand")).to_be_visible()
    assert downloaded(page, tmp_path) == by_hand

    (tmp_path / "order.csv").write_text("Pacman ID;Fruit ID\nana;a\nBo;z\n")
    choose_file(page, tmp_path / "order.csv")
    expect(page.locator(".message.error")).to_contain_text(re.compile("order.csv.*3.*fruit 'z'"))
    assert downloaded(page, tmp_path) == by_hand


def test_a_stop_that_no_way_leads_to_stays_where_it_is(page, game):
    walls = ("1.09,0.99,0,1.091,1.01", "1.109,0.99,0,1.11,1.01")
    walls += ("1.09,0.99,0,1.11,0.991", "1.09,1.009,0,1.11,1.01")
    game.write_text(GAME + "".join(f"B,{at},{wall},0,1\n" for at, wall in enumerate(walls)))
    open_file(page, game)
    solve_in(page)
    open_lists(page)
    row(page, "a").locator(".go").click()
    button(page, "Give a to…").click()
    page.locator("#takers button", has_text="Cy").click()
    expect(page.locator(".message.error")).to_contain_text("No way leads Pacman 'Cy'")
    expect_order(page, "abc", "xy", "")
    expect(button(page, "Download plan")).to_be_enabled()


def test_a_saved_zip_of_format_1_opens_with_its_rules_and_its_order(page, tmp_path):
    choose_file(page, STORED_ZIP)
    expect(page.locator("#hand-makespan")).to_have_text("38:13")
    expect(page.get_by_label("Max time")).to_have_value("7min")
    page.get_by_label("Plan format").select_option(label="Stops CSV")
    with ZipFile(STORED_ZIP) as saved:
        stops = saved.read("game.stops.csv")
    assert download(page, "Download plan", tmp_path).read_bytes() == stops
