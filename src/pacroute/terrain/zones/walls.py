"""The zones' edges as short walls that are straight on the globe."""

import numpy as np

from pacroute.geometry.geodesic import Floats, wrapped_deg
from pacroute.geometry.sphere import RADIUS_M, direction, dots, lat_lon, left_normals, unit
from pacroute.terrain.zones.edges import (
    MOST_CORNERS,
    MOST_WALLS,
    WALL_SAG_DEG,
    Edges,
    left_of_line,
    require_few_corners,
)

INSET_M = 1e-5  # far above rounding errors, so that grazing a corner is never a close call
_STRAIGHT_M = 1e-8
_LONGEST_WALL_DEG = 10.0
_DEEPEST_POINT_M = 0.15  # beyond what a point on an edge can lie behind its wall


class Walls:
    """Wall i runs from `points[i]` to `points[following[i]]`, with the zone on its left.

    `inset_points` and `inset_normals` describe the walls a hair inside the zones: those block the
    view. `corners` are the points that jut out, the only ones at which a shortest way turns.
    """

    def __init__(self, edges: Edges) -> None:
        edges = _straightened(edges)
        self.lat, self.lon = edges.starts[:, 1], wrapped_deg(edges.starts[:, 0])
        self.following, self.preceding = edges.following, np.argsort(edges.following)
        self.points = direction(self.lat, self.lon)
        self._normals = left_normals(self.points, self.points[self.following])
        arriving = self._normals[self.preceding]
        self._juts = dots(arriving, self.points[self.following] - self.points) > _STRAIGHT_M
        self.corners = np.flatnonzero(self._juts)
        require_few_corners(len(self.corners), MOST_CORNERS)
        bluntness = np.maximum(1 + dots(arriving, self._normals), 1e-5)
        self.inset_points = self.points + INSET_M * (arriving + self._normals) / bluntness[:, None]
        self.inset_normals = left_normals(self.inset_points, self.inset_points[self.following])

    def each_outside(self, points: Floats) -> Floats:
        """`outside` for many points."""
        eyes = points.copy()
        for near in np.flatnonzero(
            (np.abs(self._normals @ points.T) < _DEEPEST_POINT_M).any(axis=0)
        ):
            eyes[near] = self.outside(points[near])
        return eyes

    def outside(self, point: Floats) -> Floats:
        """The point itself or, if it lies just behind a wall, the nearest one on that wall."""
        behind_m = self._normals @ point
        near = np.flatnonzero(np.abs(behind_m) < _DEEPEST_POINT_M)
        if not len(near):
            return point
        normals, following = self._normals[near], self.following[near]
        starts, ends = self.points[near], self.points[following]
        is_before = dots(np.cross(normals, starts), point - starts) < 0
        is_beside = ~is_before & (dots(np.cross(normals, ends), point - ends) <= 0)
        nearest_end = np.where(is_before, near, following)
        feet = np.where(
            is_beside[:, None], point - behind_m[near, None] * normals, self.points[nearest_end]
        )
        is_behind = np.where(is_beside, behind_m[near] > 0, ~self._juts[nearest_end])
        gaps_m = np.linalg.norm(feet - point, axis=1)
        best = np.argmin(gaps_m)
        if is_behind[best] and gaps_m[best] < _DEEPEST_POINT_M:
            return RADIUS_M * unit(feet[best])
        return point


def _straightened(edges: Edges) -> Edges:
    """The edges cut so short that each is straight on the globe too."""
    pieces = np.ceil(np.hypot(*(edges.ends - edges.starts).T) / _LONGEST_WALL_DEG)
    while True:
        require_few_corners(int(pieces.sum()), MOST_WALLS)
        edges = edges.divided(pieces.astype(np.intp))
        pieces = np.maximum(np.ceil(np.sqrt(_sag_deg(edges) / WALL_SAG_DEG)), 1)
        if (pieces == 1).all():
            return edges


def _sag_deg(edges: Edges) -> Floats:
    """How far the straight way between each edge's ends strays from it."""
    starts, ends = (direction(points[:, 1], points[:, 0]) for points in edges[:2])
    sag_deg = np.zeros(len(starts))
    for share in (0.2, 0.5, 0.8):  # across the equator it bends both ways
        lat, lon = lat_lon(starts + share * (ends - starts))
        lon = edges.starts[:, 0] + wrapped_deg(lon - edges.starts[:, 0])
        off_deg = left_of_line(edges.starts, edges.ends, np.column_stack((lon, lat)))
        sag_deg = np.maximum(sag_deg, np.abs(off_deg))
    return sag_deg
