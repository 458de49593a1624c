"""A Background as the plain data that the player draws."""

import math
from typing import Any

from pacroute.formats.background import NO_TILES, Background, BackgroundImage
from pacroute.formats.html.page import data_url

OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

# An image is linear in degrees and the screen is not, so it is laid down in cells that are
# small enough to be flat.
_CELL_HEIGHT_DEG, _MOST_ROWS = 0.02, 64
_CELL_WIDTH_DEG, _MOST_COLUMNS = 2.0, 36


def backdrop_of(background: Background) -> dict[str, Any]:
    """The tiles' address, the credit and the image; None for what there is not."""
    image = background.image
    tiles = background.tiles or (NO_TILES if image else OPENSTREETMAP)
    return {
        "tiles": None if tiles == NO_TILES else tiles,
        "attribution": background.attribution,
        "image": image and {"url": data_url(image.media_type(), image.data), "mesh": _mesh(image)},
    }


def _mesh(image: BackgroundImage) -> list[list[tuple[float, float]]]:
    """The (lat, lon) of the cells' corners, row by row from the top."""
    height_deg = image.top_left.lat - image.bottom_right.lat
    width_deg = (image.bottom_right.lon - image.top_left.lon) % 360 or 360
    rows = min(math.ceil(height_deg / _CELL_HEIGHT_DEG), _MOST_ROWS)
    columns = min(math.ceil(width_deg / _CELL_WIDTH_DEG), _MOST_COLUMNS)
    cells = image.as_map(columns, rows)
    corners = [[cells.to_position((x, y)) for x in range(columns + 1)] for y in range(rows + 1)]
    return [[(corner.lat, corner.lon) for corner in row] for row in corners]
