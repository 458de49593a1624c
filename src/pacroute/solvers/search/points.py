"""Between positions and the kernel's points."""

from typing import Any

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import WGS84, Floats

AXES = ("x", "y", "z", "alt")


def points_at(lat: Floats, lon: Floats, alt: Floats) -> Floats:
    """One row of AXES for each position."""
    return np.column_stack((ground_ecef(lat, lon), alt))


def positions_at(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The latitudes, longitudes and altitudes of points."""
    x, y, z, alt = points.T
    lat = np.arctan2(z, (1 - WGS84.es) * np.hypot(x, y))
    return np.degrees(lat), np.degrees(np.arctan2(y, x)), alt


def points_of(located: Any) -> Floats:
    """The points of the kernel's records."""
    return np.column_stack([located[axis] for axis in AXES])


def place(located: Any, points: Floats) -> None:
    """Move the kernel's records to these points."""
    for axis, values in zip(AXES, points.T, strict=True):
        located[axis] = values
