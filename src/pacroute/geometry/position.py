"""Places on Earth."""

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


def is_valid_position(*, lat: float, lon: float, alt: float = 0.0) -> bool:
    """Whether these make a Position: latitude ±90, longitude ±180, altitude from -450."""
    try:
        Position(lat=lat, lon=lon, alt=alt)
    except PacrouteError:
        return False
    return True
