"""Places in small blocks, so that those near a point are found without a look at the rest."""

import math
from typing import NamedTuple

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import WGS84, Floats, distances_m
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools, Indices

_FIRST_BLOCKS = 12
_SMALLEST_FULL_BLOCK = 64
_LARGEST_FLAT_BLOCK_M = 1e6  # within it, no geodesic is 1% longer than its chord
_SHAVED = 1 - 1e-14  # by more than rounding can add
_ARC_PER_M2 = 1 / WGS84.a**2  # more than any geodesic exceeds its chord by, for its square
_ONES = np.ones(4)


Point = tuple[float, float, float, float]
"""Earth-centred on the ground, with altitude as a fourth axis. No way is shorter than a chord."""


class Vicinity(NamedTuple):
    """The `spots` near a `centre`. No other that is left lies within `horizon_m` of it."""

    centre: Point
    horizon_m: float
    spots: Indices
    terms: Floats

    def seen_from(self, origin: Position) -> tuple[Floats, float]:
        """The square of the chord to each spot, and the horizon from there."""
        terms = origin_terms(origin, self.centre)
        moved_m = math.sqrt(terms[-1]) * (1 + terms[-1] * _ARC_PER_M2)
        return np.array(terms).dot(self.terms), self.horizon_m - moved_m


class Blocks:
    """Each block lies in a ball. `points` has a column for each spot.

    `is_bare` is the owner's, who marks in it the spots that have no fruit left.
    """

    def __init__(self, places: Floats, is_bare: Bools) -> None:
        self._places, self._is_bare = places, is_bare
        self.points = points = np.vstack((ground_ecef(places[:, 0], places[:, 1]).T, places[:, 2]))
        self._spots = _halved(points)
        self._block_points = points.take(self._spots, axis=1, mode="clip")
        self._centres = (self._block_points.min(axis=2) + self._block_points.max(axis=2)) / 2
        self._radii_m = np.linalg.norm(self._block_points - self._centres[..., None], axis=0).max(
            axis=1
        )

    def vicinity(self, origin: Position, fewest: int, known_m: float = math.inf) -> Vicinity:
        """The nearest spots left: `fewest` to five times that. A way to one is `known_m` long."""
        centre = point_of(origin)
        point = np.array(centre)[:, None]
        floors_m = np.sqrt(_squares(self._centres - point)) * _SHAVED - self._radii_m
        if known_m < math.inf:
            self._raise_far_floors(floors_m, origin, known_m)
        count = _FIRST_BLOCKS
        while True:
            blocks, horizon_m = least(floors_m, count)
            spots = self._spots.take(blocks, axis=0)
            is_near = ~self._is_bare.take(spots)
            self._radii_m[blocks[~is_near.any(axis=1)]] = -math.inf  # never to be near again
            offsets = self._block_points.take(blocks, axis=1).reshape(4, -1) - point
            squares = _squares(offsets)
            near = (is_near.ravel() & (squares < horizon_m * abs(horizon_m))).nonzero()[0]
            if len(near) >= fewest or horizon_m == math.inf:
                break
            count *= 3
        if len(near) > 5 * fewest:
            nearest, next_square = least(squares[near], 5 * fewest)
            near, horizon_m = near[nearest], math.sqrt(next_square)
        return Vicinity(
            centre, horizon_m, spots.take(near), target_terms(offsets.take(near, axis=1))
        )

    def _raise_far_floors(self, floors_m: Floats, origin: Position, known_m: float) -> None:
        """From far away a chord falls short of the geodesic by more than a block's size, and would
        have the whole block measured. The triangle inequality is tighter there."""
        blocks = (floors_m < known_m).nonzero()[0]
        widths_m, shortfalls_m = (
            2 * self._radii_m[blocks],
            floors_m[blocks] ** 3 / (24 * WGS84.a**2),
        )
        is_far = widths_m < np.minimum(shortfalls_m, _LARGEST_FLAT_BLOCK_M)
        if len(far := blocks[is_far]):
            samples = self._places.take(self._spots[far, 0], axis=0, mode="clip")
            origins = np.broadcast_to((origin.lat, origin.lon, origin.alt), samples.shape)
            at_least_m = distances_m(origins, samples) - 1.01 * widths_m[is_far]
            floors_m[far] = np.maximum(floors_m[far], at_least_m)


def point_of(place: Position) -> Point:
    """Where it is, for chords. Every meal asks, and pyproj takes twice as long for one point."""
    lat, lon = math.radians(place.lat), math.radians(place.lon)
    sin_lat = math.sin(lat)
    normal_m = WGS84.a / math.sqrt(1 - WGS84.es * sin_lat * sin_lat)
    out_m, up_m = normal_m * math.cos(lat), normal_m * (1 - WGS84.es) * sin_lat
    return out_m * math.cos(lon), out_m * math.sin(lon), up_m, place.alt


def origin_terms(origin: Position, centre: Point) -> tuple[float, ...]:
    """Their product with `target_terms` is the square of each chord, rounded down."""
    x, y, z, alt = point_of(origin)
    x, y, z, alt = x - centre[0], y - centre[1], z - centre[2], alt - centre[3]
    return x, y, z, alt, 1.0, (x * x + y * y + z * z + alt * alt) * _SHAVED


def target_terms(offsets: Floats) -> Floats:
    """A column for each point, from that of its offset from the centre."""
    terms = np.ones((6, offsets.shape[1]))
    terms[:4], terms[4] = -2 * offsets, _squares(offsets) * _SHAVED
    return terms


def _halved(points: Floats) -> Indices:
    """A row of spots for each block, from halving all again and again along their longest side.

    Rows are filled up with the index past the last spot, which counts as lying on that spot.
    """
    total = points.shape[1]
    most_in_block = max(_SMALLEST_FULL_BLOCK, math.isqrt(total) // 3)
    levels = (max(total - 1, 0) // most_in_block).bit_length()
    spots = np.minimum(np.arange(-(-total >> levels) << levels), total)[None]
    for _ in range(levels):
        parts = points.take(spots, axis=1, mode="clip")
        along = parts[np.ptp(parts, axis=2).argmax(axis=0), np.arange(len(spots))]
        half = spots.shape[1] // 2
        spots = np.take_along_axis(spots, along.argpartition(half), axis=1).reshape(-1, half)
    return spots


def least(values: Floats, count: int) -> tuple[Indices, float]:
    """Where the least `count` of the values are, and the next value."""
    if count >= len(values):
        return np.arange(len(values)), math.inf
    order = values.argpartition(count)
    return order[:count], values.item(order[count])


def _squares(vectors: Floats) -> Floats:
    """The squared length of each column."""
    squares: Floats = _ONES.dot(vectors * vectors)
    return squares
