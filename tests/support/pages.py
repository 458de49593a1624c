"""Drive the replay and the editor as a user does, and read their pixels."""

import math
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
from PIL import Image

DESKTOP = {"width": 1100, "height": 700}
PHONE = {"width": 375, "height": 720}
HOSTILE_IDS = [
    "</script><script>window.hacked=1</script>",
    "<img src=x onerror=window.hacked=1>",
    "<!--<script> $data ${x}",
]

_PLAYER = """(await import(
    document.getElementById("solve") ? "editor/main.js" : "player/replay.js")).player"""


@contextmanager
def watched_page(browser, viewport=DESKTOP, **options):
    """A page that must log no error, and whose requests for outside hosts are stopped."""
    context = browser.new_context(viewport=viewport, **options)
    context.set_default_timeout(20_000)
    complaints = []

    def refuse(route):
        complaints.append(f"asked for {route.request.url}")
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: complaints.append(error.stack))
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    try:
        yield page
    finally:
        context.close()
    assert complaints == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def settle(page):
    """Wait until what was asked for has been painted."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def scrub(page, time_s):
    page.get_by_role("slider", name="Time").fill(f"{time_s:.3f}".rstrip("0").rstrip("."))
    settle(page)


def clock_s(page):
    return float(page.get_by_role("slider", name="Time").input_value())


def pixel_of(page, place):
    """Where Leaflet, not our drawing code, has a place on the map."""
    return page.evaluate(
        f"""async ([lat, lon]) => {{
            const {{ map }} = {_PLAYER}.stage;
            const turns = Math.round((map.getCenter().lng - lon) / 360);
            const at = map.project([lat, lon + 360 * turns]).subtract(map.getPixelBounds().min);
            return [at.x, at.y];
        }}""",
        [place.lat, place.lon],
    )


def look_at(page, place, zoom):
    page.evaluate(
        f"""async ([lat, lon, zoom]) =>
            void {_PLAYER}.stage.map.setView([lat, lon], zoom, {{ animate: false }})""",
        [place.lat, place.lon, zoom],
    )
    settle(page)


def map_pixels(page):
    """The map as the user sees it: rows of columns of RGB."""
    settle(page)
    shot = page.screenshot(clip=page.locator("#map").bounding_box())
    return np.array(Image.open(BytesIO(shot)).convert("RGB")).astype(int)


def color_share(pixels, at, color, radius=7):
    """How much of a disc has this `#rrggbb`."""
    rows, columns = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    disc = pixels[np.hypot(columns + 0.5 - at[0], rows + 0.5 - at[1]) <= radius]
    return (np.abs(disc - list(bytes.fromhex(color[1:]))).max(axis=1) < 20).mean()


def shows_pacman(pixels, at, color):
    """A Pacman of radius 10, less its mouth, fills this much only of a disc centred on it."""
    return color_share(pixels, at, color, radius=9) > 0.6


def plain_png(color, size=(256, 256)):
    stream = BytesIO()
    Image.new("RGB", size, color).save(stream, "png")
    return stream.getvalue()


def fits_width(page):
    """Whether nothing makes the page scroll sideways, and every visible control is within it."""
    width = page.viewport_size["width"]
    rights = page.locator("button:visible, input:visible, select:visible").evaluate_all(
        "all => all.map(control => control.getBoundingClientRect().right)"
    )
    return math.floor(max(*rights, page.evaluate("document.body.scrollWidth"))) <= width
