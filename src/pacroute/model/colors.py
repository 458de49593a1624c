"""The Pacmans' colours: the same for the same index, however many Pacmans there are."""

from functools import cache
from itertools import product

import numpy as np

from pacroute.geometry.geodesic import Floats

FRUIT_COLOR = "#ff5a4d"
"""For a fruit that nobody eats; an eaten one takes its Pacman's colour."""

_FIRST_COLORS = ("#ffd21e", "#1ec3ff", "#ff4bb4", "#5af05a", "#ff781e", "#a587ff")
_CHANNEL_LEVELS = range(0, 256, 15)

# Satellite imagery is dark and dull, so a route must be light and vivid (in Oklab).
_LOWEST_LIGHTNESS = 0.64
_LOWEST_CHROMA = 0.09
_LOWEST_BRIGHTEST_CHANNEL = 210

# Björn Ottosson's Oklab, in which distance follows perceived difference.
_LINEAR_RGB_TO_CONES = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
_CONES_TO_OKLAB = (
    (0.2104542553, 0.7936177850, -0.0040720468),
    (1.9779984951, -2.4285922050, 0.4505937099),
    (0.0259040371, 0.7827717662, -0.8086757660),
)


@cache
def pacman_colors(count: int) -> tuple[str, ...]:
    """`count` colours as `#rrggbb`, each as unlike the earlier ones as a legible colour can be."""
    colors = list(_FIRST_COLORS[:count])
    if count > len(colors):
        rgb, oklab = _legible_colors()
        chosen = _oklab(np.array([list(bytes.fromhex(color[1:])) for color in colors]))
        gaps = np.linalg.norm(oklab[:, None] - chosen, axis=2).min(axis=1)
        while len(colors) < count and gaps.max() > 0:
            farthest = gaps.argmax()
            colors.append("#" + bytes(rgb[farthest].tolist()).hex())
            gaps = np.minimum(gaps, np.linalg.norm(oklab - oklab[farthest], axis=1))
    return tuple(colors[index % len(colors)] for index in range(count))


def _legible_colors() -> tuple[Floats, Floats]:
    rgb = np.array(list(product(_CHANNEL_LEVELS, repeat=3)))
    oklab = _oklab(rgb)
    legible = (
        (oklab[:, 0] >= _LOWEST_LIGHTNESS)
        & (np.hypot(oklab[:, 1], oklab[:, 2]) >= _LOWEST_CHROMA)
        & (rgb.max(axis=1) >= _LOWEST_BRIGHTEST_CHANNEL)
    )
    return rgb[legible], oklab[legible]


def _oklab(rgb: Floats) -> Floats:
    srgb = rgb / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    cones = np.cbrt(linear @ np.transpose(_LINEAR_RGB_TO_CONES))
    oklab: Floats = cones @ np.transpose(_CONES_TO_OKLAB)
    return oklab
