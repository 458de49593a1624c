import math
import re
from itertools import combinations
from pathlib import Path

import pytest

from pacroute.model.colors import pacman_colors
from tests.support.command import SAMPLES
from tests.support.maps import survey_plan


def linear_rgb(color):
    channels = [byte / 255 for byte in bytes.fromhex(color[1:])]
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]


def cielab(color):
    r, g, b = linear_rgb(color)
    x = math.cbrt((0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505)
    y = math.cbrt(0.2126 * r + 0.7152 * g + 0.0722 * b)
    z = math.cbrt((0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.089)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def smallest_difference(colors):
    return min(math.dist(a, b) for a, b in combinations(map(cielab, colors), 2))


def test_colours_differ_to_the_eye():
    # About 2.3 is just noticeable in CIELAB.
    assert smallest_difference(pacman_colors(10)) > 25
    assert smallest_difference(pacman_colors(100)) > 6


def test_colours_stand_out_from_dark_imagery():
    assert min(cielab(color)[0] for color in pacman_colors(100)) > 50


def test_more_pacmans_change_nobodys_colour():
    many = pacman_colors(5000)
    assert all(re.fullmatch("#[0-9a-f]{6}", color) for color in many)
    assert all(pacman_colors(count) == many[:count] for count in (1, 6, 7, 100))


@pytest.mark.parametrize("typed", ["#FF6347", "ff6347", "tomato", "Tomato"])
def test_a_chosen_colour_changes_nobody_elses(typed):
    ana, ben = survey_plan(colors={"Ana": typed}).routes
    assert (ana.color, ben.color) == ("#ff6347", pacman_colors(2)[1])


@pytest.mark.parametrize(
    ("output", "spelt"),
    [
        ("a.csv", "#123456"),
        ("a.geojson", "#123456"),
        ("a.gpx", "123456"),
        ("a.kml", "ff563412"),
        ("a.svg", "#123456"),
    ],
)
def test_a_chosen_colour_holds_in_each_format(cli, output, spelt):
    cli("solve", SAMPLES / "campus.csv", "--color", "Walker=#123456", "-o", output)
    text = Path(output).read_text()
    assert spelt in text
    assert "ffd21e" not in text


@pytest.mark.parametrize(
    ("flag", "code"),
    [("Walker=reddish", "usage"), ("red", "usage"), ("Wlaker=red", "unknown-pacman")],
)
def test_a_bad_colour_is_refused(cli, flag, code):
    result = cli("solve", SAMPLES / "campus.csv", "--color", flag, "--json")
    assert result.json["error"]["code"] == code
