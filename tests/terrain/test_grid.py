import math

import networkx as nx
import pytest
from hypothesis import given

from pacroute import Position, distance
from pacroute.terrain.grid import NO_WAY, GridTerrain, ShortestWays
from tests.support.mazes import fields, hallway_graph, read, rows_and_columns

BEND = "M..#.\n##.#.\nC..#."


@given(fields())
def test_the_moves_to_every_cell_are_those_that_networkx_finds(field):
    maze = field.maze()
    cells = range(field.is_wall.size)
    expected = nx.single_source_shortest_path_length(hallway_graph(field.is_wall), field.start)
    assert ShortestWays(maze.grid, maze.start).moves_to(cells).tolist() == [
        expected.get(place, NO_WAY) for place in rows_and_columns(maze, cells)
    ]


def test_a_way_is_measured_to_its_end_and_to_its_last_corner():
    grid = read(BEND).grid
    start, goal, *corners = grid.frame.positions([0, 10, 2, 12])
    terrain = GridTerrain(grid)
    assert terrain.corners(start, goal) == corners
    assert terrain.ruler(start)(goal.lat, goal.lon, 0) == pytest.approx((30, 20), rel=1e-4)
    assert terrain.ruler(start)(corners[0].lat, corners[0].lon, 0)[0] >= distance(start, corners[0])


def test_there_is_no_way_to_a_wall_a_closed_cell_or_the_outside():
    grid = read(BEND).grid
    start, *targets = grid.frame.positions([0, 3, 4])
    ruler = GridTerrain(grid).ruler(start)
    for target in (*targets, Position(lat=0, lon=0)):
        assert ruler(target.lat, target.lon, 0)[0] == math.inf


@pytest.mark.parametrize(
    ("a", "b", "is_clear"),
    [
        (0, 2, True),
        (12, 2, True),
        (1, 1, True),
        (0, 4, False),
        (0, 10, False),
        (1, 7, False),
        (9, 10, False),
        (3, 3, False),
    ],
)
def test_only_a_leg_along_an_open_row_or_column_is_clear(a, b, is_clear):
    grid = read(BEND).grid
    assert GridTerrain(grid).is_clear(*grid.frame.positions([a, b])) == is_clear
