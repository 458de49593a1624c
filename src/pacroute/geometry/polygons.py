"""Polygons in the plane of longitude (x) and latitude (y), anywhere on Earth."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon

from pacroute.geometry.geodesic import Floats

Shapes = NDArray[np.object_]
Ring = Floats
"""Rows of (lon, lat), without a closing repeat."""

_SEAM_DEG = 1e-7
_FEWEST_CORNERS_OF_A_TANGLE, _SAMPLED_PAIRS, _MOST_SAMPLED_CROSSINGS = 500, 20_000, 20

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
    points = np.vstack((ring, ring[0]))
    if np.ptp(ring[:, 0]) < 180:
        return points + 0.0  # with no negative zero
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


class Flaw(NamedTuple):
    """What makes rings no polygon. `fault` is the rest of a sentence, with the remedy."""

    fault: str
    edges: shapely.Geometry


def shape_and_flaw(outline: Ring, holes: Sequence[Ring]) -> tuple[MultiPolygon, Flaw | None]:
    """The area of these rings, cut at the date line. With a flaw, it is all that they enclose."""
    thin = [ring for ring in (outline, *holes) if not _has_three_corners(ring)]
    if thin:
        fault = "has a ring of fewer than three corners. Give at least three different ones."
        flaw = Flaw(fault, shapely.MultiPoint(np.vstack(thin)))
        if thin[0] is outline:
            return MultiPolygon(), flaw
        return shape_and_flaw(outline, list(filter(_has_three_corners, holes)))[0], flaw
    polygon = unwrapped_polygon(outline, holes)
    if (crossing := _place_of_a_tangle(polygon)) is not None:
        hull = polygon.convex_hull
        return cut_at_date_line(hull), Flaw(_fault_at("crosses itself", *crossing), hull)
    if polygon.is_valid:
        return cut_at_date_line(polygon), None
    mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    return cut_at_date_line(mended), _flaw_of(polygon)


def _has_three_corners(ring: Ring) -> bool:
    return any(len(set(map(tuple, some.tolist()))) > 2 for some in (ring[:3], ring))


def _flaw_of(polygon: Polygon) -> Flaw:
    if not polygon.convex_hull.area:
        fault = (
            "has no area. Give corners that are not all on one line, and edges that span less "
            "than 180 degrees of longitude."
        )
        return Flaw(fault, polygon.convex_hull)
    reason, lon, lat = re.split(r"\[| (?=\S+$)", shapely.is_valid_reason(polygon).rstrip("]"))
    fault = _fault_at(_FAULTS.get(reason, "crosses itself"), float(lon), float(lat))
    edges, spot = _edges_of(polygon), np.array((float(lon), float(lat)))
    is_there = (edges.min(axis=1) - _SEAM_DEG < spot) & (spot < edges.max(axis=1) + _SEAM_DEG)
    return Flaw(fault, shapely.MultiLineString(list(edges[is_there.all(axis=1)])))


def _fault_at(fault: str, lon: float, lat: float) -> str:
    return (
        f"{fault} at latitude {lat:.7f}, longitude {math.remainder(lon, 360):.7f}. "
        "Redraw it there, or split it into two zones."
    )


def _edges_of(polygon: Polygon) -> Floats:
    points, ring = shapely.get_coordinates(shapely.get_rings(polygon), return_index=True)
    edges: Floats = np.stack((points[:-1], points[1:]), axis=1)[ring[:-1] == ring[1:]]
    return edges


def _place_of_a_tangle(polygon: Polygon) -> Floats | None:
    """One crossing, if a sample shows so many that checking or mending it would take gigabytes."""
    if shapely.get_num_coordinates(polygon) < _FEWEST_CORNERS_OF_A_TANGLE:
        return None
    edges = _edges_of(polygon)
    edges = edges[(edges[:, 0] != edges[:, 1]).any(axis=1)]
    a, b = np.random.default_rng(0).integers(len(edges), size=(2, min(len(edges), _SAMPLED_PAIRS)))
    overlap = (edges[a].min(axis=1) <= edges[b].max(axis=1)) & (
        edges[b].min(axis=1) <= edges[a].max(axis=1)
    )
    is_likely = overlap.all(axis=1) & (abs(a - b) > 1)
    met = shapely.intersection(*(shapely.linestrings(edges[side[is_likely]]) for side in (a, b)))
    met = met[~shapely.is_empty(met)]
    return shapely.get_coordinates(met)[0] if len(met) > _MOST_SAMPLED_CROSSINGS else None


def all_but(areas: Sequence[MultiPolygon]) -> MultiPolygon:
    """The rest of the map. No seam is left where the areas touch, or all but do."""
    merged = shapely.union_all(areas)
    if len(areas) > 1:
        merged |= merged.buffer(_SEAM_DEG, join_style="mitre").buffer(
            -_SEAM_DEG, join_style="mitre"
        )
    return cut_at_date_line(shapely.box(-180, -90, 180, 90) - merged)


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
    west, east = (-180, 180) if east - west >= 360 else (west, east)
    laps = [0, 360, -360] if west < -180 or east > 180 else [0]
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
