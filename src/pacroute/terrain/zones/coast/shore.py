"""Whether places and legs keep off zones of any size. Only the edges near them are looked at."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats, ground_m
from pacroute.geometry.polygons import Shapes, part_in_box, shifted
from pacroute.model.arrays import Bools, Indices
from pacroute.terrain.zones.edges import (
    ALLOWED_DEPTH_DEG,
    METRES_PER_DEG,
    PLANNED_DEPTH_DEG,
    ranks_within,
)

_PLANNED_DEPTH_M = PLANNED_DEPTH_DEG * METRES_PER_DEG
_ALLOWED_DEPTH_M = ALLOWED_DEPTH_DEG * METRES_PER_DEG
_EDGES_IN_STRETCH = 32
_COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)


class Shore:
    """Shapes in degrees, neither merged nor grown: the clearance is measured to their edges."""

    def __init__(self, shapes: Sequence[shapely.MultiPolygon], clearance_m: float) -> None:
        self._clearance_m = clearance_m
        self._parts = shapely.get_parts([*shapes, *_beyond_date_line(shapes, clearance_m)])
        shapely.prepare(self._parts)
        self._part_tree = shapely.STRtree(self._parts)
        self._stretches = stretches_of(
            *shapely.get_coordinates(shapely.get_rings(self._parts), return_index=True)
        )
        self._stretch_tree = shapely.STRtree(self._stretches)

    def holds(self, lat: Floats | float, lon: Floats | float) -> Bools:
        """Which points are inside a zone or its clearance, and not merely on the edge."""
        return self._are_deep(np.column_stack((lon, lat)), _PLANNED_DEPTH_M).reshape(np.shape(lat))

    def forbids_places(self, lat: Floats, lon: Floats) -> Bools:
        """Which points no route may pass."""
        return self._are_deep(np.column_stack((lon, lat)), _ALLOWED_DEPTH_M)

    def may_meet(self, lines: Shapes, margins_deg: Floats) -> Bools:
        """Which lines need a closer look. All the others are clear by their margins."""
        meets = self._covers(shapely.get_coordinates(shapely.get_point(lines, 0)))
        near_deg = margins_deg + reach_deg(lines, self._clearance_m)
        meets[self._stretch_tree.query(lines, "dwithin", near_deg)[0]] = True
        return meets

    def comes_near(self, hull: shapely.Geometry, margin_deg: float, ends: Floats) -> bool:
        """Whether a plan may not use all of a convex shape and its margin."""
        if margin_deg > PLANNED_DEPTH_DEG / 100:
            hull = hull.buffer(margin_deg, quad_segs=2)
        if not isinstance(hull, shapely.Polygon):
            return bool(len(self._trespasses(shapely.linestrings(ends), ends, _PLANNED_DEPTH_M)))
        return bool(
            len(self._trespasses(hull.exterior, ends, _PLANNED_DEPTH_M))
            or (
                margin_deg > PLANNED_DEPTH_DEG / 100
                and len(self._stretch_tree.query(hull.buffer(-PLANNED_DEPTH_DEG), "contains"))
            )
        )

    def forbids(self, drawing: shapely.Geometry, ends: Floats) -> bool:
        """Whether no route may take this line."""
        return bool(len(self._trespasses(drawing, ends, _ALLOWED_DEPTH_M)))

    def trespass_of(self, drawing: shapely.Geometry) -> shapely.Geometry:
        """Some places at which a line is forbidden."""
        ends = shapely.get_coordinates(drawing)[[0, -1]]
        return shapely.MultiPoint(self._trespasses(drawing, ends, _ALLOWED_DEPTH_M))

    def _covers(self, points: Floats) -> Bools:
        point, part = self._part_tree.query(shapely.points(points))
        is_covered = np.zeros(len(points), dtype=bool)
        is_covered[point[shapely.intersects_xy(self._parts[part], *points[point].T)]] = True
        return is_covered

    def _are_deep(self, points: Floats, depth_m: float) -> Bools:
        is_deep = self._covers(points)
        if self._clearance_m > depth_m:
            free = np.flatnonzero(~is_deep)
            near, _ = self._nearer_than(shapely.points(points[free]), self._clearance_m - depth_m)
            is_deep[free[near]] = True
            return is_deep
        for heading in _COMPASS:
            if not is_deep.any():
                break
            is_deep[is_deep] = self._covers(_moved(points[is_deep], heading * depth_m))
        return is_deep

    def _trespasses(self, line: shapely.Geometry, ends: Floats, depth_m: float) -> Floats:
        """Rows of (lon, lat) on the line, at which it goes deeper than this."""
        if self._clearance_m <= depth_m:
            return self._with_land_on_both_sides(line, ends, depth_m)
        _, places = self._nearer_than(np.array([line]), self._clearance_m - depth_m)
        return np.vstack((ends[self._covers(ends)], places))

    def _nearer_than(self, shapes: Shapes, gap_m: float) -> tuple[Indices, Floats]:
        """For each stretch that comes so near to one of the shapes: which that is, and where."""
        shape, stretch = self._stretch_tree.query(shapes, "dwithin", reach_deg(shapes, gap_m))
        if not len(shape):
            return shape, np.empty((0, 2))
        pairs = shapes[shape], self._stretches[stretch]
        lat = shapely.get_coordinates(shapely.shortest_line(*pairs))[::2, 1]
        scales = np.column_stack((_east_scale(lat), np.ones(len(lat))))
        gaps = shapely.shortest_line(*(_scaled(each, scales) for each in pairs))
        here, there = shapely.get_coordinates(gaps).reshape(-1, 2, 2).transpose(1, 0, 2) / scales
        is_near = ground_m(*here.T[::-1], *there.T[::-1]) < gap_m
        return shape[is_near], here[is_near]

    def _with_land_on_both_sides(
        self, line: shapely.Geometry, ends: Floats, depth_m: float
    ) -> Floats:
        """The line is probed beside each corner that it passes, and between all that it meets."""
        near_deg = float(reach_deg(np.array([line]), depth_m)[0])
        near = self._stretches[self._stretch_tree.query(line, "dwithin", near_deg)]
        corners = shapely.points(shapely.get_coordinates(near))
        crossings = shapely.points(shapely.get_coordinates(shapely.intersection(near, line)))
        met = np.concatenate((corners[shapely.dwithin(line, corners, near_deg)], crossings))
        path = shapely.get_coordinates(line)
        steps = np.diff(path, axis=0)
        bends = np.append(0, np.cumsum(np.hypot(*steps.T)))
        along = np.union1d(shapely.line_locate_point(line, met), bends[[0, -1]])
        along = np.append(along[1:-1], (along[:-1] + along[1:]) / 2)
        places = np.column_stack([np.interp(along, bends, axis) for axis in path.T])
        step = steps[np.clip(np.searchsorted(bends, along) - 1, 0, len(steps) - 1)]
        east_scale = _east_scale(places[:, 1])
        left_m = 1j * depth_m * np.exp(1j * np.arctan2(step[:, 1], step[:, 0] * east_scale))
        is_deep = self._covers(_moved(places, left_m)) & self._covers(_moved(places, -left_m))
        for lon, lat in ends:  # it may begin or end in a nook
            away_deg = np.hypot((places[:, 0] - lon) * east_scale, places[:, 1] - lat)
            is_deep &= away_deg * METRES_PER_DEG > 2 * depth_m
        return np.vstack((ends[self._are_deep(ends, depth_m)], places[is_deep]))


def stretches_of(points: Floats, ring: Indices) -> Shapes:
    """Closed rings as short lines. An index of those is far smaller than one of all edges."""
    sizes = np.bincount(ring)
    ends = np.cumsum(sizes)
    owner, place = ranks_within(-(-(sizes - 1) // _EDGES_IN_STRETCH))
    firsts = (ends - sizes)[owner] + place * _EDGES_IN_STRETCH
    stretch, step = ranks_within(np.minimum(_EDGES_IN_STRETCH + 1, ends[owner] - firsts))
    lines: Shapes = shapely.linestrings(points[firsts[stretch] + step], indices=stretch)
    return lines


def _beyond_date_line(
    shapes: Sequence[shapely.MultiPolygon], clearance_m: float
) -> list[shapely.Geometry]:
    """Copies of what lies near it, for the map's other side."""
    width_deg = min(1 + 10 * clearance_m / METRES_PER_DEG, 90)
    west, _, east, _ = shapely.bounds(shapes).T
    return [
        shifted(part_in_box(shapes[index], side, -90, side + width_deg, 90), lap)
        for is_near, side, lap in (
            (west < width_deg - 180, -180, 360),
            (east > 180 - width_deg, 180 - width_deg, -360),
        )
        for index in np.flatnonzero(is_near).tolist()
    ]


