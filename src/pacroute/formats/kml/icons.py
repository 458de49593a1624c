"""The Pacman and the fruit, drawn in white with a dark rim so that a style can tint them."""

import base64
import struct
import zlib
from collections.abc import Callable
from functools import cache
from typing import Literal, get_args

import numpy as np

from pacroute.geometry.geodesic import Floats

IconName = Literal["pacman", "fruit"]
ICON_NAMES: tuple[IconName, ...] = get_args(IconName)
IconAddress = Callable[[IconName], str]

_SIZE_PX = 48
_RIM_PX = 2.5
_RIM_GREY = 24


def embedded_address(name: IconName) -> str:
    """For a plain KML, which must not depend on any other file or server."""
    return "data:image/png;base64," + base64.b64encode(icon_png(name)).decode()


def archive_address(name: IconName) -> str:
    """The icon's path inside a KMZ."""
    return f"icons/{name}.png"


@cache
def icon_png(name: IconName) -> bytes:
    """The icon as a PNG file."""
    y, x = np.mgrid[1 : -1 : _SIZE_PX * 1j, -1 : 1 : _SIZE_PX * 1j]
    depth_px = {"pacman": _pacman, "fruit": _fruit}[name](x, y) * _SIZE_PX / 2
    grey = _RIM_GREY + (255 - _RIM_GREY) * np.clip(depth_px + 0.5, 0, 1)
    alpha = 255 * np.clip(depth_px + _RIM_PX + 0.5, 0, 1)
    return _png(np.dstack((grey, grey, grey, alpha)))


# A shape gives each point's depth inside it, negative outside, on a square from -1 to 1.


def _pacman(x: Floats, y: Floats) -> Floats:
    outside_mouth = 0.82 * np.abs(y) - 0.57 * (x + 0.15)
    body = np.minimum(_disc(x, y, 0.86), outside_mouth)
    return np.minimum(body, -_disc(x + 0.05, y - 0.48, 0.11))


def _fruit(x: Floats, y: Floats) -> Floats:
    lobes = np.maximum(_disc(x - 0.17, y + 0.22, 0.62), _disc(x + 0.17, y + 0.22, 0.62))
    leaf = np.minimum(_disc(x - 0.46, y - 0.44, 0.42), _disc(x - 0.1, y - 0.9, 0.42))
    return np.maximum(lobes, leaf)


def _disc(x: Floats, y: Floats, radius: float) -> Floats:
    return radius - np.hypot(x, y)


def _png(rgba: Floats) -> bytes:
    rows = b"".join(b"\0" + row.tobytes() for row in np.rint(rgba).astype(np.uint8))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", _SIZE_PX, _SIZE_PX, 8, 6, 0, 0, 0),  # 8-bit RGBA
        b"IDAT" + zlib.compress(rows, 9),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
