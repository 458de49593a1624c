"""Files that are opened together, one after another, or with help."""

import json
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from pacroute.editor import ground
from tests.support import pages
from tests.support.command import SAMPLES
from tests.support.editor import (
    asks_before_leaving,
    choose_file,
    click_map,
    download,
    drop_files,
    open_file,
    opened,
    post,
    saved_game,
    solve_in,
)
from tests.support.grounds import GAME, disc, put_ground
from tests.support.layers import POND, put_farm, put_layer
from tests.support.pages import button

PARK, PARK_ZONES = SAMPLES / "park_survey.csv", SAMPLES / "park_survey.zones.geojson"
WIDTHS = pytest.mark.parametrize("viewport", [pages.DESKTOP, pages.PHONE], ids=["desktop", "phone"])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(name, text):
    Path(name).write_text(text)
    return Path(name).absolute()


def texts(problems):
    return " ".join(each["text"] for each in problems)


@WIDTHS
def test_zones_join_their_game_once_and_no_work_is_lost(page, viewport):
    page.set_viewport_size(viewport)
    counts = page.locator("#counts")
    drop_files(page, PARK_ZONES, PARK)
    expect(counts).to_contain_text("fruits · 4 zones")
    drop_files(page, PARK_ZONES)
    expect(page.locator("#messages")).to_contain_text("4 of its 4 already")
    button(page, f"Remove {PARK_ZONES.name}").click()
    expect(counts).not_to_contain_text("zones")
    drop_files(page, PARK_ZONES)
    expect(counts).to_contain_text("fruits · 4 zones")

    drop_files(page, put("bare.csv", "Type,id,Lat,Lon\n"))
    expect(page.locator(".message.error")).to_contain_text("bare.csv")
    expect(counts).to_contain_text("fruits · 4 zones")

    button(page, "Clear").click()
    expect(counts).to_have_text("Empty")
    assert asks_before_leaving(page)
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        choose_file(page, SAMPLES / "tiny.csv")
    expect(counts).to_have_text("Empty")


@WIDTHS
def test_slow_steps_show_it_and_the_last_game_opened_wins(page, viewport):
    page.set_viewport_size(viewport)
    held, busy = [], page.locator("#busy")

    def hold(address, start):
        page.route(address, lambda route: held.append(route), times=1)
        with page.expect_request(address):
            start()

    hold("**/open", lambda: choose_file(page, SAMPLES / "campus.csv"))
    expect(busy).to_have_text("Opening campus.csv…")
    expect(busy).to_be_in_viewport()
    with page.expect_event("requestfailed"):
        open_file(page, SAMPLES / "tiny.csv")
    held[-1].abort()
    expect(busy).to_be_hidden()

    hold("**/open", lambda: drop_files(page, PARK))
    with page.expect_response("**/open"):
        drop_files(page, PARK_ZONES)
    held[-1].continue_()
    expect(page.locator("#ground")).to_contain_text(PARK_ZONES.name)
    expect(page.locator("#file-name")).to_have_text(PARK.name)

    solve_in(page)
    for address, name in (("**/save", "Save"), ("**/export", "Download plan")):
        hold(address, button(page, name).click)
        expect(busy).to_be_visible()
        with page.expect_download():
            held[-1].continue_()
        expect(busy).to_be_hidden()


@WIDTHS
def test_the_dialog_names_any_column_and_forgets_another_files(page, tmp_path, viewport):
    page.set_viewport_size(viewport)
    dialog = page.get_by_role("dialog")

    def name(role, column):
        dialog.get_by_label(role, exact=True).fill(column)
        button(page, "Try again").click()

    open_file(page, put("plain.csv", "Ref,Lat,Lon,Stay\nA7,1,2,30\n"))
    button(page, "Columns…").click()
    assert pages.fits_width(page)
    dialog.get_by_label("id", exact=True).fill("Ref")
    with page.expect_response("**/open"):
        name("dwell", "Stay")
    expect(page.locator("#busy")).to_be_hidden()
    (fruit,) = saved_game(page, tmp_path).fruits
    assert (fruit.id, fruit.dwell) == ("A7", 30)

    choose_file(page, put("shops.csv", "Lat,Lon,Service time\n1,2,Mon-Fri 9-17\n"))
    expect(dialog.get_by_label("dwell", exact=True)).to_be_focused()
    expect(dialog.get_by_label("id", exact=True)).to_have_value("")
    name("dwell", "(none)")
    expect(page.locator("#file-name")).to_have_text("shops.csv")

    choose_file(page, put("trees.csv", "Type,Lat,Lon,Speed\nP,1,2,1\nOak,1,2.001\n"))
    expect(dialog.get_by_label("type", exact=True)).to_be_focused()
    name("type", "(none)")
    expect(page.locator("#counts")).to_have_text("2 fruits")

    choose_file(page, put_farm(tmp_path / "farm.gpkg"))
    dialog.get_by_label("Layer of farm.gpkg").fill("plots")
    button(page, "Try again").click()
    expect(page.locator("#file-name")).to_have_text("farm.gpkg")


def test_a_table_whose_cells_would_repeat_long_names_is_saved_and_solved(page, tmp_path):
    names = ",".join(f"c{column}{'x' * 4000}" for column in range(20))
    rows = "".join(f"F,1,{2 + row / 1e5},,{','.join('7' * 20)}\n" for row in range(820))
    path = put("wide.csv", f"Type,Lat,Lon,Speed,{names}\nP,1,2,1\n{rows}")
    open_file(page, path)
    assert saved_game(page, tmp_path).fruits[-1].extra == dict.fromkeys(names.split(","), "7")
    solve_in(page)


