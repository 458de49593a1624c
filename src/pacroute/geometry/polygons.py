"""Polygons in the plane of longitude (x) and latitude (y), anywhere on Earth."""

import math
import re
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position

Ring = Sequence[Position]

_FAULTS = {
    "Hole lies outside shell": "has a hole outside its outline",
    "Holes are nested": "has a hole inside a hole",
    "Interior is disconnected": "is cut in two by its holes",
}


def unwrapped_polygon(outline: Ring, holes: Sequence[Ring] = ()) -> Polygon:
    """The polygon in one piece, so with longitudes beyond ±180 if it spans the date line.

    A ring that goes round the globe encloses the nearer pole.
    """
    shell = _unwrapped_ring(outline)
    middle_lon = (shell[:, 0].min() + shell[:, 0].max()) / 2
    rings = [_unwrapped_ring(hole) for hole in holes]
    for ring in rings:
        ring[:, 0] += 360 * round((middle_lon - ring[:, 0].mean()) / 360)
    return Polygon(shell, rings)


def _unwrapped_ring(ring: Ring) -> Floats:
    points = np.array([(corner.lon, corner.lat) for corner in (*ring, ring[0])])
    turns = -np.round(np.diff(points[:, 0]) / 360)
    at_pole = np.abs(points[:, 1]) == 90
    along_pole = np.flatnonzero(at_pole[:-1] & at_pole[1:])
    if len(along_pole):  # such an edge has no length, so it goes whichever way closes the ring
        turns[along_pole[0]] -= turns.sum()
    points[1:, 0] += 360 * np.cumsum(turns)
    if not turns.sum():
        return points
    pole_lat = math.copysign(90, np.trapezoid(points[:, 1], points[:, 0]) * turns.sum())
    nearest = int(np.argmax(points[:-1, 1] * pole_lat))  # from here, no edge is in the way
    lap = np.array((360 * turns.sum(), 0))
    points = np.vstack((points[nearest:-1], points[: nearest + 1] + lap))
    return np.vstack((points, (points[-1, 0], pole_lat), (points[0, 0], pole_lat)))


def polygon_fault(outline: Ring, holes: Sequence[Ring]) -> str | None:
    """What makes these rings no polygon, and the remedy: the rest of a sentence."""
    if any(len({(at.lat, at.lon) for at in ring}) < 3 for ring in (outline, *holes)):
        return "has a ring of fewer than three corners. Give at least three different ones."
    polygon = unwrapped_polygon(outline, holes)
    if polygon.is_valid:
        return None
    if not polygon.convex_hull.area:
        return (
            "has no area. Give corners that are not all on one line, and edges that span less "
            "than 180 degrees of longitude."
        )
    reason, lon, lat = re.split(r"\[| (?=\S+$)", shapely.is_valid_reason(polygon).rstrip("]"))
    return (
        f"{_FAULTS.get(reason, 'crosses itself')} at latitude {float(lat):.7f}, longitude "
        f"{math.remainder(float(lon), 360):.7f}. Redraw it there, or split it into two zones."
    )


def cut_at_date_line(area: Polygon | MultiPolygon) -> MultiPolygon:
    """An unwrapped area with every part brought within ±180, and its outlines anticlockwise."""
    if not area.area:
        return MultiPolygon()
    west, _, east, _ = area.bounds
    if west < -180 or east > 180:
        laps = range(math.floor((west + 180) / 360), math.ceil((east + 180) / 360))
        world = shapely.box(-180, -90, 180, 90)
        area = shapely.union_all(
            [part for lap in laps for part in polygons_of(shifted(area, -360 * lap) & world)]
        )
    return shapely.orient_polygons(MultiPolygon(polygons_of(area)))


def part_in_box(
    area: MultiPolygon, west: float, south: float, east: float, north: float
) -> MultiPolygon:
    """What lies in a box that may reach beyond ±180. If that is all, it is the area itself."""
    laps = [0] if east - west >= 360 else [0, *[360] * (west < -180), *[-360] * (east > 180)]
    west, east = (-180, 180) if east - west >= 360 else (west, east)
    left, bottom, right, top = area.bounds
    parts = []
    for lap in laps if bottom <= north and south <= top else ():
        if west + lap <= left and right <= east + lap and south <= bottom and top <= north:
            return area
        if west + lap <= right and left <= east + lap:
            parts += polygons_of(area & shapely.box(west + lap, south, east + lap, north))
    return shapely.orient_polygons(MultiPolygon(parts))


def shifted(area: shapely.Geometry, east_deg: float) -> shapely.Geometry:
    """The same shape, further east."""
    return shapely.transform(area, lambda points: points + np.array((east_deg, 0)))


def polygons_of(area: shapely.Geometry) -> list[Polygon]:
    """The parts that have an area, without the lines and points that clipping leaves."""
    return [part for part in shapely.get_parts(shapely.get_parts(area)) if part.area]
