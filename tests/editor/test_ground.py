"""The editor and its replay on streets, within bounds and round a coast."""

from zipfile import ZipFile

from playwright.sync_api import expect

from pacroute import Position, read_game
from pacroute.editor import editor_app
from pacroute.files.inputs import read_input
from pacroute.run.opening import parse_game
from pacroute.settings.table import JobOptions, chosen
from tests.support import pages
from tests.support.editor import download, open_file, served, solve_in
from tests.support.grounds import ISLAND, UNUSED_STREET, put_ground

GROUND = {"streets": "town.osm", "within": "field.geojson", "zones": "coast.geojson"}
FLAGS = [word for name, file in GROUND.items() for word in (f"--{name}", file)]


def assert_shows_the_ground(page):
    expect(page.get_by_role("link", name="openstreetmap.org/copyright")).to_be_visible()
    pixels = pages.map_pixels(page)

    def brightest(lat, lon):
        x, y = map(round, pages.pixel_of(page, Position(lat=lat, lon=lon)))
        return pixels[y - 1 : y + 2, x - 1 : x + 2].max(axis=(0, 1))

    red, green, blue = brightest(*UNUSED_STREET)
    assert blue > green > red > 70
    red, green, _ = brightest(ISLAND[0] - 0.0002, ISLAND[1])
    assert red > 1.5 * green
    expect(page.locator("#legend .key")).to_have_text(["Streets", "No-go zones", "Bounds"])


def test_the_editor_shows_solves_and_keeps_its_ground(browser, cli, tmp_path):
    put_ground(tmp_path)
    files = {name: read_input(file) for name, file in GROUND.items()}
    options = chosen(JobOptions, {**files, "zones": (files["zones"],), "tiles": "none"})
    app = editor_app(parse_game(read_input("game.csv"), options.reading), options)
    with served(app) as port, pages.watched_page(browser) as page:
        page.goto(f"http://127.0.0.1:{port}/")
        saved = download(page, "Save", tmp_path)
        ZipFile(saved).extractall("saved")
        routes = cli("solve", "game.csv", *FLAGS, "-o", "-").raw
        assert cli("solve", "saved/game.csv", "-o", "-").raw == routes
        other = (tmp_path / "saved/game.csv").rename(tmp_path / "other.csv")
        assert read_game(other) == read_game("game.csv")
        open_file(page, other)
        expect(page.locator("#messages")).to_contain_text("too is solved with town.osm")
        solve_in(page)
        assert_shows_the_ground(page)
        for name in ("kml", "geojson", "html"):
            page.get_by_label("Plan format").select_option(name)
            path = download(page, "Download plan", tmp_path)
            command = cli("solve", "other.csv", *FLAGS, "--tiles", "none", "-o", "-", "--to", name)
            assert path.read_bytes() == command.raw
        page.goto(path.as_uri())
        assert_shows_the_ground(page)