def test_a_drawn_zone_is_saved_as_the_plan_had_it(page, cli, tmp_path):
    open_file(page, SAMPLES / "tiny.csv")
    button(page, "Draw zone").click()
    for corner in ((100, 150), (160, 150), (160, 210), (100, 150)):  # clockwise
        click_map(page, *corner)
    expect(page.locator("#counts")).to_contain_text("zone")
    solve_in(page)
    saved = download(page, "Save", tmp_path)
    plan = download(page, "Download plan", tmp_path)
    assert cli("solve", saved, "-o", "-", "--to", "kml").raw == plan.read_bytes()


def test_streets_that_the_server_has_lost_are_sent_again(page, port, tmp_path, monkeypatch):
    put_ground(tmp_path)
    drop_files(page, "game.csv", "town.osm")
    expect(page.locator("#ground")).to_contain_text("town.osm")
    monkeypatch.setattr(ground, "_MOST_KEPT_BYTES", 0)
    opened(port, "field.geojson", role="within")
    with ZipFile(download(page, "Save", tmp_path)) as saved:
        assert saved.read("town.osm") == Path("town.osm").read_bytes()


def test_each_file_is_told_by_what_it_holds(port, tmp_path):
    put_ground(tmp_path)
    put_layer("pond.shp", [POND])
    put_layer("paths.geojson", ["LINESTRING (8 50, 8.003 50)"], crs="EPSG:4326")
    put("crew.csv", "name,lat,lon,speed\nAna,50,8,1\n")
    Path("field.geojson").rename("bounds.geojson")
    parts = sorted(tmp_path.glob("pond.*"))
    answer = opened(port, *parts, "paths.geojson", "game.csv", "crew.csv", "bounds.geojson")
    assert (answer["errors"], answer["file"]) == ([], "game.csv")
    assert {each["name"]: each["role"] for each in answer["beside"]} == {
        "pond.shp": "zones",
        "paths.geojson": "streets",
        "crew.csv": "team",
        "bounds.geojson": "within",
    }
    assert "both games" in texts(opened(port, "game.csv", PARK)["errors"])


def test_a_layer_and_a_shapefile_are_saved_so_that_the_command_finds_them(port, cli, tmp_path):
    put_farm()
    put_layer("paths.shp", ["LINESTRING (661900 5374000, 662400 5374000)"])
    put_layer(
        "farm.gpkg", [POND.replace("662150", "661000").replace("662250", "663000")], layer="all"
    )
    put("pacroute.toml", 'within = "farm.gpkg:all"\nteam = "farm.gpkg:team"\nstreets = "paths.shp"')
    files = ("farm.gpkg", "pacroute.toml", *tmp_path.glob("paths.*"))
    answer = opened(port, *files, layers={"farm.gpkg": "plots"})
    assert answer["errors"] == []
    beside = {each["role"]: each.get("key") or each["pieces"] for each in answer["beside"]}
    game = {**answer["game"], "pacman": beside.pop("team")}
    saving = {"game": game, "file": "farm.gpkg", "format": "gpkg", "beside": beside}
    ZipFile(BytesIO(b64decode(post(port, "/save", saving)[1]["data"]))).extractall("saved")
    routes = cli("solve", "saved/farm.gpkg", "-o", "-").raw
    assert routes == cli("solve", "farm.gpkg:plots", "-o", "-").raw != b""


@pytest.mark.parametrize("path", ["{}/secret.geojson", "secret.geojson", "*.geojson", "../**/*"])
def test_a_settings_file_reaches_no_file_of_the_servers(port, tmp_path, path):
    put("secret.geojson", json.dumps({"type": "Polygon", "coordinates": [disc(1, 2, 0.1, 5)]}))
    put("pacroute.toml", f"zones = ['{path.format(tmp_path)}']")
    said = texts(opened(port, "pacroute.toml", put("game.txt", GAME))["errors"])
    assert "secret" not in said or "secret" in path
    assert said


def test_a_settings_file_gives_the_table_of_the_game_that_comes_with_it(port):
    drone = SAMPLES / "drone_survey.csv"
    answer = opened(port, SAMPLES / "pacroute.toml", drone, drone.with_suffix(".zones.geojson"))
    assert (answer["settings"]["trips"], answer["settings"]["fly_at"]) == ("any", "60")
    (zones,) = answer["beside"]
    assert [zone["id"] for zone in zones["pieces"]] == ["Nesting ground"]
    assert "cannot give output" in texts(opened(port, put("a.toml", 'output = "x.kml"'))["errors"])
    assert "strict" in texts(opened(port, put("a.toml", "strict = true"))["warnings"])


def test_the_faults_that_are_not_listed_are_counted(port):
    errors = opened(port, put("bad.csv", "Lat,Lon\n1,2\n" + "1,2..5\n" * 60))["errors"]
    assert len(errors) == 21
    assert "40 more" in errors[-1]["text"]


def test_under_a_title_a_named_latitude_is_found(port):
    path = put("titled.csv", "Survey of May,,\nRef,Up,Across\nA,48.5,11.2\n")
    said = texts(opened(port, path, options={"columns": {"lat": "Up"}})["errors"])
    assert "No column is named as the longitude. The header has 'Ref', 'Up', 'Across'" in said
