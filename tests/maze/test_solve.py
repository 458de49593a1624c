from typing import get_args

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacroute
from pacroute import PacrouteError, verify
from pacroute.maze.generator import generate_maze
from pacroute.maze.solve import plan_maze
from pacroute.maze.walkers import walk_blind
from pacroute.settings.table import SolveOptions, Walker
from tests.support.mazes import MAZES, Field, fields, hallway_graph, read, rows_and_columns


@given(fields())
def test_the_path_is_as_short_as_networkx_finds_and_ends_at_a_cheese(field):
    maze = field.maze()
    if field.fewest_moves() is None:
        with pytest.raises(PacrouteError, match="no path"):
            plan_maze(maze, SolveOptions())
        return
    plan = plan_maze(maze, SolveOptions())
    path = rows_and_columns(maze, maze.grid.walk_of(plan.routes[0]))
    assert len(path) - 1 == field.fewest_moves() == round(plan.makespan)
    assert nx.is_path(hallway_graph(field.is_wall), path)
    assert (path[0], path[-1] in field.goals) == (field.start, True)
    assert verify(plan) == []


def test_a_maze_is_a_game_that_the_ordinary_solve_plays():
    maze = read((MAZES / "PROG13.IN").read_bytes())
    assert pacroute.solve(maze.game(maze.goals[0])) == plan_maze(maze, SolveOptions())


@given(st.sampled_from(get_args(Walker)[1:]), st.integers(5, 15), st.integers(0, 999))
def test_a_walk_becomes_a_valid_route_with_every_move(walker, size, seed):
    maze = generate_maze(size, 0, seed)
    plan = plan_maze(maze, SolveOptions(seed=seed), walker)
    assert np.array_equal(maze.grid.walk_of(plan.routes[0]), walk_blind(maze, walker, seed).cells)
    assert verify(plan) == []


def test_a_path_far_longer_than_the_recursion_limit_is_found():
    is_wall = np.zeros((201, 100), bool)
    is_wall[1::4, :-1] = is_wall[3::4, 1:] = True
    maze = Field(is_wall, (0, 0), [(200, 99)]).maze()
    assert len(maze.grid.walk_of(plan_maze(maze, SolveOptions()).routes[0])) == (~is_wall).sum()


@given(fields())
def test_right_hand_finds_the_cheese_or_ends_with_a_message(field):
    try:
        assert verify(plan_maze(field.maze(), SolveOptions(), "right-hand")) == []
        message = ""
    except PacrouteError as error:
        message = error.message
    assert not message or "stuck in a loop" in message
    assert ("no path" in message) == (field.fewest_moves() is None)
