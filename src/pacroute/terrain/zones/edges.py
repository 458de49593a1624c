"""The edges of an area in degrees, as arrays, and how exact and how many they may be."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.model.arrays import Indices
from pacroute.settings.table import named

# Each must stay below the next. 1e-7 degrees are 1.1 cm at most, and the rules allow a leg 5 cm
# into a zone.
WALL_SAG_DEG = 2.5e-7  # how far a wall may stray from the edge that it stands for
TOUCHING_DEG = 3e-7  # a narrower gap is closed
PLANNED_DEPTH_DEG = 4e-7  # no plan goes deeper into a zone, and a deeper point is inside
ALLOWED_DEPTH_DEG = 4.4e-7

MOST_CORNERS = 5_000  # the table of distances between them takes 200 MB
MOST_WALLS = 4 * MOST_CORNERS
MOST_CHARTED_CORNERS = 40_000  # the lines between them grow with the square of this
MOST_CHARTED_POINTS = 2 * MOST_CHARTED_CORNERS  # with those at which no way turns
METRES_PER_DEG = math.radians(WGS84.a)


class TooManyCorners(PacrouteError):
    """Users meet it only where `coast`, which leaves most corners out, has too many as well."""


def require_few_corners(count: int, most: int) -> None:
    """The refusal must not advise cutting a coast: ways would go round the cut, over land."""
    if count > most:
        raise TooManyCorners(
            "too-many-corners",
            f"The zones near the game's ways need more than {MOST_CHARTED_CORNERS:,} corners, the "
            "limit, counting each crossing of two edges. Simplify the zones, split the game, or "
            f"bound the water with {named('within')}.",
        )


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


def first_highest(values: Floats, sizes: Indices) -> Indices:
    """For groups of these sizes laid end to end: the place in each of its highest value."""
    if not len(sizes):
        return sizes
    starts = np.cumsum(sizes) - sizes
    highest = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), sizes))
    return highest[np.searchsorted(highest, starts)] - starts
