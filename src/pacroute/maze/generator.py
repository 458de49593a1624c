"""Seeded random mazes."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from pacroute.maze.maze import Maze
from pacroute.model.arrays import Bools
from pacroute.model.grid import Grid


def generate_maze(size: int, loops: float, seed: int) -> Maze:
    """A square maze, `size` cells a side, with the mouse in a corner and the cheese in the middle.

    Rooms lie at odd rows and columns. The maze is perfect until `loops`, a share of the walls that
    are left between rooms, is opened. An even size doubles the last wall.
    """
    rooms_a_side = (size - 1) // 2
    # Before 1.17.1, SciPy's spanning tree takes only 32-bit indices.
    rooms = np.arange(rooms_a_side**2, dtype=np.int32).reshape(rooms_a_side, -1)
    one_side = np.append(rooms[:, :-1], rooms[:-1])
    other_side = np.append(rooms[:, 1:], rooms[1:])
    random = np.random.PCG64(seed)
    # Kruskal's algorithm: distinct random costs leave one cheapest tree, and name its doors.
    by_cost = _shuffled(np.arange(len(one_side)), random)
    costs = np.arange(1.0, len(by_cost) + 1)
    graph = csr_array((costs, (one_side[by_cost], other_side[by_cost])), (rooms.size, rooms.size))
    is_door = np.zeros(len(by_cost), bool)
    is_door[by_cost[minimum_spanning_tree(graph).data.astype(int) - 1]] = True
    walls = _shuffled(np.flatnonzero(~is_door), random)
    is_door[walls[: round(loops * len(walls))]] = True

    room_rows, room_columns = np.divmod(rooms.ravel(), rooms_a_side)
    cell_of_room = (2 * room_rows + 1) * size + 2 * room_columns + 1
    is_wall = np.ones((size, size), bool)
    is_wall.flat[cell_of_room] = False
    is_wall.flat[(cell_of_room[one_side[is_door]] + cell_of_room[other_side[is_door]]) // 2] = False
    start = int(cell_of_room[0])
    return Maze(grid=Grid(is_wall=is_wall), start=start, goals=(_most_central_hallway(is_wall),))


def _shuffled(items: NDArray[np.intp], random: np.random.PCG64) -> NDArray[np.intp]:
    """NumPy promises a seed's raw bits for all its versions, but not its own shuffles."""
    return items[np.argsort(random.random_raw(len(items)), kind="stable")]


def _most_central_hallway(is_wall: Bools) -> int:
    offsets = np.arange(len(is_wall)) - (len(is_wall) - 1) / 2
    return int(np.where(is_wall, np.inf, np.add.outer(offsets**2, offsets**2)).argmin())
