"""What can be seen from one point."""

import math

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.sphere import dots
from pacroute.model.arrays import Indices
from pacroute.terrain.zones.edges import ranks_within
from pacroute.terrain.zones.walls import INSET_M, Walls


class View:
    """Each wall that faces the eye fills a range of bearings, and hides what lies behind it there.

    Neighbouring walls share the bearing of their common end, so nothing slips between them.
    """

    def __init__(self, walls: Walls, eye: Floats) -> None:
        self._walls, self._eye, self._axes = walls, eye, level_axes(eye)
        facing = np.flatnonzero(walls.inset_normals @ eye < 0)
        bearings = self._bearings(walls.inset_points)
        self._from, self._to = bearings[walls.following[facing]], bearings[facing]
        self._normals = walls.inset_normals[facing]
        # A wall seen edge-on may come out reversed by rounding, which is no lap round the eye.
        self._wraps = self._from - self._to > 1

    def sees(self, point: Floats) -> bool:
        """Whether no wall stands between the eye and this point."""
        bearing = self._bearings(point)
        is_within = ((self._from <= bearing) & (bearing < self._to)) | (
            self._wraps & ((self._from <= bearing) | (bearing < self._to))
        )
        return not (self._normals[is_within] @ point > 0).any()

    def sees_each(self, points: Floats) -> NDArray[np.bool_]:
        """`sees` for many points, each tested only against the walls on its bearing."""
        bearings = self._bearings(points)
        order = np.argsort(bearings)
        first, last = np.searchsorted(bearings[order], (self._from, self._to))
        wall, place = ranks_within(np.maximum(last - first + len(points) * self._wraps, 0))
        point = order.take(first[wall] + place, mode="wrap")
        is_seen = np.ones(len(points), dtype=bool)
        is_seen[point[dots(self._normals.take(wall, 0), points.take(point, 0)) > 0]] = False
        return is_seen

    def corners(self) -> Indices:
        """The corners in sight that a way from here can pass by, as indices into the walls' own."""
        walls = self._walls
        x, y = self._axes @ (walls.points - self._eye).T
        corner_x, corner_y = x[walls.corners], y[walls.corners]
        before, after = (
            corner_x * y[neighbours] - corner_y * x[neighbours]
            for neighbours in (walls.preceding[walls.corners], walls.following[walls.corners])
        )
        slack = INSET_M * np.hypot(corner_x, corner_y)
        is_head_on = (np.minimum(before, after) < -slack) & (np.maximum(before, after) > slack)
        passed = np.flatnonzero(~is_head_on)
        return passed[self.sees_each(walls.points[walls.corners[passed]])]

    def _bearings(self, points: Floats) -> Floats:
        """Radians anticlockwise, from -π to π."""
        x, y = self._axes @ (points - self._eye).T
        bearings: Floats = np.arctan2(y, x)
        return bearings


def level_axes(eye: Floats) -> Floats:
    """East and north, which at a pole are any such pair."""
    x, y, z = eye.tolist()
    lon, lat = math.atan2(y, x), math.atan2(z, math.hypot(x, y))
    cos_lon, sin_lon, sin_lat = math.cos(lon), math.sin(lon), math.sin(lat)
    return np.array(
        ((-sin_lon, cos_lon, 0.0), (-sin_lat * cos_lon, -sin_lat * sin_lon, math.cos(lat)))
    )