def _east_scale(lat: Floats) -> Floats:
    """A degree of longitude, in degrees of latitude."""
    cos_lat = np.cos(np.radians(lat))
    scale: Floats = np.maximum(cos_lat * (1 + 0.00674 * cos_lat**2), 1e-9)
    return scale


def reach_deg(shapes: Shapes, metres: float) -> Floats:
    """So many degrees round each shape hold all that is within these metres."""
    north_deg = 1.01 * metres / METRES_PER_DEG
    highest = np.abs(shapely.bounds(shapes)[:, 1::2]).max(axis=1) + north_deg
    east_deg: Floats = north_deg / np.cos(np.minimum(np.radians(highest), math.pi / 2))
    return np.minimum(east_deg, 360)


def _moved(points: Floats, east_north_m: complex | NDArray[np.complex128]) -> Floats:
    step_deg = east_north_m / METRES_PER_DEG
    lon, lat = points.T
    return np.column_stack(
        (lon + step_deg.real / _east_scale(lat), np.clip(lat + step_deg.imag, -90, 90))
    )


def _scaled(shapes: Shapes, scales: Floats) -> Shapes:
    """Each shape by its own row of factors."""
    factors = np.repeat(scales, shapely.get_num_coordinates(shapes), axis=0)
    scaled: Shapes = shapely.transform(shapes, lambda points: points * factors)
    return scaled
