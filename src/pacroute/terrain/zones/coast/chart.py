"""The land in one window, as far as it matters to ways between some places.

All beyond the window counts as water. So no real way is shorter than the chart's, and one that
stays in the window is the real one.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.polygons import Shapes, part_in_box, polygons_of
from pacroute.geometry.sphere import direction
from pacroute.model.arrays import Bools, Indices
from pacroute.terrain.zones.area import DETAIL_DEG, narrow_gaps, plugs_for
from pacroute.terrain.zones.coast.bays import filled
from pacroute.terrain.zones.coast.margins import with_margin
from pacroute.terrain.zones.coast.window import Window, too_wide
from pacroute.terrain.zones.crossings import fewest_crossings
from pacroute.terrain.zones.edges import (
    METRES_PER_DEG,
    MOST_CHARTED_CORNERS,
    MOST_CHARTED_POINTS,
    require_few_corners,
)

INSET_DEG = 1e-9  # far above rounding errors, so that grazing a corner is never a close call
_LONGEST_EDGE_DEG = 0.009  # it strays from the line of sight by less than WALL_SAG_DEG
_NARROWEST_GAP_DEG = 1e-6  # wider than the probes that Shore holds out to both sides of a leg
_MOST_POINTS = 5_000_000


class Chart:
    """`land` includes the clearance. `places` are directions."""

    def __init__(
        self,
        shapes: Sequence[shapely.MultiPolygon],
        clearance_m: float,
        window: Window,
        places: Floats,
    ) -> None:
        self.window = window
        margin_deg = window.stretch * clearance_m / METRES_PER_DEG
        # A place may be this deep in `land` though it is free: arcs are drawn on their outside.
        self._rim_deg = 0.01 * margin_deg + window.stretch * _NARROWEST_GAP_DEG
        sheet = window.padded(1.5 * margin_deg + 10 * _NARROWEST_GAP_DEG)
        land = _merged(_projected(shapes, sheet), sheet, window.flat(places), margin_deg)
        if clearance_m and not land.is_empty:
            land = _tidied(with_margin(land, window, clearance_m))
        if not land.is_empty:
            land = _tidied(
                shapely.union_all([land, *plugs_for(narrow_gaps(land, _NARROWEST_GAP_DEG))])
            )
        self.land = land
        self.core = land.buffer(-INSET_DEG, quad_segs=1)
        shapely.prepare(self.core)
        self._waters = np.array(polygons_of(window.box - land), dtype=object)
        self._water_tree = shapely.STRtree(self._waters)
        shapely.prepare(self._waters)

    def serves(self, points: Floats) -> Bools:
        """Which other places it is right for: those in the window, and in no filled bay."""
        is_served = self.window.shows(points)
        flat = self.window.flat(points[is_served])
        is_served[is_served] = np.hypot(*(self.afloat(flat) - flat).T) <= self._rim_deg
        return is_served & bool(len(self._waters))

    def afloat(self, flat: Floats) -> Floats:
        """The same points, but for those on land, which are moved to the nearest water."""
        aground = np.flatnonzero(shapely.intersects_xy(self.core, *flat.T))
        if not (len(aground) and len(self._waters)):
            return flat
        waters = self._waters[self.waters_of(flat[aground])]
        moved = flat.copy()
        lines = shapely.shortest_line(waters, shapely.points(flat[aground]))
        moved[aground] = shapely.get_coordinates(lines)[::2]
        return moved

    def waters_of(self, flat: Floats) -> Indices:
        """A number for each point, shared by those that a way inside the window joins."""
        if not len(self._waters):
            return np.arange(len(flat))
        points, waters = shapely.points(flat), np.full(len(flat), -1)
        point, water = self._water_tree.query(points)
        is_in = shapely.intersects(self._waters[water], points[point])
        waters[point[is_in]] = water[is_in]
        waters[waters < 0] = self._water_tree.nearest(points[waters < 0])
        return waters

    def sides_in_doubt(self, flat: Floats) -> Bools:
        """Where to widen the window, if waters that are apart in it may be joined beyond it."""
        if not len(self._waters):
            return np.zeros(4, dtype=bool)
        waters = np.unique(self.waters_of(flat))
        waters = waters[self._open_sides[waters].any(axis=1)]
        if len(waters) < 2:
            return np.zeros(4, dtype=bool)
        sides: Bools = self._open_sides[waters[np.argmin(shapely.area(self._waters[waters]))]]
        return sides

    def fence_between(self, flat: Floats) -> Floats:
        """The point nearest to the first of two, on the shore that encloses only one of them."""
        here, there = shapely.points(flat)
        for water in self._waters[self.waters_of(flat)] if len(self._waters) else ():
            yard = shapely.Polygon(water.exterior)
            is_closed = self.window.box.contains_properly(yard)
            if is_closed and not shapely.dwithin(yard, [here, there], self._rim_deg).all():
                return np.array(shapely.shortest_line(water.exterior, here).coords[:1])
        return flat[:1]

    @cached_property
    def _open_sides(self) -> Bools:
        """For each water, the window's sides that it reaches."""
        return np.asarray(np.abs(shapely.bounds(self._waters) - self.window.sides) < INSET_DEG)


def _projected(shapes: Sequence[shapely.MultiPolygon], sheet: Window) -> Shapes:
    """The polygons that reach into the sheet, cut off a little beyond it."""
    west, south, east, north = box = sheet.box_in_degrees()
    laps = [shapely.box(west + lap, south, east + lap, north) for lap in (-360, 0, 360)]
    near = np.unique(shapely.STRtree(shapes).query(laps)[1])
    parts = shapely.get_parts(np.array([part_in_box(shapes[at], *box) for at in near], object))
    require_few_corners(int(shapely.length(parts).sum() / _LONGEST_EDGE_DEG), _MOST_POINTS)
    if shapely.get_num_coordinates(parts).sum() < MOST_CHARTED_CORNERS:
        _require_few_crossings(parts)  # now, before a lattice's long edges are divided

    def flat(lon_lat: Floats) -> Floats:
        points = direction(lon_lat[:, 1], lon_lat[:, 0])
        if (points @ sheet.axes[2] <= 0).any():
            raise too_wide()
        return sheet.flat(points)

    projected: Shapes = shapely.transform(shapely.segmentize(parts, _LONGEST_EDGE_DEG), flat)
    return projected


def _merged(parts: Shapes, sheet: Window, places: Floats, margin_deg: float) -> shapely.Geometry:
    if not len(parts):
        return shapely.MultiPolygon()
    land = filled(parts, places, margin_deg)
    _require_few_crossings(land)
    merged = shapely.get_parts(shapely.orient_polygons(shapely.union_all(land)))
    if len(merged) < len(shapely.get_parts(land)):  # together they make new bays and lakes
        merged = filled(merged, places, margin_deg)
    return _tidied(shapely.union_all(merged) & sheet.box)


def _require_few_crossings(land: Shapes) -> None:
    if len(land) > 1:
        require_few_corners(fewest_crossings(land, 0), MOST_CHARTED_CORNERS)


def _tidied(land: shapely.Geometry) -> shapely.Geometry:
    land = shapely.simplify(shapely.MultiPolygon(polygons_of(land)), DETAIL_DEG)
    require_few_corners(shapely.get_num_coordinates(land), MOST_CHARTED_POINTS)
    return land
