"""The fields of the settings, and a game that is saved and opened with them."""

import tomllib
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from pacroute.model.pieces import ROLES
from pacroute.settings.table import JobOptions, Strictness, settings_of
from tests.support import pages
from tests.support.command import SAMPLES
from tests.support.editor import (
    asks_before_leaving,
    choose_file,
    download,
    drop_files,
    open_file,
    solve_in,
)
from tests.support.grounds import put_ground
from tests.support.pages import button


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_every_setting_has_one_field_and_a_newcomer_sees_few(page):
    names = page.locator("aside [name]").evaluate_all("all => all.map(({ name }) => name)")
    for row in {each.name for each in settings_of(JobOptions)} - vars(Strictness()).keys():
        pickers = page.locator(f"input[type=file]#{row}-file").count()
        wanted = {"optimize": 2, "columns": 0}.get(row, 1)
        assert names.count(row) + pickers == wanted, row
    assert {name for name in names if name.startswith("column:")} == {f"column:{r}" for r in ROLES}
    expect(page.locator("aside label:visible")).to_have_text(
        ["Greedy", "Optimised", "Dwell (s)", "Max time (s)", "Return home"]
    )

    dwell = page.get_by_label("Dwell (s)", exact=True)
    dwell.fill("soon")
    dwell.blur()
    expect(page.locator(".setting-error")).to_contain_text("--dwell is 'soon'")
    assert asks_before_leaving(page)
    dwell.fill("")
    expect(page.locator(".setting-error")).to_have_count(0)
    assert not asks_before_leaving(page)


@pytest.mark.parametrize("viewport", [pages.DESKTOP, pages.PHONE], ids=["desktop", "phone"])
def test_what_is_saved_gives_the_pages_bytes_in_the_command_and_opened_again(
    page, cli, tmp_path, viewport
):
    page.set_viewport_size(viewport)
    put_ground(tmp_path)
    (tmp_path / "team.csv").write_text("name,lat,lon,speed,radius\nAna,50.002,8.0029,2,0\n")
    drop_files(page, "team.csv", "town.osm", "game.csv", "coast.geojson")
    expect(page.locator("#counts")).to_have_text("2 Pacmans · 1 fruit")
    choose_file(page, tmp_path / "field.geojson", "Open bounds")
    listed = ["Streetstown.osm", "Zonescoast.geojson", "Boundsfield.geojson", "Teamteam.csv"]
    expect(page.locator("#ground li")).to_have_text(listed)
    page.get_by_label("Travel mode").select_option("drive")
    page.get_by_label("Dwell (s)", exact=True).fill("1min")
    page.get_by_label("Return home").check()
    solve_in(page)
    page.get_by_text("Download options").click()
    page.get_by_label("Title").fill('The "mill" \\ é')
    page.get_by_label("Colours").fill("Van=red\nAna=#0af")
    page.get_by_label("Itinerary").check()
    assert pages.fits_width(page)
    expect(page.locator("#legend [style*='#00aaff']").first).to_be_visible()
    plan = download(page, "Download plan", tmp_path).read_bytes()
    expect(page.locator("#unsaved")).to_be_visible()
    saved = download(page, "Save", tmp_path)
    expect(page.locator("#unsaved")).to_be_hidden()

    with ZipFile(saved) as archive:
        archive.extractall("saved")
    assert tomllib.loads((tmp_path / "saved/pacroute.toml").read_text())["mode"] == "drive"
    assert cli("solve", "saved/game.csv", "-o", "-", "--to", "kml").raw == plan

    page.reload()
    choose_file(page, saved)
    expect(page.locator("#ground li")).to_have_count(3)
    expect(page.locator("#counts")).to_have_text("2 Pacmans · 1 fruit")
    expect(page.locator("#unsaved")).to_be_hidden()
    expect(page.locator("#messages")).not_to_contain_text("run straight")
    solve_in(page)
    assert download(page, "Download plan", tmp_path).read_bytes() == plan
    button(page, "Remove town.osm").click()
    expect(button(page, "Download plan")).to_be_disabled()
    expect(page.locator("#unsaved")).to_be_visible()


def test_undo_takes_back_a_setting_and_not_an_earlier_edit(page, tmp_path):
    put_ground(tmp_path)
    drop_files(page, tmp_path / "game.csv", tmp_path / "town.osm")
    expect(page.locator("#ground")).to_contain_text("town.osm")
    expect(button(page, "Undo")).to_be_disabled()
    page.locator("#map").focus()
    page.keyboard.type("f\n")
    solve_in(page)
    counts = page.locator("#counts").inner_text()
    dwell, home = page.get_by_label("Dwell (s)", exact=True), page.get_by_label("Return home")
    dwell.press_sequentially("90")
    home.check()
    page.get_by_label("Optimised").check()
    button(page, "Remove town.osm").click()
    for _ in range(4):
        expect(button(page, "Download plan")).to_be_disabled()
        button(page, "Undo").click()
    expect(button(page, "Download plan")).to_be_enabled()
    expect(page.locator("#counts")).to_have_text(counts)
    expect(page.locator("#ground")).to_contain_text("town.osm")
    for _ in range(2):
        button(page, "Redo").click()
    expect(dwell).to_have_value("90")
    expect(home).to_be_checked()

    # The browser would fill the fields in again, behind the page's back.
    page.goto("about:blank")
    page.go_back()
    open_file(page, SAMPLES / "tiny.csv")
    expect(home).not_to_be_checked()
    solve_in(page)


def test_stop_lists_leftovers_and_split_files_are_the_commands(page, cli, tmp_path):
    game = SAMPLES / "campus.csv"
    open_file(page, game)
    page.get_by_label("Max time (s)", exact=True).fill("4min")
    page.get_by_text("More rules").click()
    page.get_by_label("Partial plan").check()
    solve_in(page)
    flags = ("solve", game, "--max-time", "4min", "--partial")
    cli(*flags, "--stops", "campus.stops.csv", "--leftovers", "campus.leftovers.csv")
    cli(*flags, "--stops", "campus.stops.xlsx")
    for name in ("stops", "stops-xlsx", "leftovers-csv"):
        page.get_by_label("Plan format").select_option(name)
        path = download(page, "Download plan", tmp_path)
        assert path.read_bytes() == (tmp_path / path.name).read_bytes()

    cli(*flags, "--split", "-o", "campus.gpx")
    page.get_by_text("Download options").click()
    page.get_by_label("Split").check()
    page.get_by_label("Plan format").select_option("gpx")
    written = {path.name: path.read_bytes() for path in tmp_path.glob("campus-*.gpx")}
    assert members(download(page, "Download plan", tmp_path)) == written != {}
