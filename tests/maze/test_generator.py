import math

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pacroute.maze.generator import generate_maze
from tests.support.mazes import hallway_graph, rows_and_columns

sizes, seeds = st.integers(5, 24), st.integers(0, 10_000)


@given(sizes, seeds)
def test_a_maze_without_loops_is_a_tree_through_every_room(size, seed):
    is_wall = generate_maze(size, 0, seed).grid.is_wall
    last_wall = 1 if size % 2 else 2
    assert is_wall.shape == (size, size)
    assert nx.is_tree(hallway_graph(is_wall))
    assert not is_wall[1:-last_wall:2, 1:-last_wall:2].any()
    for side in (is_wall, is_wall.T):
        assert side[0].all()
        assert side[-last_wall:].all()


@given(sizes, st.floats(0, 1), seeds)
def test_each_opened_wall_adds_one_loop(size, loops, seed):
    graph = hallway_graph(generate_maze(size, loops, seed).grid.is_wall)
    walls_of_perfect_maze = ((size - 1) // 2 - 1) ** 2
    assert len(nx.cycle_basis(graph)) == round(loops * walls_of_perfect_maze)


@given(sizes, seeds)
def test_the_mouse_is_in_a_corner_and_the_cheese_nearest_the_centre(size, seed):
    maze = generate_maze(size, 0.1, seed)
    start, goal = rows_and_columns(maze, [maze.start, *maze.goals])
    centre = ((size - 1) / 2,) * 2
    assert start == (1, 1) != goal
    assert goal == min(hallway_graph(maze.grid.is_wall), key=lambda cell: math.dist(cell, centre))


def test_the_seed_decides_the_maze():
    a, b, c = (generate_maze(21, 0.1, seed).grid.is_wall for seed in (1, 1, 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_a_seed_s_maze_never_changes():
    is_wall = generate_maze(9, 0.2, 7).grid.is_wall
    assert ["".join(row) for row in np.where(is_wall, "#", ".")[1:-1]] == [
        "#...#...#",
        "#.#.#.#.#",
        "#.....#.#",
        "#####.#.#",
        "#...#.#.#",
        "#.#.#.#.#",
        "#.#.....#",
    ]
