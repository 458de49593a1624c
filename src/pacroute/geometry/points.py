"""The two kinds of point: a Position in degrees, and a Point3D in metres."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from pacroute.errors import PacrouteError
from pacroute.geometry.ranges import ALTITUDE, LATITUDE, LONGITUDE


@dataclass(frozen=True, slots=True, kw_only=True)
class Position:
    """WGS84 latitude and longitude in degrees, and altitude in metres. It is always valid."""

    lat: float
    lon: float
    alt: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "lat", LATITUDE.checked(self.lat))
        object.__setattr__(self, "lon", LONGITUDE.checked(self.lon))
        object.__setattr__(self, "alt", ALTITUDE.checked(self.alt))


_set_lat, _set_lon, _set_alt = (vars(Position)[name].__set__ for name in ("lat", "lon", "alt"))


def trusted_position(lat: float, lon: float, alt: float) -> Position:
    """From floats that are known to be valid. Checking them again would take five times as long."""
    position = object.__new__(Position)
    _set_lat(position, lat)
    _set_lon(position, lon)
    _set_alt(position, alt)
    return position


def is_valid_position(*, lat: float, lon: float, alt: float = 0.0) -> bool:
    """Whether these make a Position: latitude ±90, longitude ±180, altitude from -450."""
    try:
        Position(lat=lat, lon=lon, alt=alt)
    except PacrouteError:
        return False
    return True


@dataclass(frozen=True, slots=True)
class Point3D:
    """A point or vector in a Cartesian frame, in metres. Degrees belong in a Position."""

    x: float
    y: float
    z: float = 0.0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: "Point3D") -> "Point3D":
        if not isinstance(other, Point3D):
            return NotImplemented
        return Point3D(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Point3D") -> "Point3D":
        if not isinstance(other, Point3D):
            return NotImplemented
        return self + -other

    def __mul__(self, factor: float) -> "Point3D":
        if isinstance(factor, Point3D):
            return NotImplemented
        return Point3D(self.x * factor, self.y * factor, self.z * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Point3D":
        return Point3D(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> "Point3D":
        return self * -1

    def dot(self, other: "Point3D") -> float:
        """The scalar product."""
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Point3D") -> "Point3D":
        """The right-handed vector product."""
        return Point3D(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    def norm(self) -> float:
        """The length in metres."""
        return math.hypot(self.x, self.y, self.z)

    def distance(self, other: "Point3D") -> float:
        """The straight distance in metres."""
        return (self - other).norm()


TEMPELHOF = Position(lat=52.4736, lon=13.4018)
"""Where made-up games lie by default: a field in Berlin that is flat, open and empty."""
