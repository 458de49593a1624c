"""From a feature's polygons to zones."""

from dataclasses import replace
from typing import Any

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.points import Position
from pacroute.model.obstacles import Box, Zone
from pacroute.model.pieces import WEIGHT
from pacroute.records.features import Feature, Vertex, keys_with_role
from pacroute.records.flatten import BOX
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.mappings import cell_text
from pacroute.records.names import LOOSE, extra_name
from pacroute.records.projection import Projection
from pacroute.settings.table import ReadOptions

_SAME_CORNER_DEG = 1e-9  # other programs round the last digits


class ZoneReader:
    """Makes zones of one file's features. Heights are dropped: a zone blocks at every altitude."""

    def __init__(self, file: str, options: ReadOptions) -> None:
        self._file, self._swap = file, options.swap_lat_lon
        self._projection = Projection(options.crs) if options.crs else None

    def zones(self, feature: Feature) -> list[Zone]:
        """One for each polygon, all with the feature's name."""
        cells = {key: text for key, cell in feature.cells.items() if (text := cell_text(cell))}
        for key in keys_with_role(cells, "type"):
            if kind_of(cells[key]) == Kind.BOX:
                del cells[key]
        name = _take_name(feature, cells)
        try:
            polygons = [[self._corners(ring) for ring in rings] for rings in feature.polygons]
        except PacrouteError as error:
            error.message = f"Zone {quoted(name)}: {error.message}" if name else error.message
            raise error.at(line=feature.line) from None
        place: dict[str, Any] = {"id": name, "line": feature.line, "file": self._file}
        if box := _box(cells.get(BOX)):
            del cells[BOX]
        extra = {extra_name(key): text for key, text in cells.items()}
        drawn = [Zone(outline=each[0], holes=each[1:], extra=extra, **place) for each in polygons]
        if box:
            boxed = replace(Zone.from_box(**box._asdict(), **place), extra=extra)
            if not drawn or _is_as_drawn(boxed, drawn):
                return [boxed]
        return drawn

    def _corners(self, ring: list[Vertex]) -> list[Position]:
        east, north = np.reshape([(vertex.x, vertex.y) for vertex in ring], (-1, 2)).T
        if self._swap:
            east, north = north, east
        if self._projection:
            north, east = self._projection.to_lat_lon(north=north, east=east)
        return [Position(lat=lat, lon=lon) for lat, lon in zip(north, east, strict=True)]


def is_area(feature: Feature) -> bool:
    """Whether it has a polygon, or is one of our boxes that has no area to draw."""
    is_bare = not (feature.points or feature.unused)
    return bool(feature.polygons) or (is_bare and _box(feature.cells.get(BOX)) is not None)


def _take_name(feature: Feature, cells: dict[str, str]) -> str:
    if feature.name:
        return feature.name
    keys = keys_with_role(cells, "id") + keys_with_role(cells, "name", LOOSE)
    return cells.pop(keys[0]) if keys else feature.file_id


def _box(cell: object) -> Box | None:
    """The `B` row that a cell holds, if it holds one."""
    try:
        lat, lon, alt, far_lat, far_lon, far_alt, weight = map(float, str(cell).split(","))
        corner = Position(lat=lat, lon=lon, alt=alt)
        return Box(corner, Position(lat=far_lat, lon=far_lon, alt=far_alt), WEIGHT.checked(weight))
    except (ValueError, PacrouteError):
        return None


def _is_as_drawn(box: Zone, drawn: list[Zone]) -> bool:
    """Once somebody has redrawn the polygon, it is the polygon that counts."""
    from shapely import MultiPolygon  # a game of pins alone needs no Shapely

    shape = MultiPolygon([part for zone in drawn for part in zone.shape.geoms])
    return bool(shape.normalize().equals_exact(box.shape.normalize(), _SAME_CORNER_DEG))
