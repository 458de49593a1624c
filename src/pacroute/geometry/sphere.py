"""Places as directions from the Earth's centre, where poles and the date line are nothing special.

A plane through the centre cuts the ground in a great ellipse, which stands in for the geodesic:
over 10 km they part by under 1 cm, and over 1,000 km their lengths differ by about as much.
"""

import numpy as np
from numpy.typing import ArrayLike

from pacroute.geometry.geodesic import WGS84, Floats

RADIUS_M = WGS84.a  # directions have this length, so that small differences are about metres
_SQUASH = 1 - WGS84.es


def direction(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """The (x, y, z) of a place, or a row for each of many."""
    lat_rad, lon_rad = np.radians(lat), np.radians(lon)
    out, north = np.cos(lat_rad), _SQUASH * np.sin(lat_rad)
    vectors: Floats = np.array((out * np.cos(lon_rad), out * np.sin(lon_rad), north))
    vectors *= RADIUS_M / np.hypot(out, north)
    return vectors.T


def lat_lon(vectors: Floats) -> tuple[Floats, Floats]:
    """The degrees of directions of any length."""
    x, y, z = vectors.T
    return np.degrees(np.arctan2(z, _SQUASH * np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def unit(vectors: Floats) -> Floats:
    """The same directions, with length 1."""
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units


def left_normals(starts: Floats, ends: Floats) -> Floats:
    """The unit vector to each line's left. A direction times it gives metres off the line."""
    return unit(np.cross(starts, ends - starts))  # the difference keeps a short line's digits


def dots(a: Floats, b: Floats) -> Floats:
    """The scalar product of each pair of rows."""
    products: Floats = np.einsum("ij,ij->i", a, b)
    return products
