"""Opening and saving."""

import json

import pytest
from playwright.sync_api import expect

from pacroute import read_game, write
from pacroute.errors import recorded_warnings
from pacroute.formats.registry import FORMATS
from tests.support import pages
from tests.support.command import SAMPLES
from tests.support.editor import choose_file, click_map, download, open_file, saved_game, solve_in
from tests.support.pages import button

EVERY_KIND_OF_ROW = """\
Type,id,Lat,Lon,Alt,Speed/Weight,Radius,Dwell,note,2020,__proto__
P,Ana,32.10250000000001,35.2071234567891,0,1.5,1,,,,
M,me,32.1031,35.2041,-0.0,20,1,,,,player
F,=1+1,32.1045,35.2082,12.25,3,,,,b,
F,007,32.1052,35.2063,0,1e-07,,30,"a, b",,c
G,0,32.1048,35.2075,0,10,1,,boo,,
B,0,32.1042,35.2061,1,32.1035,35.2052,2,7
"""
ISLAND = {
    "type": "Feature",
    "properties": {"name": "pond", "depth": "3"},
    "geometry": {
        "type": "Polygon",
        "coordinates": [
            [[35.2, 32.1], [35.203, 32.1], [35.203, 32.102], [35.2, 32.1]],
            [[35.202, 32.1005], [35.2025, 32.101], [35.2025, 32.1005], [35.202, 32.1005]],
        ],
    },
}


def quietly_read(path, **options):
    with recorded_warnings(lambda _: None):
        return read_game(path, **options)


def test_saving_gives_the_bytes_of_convert_in_every_format(page, cli, tmp_path):
    (tmp_path / "rich.csv").write_text(EVERY_KIND_OF_ROW)
    open_file(page, tmp_path / "rich.csv")
    expect(page.locator(".message.warning")).to_contain_text("ghost")
    for name in (known.name for known in FORMATS if known.read_game and known.write_game):
        page.get_by_label("Game format").select_option(name)
        assert cli("convert", "rich.csv", "-o", f"copy.{name}").code == 0
        saved = download(page, "Save", tmp_path)
        assert saved.read_bytes() == (tmp_path / f"copy.{name}").read_bytes(), name
    assert quietly_read(tmp_path / "downloads/rich.csv") == quietly_read(tmp_path / "rich.csv")


def test_every_format_that_is_read_opens(page, tmp_path):
    game = read_game(SAMPLES / "tiny.csv")
    for name in (known.name for known in FORMATS if known.read_game and known.write_game):
        write(game, tmp_path / f"tiny.{name}")
        open_file(page, tmp_path / f"tiny.{name}")
        saved = download(page, "Save", tmp_path)
        assert (saved.name, read_game(saved)) == (f"tiny.{name}", game)


def test_a_polygon_with_a_hole_survives_and_is_not_saved_to_a_table_unnoticed(page, tmp_path):
    (tmp_path / "rich.csv").write_text(EVERY_KIND_OF_ROW)
    (tmp_path / "pond.geojson").write_text(json.dumps(ISLAND))
    open_file(page, tmp_path / "rich.csv")
    page.get_by_text("Background and zones").click()
    choose_file(page, tmp_path / "pond.geojson", "Import zones from a file")
    expect(page.get_by_label("Game format")).to_have_value("geojson")

    page.get_by_label("Game format").select_option("csv")
    button(page, "Save").click()
    expect(page.locator("#messages")).to_contain_text("pond")
    expect(page.locator("#unsaved")).to_be_visible()

    page.get_by_label("Game format").select_option("geojson")
    both = quietly_read(tmp_path / "rich.csv", zones=tmp_path / "pond.geojson")
    assert quietly_read(download(page, "Save", tmp_path)) == both
    expect(page.locator("#unsaved")).to_be_hidden()


def test_a_dropped_list_of_pins_opens_and_asks_for_a_pacman(page):
    files = page.evaluate_handle(
        """() => {
            const files = new DataTransfer();
            files.items.add(new File(["name,lat,lon\\nA,1,2\\nB,1.001,2.001\\n"], "pins.csv"));
            return files;
        }"""
    )
    page.dispatch_event("#map", "drop", {"dataTransfer": files})
    expect(page.locator("#hint")).to_contain_text("need a Pacman")
    button(page, "Add Pacman").click()
    click_map(page, 200, 200)
    solve_in(page)
    expect(page.locator("#legend")).to_contain_text("2 fruits")


