"""The figures and the numbered pins, drawn so that a style's colour can tint them."""

import base64
import struct
import zlib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pacroute.formats.kml.numerals import distance_to_number_px
from pacroute.geometry.geodesic import Floats

_SIZE_PX = 48
_RIM_PX = 2.5
_RIM_GREY = 24
_PIN_RADIUS, _PEN_RADIUS_PX = 0.88, 2.0
_RGBA, _PALETTE = (8, 6), (4, 3)  # PNG's bit depth and colour type

# A pin's 16 colours go from clear to ink, and on to its face. So few keep the picture small,
# and a plain KML holds it once for each Pacman.
_EDGE_STEPS, _FACE_STEPS = 5, 10

_LOWEST_LUMINANCE = 0.13  # below that, black is hard to read on a colour
_WHITE_SHARE = 0.7


class Icon(NamedTuple):
    """A PNG file, and its name in a KMZ."""

    name: str
    png: bytes


IconAddress = Callable[[Icon], str]


@lru_cache(maxsize=1024)
def embedded_address(icon: Icon) -> str:
    """For a plain KML, which must not depend on any other file or server."""
    return "data:image/png;base64," + base64.b64encode(icon.png).decode()


@lru_cache(maxsize=4096)
def light_tint(color: str) -> str:
    """The `#rrggbb` itself, or a pale shade of a dark one."""
    rgb = bytes.fromhex(color[1:])
    red, green, blue = ((channel / 255) ** 2.2 for channel in rgb)
    if 0.2126 * red + 0.7152 * green + 0.0722 * blue >= _LOWEST_LUMINANCE:
        return color
    return "#" + bytes(round(channel + _WHITE_SHARE * (255 - channel)) for channel in rgb).hex()


@cache
def figure_icon(name: Literal["pacman", "fruit", "end"]) -> Icon:
    """In white, with a dark rim."""
    depth_px = _depth_px({"pacman": _pacman, "fruit": _fruit, "end": _square}[name])
    grey = _RIM_GREY + (255 - _RIM_GREY) * _cover(depth_px)
    alpha = 255 * _cover(depth_px + _RIM_PX)
    return Icon(name, _png(_RGBA, _image_chunk(np.dstack((grey, grey, grey, alpha)))))


def pin_icon(number: int | None, color: str) -> Icon:
    """A disc, with a number of up to two digits, that has the colour under its `light_tint`."""
    return _pin_icon(number, None if light_tint(color) == color else color)


@lru_cache(maxsize=1024)
def _pin_icon(number: int | None, dark_color: str | None) -> Icon:
    name, ink, face = f"stop-{number or 'plain'}", np.zeros(3), np.ones(3)
    if dark_color:
        # A tint can only darken. So the number takes the pale tint, and the face is dimmed to
        # come out in the true colour.
        dark, pale = (list(bytes.fromhex(c[1:])) for c in (dark_color, light_tint(dark_color)))
        name, ink, face = f"{name}-{dark_color[1:]}", np.ones(3), np.divide(dark, pale)
    colors = np.vstack(([ink] * _EDGE_STEPS, np.linspace(ink, face, _FACE_STEPS + 1)))
    palette = b"PLTE" + _bytes(255 * colors)
    opacities = b"tRNS" + _bytes(np.linspace(0, 255, _EDGE_STEPS + 1))
    return Icon(name, _png(_PALETTE, palette, opacities, _pin_image(number)))


@cache
def _pin_image(number: int | None) -> bytes:
    depth_px = _depth_px(lambda x, y: _disc(x, y, _PIN_RADIUS))
    face = _cover(depth_px)
    if number:
        face *= _cover(distance_to_number_px(number, _SIZE_PX) - _PEN_RADIUS_PX)
    steps = np.rint(_EDGE_STEPS * _cover(depth_px + _RIM_PX) + _FACE_STEPS * face)
    return _image_chunk(16 * steps[:, ::2] + steps[:, 1::2])


def _depth_px(shape: Callable[[Floats, Floats], Floats]) -> Floats:
    y, x = np.mgrid[1 : -1 : _SIZE_PX * 1j, -1 : 1 : _SIZE_PX * 1j]
    return shape(x, y) * _SIZE_PX / 2


def _cover(depth_px: Floats) -> Floats:
    """The share of each pixel that is inside."""
    return np.clip(depth_px + 0.5, 0, 1)


# A shape gives each point's depth inside it, negative outside, on a square from -1 to 1.


def _pacman(x: Floats, y: Floats) -> Floats:
    outside_mouth = 0.82 * np.abs(y) - 0.57 * (x + 0.15)
    body = np.minimum(_disc(x, y, 0.86), outside_mouth)
    return np.minimum(body, -_disc(x + 0.05, y - 0.48, 0.11))


def _fruit(x: Floats, y: Floats) -> Floats:
    lobes = np.maximum(_disc(x - 0.17, y + 0.22, 0.62), _disc(x + 0.17, y + 0.22, 0.62))
    leaf = np.minimum(_disc(x - 0.46, y - 0.44, 0.42), _disc(x - 0.1, y - 0.9, 0.42))
    return np.maximum(lobes, leaf)


def _square(x: Floats, y: Floats) -> Floats:
    return 0.7 - np.maximum(np.abs(x), np.abs(y))


def _disc(x: Floats, y: Floats, radius: float) -> Floats:
    return radius - np.hypot(x, y)


def _bytes(values: ArrayLike) -> bytes:
    data: bytes = np.rint(values).astype(np.uint8).tobytes()
    return data


def _image_chunk(rows: Floats) -> bytes:
    unfiltered = np.insert(rows.reshape(_SIZE_PX, -1), 0, 0, axis=1)
    return b"IDAT" + zlib.compress(_bytes(unfiltered), 9)


def _png(pixel_format: tuple[int, int], *content: bytes) -> bytes:
    header = b"IHDR" + struct.pack(">IIBBBBB", _SIZE_PX, _SIZE_PX, *pixel_format, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, *content, b"IEND")
    )
