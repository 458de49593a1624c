import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.batches import HEADER, put

RED, GREEN, BLUE = (200, 0, 0), (0, 120, 0), (0, 0, 200)


def site(format, **options):
    """Green, but for a red north-west quarter and a blue south-east one."""
    image, stream = Image.new("RGB", (64, 64), GREEN), io.BytesIO()
    image.paste(RED, (0, 0, 32, 32))
    image.paste(BLUE, (32, 32, 64, 64))
    image.save(stream, format, **options)
    return stream.getvalue()


@pytest.fixture
def solve(cli):
    """A game on the equator, across the date line, with an image in its middle."""
    put("game.csv", HEADER + "P,Ana,0.02,179.98,0,9,0\nP,Bo,-0.02,-179.98,0,9,0\nF,a,0.02,179.98\n")

    def run(data, output, top_left="0.01,179.99", bottom_right="-0.01,-179.99"):
        Path("site").write_bytes(data)
        corners = f"--top-left={top_left}", f"--bottom-right={bottom_right}"
        return cli("solve", "game.csv", "--image", "site", *corners, "-o", output)

    return run


def box_of(pixels, color):
    rows, columns = np.nonzero(np.abs(pixels - color).max(axis=2) < 12)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


@pytest.mark.parametrize("output", ["a.png", "a.gif"])
def test_the_image_is_drawn_in_its_place(solve, output):
    assert solve(site("png"), output)[::2] == (0, "")
    pixels = np.asarray(Image.open(output).convert("RGB"), int)
    red, blue, ground = (box_of(pixels, color) for color in (RED, BLUE, (0x1B, 0x23, 0x30)))
    assert red[2:] == pytest.approx(blue[:2], abs=8)
    assert ground[0] < red[0]
    map_px = {"a.png": 140, "a.gif": 110}[output] * 388 / 72
    assert blue[2:] - red[:2] == pytest.approx([map_px / 1.16 / 2] * 2, rel=0.02)


def test_an_svg_holds_it(solve):
    solve(site("jpeg"), "a.svg")
    (held,) = re.findall(r'base64,([^"]+)"', Path("a.svg").read_text())
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(held))).convert("RGB"), int)
    assert box_of(pixels, RED)[0] < box_of(pixels, BLUE)[0]


@pytest.mark.parametrize("format", ["png", "jpeg", "gif", "webp"])
def test_an_image_that_is_cut_short_is_refused(solve, format):
    data = site(format, **{"comment": b"\xff\xd9"} if format == "jpeg" else {})
    assert solve(data, "a.html")[::2] == (0, "")
    result = solve(data[:-20], "a.html")
    assert (result.code, "cut short" in result.err) == (1, True)


def test_a_picture_refuses_a_damaged_image(solve):
    result = solve(site("png").replace(b"IDAT", b"IDAT\0\0\0"), "a.png")
    assert (result.code, "damaged" in result.err) == (1, True)


def test_corners_that_miss_the_game_are_reported(solve):
    assert "east and west" in solve(site("png"), "a.html", "0.01,-179.99", "-0.01,179.99").err
    assert "east and west" in solve(site("png"), "a.html", "48.6,11.3", "48.5,11.2").err
    assert "[image-elsewhere]" in solve(site("png"), "a.html", "40,-150", "-40,150").err
    assert solve(site("png"), "a.html", "80,30", "-80,29").err == ""  # a map round the Pacific
