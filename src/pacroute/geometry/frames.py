"""Conversions between positions and Cartesian frames. Altitude counts from the ellipsoid here."""

import math
from array import array
from functools import cache
from typing import NamedTuple

import numpy as np
from pyproj import Transformer
from pyproj.enums import TransformDirection

from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.geometry.points import Point3D, Position

_SHORT_M = 100_000


class Bearing(NamedTuple):
    """A line of sight: degrees clockwise from north, degrees above the horizon, and metres."""

    azimuth_deg: float
    elevation_deg: float
    distance_m: float


@cache
def _to_cartesian() -> Transformer:
    return Transformer.from_pipeline("+proj=cart +ellps=WGS84")  # longitude first


def to_ecef(position: Position) -> Point3D:
    """The position in the Earth-centred, Earth-fixed frame."""
    return Point3D(*_to_cartesian().transform(position.lon, position.lat, position.alt))


def from_ecef(point: Point3D) -> Position:
    """The position of a point in the Earth-centred, Earth-fixed frame."""
    lon, lat, alt = _to_cartesian().transform(
        point.x, point.y, point.z, direction=TransformDirection.INVERSE
    )
    # Rounding to micrometres keeps a position at the lowest valid altitude valid.
    return Position(lat=lat, lon=lon, alt=round(alt, 6) + 0.0)


def ground_ecef_point(position: Position) -> tuple[float, float, float]:
    """The Earth-centred (x, y, z) of a position, at altitude 0."""
    return _to_cartesian().transform(position.lon, position.lat, 0.0)


def ground_ecef(lat: Floats, lon: Floats) -> Floats:
    """One Earth-centred row (x, y, z) for each point, at altitude 0."""
    # Python's own arrays, since pyproj takes a NumPy array of one for a scalar.
    x, y, z = (array("d", np.asarray(c, float).tobytes()) for c in (lon, lat, np.zeros(len(lat))))
    return np.column_stack(_to_cartesian().transform(x, y, z))


def _east_north_up_axes(position: Position) -> tuple[Point3D, Point3D, Point3D]:
    lat, lon = math.radians(position.lat), math.radians(position.lon)
    east = Point3D(-math.sin(lon), math.cos(lon), 0.0)
    up = Point3D(math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat))
    return east, up.cross(east), up


def enu_vector(origin: Position, target: Position) -> Point3D:
    """The straight vector from origin to target: x east, y north, z up, in metres."""
    chord = to_ecef(target) - to_ecef(origin)
    return Point3D(*(chord.dot(axis) for axis in _east_north_up_axes(origin)))


def add_enu(origin: Position, vector: Point3D) -> Position:
    """The position at the tip of an east-north-up vector; the inverse of `enu_vector`."""
    east, north, up = _east_north_up_axes(origin)
    return from_ecef(to_ecef(origin) + east * vector.x + north * vector.y + up * vector.z)


def azimuth_elevation_distance(origin: Position, target: Position) -> Bearing:
    """The line of sight from origin to target. It is straight, so shorter than `distance`."""
    vector = enu_vector(origin, target)
    return Bearing(
        # The sum keeps a tiny negative angle from becoming 360.
        azimuth_deg=(math.degrees(math.atan2(vector.x, vector.y)) + 360) % 360,
        elevation_deg=math.degrees(math.atan2(vector.z, math.hypot(vector.x, vector.y))),
        distance_m=vector.norm(),
    )


def middle_and_reach(lat: Floats, lon: Floats) -> tuple[Position, float]:
    """The ground position amid the points, and the straight metres from it to the farthest."""
    points = ground_ecef(lat, lon)
    x, y, z = ((axis.min() + axis.max()) / 2 for axis in points.T)
    middle = Position(
        lat=np.degrees(np.arctan2(z, np.hypot(x, y) * (1 - WGS84.es))),
        lon=np.degrees(np.arctan2(y, x)),
    )
    origin = ground_ecef(np.array([middle.lat]), np.array([middle.lon]))
    return middle, float(np.linalg.norm(points - origin, axis=1).max())


def ground_matrix_m(origins: Floats, targets: Floats) -> Floats:
    """The geodesic from each origin, by row, to each target; both are rows of latitude, longitude.

    A short one is its chord, bent as the Earth is there: right to a micrometre, and far faster.
    """
    a, b = (ground_ecef(*places.T[:2]) for places in (origins, targets))
    x2, y2, z2 = (np.square(a[:, None, axis] - b[:, axis]) for axis in range(3))
    chord2 = x2 + y2 + z2
    stretch = np.array([1, 1, 1 / (1 - WGS84.es)])
    a_radius_m, b_radius_m = (np.linalg.norm(points * stretch, axis=1) for points in (a, b))
    metres: Floats = np.sqrt(chord2)
    bend = (chord2 + (stretch[2] - 1) * z2) / np.maximum(metres, 1e-3)
    angle2 = np.square(2 * bend / (a_radius_m[:, None] + b_radius_m))
    metres *= 1 + angle2 * (1 / 24 + 3 / 640 * angle2)
    rows, columns = np.nonzero(metres > _SHORT_M)
    ends = origins[rows, 1], origins[rows, 0], targets[columns, 1], targets[columns, 0]
    metres[rows, columns] = WGS84.inv(*(column.tolist() for column in ends))[2]
    return metres
