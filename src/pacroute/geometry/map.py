"""An image laid on the Earth."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.geometry.frames import azimuth_elevation_distance
from pacroute.geometry.geodesic import Floats, distance, wrapped_deg
from pacroute.geometry.points import Position


class Pixel(NamedTuple):
    """A place in an image: x to the right and y down, from its top left corner."""

    x: float
    y: float


@dataclass(frozen=True, kw_only=True)
class Map:
    """A north-up image, linear in latitude and longitude. It may span the date line."""

    width: float
    height: float
    top_left: Position
    bottom_right: Position

    def __post_init__(self) -> None:
        if not (0 < self.width < math.inf and 0 < self.height < math.inf):
            raise PacrouteError(
                "bad-map", f"The map is {self.width} x {self.height} pixels. Give sizes above 0."
            )
        if self._south_span_deg <= 0 or self._east_span_deg == 0:
            raise PacrouteError(
                "bad-map", "The map's corners enclose nothing. Give north-west, then south-east."
            )

    @property
    def _south_span_deg(self) -> float:
        return self.top_left.lat - self.bottom_right.lat

    @property
    def _east_span_deg(self) -> float:
        span_deg = self.bottom_right.lon - self.top_left.lon
        return span_deg + 360 if span_deg < 0 else span_deg

    def to_position(self, pixel: tuple[float, float]) -> Position:
        """The position of a pixel (x, y), on the ground."""
        x, y = pixel
        return Position(
            lat=self.top_left.lat - y / self.height * self._south_span_deg,
            lon=math.remainder(self.top_left.lon + x / self.width * self._east_span_deg, 360),
        )

    def to_pixel(self, position: Position) -> Pixel:
        """The pixel of a position, which may lie outside the image."""
        x, y = pixels_of(self, np.array(position.lat), np.array(position.lon))
        return Pixel(float(x), float(y))

    def distance_m(self, a: tuple[float, float], b: tuple[float, float]) -> float:
        """Metres on the ground between two pixels."""
        return distance(self.to_position(a), self.to_position(b))

    def angle_deg(self, a: tuple[float, float], b: tuple[float, float]) -> float:
        """The direction from pixel a to pixel b on the ground, clockwise from north."""
        return azimuth_elevation_distance(self.to_position(a), self.to_position(b)).azimuth_deg


def pixels_of(image: Map, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    """The x and the y of many places, which may lie outside the image."""
    east_of_middle_deg = wrapped_deg(lon - (image.top_left.lon + image._east_span_deg / 2))
    return (
        (0.5 + east_of_middle_deg / image._east_span_deg) * image.width,
        (image.top_left.lat - lat) / image._south_span_deg * image.height,
    )
