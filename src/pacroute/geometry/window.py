"""A part of the globe between two parallels and two meridians, and what lies in it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.frames import middle_and_reach
from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.geometry.points import Position

_LEAST_REACH_M = 100


class Window(NamedTuple):
    """In degrees. Across the date line, `west` or `east` runs on past ±180."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, lat: Floats, lon: Floats, zoom_out: float) -> "Window":
        """It holds the circle round the points, made so many times as wide."""
        middle, chord_m = middle_and_reach(lat, lon)
        arc_m = 2 * WGS84.b * math.asin(min(chord_m / (2 * WGS84.b), 1))
        return cls.about(middle, zoom_out * max(arc_m, _LEAST_REACH_M))

    @classmethod
    def about(cls, middle: Position, reach_m: float) -> "Window":
        """It holds the circle of this radius."""
        half_deg = math.degrees(reach_m / WGS84.b)
        south, north = middle.lat - half_deg, middle.lat + half_deg
        if south <= -90 or north >= 90:
            return cls(-180, max(south, -90), 180, min(north, 90))
        sine = math.sin(math.radians(half_deg)) / math.cos(math.radians(middle.lat))
        across_deg = math.degrees(math.asin(sine))
        return cls(middle.lon - across_deg, south, middle.lon + across_deg, north)

    def holds(self, lat: Floats, lon: Floats) -> bool:
        """Whether all these places are in it."""
        return bool(self.nears(lat, lon, lat, lon).all())

    def nears(self, lat: Floats, lon: Floats, to_lat: Floats, to_lon: Floats) -> NDArray[np.bool_]:
        """For each edge, whether the box round it meets the window."""
        half_deg = wrapped_deg(to_lon - lon) / 2
        apart_deg = np.abs(wrapped_deg(lon + half_deg - (self.west + self.east) / 2))
        is_near: NDArray[np.bool_] = (
            (apart_deg <= (self.east - self.west) / 2 + np.abs(half_deg))
            & (np.maximum(lat, to_lat) >= self.south)
            & (np.minimum(lat, to_lat) <= self.north)
        )
        return is_near
