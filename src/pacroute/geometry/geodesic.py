"""The game's distance, and movement along the WGS84 geodesic."""

import math

import numpy as np
from numpy.typing import NDArray
from pyproj import Geod

from pacroute.geometry.points import Position, trusted_position

Floats = NDArray[np.float64]

WGS84 = Geod(ellps="WGS84")  # its methods take longitude first


def distance(a: Position, b: Position) -> float:
    """Metres between two positions: hypot(geodesic, altitude difference)."""
    return distance_to(a, b.lat, b.lon, b.alt)


def distance_to(origin: Position, lat: float, lon: float, alt: float) -> float:
    """`distance` for inner loops, which cannot afford a Position for each target."""
    return math.hypot(WGS84.inv(origin.lon, origin.lat, lon, lat)[2], alt - origin.alt)


def distances_m(a: Floats, b: Floats) -> Floats:
    """The `distance` between each two rows of latitude, longitude and altitude."""
    # Lists, since pyproj takes an array of one for a scalar.
    ground_m = WGS84.inv(*(column.tolist() for column in (a[:, 1], a[:, 0], b[:, 1], b[:, 0])))[2]
    metres: Floats = np.hypot(ground_m, b[:, 2] - a[:, 2])
    return metres


def ground_m(lat: Floats, lon: Floats, to_lat: Floats, to_lon: Floats) -> Floats:
    """The geodesic's length for each pair of points."""
    if len(lat) == 1:  # pyproj takes an array of one for a scalar
        return np.array([WGS84.inv(lon[0], lat[0], to_lon[0], to_lat[0])[2]])
    return np.asarray(WGS84.inv(lon, lat, to_lon, to_lat)[2])


def leg_lengths_m(lat: Floats, lon: Floats, alt: Floats) -> Floats:
    """The `distance` from each point of a line to the next."""
    if len(lat) < 2:
        return np.zeros(0)
    lengths_m: Floats = np.hypot(WGS84.line_lengths(lon, lat), np.diff(alt))
    return lengths_m


def odometer_m(lat: Floats, lon: Floats, alt: Floats) -> Floats:
    """The metres along a line, at each of its points."""
    return np.cumsum(np.append(0.0, leg_lengths_m(lat, lon, alt)))


def along(a: Position, b: Position, share: float) -> Position:
    """The position `share` of the way from a to b, the altitude changing evenly."""
    if share <= 0:
        return a
    if share >= 1:
        return b
    azimuth_deg, _, ground_m = WGS84.inv(a.lon, a.lat, b.lon, b.lat)
    lon, lat, _ = WGS84.fwd(a.lon, a.lat, azimuth_deg, ground_m * share)
    return trusted_position(lat, lon, float(a.alt + (b.alt - a.alt) * share))


def wrapped_deg(angle_deg: Floats) -> Floats:
    """Longitudes, or differences of them, brought into -180 to 180."""
    return angle_deg - 360 * np.round(angle_deg / 360)
