"""From the coordinates of `--crs` to WGS84."""

from contextlib import suppress
from functools import cached_property

import numpy as np
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from pacroute.errors import warn
from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.model.arrays import Bools, Indices
from pacroute.settings.table import SETTINGS, named

_MARGIN_DEG = 5  # a system is often used a little beyond its official area
_SLIGHT_SHIFT_DEG = 5e-5  # about 5 m, within which today's datums all agree
_MOST_PROBES = 1000  # a shift serves a whole region, so a few places speak for a million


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
        directions = [axis.direction for axis in self._crs.axis_info[:2]]
        self._counts_south_first = directions == ["south", "west"]
        self._is_krovak = self._counts_south_first and "Krovak" in self._crs.to_wkt()
        self._warned: set[str] = set()

    def to_lat_lon(self, *, north: Floats, east: Floats) -> tuple[Floats, Floats]:
        """Degrees, which are infinite where the system has no such place."""
        return _transformed(self._transformer, *self._in_order(north, east))

    def warn_of_guesses(
        self, *, north: Floats, east: Floats, file: str | None, lines: Indices
    ) -> None:
        """Warn, once each, if the axes' order or the datum's shift is a guess at these places."""
        read = np.flatnonzero(np.isfinite(north) & np.isfinite(east))
        if not len(read):
            return
        outermost = [end(axis[read]) for axis in (north, east) for end in (np.argmin, np.argmax)]
        probes = np.union1d(read[:: len(read) // _MOST_PROBES + 1], read[outermost])
        if self._counts_south_first and not self._is_krovak:
            message = (
                f"The axes of {self.name} point south and west. The x or easting is read as "
                f"south; if it is west, use {named('swap_lat_lon')}."
            )
            self._warn_once("assumed-axes", message, file, lines[read[0]])
        for line in lines[probes][self._lacks_shift(north[probes], east[probes])][:1]:
            message = (
                f"No shift from the datum of {self.name} to WGS84 is known at this place, so it "
                "may be off by 100 m or more. Convert the file to WGS84 with a local shift, or "
                "name the system by a PROJ string with +towgs84."
            )
            self._warn_once("no-datum-shift", message, file, line)

    def _warn_once(self, code: str, message: str, file: str | None, line: int) -> None:
        if code not in self._warned:
            self._warned.add(code)
            warn(code, message, file, int(line) or None)

    def _lacks_shift(self, north: Floats, east: Floats) -> Bools:
        """PROJ does not tell where it guessed; but forbidden to, it answers otherwise there."""
        if self._transformer.accuracy >= 0:  # one known way serves everywhere
            return np.zeros(len(north), bool)
        lat, lon = self.to_lat_lon(north=north, east=east)
        gap_deg = np.full(len(lat), np.nan)
        with np.errstate(invalid="ignore"):
            is_at_home = np.isfinite(lat) & ~self.is_far_outside(lat=lat, lon=lon)
            if self._without_guesses:
                shifted = _transformed(self._without_guesses, *self._in_order(north, east))
                gap_deg = np.hypot(shifted[0] - lat, wrapped_deg(shifted[1] - lon))
        is_off = np.where(np.isfinite(gap_deg), gap_deg > _SLIGHT_SHIFT_DEG, self._is_local_datum)
        return np.asarray(is_at_home & is_off)

    @cached_property
    def _without_guesses(self) -> Transformer | None:
        with suppress(ProjError):
            return Transformer.from_crs(
                self._crs, "EPSG:4326", always_xy=True, allow_ballpark=False
            )
        return None

    @property
    def _is_local_datum(self) -> bool:
        """Those from satellites have the size of WGS84, and a world map's sphere has no datum."""
        shape = self._crs.ellipsoid
        return bool(
            shape and shape.inverse_flattening and abs(shape.semi_major_metre - WGS84.a) > 2
        )

    def _in_order(self, north: Floats, east: Floats) -> tuple[Floats, Floats]:
        """The two as PROJ takes them.

        Krovak's X runs south and its Y west, and files call either the easting. It is laid out so
        that X is the larger throughout its country, which settles it.
        """
        if self._is_krovak:
            return np.maximum(north, east), np.minimum(north, east)
        return east, north

    def is_far_outside(self, *, lat: Floats, lon: Floats) -> Bools:
        """Which places this system is not meant for."""
        if (area := self._crs.area_of_use) is None:
            return np.zeros(len(lat), bool)
        width_deg = (area.east - area.west) % 360 or 360
        is_beside = (lon - area.west + _MARGIN_DEG) % 360 > width_deg + 2 * _MARGIN_DEG
        return is_beside | (lat < area.south - _MARGIN_DEG) | (lat > area.north + _MARGIN_DEG)


def _transformed(transformer: Transformer, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Latitudes and longitudes. pyproj takes an array of one for a scalar, but not a list."""
    x, y = (axis.tolist() if len(axis) == 1 else axis for axis in (first, second))
    lon, lat = transformer.transform(x, y)
    return np.array(lat), np.array(lon)
