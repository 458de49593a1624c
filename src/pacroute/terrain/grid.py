"""Ground of square cells, on which a move goes to one of four neighbours."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from pacroute.geometry.points import Position
from pacroute.model.grid import MOST_STRETCH, Cells, Grid
from pacroute.terrain.fruit_index import Ruler
from pacroute.terrain.ground import Terrain

NO_WAY = -1
_SEARCHES_KEPT = 4


class ShortestWays:
    """The ways from one cell to all others, by one breadth-first search."""

    def __init__(self, grid: Grid, start: int) -> None:
        order, parents = breadth_first_order(_graph(grid), start)
        self._start, self._parents = start, memoryview(parents)
        self._moves = np.full(len(parents), NO_WAY, np.int32)
        self._moves[order] = _depths(order, parents)

    def moves_to(self, cells: ArrayLike) -> Cells:
        """The fewest moves to each of these cells, or NO_WAY."""
        return self._moves.take(np.asarray(cells)).astype(np.int64)

    def back_from(self, cell: int) -> Iterator[int]:
        """The cells of the way to a reachable cell, from its end to the start."""
        while cell != self._start:
            yield cell
            cell = self._parents[cell]
        yield cell


def _depths(order: Cells, parents: Cells) -> NDArray[np.int32]:
    """The moves to each cell of `order`. Every round doubles how far back the cells point."""
    rank_of = np.empty(len(parents), np.intp)
    rank_of[order] = np.arange(len(order))
    ancestors = np.append(0, rank_of[parents[order[1:]]])
    moves = np.ones(len(order), np.int32)
    moves[0] = 0
    while ancestors[-1]:  # the last cell is the farthest
        moves += moves[ancestors]
        ancestors = ancestors[ancestors]
    return moves


def _graph(grid: Grid) -> csr_array:
    count = len(grid.exits)
    moves = np.flatnonzero(np.unpackbits(grid.exits, bitorder="little").view(bool))
    targets = (moves >> 3).astype(np.int32) + np.array(grid.steps, np.int32)[moves & 7]
    firsts = np.zeros(count + 1, np.int32)
    np.cumsum(np.bitwise_count(grid.exits), out=firsts[1:])
    return csr_array((np.ones(len(targets)), targets, firsts), shape=(count, count))


class GridTerrain(Terrain):
    """The Terrain of a Grid. A position stands for the cell that holds it."""

    overstatement = MOST_STRETCH

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._ways_from = lru_cache(_SEARCHES_KEPT)(partial(ShortestWays, grid))

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        start, end = self._cell(origin.lat, origin.lon), self._cell(target.lat, target.lon)
        if self._moves(start, end) == NO_WAY:
            return ()
        return self._grid.corners_of(
            np.fromiter(self._ways_from(start).back_from(end), np.int64)[::-1]
        )

    def ruler(self, origin: Position) -> Ruler:
        """Every move counts as the grid's longest, so that the fewest moves are the nearest."""
        start, move_m = self._cell(origin.lat, origin.lon), self._grid.frame.longest_move_m

        def measure(lat: float, lon: float, alt: float) -> tuple[float, float]:
            end = self._cell(lat, lon)
            if (moves := self._moves(start, end)) == NO_WAY:
                return math.inf, 0.0
            last_leg = _moves_straight_on(self._ways_from(start).back_from(end))
            return moves * move_m, (moves - last_leg) * move_m

        return measure

    def is_clear(self, a: Position, b: Position) -> bool:
        """Only a leg along a row or a column can be."""
        first, last = sorted((self._cell(a.lat, a.lon), self._cell(b.lat, b.lon)))
        if first < 0 or not self._grid.is_open.flat[first]:
            return False
        return any(
            step > 0
            and (last - first) % step == 0
            and (self._grid.exits[first:last:step] & 1 << heading).all()
            for heading, step in enumerate(self._grid.steps)
        )

    def _cell(self, lat: float, lon: float) -> int:
        return int(self._grid.frame.cells_at(lat, lon))

    def _moves(self, start: int, end: int) -> int:
        return NO_WAY if min(start, end) < 0 else int(self._ways_from(start).moves_to(end))


def _moves_straight_on(walk: Iterator[int]) -> int:
    """How many moves a walk makes before it first turns."""
    moves, first_step, here = 0, 0, next(walk)
    for cell in walk:
        first_step = first_step or cell - here
        if cell - here != first_step:
            break
        moves, here = moves + 1, cell
    return moves
