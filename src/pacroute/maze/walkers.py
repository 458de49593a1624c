"""Three mice that see only the cells next to them."""

from array import array
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from pacroute.maze.maze import Maze
from pacroute.model.grid import EAST, HEADINGS, NORTH, SOUTH, WEST, Cells
from pacroute.settings.table import Walker

_RIGHT, _AHEAD, _LEFT, _BACK = 1, 0, 3, 2  # in quarter turns clockwise
_NO_HEADING = 4
_LOWEST_DEFAULT_MOVE_LIMIT = 1_000_000


class Walk(NamedTuple):
    """Every cell passed, from the start on, and whether the last one holds cheese."""

    cells: Cells
    found_cheese: bool

    @property
    def moves(self) -> int:
        """Back-tracking counts too."""
        return len(self.cells) - 1


def walk_blind(maze: Maze, walker: Walker, seed: int = 0, max_moves: int | None = None) -> Walk:
    """Walk until the first cheese, or until the walker gives up.

    Only the random walkers need the seed and the limit: right-hand knows when to stop.
    """
    if walker == "right-hand":
        cells = _right_hand(maze)
    else:
        limit = max_moves or max(_LOWEST_DEFAULT_MOVE_LIMIT, 2 * len(maze.grid.exits))
        remembers = walker == "dead-end-remembering"
        cells = islice(_at_random(maze, Random(seed).random, remembers), limit + 1)
    goals, passed = frozenset(maze.goals), array("q")
    for cell in cells:
        passed.append(cell)
        if cell in goals:
            break
    return Walk(np.array(passed), found_cheese=passed[-1] in goals)


def _turned(heading: int, turn: int) -> int:
    return (heading + turn) % 4


def _rightmost(exits: int, heading: int) -> int:
    choices = (_turned(heading, turn) for turn in (_RIGHT, _AHEAD, _LEFT, _BACK))
    return next((choice for choice in choices if exits >> choice & 1), heading)


def _ways_onward(exits: int, heading: int) -> tuple[int, ...]:
    ways = tuple(way for way in HEADINGS if exits >> way & 1)
    if heading == _NO_HEADING:
        return ways
    return tuple(way for way in ways if way != _turned(heading, _BACK)) or ways


# Both by a cell's exits, then by the heading in which the mouse came in.
_RIGHTMOST = [[_rightmost(exits, heading) for heading in HEADINGS] for exits in range(16)]
_WAYS_ONWARD = [
    [_ways_onward(exits, heading) for heading in (*HEADINGS, _NO_HEADING)] for exits in range(16)
]


def _right_hand(maze: Maze) -> Iterator[int]:
    """Ends when it repeats a position and heading."""
    exits, steps, cell = maze.grid.exits.tobytes(), maze.grid.steps, maze.start
    yield cell
    if not exits[cell]:
        return
    # In the open there is no wall to hold, and turning right for ever would only spin on the spot.
    while exits[cell] == 0b1111 and _would_spin(exits, steps, cell):
        cell += steps[NORTH]
        yield cell
    along_wall = (way for way in HEADINGS if not exits[cell] >> _turned(way, _RIGHT) & 1)
    heading = _RIGHTMOST[exits[cell]][next(along_wall, NORTH)]
    # Each move has exactly one move that can precede it, so the first is the first to recur.
    first_move = cell, heading
    while True:
        cell += steps[heading]
        yield cell
        heading = _RIGHTMOST[exits[cell]][heading]
        if (cell, heading) == first_move:
            return


def _would_spin(exits: bytes, steps: tuple[int, ...], cell: int) -> bool:
    """Whether, facing north, four right turns lead round four cells with no wall between them."""
    for heading in (EAST, SOUTH, WEST, NORTH):
        if not exits[cell] >> heading & 1:
            return False
        cell += steps[heading]
    return True


def _at_random(maze: Maze, random: Callable[[], float], remembers: bool) -> Iterator[int]:
    """Ends only if there is no way left to go."""
    exits, steps = bytearray(maze.grid.exits.tobytes()), maze.grid.steps
    cell, heading = maze.start, _NO_HEADING
    yield cell
    while ways := _WAYS_ONWARD[exits[cell]][heading]:
        heading = ways[0] if len(ways) == 1 else ways[int(random() * len(ways))]
        leaves_dead_end = remembers and exits[cell] == 1 << heading
        cell += steps[heading]
        if leaves_dead_end:
            exits[cell] &= ~(1 << _turned(heading, _BACK))  # the mental wall
        yield cell
