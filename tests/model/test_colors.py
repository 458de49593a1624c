import math
import re
from itertools import combinations

from pacroute.model.colors import pacman_colors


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
