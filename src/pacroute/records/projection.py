"""From the coordinates of `--crs` to WGS84."""

import numpy as np
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from pacroute.geometry.geodesic import Floats
from pacroute.records.table import Mask
from pacroute.settings.table import SETTINGS

_MARGIN_DEG = 5  # a system is often used a little beyond its official area


class Projection:
    """A system of coordinates on the Earth's surface."""

    def __init__(self, name: str) -> None:
        try:
            self._crs = CRS.from_user_input(name)
            self._transformer = Transformer.from_crs(self._crs, "EPSG:4326", always_xy=True)
            is_on_surface = self._crs.is_projected or self._crs.is_geographic
        except ProjError:
            is_on_surface = False
        if not is_on_surface:
            advice = "a known system of map coordinates, such as EPSG:32633"
            raise SETTINGS["crs"].refusal(name, advice)
        self.name, self.in_degrees = self._crs.name, self._crs.is_geographic
        self.unit_m = self._crs.axis_info[0].unit_conversion_factor

    def to_lat_lon(self, *, north: Floats, east: Floats) -> tuple[Floats, Floats]:
        """Degrees, which are infinite where the system has no such place."""
        lon, lat = self._transformer.transform(east.tolist(), north.tolist())
        return np.array(lat), np.array(lon)

    def is_far_outside(self, *, lat: Floats, lon: Floats) -> Mask:
        """Which places this system is not meant for."""
        if (area := self._crs.area_of_use) is None:
            return np.zeros(len(lat), bool)
        width_deg = (area.east - area.west) % 360 or 360
        is_beside = (lon - area.west + _MARGIN_DEG) % 360 > width_deg + 2 * _MARGIN_DEG
        return is_beside | (lat < area.south - _MARGIN_DEG) | (lat > area.north + _MARGIN_DEG)
