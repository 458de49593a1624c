from dataclasses import replace

import numpy as np
import pytest

from pacroute import Fruit, Game, solve
from pacroute.solvers.search.board import board_of
from pacroute.solvers.search.sketch import clumps_of
from tests.support.optimum import best_makespan_s, exact_routes, scattered


def clumped(game, size):
    """Each fruit becomes a clump a few centimetres wide."""
    rng = np.random.default_rng(0)
    fruits = [
        Fruit(lat=fruit.lat + north, lon=fruit.lon + east)
        for fruit in game.fruits
        for north, east in rng.uniform(-1e-7, 1e-7, (size, 2))
    ]
    return Game(pacmans=game.pacmans, fruits=fruits)


@pytest.mark.parametrize("seed", range(3))
def test_large_clumps_are_ordered_as_well_as_single_fruits(searched, seed):
    game = scattered(seed, 2, 7, side_m=3000)
    best_s = best_makespan_s(game, exact_routes(game, return_home=True))
    plan = searched(clumped(game, 60), return_home=True, effort=0.03)
    assert plan.makespan == pytest.approx(best_s, rel=1e-3)


def test_a_sketch_copes_with_idle_pacmans_and_dwell(searched):
    game = clumped(scattered(0, 1, 4), 40)
    idle = replace(game.pacmans[0], id="far", lat=40.0, radius=5.0)
    plan = searched(Game(pacmans=[idle, *game.pacmans], fruits=game.fruits), dwell=1, effort=0.01)
    assert [len(route.fruit_indices) for route in plan.routes] == [0, 160]


def test_evenly_spread_fruits_get_no_sketch():
    assert clumps_of(board_of(solve(scattered(0, 3, 400)), None)) is None
