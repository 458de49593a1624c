"""What lies under the routes in the replay and the editor: tiles, or the user's own image."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.geometry.position import Position

if TYPE_CHECKING:
    from pacroute.geometry.map import Map

NO_TILES = "none"

_TILE_URL = re.compile(r"https?://[^\s/]+/\S+")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_KNOWN_PLACEHOLDERS = {"z", "x", "y", "-y", "s", "r"}
_IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}


@dataclass(frozen=True, kw_only=True)
class BackgroundImage:
    """A north-up image's bytes and its two corners. `file` is its name in messages."""

    file: str
    data: bytes = field(repr=False)
    top_left: Position
    bottom_right: Position

    def __post_init__(self) -> None:
        self.media_type()
        self.as_map(1, 1)

    def media_type(self) -> str:
        """The kind of image, from its first bytes."""
        for media_type, signature in _IMAGE_SIGNATURES.items():
            if re.match(signature, self.data):
                return media_type
        message = "This is no image that a browser shows. Give a PNG, JPEG, GIF or WebP file."
        raise PacrouteError("bad-image", message, self.file)

    def as_map(self, width: int, height: int) -> "Map":
        """The image as a Map of so many cells."""
        from pacroute.geometry.map import Map

        return Map(
            width=width, height=height, top_left=self.top_left, bottom_right=self.bottom_right
        )


@dataclass(frozen=True, kw_only=True)
class Background:
    """`tiles` is a URL template or `none`; by default OpenStreetMap, unless there is an image."""

    tiles: str | None = None
    attribution: str = ""
    image: BackgroundImage | None = None

    def __post_init__(self) -> None:
        if self.tiles is not None and self.tiles != NO_TILES and not _is_template(self.tiles):
            raise UsageError(
                f"--tiles is {quoted(self.tiles)}. Give none, or an http(s) address with "
                "{z}, {x} and {y}, such as https://tiles.example.org/{z}/{x}/{y}.png."
            )


def _is_template(url: str) -> bool:
    names = set(_PLACEHOLDER.findall(url))
    is_complete = {"z", "x"} <= names and not names.isdisjoint({"y", "-y"})
    return bool(_TILE_URL.fullmatch(url)) and is_complete and names <= _KNOWN_PLACEHOLDERS
