"""A maze's ground: square cells, and the walls in them or between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.position import Position
from pacroute.model.grid_drawing import Drawing
from pacroute.model.grid_frame import Cells, GridFrame, Placement
from pacroute.model.obstacles import Outline
from pacroute.model.route import Route

Bools = NDArray[np.bool_]

HEADINGS = NORTH, EAST, SOUTH, WEST = range(4)
"""Clockwise, so that a right turn adds one."""

_HALF_THIN_WALL_CELLS = 0.08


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
        from pacroute.model.grid_shapes import wall_shape  # a text answer needs no Shapely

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
