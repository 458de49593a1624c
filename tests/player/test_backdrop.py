from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from pacroute import Map, Position, solve
from pacroute.run.saving import render
from pacroute.settings.table import WriteOptions, chosen
from tests.support import pages
from tests.support.command import SAMPLES
from tests.support.games import game_of
from tests.support.pages import color_share, map_pixels, pixel_of

PLAN = solve(game_of([(48.5, 11.2, 2)], [(48.5, 11.204)]))
PAPER = "#f2efe9"
CLAIM_TO_BE_ONLINE = "Object.defineProperty(navigator, 'onLine', { value: true })"


@pytest.fixture
def page(own_page):
    return own_page


def answer_tiles(page, pattern):
    """Answer in the browser, in the tile server's place. Returns the list of requests."""
    asked = []

    def answer(route):
        asked.append(route.request)
        route.fulfill(body=pages.plain_png(PAPER), content_type="image/png")

    page.route(pattern, answer)
    return asked


def test_a_replay_from_disk_asks_openstreetmap_for_nothing(show, page):
    asked = answer_tiles(page, "https://tile.openstreetmap.org/**")
    show(PLAN)
    assert map_pixels(page).mean() < 40
    assert asked == []


def serve_replay(page, **options):
    replay = render(PLAN, "html", chosen(WriteOptions, options))
    page.route(
        "http://127.0.0.1/", lambda route: route.fulfill(body=replay, content_type="text/html")
    )
    page.goto("http://127.0.0.1/")


def test_an_offline_browser_asks_for_no_tiles(show, page):
    asked = answer_tiles(page, "https://tile*/**")
    page.context.set_offline(True)
    serve_replay(page)
    assert map_pixels(page).mean() < 40
    show(PLAN, tiles="https://tiles.example.org/{z}/{x}/{y}.png")
    assert map_pixels(page).mean() < 40
    assert asked == []


def test_one_failed_tile_is_all_that_openstreetmap_is_asked_for(page):
    asked = []
    page.on("request", lambda request: "openstreetmap" in request.url and asked.append(request))
    page.route("https://tile.openstreetmap.org/**", lambda route: route.fulfill(body="no image"))
    page.add_init_script(CLAIM_TO_BE_ONLINE)
    serve_replay(page)
    pages.look_at(page, Position(lat=40, lon=10), 12)
    assert map_pixels(page).mean() < 40
    assert len(asked) == 1


def test_a_served_replay_credits_openstreetmap_and_sends_a_referer(page):
    asked = answer_tiles(page, "https://tile.openstreetmap.org/**")
    page.add_init_script(CLAIM_TO_BE_ONLINE)
    serve_replay(page)
    expect(page.locator(".credit")).to_have_text("© OpenStreetMap contributors")
    assert {request.headers["referer"] for request in asked} == {"http://127.0.0.1/"}
    assert len({request.url.split("/")[3] for request in asked}) == 1  # one zoom level


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("http://tile.openstreetmap.org", "https://tile.openstreetmap.org"),
        ("http://A.Tile.OSM.org:80", "https://a.tile.osm.org"),
        ("https://tile.openstreetmap.de", "https://tile.openstreetmap.de"),
    ],
)
def test_every_name_of_openstreetmap_gets_https_and_the_credit(page, given, used):
    asked = answer_tiles(page, "**/*.png")
    page.add_init_script(CLAIM_TO_BE_ONLINE)
    serve_replay(page, tiles=given + "/{z}/{x}/{y}.png")
    expect(page.locator(".credit")).to_have_text("© OpenStreetMap contributors")
    assert {request.url.rsplit("/", 3)[0] for request in asked} == {used}


def test_a_damaged_image_is_reported_on_the_page(cli, page, tmp_path):
    (tmp_path / "site.png").write_bytes(pages.plain_png(PAPER).replace(b"IHDR", b"XXXX"))
    placing = "--top-left=52,-1", "--bottom-right=51,1"
    cli("solve", SAMPLES / "tiny.csv", "-o", "a.html", "--image", "site.png", *placing)
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".credit")).to_contain_text("damaged")


def test_a_light_route_has_a_dark_edge_on_light_tiles(show, page):
    answer_tiles(page, "http://127.0.0.1/tiles/**")
    show(PLAN, tiles="http://127.0.0.1/tiles/{z}/{x}/{y}.png")
    pages.scrub(page, PLAN.makespan - 1)
    expect(page.locator(".leaflet-tile").last).to_have_css("opacity", "1")
    x, y = map(int, pixel_of(page, Position(lat=48.5, lon=11.202)))
    across = map_pixels(page)[y - 8 : y + 9, x].mean(axis=1)
    assert min(across[0], across[-1]) > 220
    assert max(across[:8].min(), across[9:].min()) < 110


