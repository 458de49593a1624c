"""Random mazes for tests, and networkx as the judge of their paths."""

from typing import NamedTuple

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from pacroute.maze.maze import Maze
from pacroute.maze.text import parse_maze
from pacroute.model.grid import Grid
from pacroute.settings.table import MazeReadOptions
from tests.support.command import SAMPLES

MAZES = SAMPLES / "mazes"


class Field(NamedTuple):
    """Walls, and the ends as (row, column)."""

    is_wall: np.ndarray
    start: tuple[int, int]
    goals: list[tuple[int, int]]

    def maze(self):
        start, *goals = (
            row * self.is_wall.shape[1] + column for row, column in (self.start, *self.goals)
        )
        return Maze(grid=Grid(is_wall=self.is_wall), start=start, goals=tuple(sorted(goals)))

    def fewest_moves(self):
        moves = nx.single_source_shortest_path_length(hallway_graph(self.is_wall), self.start)
        return min((moves[goal] for goal in self.goals if goal in moves), default=None)

    def framed(self):
        start, *goals = ((row + 1, column + 1) for row, column in (self.start, *self.goals))
        return Field(np.pad(self.is_wall, 1, constant_values=True), start, goals)

    def rows(self, wall="#", hallway=".", start="M", goal="C", between=""):
        symbols = np.where(self.is_wall, wall, hallway)
        symbols[self.start] = start
        symbols[tuple(np.transpose(self.goals))] = goal
        return [between.join(row) for row in symbols]


@st.composite
def fields(draw, most_goals=3):
    """Rectangles with no frame, from open rooms to scattered pockets."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(1, 12)), draw(st.integers(4, 12))
    is_wall = random.random(shape) < draw(st.sampled_from([0.3, 0.15, 0.45, 0]))
    ends = random.choice(is_wall.size, 1 + draw(st.integers(1, most_goals)), replace=False)
    is_wall.flat[ends] = False
    start, *goals = (divmod(int(cell), shape[1]) for cell in ends)
    return Field(is_wall, start, goals)


def hallway_graph(is_wall):
    graph = nx.grid_2d_graph(*is_wall.shape)
    graph.remove_nodes_from(map(tuple, np.argwhere(is_wall).tolist()))
    return graph


def read(text, file="maze.txt", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return parse_maze(data, file, MazeReadOptions(**options))


def rows_and_columns(maze, cells):
    return [divmod(int(cell), maze.grid.is_open.shape[1]) for cell in cells]
