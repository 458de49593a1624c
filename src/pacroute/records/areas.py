"""From a feature's polygons to zones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.obstacles import Box, Corners, Zone
from pacroute.model.pieces import WEIGHT
from pacroute.records.features import Area, keys_with_role
from pacroute.records.flatten import BOX
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.mappings import cell_text
from pacroute.records.names import LOOSE, extra_name
from pacroute.records.projection import Projection
from pacroute.settings.table import ReadOptions

_SAME_CORNER_DEG = 1e-9  # other programs round the last digits


def read_zones(
    features: Sequence[Area], file: str, options: ReadOptions, *, may_be_flawed: bool = False
) -> list[Zone]:
    """One for each polygon. Heights are dropped: a zone blocks at every altitude."""
    drawn = [(each.line, ring) for each in features for rings in each.polygons for ring in rings]
    rings = [np.column_stack(([at.x for at in ring], [at.y for at in ring])) for _, ring in drawn]
    if options.swap_lat_lon:
        rings = [ring[:, ::-1] for ring in rings]
    if options.crs and rings:
        from pacroute.records.outlines import in_degrees  # a game of pins alone needs no Shapely

        lines = np.array([line for line, _ in drawn])
        rings = in_degrees(rings, Projection(options.crs), file, lines)
    remaining = iter(rings)
    return [
        zone for feature in features for zone in _zones(feature, remaining, file, may_be_flawed)
    ]


def _zones(feature: Area, rings: Iterator[Floats], file: str, may_be_flawed: bool) -> list[Zone]:
    """A feature's zones, all with its name. It takes its own `rings`, as rows of (lon, lat)."""
    cells = {key: text for key, cell in feature.cells.items() if (text := cell_text(cell))}
    for key in keys_with_role(cells, "type"):
        if kind_of(cells[key]) == Kind.BOX:
            del cells[key]
    name = _take_name(feature, cells)
    try:
        polygons = [[Corners(next(rings)) for _ in polygon] for polygon in feature.polygons]
    except PacrouteError as error:
        error.message = f"Zone {quoted(name)}: {error.message}" if name else error.message
        raise error.at(line=feature.line) from None
    place: dict[str, Any] = {"id": name, "line": feature.line, "file": file}
    if box := _box(cells.get(BOX)):
        del cells[BOX]
    extra = {extra_name(key): text for key, text in cells.items()}
    drawn = [
        Zone(outline=each[0], holes=each[1:], extra=extra, may_be_flawed=may_be_flawed, **place)
        for each in polygons
    ]
    if box:
        boxed = replace(Zone.from_box(**box._asdict(), **place), extra=extra)
        if not drawn or _is_as_drawn(boxed, drawn):
            return [boxed]
    return drawn


def is_box(cell: object) -> bool:
    """Whether it holds a `B` row, which may have no area to draw."""
    return _box(cell) is not None


def _take_name(feature: Area, cells: dict[str, str]) -> str:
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
