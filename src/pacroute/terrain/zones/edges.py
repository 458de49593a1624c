"""The edges of an area in longitude and latitude, as arrays."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats

Indices = NDArray[np.intp]


class Edges(NamedTuple):
    """Rows of (lon, lat), with the area on the left. `following` is each edge's successor."""

    starts: Floats
    ends: Floats
    following: Indices

    @classmethod
    def of(cls, area: shapely.Geometry) -> "Edges":
        """The edges of every outline and hole."""
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
        points, ring = shapely.get_coordinates(rings, return_index=True)
        is_edge = ring[:-1] == ring[1:]
        sizes = np.bincount(ring) - 1
        following = np.arange(1, sizes.sum() + 1)
        following[np.cumsum(sizes) - 1] -= sizes
        return cls(points[:-1][is_edge], points[1:][is_edge], following)

    def divided(self, pieces: Indices) -> "Edges":
        """Each edge cut into so many equal pieces."""
        edge, place = ranks_within(pieces)
        starts, step = self.starts[edge], ((self.ends - self.starts) / pieces[:, None])[edge]
        first, following = np.cumsum(pieces) - pieces, np.arange(1, len(edge) + 1)
        following[first + pieces - 1] = first[self.following]
        return Edges(
            starts + step * place[:, None], starts + step * (place[:, None] + 1), following
        )


def ranks_within(sizes: Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes laid end to end: each member's group, and its place in it."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]


def left_of_line(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """How far each point lies to the left of its line, in the plane."""
    (run, rise), (x, y) = (ends - starts).T, (points - starts).T
    offsets: Floats = (run * y - rise * x) / np.maximum(np.hypot(run, rise), np.finfo(float).tiny)
    return offsets
