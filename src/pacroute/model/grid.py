"""A maze's ground: square cells, the walls in or between them, and their place on the globe."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.geometry.points import TEMPELHOF, Position
from pacroute.model.arrays import Bools
from pacroute.model.obstacles import Outline
from pacroute.model.route import Route

CodePoints = NDArray[np.uint32]
"""Characters by line and column. 0 fills what lies past a line's end."""

Cells = NDArray[np.int64]

_DEFAULT_CELL_SIZE_M = 5.0
_LONGEST_DEFAULT_SIDE_M = 20_000
MOST_STRETCH = 1.05  # of the longest side of any cell over the shortest
_LARGEST_BOW_CELLS = 0.05


HEADINGS = NORTH, EAST, SOUTH, WEST = range(4)
"""Clockwise, so that a right turn adds one."""

_HALF_THIN_WALL_CELLS = 0.08


@dataclass(frozen=True, kw_only=True, eq=False)
class Drawing:
    """The text that a grid was read from, kept so that an answer can be drawn in its convention.

    `rows` and `columns` have the grid's shape, and say which character stands for each cell.
    """

    characters: CodePoints
    rows: NDArray[np.integer]
    columns: NDArray[np.integer]
    first_line: int

    def place(self, cell: int) -> tuple[int, int]:
        """A cell's line and column in the file, from 1."""
        return self.first_line + int(self.rows.flat[cell]), 1 + int(self.columns.flat[cell])

    def with_symbol(self, cells: ArrayLike, symbol: str) -> "Drawing":
        """A copy that shows `symbol` in these cells."""
        chosen = np.unravel_index(np.asarray(cells, np.int64), self.rows.shape)
        characters = self.characters.copy()
        characters[self.rows[chosen], self.columns[chosen]] = ord(symbol)
        return replace(self, characters=characters)

    def text(self) -> str:
        """The lines, each with its line end."""
        lines = self.characters.view(f"U{self.characters.shape[1]}").ravel().tolist()
        return "\n".join([*lines, ""]).replace("\0", " ")


@dataclass(frozen=True, kw_only=True)
class Placement:
    """The north-west corner of the first cell, and a cell's side. None is the default."""

    origin: Position | None = None
    cell_size_m: float | None = None


class GridFrame:
    """From cells to the globe and back. Rows run along parallels, the first in the north.

    Cells are square in the middle row.
    """

    def __init__(self, rows: int, columns: int, placement: Placement) -> None:
        self.rows, self.columns = rows, columns
        self.origin = placement.origin or TEMPELHOF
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
        is_even = self.longest_move_m <= MOST_STRETCH * np.min(sides_m)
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


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid:
    """The Obstacles of a maze. A cell is known by its index in reading order.

    `is_wall` has one tile for each cell. With `has_thin_walls` it has a row and a column of tiles
    on each side of every cell too, and crossing those is no move of its own.
    """

    is_wall: Bools
    has_thin_walls: bool = False
    placement: Placement = field(default_factory=Placement)
    drawing: Drawing | None = None

    title: ClassVar[str] = "Walls"
    color: ClassVar[str] = "#4a5fd0"
    opacity: ClassVar[float] = 0.9

    def __post_init__(self) -> None:
        self.is_wall.flags.writeable = False

    @cached_property
    def is_open(self) -> Bools:
        """Which cells can be stood on, by row and column."""
        return ~(self.is_wall[1::2, 1::2] if self.has_thin_walls else self.is_wall)

    @cached_property
    def frame(self) -> GridFrame:
        """Where the cells lie on the globe."""
        rows, columns = self.is_open.shape
        return GridFrame(rows, columns, self.placement)

    @property
    def steps(self) -> tuple[int, int, int, int]:
        """What a move in each heading adds to a cell's index."""
        columns = self.is_open.shape[1]
        return -columns, 1, columns, -1

    @cached_property
    def exits(self) -> NDArray[np.uint8]:
        """For each cell, the bit `1 << heading` of every move that it allows."""
        eastward = self.is_open[:, :-1] & self.is_open[:, 1:]
        southward = self.is_open[:-1] & self.is_open[1:]
        if self.has_thin_walls:
            eastward &= ~self.is_wall[1::2, 2:-1:2]
            southward &= ~self.is_wall[2:-1:2, 1::2]
        exits = np.zeros(self.is_open.shape, np.uint8)
        exits[1:] |= southward * np.uint8(1 << NORTH)
        exits[:, :-1] |= eastward * np.uint8(1 << EAST)
        exits[:-1] |= southward * np.uint8(1 << SOUTH)
        exits[:, 1:] |= eastward * np.uint8(1 << WEST)
        return exits.ravel()

    def corners_of(self, walk: Cells) -> list[Position]:
        """Where a walk from cell to neighbouring cell turns, without its ends."""
        moves = np.diff(walk)
        numbers = np.arange(len(moves))
        starts_leg = np.diff(moves, prepend=0) != 0
        moves_into_leg = numbers - np.maximum.accumulate(numbers * starts_leg)
        is_corner = moves_into_leg % self.frame.longest_leg_cells == 0
        return self.frame.positions(walk[:-1][is_corner][1:])

    def walk_of(self, route: Route) -> Cells:
        """Every cell that a route passes, in order: one more than it has moves."""
        stops = self.frame.cells_at(route.waypoints.lat, route.waypoints.lon)
        down, across = np.diff(np.divmod(stops, self.frame.columns))
        steps = np.sign(down) * self.frame.columns + np.sign(across)
        return np.cumsum(np.append(stops[0], np.repeat(steps, np.abs(down + across))))

    def outlines(self) -> Sequence[Outline]:
        """All walls as one shape, in which those that touch are merged."""
        return self._outlines

    @cached_property
    def _outlines(self) -> Sequence[Outline]:
        from pacroute.geometry.raster import wall_shape  # a text answer needs no Shapely

        if not self.is_wall.any():
            return ()
        down, across = (np.arange(tiles + 1.0) for tiles in self.is_wall.shape)
        if self.has_thin_walls:
            down, across = (
                edges // 2 + (2 * (edges % 2) - 1) * _HALF_THIN_WALL_CELLS
                for edges in (down, across)
            )
        shape = wall_shape(self.is_wall, self.frame.lat(down), self.frame.unwrapped_lon(across))
        return (Outline(self.title, shape),)
