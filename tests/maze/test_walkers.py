from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacroute.maze.generator import generate_maze
from pacroute.maze.walkers import walk_blind
from tests.support.mazes import MAZES, fields, hallway_graph, read, rows_and_columns

seeds = st.integers(0, 10_000)
RANDOM_WALKERS = ["dead-reckoning", "dead-end-remembering"]


def walked(maze, walker, seed=0, max_moves=2000):
    return rows_and_columns(maze, walk_blind(maze, walker, seed, max_moves).cells)


@given(st.integers(5, 25), seeds)
def test_right_hand_needs_at_most_twice_the_hallways_of_a_perfect_maze(size, seed):
    maze = generate_maze(size, 0, seed)
    hallways = np.flatnonzero(maze.grid.is_open)
    start, goal = np.random.default_rng(seed).choice(hallways, 2, replace=False).tolist()
    walk = walk_blind(replace(maze, start=start, goals=(goal,)), "right-hand")
    assert walk.found_cheese
    assert walk.moves <= 2 * (len(hallways) - 1)


def test_right_hand_turns_right_at_a_crossing():
    maze = read("#C#\n...\n#M#")
    assert walked(maze, "right-hand") == [(2, 1), (1, 1), (1, 2), (1, 1), (0, 1)]


def test_right_hand_in_the_open_first_walks_to_a_wall():
    maze = read("C....\n.....\n..M..\n.....\n.....")
    assert walked(maze, "right-hand") == [(2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]


def test_right_hand_stops_after_one_round_of_a_wall_without_the_cheese():
    maze = read("M..\n.C.\n...")
    walk = walk_blind(maze, "right-hand")
    assert (walk.found_cheese, walk.moves, walk.cells[-1]) == (False, 8, maze.start)


@given(fields(), seeds)
def test_dead_reckoning_turns_back_only_at_dead_ends(field, seed):
    graph, path = hallway_graph(field.is_wall), walked(field.maze(), "dead-reckoning", seed)
    assert nx.is_path(graph, path)
    for before, here, after in zip(path, path[1:], path[2:], strict=False):
        assert (before == after) == (graph.degree(here) == 1)


@given(st.integers(5, 15), st.sampled_from([0, 0.1, 0.5]), seeds)
def test_remembering_never_enters_a_closed_branch_again(size, loops, seed):
    maze = generate_maze(size, loops, seed)
    still_open, path = hallway_graph(maze.grid.is_wall), walked(maze, "dead-end-remembering", seed)
    for before, here, after in zip([None, *path], path, path[1:], strict=False):
        assert still_open.has_edge(here, after)
        if still_open.degree(here) == 1:
            still_open.remove_node(here)
        else:
            assert after != before


@pytest.mark.parametrize("walker", RANDOM_WALKERS)
def test_the_ways_onward_are_chosen_evenly(walker):
    maze = read("#C#\nC.C\n#M#")
    ends = Counter(walked(maze, walker, seed)[-1] for seed in range(900))
    assert len(ends) == 3
    assert all(250 < count < 350 for count in ends.values())


@pytest.mark.parametrize("walker", RANDOM_WALKERS)
def test_the_seed_decides_the_walk_and_the_limit_is_exact(walker):
    maze = read((MAZES / "island.txt").read_bytes())
    path = walked(maze, walker, 1)
    assert path == walked(maze, walker, 1) != walked(maze, walker, 2)
    assert walk_blind(maze, walker, 1, len(path) - 1).found_cheese
    assert not walk_blind(maze, walker, 1, len(path) - 2).found_cheese