def test_a_file_that_needs_options_is_explained_and_tried_again(page, cli, tmp_path):
    (tmp_path / "slow.csv").write_text("Type,Lat,Lon\nP,1,2\nF,1.001,2\n")
    choose_file(page, tmp_path / "slow.csv")
    dialog = page.get_by_role("dialog")
    said = cli("solve", "slow.csv").err
    expect(dialog.get_by_role("alert")).to_have_text(said.removeprefix("error: "))
    dialog.get_by_label("Speed (m/s)").fill("2.5")
    page.keyboard.press("Enter")
    expect(page.locator("#file-name")).to_have_text("slow.csv")
    assert saved_game(page, tmp_path).pacmans[0].speed == 2.5


def test_unsaved_work_is_not_lost_without_a_question(page):
    button(page, "Add fruit").click()
    click_map(page, 200, 200)
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as opening:
        choose_file(page, SAMPLES / "tiny.csv")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as leaving:
        page.evaluate("setTimeout(() => location.reload())")
    assert (opening.value.type, leaving.value.type) == ("confirm", "beforeunload")
    expect(page.locator("#counts")).to_have_text("1 fruit")


@pytest.mark.parametrize("text", pages.HOSTILE_IDS[:2])
def test_a_games_text_stays_text(page, tmp_path, text):
    rows = f"Type,id,Lat,Lon,Speed,Radius,{text}\nP,{text},1,2,1,0,{text}\n"
    (tmp_path / "odd.csv").write_text(rows + f"F,{text},1.001,2,,,\n" * 2)
    open_file(page, tmp_path / "odd.csv")
    expect(page.locator(".message.warning")).to_contain_text(text)
    solve_in(page)
    page.keyboard.press("]")
    expect(page.locator("#legend .name")).to_have_text(text)
    expect(page.locator("#extra > *")).to_have_text([text, text])
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_a_warning_that_names_a_reading_flag_leads_to_that_option(page, tmp_path):
    (tmp_path / "blunt.csv").write_text("Type,Lat,Lon,Speed\nP,1,2,1\nF,1.001,2,\n")
    open_file(page, tmp_path / "blunt.csv")
    button(page, "Reading options").click()
    page.get_by_role("dialog").get_by_label("Radius (m)").fill("4")
    button(page, "Try again").click()
    expect(page.locator(".message")).to_have_count(0)
    assert saved_game(page, tmp_path).pacmans[0].radius == 4


@pytest.mark.parametrize("name", ["PROG13.IN", "micromouse.txt", "rooms.map"])
def test_a_maze_is_sent_to_its_replay(page, cli, name):
    choose_file(page, SAMPLES / "mazes" / name)
    result = cli("edit", SAMPLES / "mazes" / name, "--no-browser")
    assert result.code == 1
    assert "pacroute maze solve" in result.err
    expect(page.locator(".message.error")).to_contain_text(result.err.partition(name)[2])


def test_the_dialog_opens_only_if_an_option_can_help_and_on_that_option(page, tmp_path):
    (tmp_path / "typo.csv").write_text("Lat,Lon\n1,2\n1,2..5\n")
    choose_file(page, tmp_path / "typo.csv")
    expect(page.locator(".message.error")).to_contain_text("typo.csv, line 3")
    expect(page.get_by_role("dialog")).to_be_hidden()
    (tmp_path / "odd.csv").write_text("up,Lon\n1,2\n")
    choose_file(page, tmp_path / "odd.csv")
    expect(page.get_by_role("dialog").get_by_label("lat", exact=True)).to_be_focused()


def test_no_piece_of_an_opened_game_lies_under_the_tools(page):
    open_file(page, SAMPLES / "wind_farm.csv")
    game, tools = read_game(SAMPLES / "wind_farm.csv"), page.locator(".tools").bounding_box()
    top = min(pages.pixel_of(page, piece)[1] for piece in (*game.pacmans, *game.fruits))
    assert top - 25 > tools["y"] + tools["height"]  # with room for a name


def test_a_label_is_shown_and_can_be_changed_and_saved(page, tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text("Site,lat,lon\nAlder,48.5,11.2\n")
    open_file(page, path)
    page.locator("#map").press("]")
    label = page.locator("#fields input[name=label]")
    expect(label).to_have_value("Alder")
    label.fill("Old alder")
    label.press("Enter")
    (fruit,) = saved_game(page, tmp_path).fruits
    assert (fruit.id, fruit.label, fruit.extra) == ("0", "Old alder", {"Site": "Alder"})
