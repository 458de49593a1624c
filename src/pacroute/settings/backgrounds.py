"""What users give as a background: an address of tiles, or an image and its corners."""

import re

from pacroute.errors import PacrouteError
from pacroute.geometry.points import Position
from pacroute.settings.values import InputFile

NO_TILES = "none"

_TILE_URL = re.compile(r"https?://[^\s/]+/\S+")
_TILE_PLACEHOLDERS = {"z", "x", "y", "-y", "s", "r"}
_OSM_HOST = r"https?://((?:[^/]+\.)?(?:openstreetmap|osm)\.{})\.?(?::[0-9]+)?/"
_OSM_OWN = re.compile(_OSM_HOST.format("(?:org|com|net)"), re.IGNORECASE)
_OSM_OF_ANY_COUNTRY = re.compile(_OSM_HOST.format("[a-z]+"), re.IGNORECASE)

_IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"
_FLATTEST_BAND = 20  # of an image that goes over half way round the globe: width to height


def tile_address(url: str) -> str:
    """A template that Leaflet can fill in, or NO_TILES. OpenStreetMap's policy demands https."""
    names = set(re.findall(r"\{([^{}]*)\}", url))
    is_complete = {"z", "x"} <= names and not names.isdisjoint({"y", "-y"})
    if url == NO_TILES or (
        _TILE_URL.fullmatch(url) and is_complete and names <= _TILE_PLACEHOLDERS
    ):
        return _OSM_OWN.sub(r"https://\1/", url, count=1) if is_osm_server(url) else url
    raise ValueError(
        "none, or an http(s) address with {z}, {x} and {y}, "
        "such as https://tiles.example.org/{z}/{x}/{y}.png"
    )


def is_osm_server(url: str) -> bool:
    """Whether the usage policy of OpenStreetMap's own servers holds for these tiles."""
    return bool(_OSM_OWN.match(url))


def shows_osm(url: str) -> bool:
    """Whether these tiles need OpenStreetMap's credit, as those of its local chapters do too."""
    return bool(_OSM_OF_ANY_COUNTRY.match(url))


def image_type(image: InputFile) -> str:
    """The media type of an image that is whole."""
    for media_type, signature in _IMAGE_SIGNATURES.items():
        if re.match(signature, image.data):
            if _has_its_end(image.data, media_type):
                return media_type
            message = "This image is cut short. Copy or export it again."
            raise PacrouteError("bad-image", message, image.file)
    message = "This is no image that a browser shows. Give a PNG, JPEG, GIF or WebP file."
    raise PacrouteError("bad-image", message, image.file)


def _has_its_end(data: bytes, media_type: str) -> bool:
    """A replay needs no Pillow, so this cannot decode the image."""
    match media_type:
        case "image/png":
            return b"\0\0\0\0IEND" in data
        case "image/gif":
            return data.rstrip(b"\0\r\n").endswith(b"\0;")
        case "image/webp":
            return len(data) >= 8 + int.from_bytes(data[4:8], "little")
    at = 2  # past the headers, where a thumbnail has an end of its own
    while data.startswith(b"\xff", at) and not data.startswith((_JPEG_SCAN, b"\xff\xff"), at):
        at += 2 + int.from_bytes(data[at + 2 : at + 4], "big")
    return data.find(_JPEG_END, at) >= 0


def refuse_swapped_sides(top_left: Position, bottom_right: Position) -> None:
    """With east and west swapped, an image would be a thread round the rest of the globe."""
    width_deg = (bottom_right.lon - top_left.lon) % 360
    if width_deg > max(180, _FLATTEST_BAND * (top_left.lat - bottom_right.lat)):
        raise PacrouteError(
            "bad-map",
            f"The image would reach {width_deg:.6g} degrees round the globe, so east and west "
            "seem swapped. Give north-west, then south-east.",
        )
