"""Land with its idle bays filled in, which leaves few of a real coast's corners.

A way that entered a bay with no place in it would leave by the same mouth. If the water before the
mouth is open, going straight along it is shorter. So no shortest way changes.
"""

import numpy as np
import shapely

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.polygons import Shapes
from pacroute.model.arrays import Bools, Indices
from pacroute.terrain.zones.coast.shore import stretches_of
from pacroute.terrain.zones.edges import (
    MOST_CHARTED_POINTS,
    PLANNED_DEPTH_DEG,
    first_highest,
    left_of_line,
    ranks_within,
    require_few_corners,
)

_STRAIGHT_DEG = 1e-11
_HAIR_DEG = 1e-8
_LEAST_MARGIN_DEG = 4 * PLANNED_DEPTH_DEG


def filled(land: Shapes, places: Floats, clearance_deg: float) -> Shapes:
    """Polygons in a plane, anticlockwise, for ways between these places."""
    margin_deg = clearance_deg + _LEAST_MARGIN_DEG
    place_tree = shapely.STRtree(shapely.points(places))
    rings, polygon = shapely.get_rings(land, return_index=True)
    is_needed = np.diff(polygon, prepend=-1) > 0
    lakes = np.flatnonzero(~is_needed)
    visited, _ = place_tree.query(shapely.polygons(rings[lakes]), "dwithin", margin_deg)
    is_needed[lakes[visited]] = True
    rings, polygon = rings[is_needed], polygon[is_needed]
    points, ring = _from_the_west(*shapely.get_coordinates(rings, return_index=True))
    is_kept = _Coast(points, ring, place_tree, margin_deg).kept_corners()
    # Too little is left of a sliver to make a ring.
    is_kept |= (np.bincount(ring, is_kept) < 4)[ring]
    outlines = shapely.linearrings(points[is_kept], indices=ring[is_kept])
    mended: Shapes = shapely.make_valid(
        shapely.polygons(outlines, indices=polygon), method="structure", keep_collapsed=False
    )
    return np.asarray(mended[~shapely.is_empty(mended)])


class _Coast:
    """Closed rings with land on the left. A chain is a run of their points, from `a` to `b`."""

    def __init__(
        self, points: Floats, ring: Indices, places: shapely.STRtree, margin_deg: float
    ) -> None:
        self._points, self._sizes = points, np.bincount(ring)
        self._places, self._margin_deg = places, margin_deg
        self._stretches = shapely.STRtree(stretches_of(points, ring))

    def kept_corners(self) -> Bools:
        """Split all chains, as Quickhull does, until each is one edge or a bay to fill."""
        points, lasts = self._points, np.cumsum(self._sizes) - 1
        a, b = lasts - self._sizes + 1, lasts
        splits = a + first_highest(points[:, 0], self._sizes)
        is_kept = np.zeros(len(points), dtype=bool)
        is_kept[a] = is_kept[b] = True
        while len(a):
            is_kept[splits] = True
            require_few_corners(int(np.count_nonzero(is_kept)), MOST_CHARTED_POINTS)
            a, b = np.concatenate((a, splits)), np.concatenate((splits, b))
            a, b = a[b - a > 1], b[b - a > 1]
            sizes = b - a - 1
            chain, step = ranks_within(sizes)
            inland = left_of_line(points[a[chain]], points[b[chain]], points[a[chain] + 1 + step])
            starts = np.cumsum(sizes) - sizes
            cape, cove = first_highest(-inland, sizes), first_highest(inland, sizes)
            is_bay = inland[starts + cape] > -_STRAIGHT_DEG
            is_done = is_bay & (inland[starts + cove] < _STRAIGHT_DEG)
            is_done &= (points[a] != points[b]).any(axis=1)
            bays = np.flatnonzero(is_bay & ~is_done)
            bays = bays[self._have_open_mouths(a[bays], b[bays])]
            is_done[bays[self._are_idle(a[bays], b[bays])]] = True
            splits = a + 1 + np.where(is_bay, cove, cape)
            a, b, splits = a[~is_done], b[~is_done], splits[~is_done]
        return is_kept

    def _have_open_mouths(self, a: Indices, b: Indices) -> Bools:
        """Whether a way fits before each mouth, with its clearance to both sides."""
        span = self._points[b] - self._points[a]
        width = np.hypot(*span.T)
        along = span / np.maximum(width, _HAIR_DEG)[:, None]
        seaward = along[:, ::-1] * (1, -1)
        start, end = self._points[a] + _HAIR_DEG * along, self._points[b] - _HAIR_DEG * along
        near, far = _HAIR_DEG * seaward, 2 * self._margin_deg * seaward
        fairways = np.stack((start + near, end + near, end + far, start + far), axis=1)
        is_open: Bools = width > 4 * _HAIR_DEG
        is_open[self._stretches.query(shapely.polygons(fairways), "intersects")[0]] = False
        return is_open

    def _are_idle(self, a: Indices, b: Indices) -> Bools:
        """Whether no place is in each bay, or just before it."""
        is_idle = np.ones(len(a), dtype=bool)
        if len(a):
            chain, step = ranks_within(b - a + 1)
            rims = shapely.linearrings(self._points[a[chain] + step], indices=chain)
            mouths = shapely.linestrings(np.stack((self._points[a], self._points[b]), axis=1))
            is_idle[self._places.query(shapely.polygons(rims), "dwithin", _LEAST_MARGIN_DEG)[0]] = 0
            is_idle[self._places.query(mouths, "dwithin", self._margin_deg)[0]] = False
        return is_idle


def _from_the_west(points: Floats, ring: Indices) -> tuple[Floats, Indices]:
    """The closed rings, each starting at its westernmost point, which is on its hull."""
    sizes = np.bincount(ring)
    _, step = ranks_within(sizes)
    turned = (step + first_highest(-points[:, 0], sizes)[ring]) % (sizes - 1)[ring]
    return points[np.arange(len(points)) - step + turned], ring
