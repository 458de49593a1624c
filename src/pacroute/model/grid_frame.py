"""From a grid's cells to the globe and back. Rows run along parallels, the first in the north."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.geometry.position import Position

Cells = NDArray[np.int64]

_DEFAULT_ORIGIN = Position(lat=52.4736, lon=13.4018)  # Tempelhofer Feld: flat, open and empty
_DEFAULT_CELL_SIZE_M = 5.0
_LONGEST_DEFAULT_SIDE_M = 20_000
_MOST_STRETCH = 1.05
_LARGEST_BOW_CELLS = 0.05


@dataclass(frozen=True, kw_only=True)
class Placement:
    """The north-west corner of the first cell, and a cell's side. None is the default."""

    origin: Position | None = None
    cell_size_m: float | None = None


class GridFrame:
    """A grid of some size, placed. Cells are square in its middle row."""

    def __init__(self, rows: int, columns: int, placement: Placement) -> None:
        self.rows, self.columns = rows, columns
        self.origin = placement.origin or _DEFAULT_ORIGIN
        self.cell_size_m = placement.cell_size_m or min(
            _DEFAULT_CELL_SIZE_M, _LONGEST_DEFAULT_SIDE_M / max(rows, columns)
        )
        north = self.origin.lat
        middle = north - rows / 2 * self.cell_size_m / _degree_lengths_m(north)[0]
        self._cell_deg = self.cell_size_m / _degree_lengths_m(middle)
        south = north - rows * self._cell_deg[0]
        widest = min(max(0.0, south), north)
        sides_m = [_degree_lengths_m(lat) * self._cell_deg for lat in (north, widest, south)]
        self.longest_move_m = float(np.max(sides_m))
        polemost = max(abs(north), abs(south))
        is_even = self.longest_move_m <= _MOST_STRETCH * np.min(sides_m)
        if not (polemost < 90 and is_even and columns * self._cell_deg[1] < 180):
            raise PacrouteError(
                "bad-placement",
                f"{rows} by {columns} cells of {self.cell_size_m:g} m do not lie flat on the globe "
                f"at latitude {north:g}. Give a smaller --cell-size, or an --origin farther from "
                "the poles.",
            )
        # A geodesic bows out of its row, towards the pole, by length² · tan(latitude) / 8 radii.
        bow = self.cell_size_m * math.tan(math.radians(polemost)) / (8 * WGS84.a)
        self.longest_leg_cells = max(1, int(math.sqrt(_LARGEST_BOW_CELLS / bow)))

    def lat(self, down_cells: Floats) -> Floats:
        """The latitudes so many cells south of the origin."""
        lat: Floats = self.origin.lat - down_cells * self._cell_deg[0]
        return lat

    def unwrapped_lon(self, across_cells: Floats) -> Floats:
        """The longitudes so many cells east of the origin. They may pass 180."""
        lon: Floats = self.origin.lon + across_cells * self._cell_deg[1]
        return lon

    def positions(self, cells: ArrayLike) -> list[Position]:
        """The middles of these cells."""
        rows, columns = np.divmod(cells, self.columns)
        lats, lons = self.lat(rows + 0.5), wrapped_deg(self.unwrapped_lon(columns + 0.5))
        places = zip(lats.tolist(), lons.tolist(), strict=True)
        return [Position(lat=lat, lon=lon) for lat, lon in places]

    def cells_at(self, lat: ArrayLike, lon: ArrayLike) -> Cells:
        """The cells that hold these points, and -1 for a point outside."""
        rows = np.subtract(self.origin.lat, lat) // self._cell_deg[0]
        columns = np.subtract(lon, self.origin.lon) % 360 // self._cell_deg[1]
        is_inside = (rows >= 0) & (rows < self.rows) & (columns < self.columns)
        return np.where(is_inside, rows * self.columns + columns, -1).astype(np.int64)


def _degree_lengths_m(lat: float) -> Floats:
    """The metres in a degree of latitude, and in one of longitude."""
    flatness = 1 - WGS84.es * math.sin(math.radians(lat)) ** 2
    shares = (1 - WGS84.es) / flatness, math.cos(math.radians(lat))
    lengths_m: Floats = np.array(shares) * math.radians(WGS84.a / math.sqrt(flatness))
    return lengths_m
