"""A game as things on a map: the records that GeoJSON, KML and GPX hold, and its features."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game
from pacroute.model.geo_interface import Json, area, area_style, feature, point
from pacroute.model.records.names import as_extra, extra_key
from pacroute.model.records.writing import game_to_records
from pacroute.model.zones import Zone, Zones

if TYPE_CHECKING:
    from shapely import MultiPolygon

TYPE_WORDS = {"P": "pacman", "M": "player", "F": "fruit", "G": "ghost", "B": "zone"}
GHOST_COLOR = "#c8c8c8"
BOX = "box"
"""The cell that holds a `B` row's seven numbers, so that it comes back as it was."""

STYLE_NAMES = frozenset(
    {
        "marker-color", "marker-size", "marker-symbol", "fill", "fill-opacity",
        "stroke", "stroke-opacity", "stroke-width", "styleUrl", "styleHash", "styleMapHash",
        "altitudeMode", "drawOrder", "extrude", "tessellate", "visibility",
    }
)  # fmt: skip
"""Cells in which geojson.io and GDAL say how a thing looks. Readers leave them out."""

GDAL_PREFIX = "pacroute_"
"""What GDAL puts before the names of our GPX extensions. Readers take it off."""


def pin_records(game: Game) -> Iterator[tuple[Json, str]]:
    """`game_to_records` with types as words, each with its `#rrggbb`."""
    colors = iter(pacman_colors(len(game.pacmans)))
    for record in game_to_records(game):
        kind = record["type"]
        record["type"] = TYPE_WORDS[kind]
        record = {_guarded(key): cell for key, cell in record.items()}
        yield record, {"F": FRUIT_COLOR, "G": GHOST_COLOR}.get(kind) or next(colors)


def area_records(game: Game) -> Iterator[tuple[Json, "MultiPolygon"]]:
    """Each obstacle's cells and its shape, which is empty for a box with no area."""
    if isinstance(game.obstacles, Zones):
        for zone in game.obstacles:
            yield _zone_record(zone), zone.shape
    elif game.obstacles:
        for name, shape in game.obstacles.outlines():
            yield {"type": TYPE_WORDS["B"], "id": name}, shape


def game_features(game: Game) -> Iterator[Json]:
    """The obstacles, which are drawn first, and then the pins."""
    if game.obstacles:
        for record, shape in area_records(game):
            geometry = None if shape.is_empty else area(shape)
            yield feature(geometry, {**record, **area_style(game.obstacles)})
    for record, color in pin_records(game):
        place = point(record.pop("lat"), record.pop("lon"))
        size = "small" if record["type"] == TYPE_WORDS["F"] else "large"
        yield feature(place, {**record, "marker-color": color, "marker-size": size})


def _zone_record(zone: Zone) -> Json:
    record = {"type": TYPE_WORDS["B"], "id": zone.id}
    if zone.box:
        corner, opposite, weight = zone.box
        numbers = [number for at in (corner, opposite) for number in (at.lat, at.lon, at.alt)]
        record[BOX] = ",".join(map(repr, [*numbers, weight]))
    for name, cell in zone.extra.items():
        record[as_extra(name) if name == BOX else _guarded(extra_key(name))] = cell
    return record


@lru_cache(maxsize=1024)
def _guarded(key: str) -> str:
    """A key that readers leave as it is."""
    return as_extra(key) if key in STYLE_NAMES or key.startswith(GDAL_PREFIX) else key