@pytest.mark.parametrize(
    ("north", "west", "south", "east"),
    [(48.51, 11.19, 48.49, 11.22), (75, 160, 35, -150)],
    ids=["a town", "across the date line"],
)
def test_an_image_lies_where_map_puts_it(cli, page, tmp_path, north, west, south, east):
    image = Image.new("RGB", (400, 400), "#ffffff")
    image.paste("#008000", (200, 200, 400, 400))
    image.save(tmp_path / "site.png")
    corners = {
        "top_left": Position(lat=north, lon=west),
        "bottom_right": Position(lat=south, lon=east),
    }
    site = Map(width=400, height=400, **corners)
    (tmp_path / "game.csv").write_text(
        f"Type,Lat,Lon,Speed,Radius\nP,{north},{west},900,0\nP,{south},{east},900,0\nF,{north},{west}\n"
    )
    placing = ("--top-left", f"{north},{west}", "--bottom-right", f"{south},{east}")
    assert cli("solve", "game.csv", "-o", "a.html", "--image", "site.png", *placing).code == 0
    page.goto((tmp_path / "a.html").as_uri())
    pixels = map_pixels(page)
    for spot, color in {
        (206, 206): "#008000",
        (194, 206): "#ffffff",
        (206, 194): "#ffffff",
    }.items():
        assert color_share(pixels, pixel_of(page, site.to_position(spot)), color, 1.5) == 1


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        ("--tiles osm", 2, "{z}, {x} and {y}"),
        ("--tiles javascript:{z}/{x}/{y}", 2, "http(s)"),
        ("--tiles https://a.example/{z}/{x}/{y}?key={key}", 2, "http(s)"),
        ("--image site.png", 2, "Give all three"),
        ("--image gone.png --top-left 2,1 --bottom-right 1,2", 1, "no such file"),
        ("--image notes.png --top-left 2,1 --bottom-right 1,2", 1, "PNG, JPEG"),
        ("--image site.png --top-left 1,1 --bottom-right 2,2", 1, "north-west, then south-east"),
    ],
)
def test_a_bad_background_is_refused(cli, tmp_path, flags, code, words):
    (tmp_path / "site.png").write_bytes(pages.plain_png(PAPER))
    (tmp_path / "notes.png").write_text("<svg onload='alert(1)'/>")
    result = cli("solve", SAMPLES / "tiny.csv", "-o", "a.html", *flags.split())
    assert (result.code, (tmp_path / "a.html").exists()) == (code, False)
    assert words in result.err


def test_the_grid_stays_where_tiles_fail(show, page):
    show(PLAN, tiles="none")
    on_the_grid = map_pixels(page)
    page.route("http://127.0.0.1/tiles/**", lambda route: route.fulfill(body="no image"))
    with page.expect_response("http://127.0.0.1/tiles/**"):
        show(PLAN, tiles="http://127.0.0.1/tiles/{z}/{x}/{y}.png")
    assert (map_pixels(page) == on_the_grid).all()


def test_tiles_that_end_early_are_enlarged_and_none_have_no_credit(page):
    def answer(route):
        z, x, _ = map(int, route.request.url.removesuffix(".png").split("/")[-3:])
        is_there = z == 14 and x in (8701, 8702)
        image = Image.new("RGB", (256, 256), PAPER)
        image.paste("#008000", (128, 0, 256, 256))
        image.save(stream := BytesIO(), "png")
        route.fulfill(body=stream.getvalue() if is_there else b"no image")

    page.route("http://127.0.0.1/tiles/**", answer)
    serve_replay(page, tiles="http://127.0.0.1/tiles/{z}/{x}/{y}.png", attribution="Our survey")
    middle = Position(lat=48.503, lon=8701.5 / 2**14 * 360 - 180)
    pages.look_at(page, middle, 18)
    expect(page.locator(".leaflet-tile:not(.leaflet-tile-loaded)")).to_have_count(0)
    page.wait_for_function(
        "() => [...document.querySelectorAll('.leaflet-tile')].every(it => it.style.opacity == 1)"
    )
    pixels, (x, y) = map_pixels(page), pixel_of(page, middle)
    assert (
        color_share(pixels, (x - 40, y), PAPER) == color_share(pixels, (x + 40, y), "#008000") == 1
    )
    expect(page.locator(".credit")).to_be_visible()
    pages.look_at(page, Position(lat=40, lon=10), 3)
    expect(page.locator(".credit")).to_be_hidden()


def test_an_image_over_the_pole_is_a_disc(cli, page, tmp_path):
    (tmp_path / "ice.png").write_bytes(pages.plain_png(PAPER))
    (tmp_path / "game.csv").write_text(
        "Type,Lat,Lon,Speed,Radius\nP,86,0,9,0\nP,86,180,9,0\nF,86,1\n"
    )
    placing = "--top-left=90,-180", "--bottom-right=87,180"
    assert cli("solve", "game.csv", "-o", "a.html", "--image", "ice.png", *placing).code == 0
    page.goto((tmp_path / "a.html").as_uri())
    pole, rim = (pixel_of(page, Position(lat=lat, lon=0)) for lat in (90, 87.1))
    assert color_share(map_pixels(page), pole, PAPER, rim[1] - pole[1]) > 0.999
