import math

import pytest

from pacroute import Fruit, Game, Pacman, solve
from pacroute.model.obstacles import Zones
from pacroute.solvers import bound as bounds
from pacroute.terrain import terrain_for
from tests.support.games import game_of, reference_distance
from tests.support.optimum import best_makespan_s, exact_routes, scattered
from tests.support.zones import Field, length_m


def bound_s(game, **rules):
    return bounds.lower_bound_s(solve(game, **rules), terrain_for(game))


@pytest.mark.parametrize("return_home", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_it_never_exceeds_the_exhaustive_optimum(seed, return_home):
    side_m = 5e6 if seed % 5 == 0 else 300
    game = scattered(seed, 1 + seed % 3, 6, side_m=side_m, top_m=80, dwell_s=40 * (seed % 2))
    best_s = best_makespan_s(game, exact_routes(game, return_home))
    assert 0.5 * best_s < bound_s(game, return_home=return_home) <= best_s


@pytest.mark.parametrize("seed", range(4))
def test_it_stays_true_when_it_looks_at_near_pairs_only(monkeypatch, seed):
    monkeypatch.setattr(bounds, "_EDGES_PER_TREE", 0)
    monkeypatch.setattr(bounds, "_FEWEST_NEAR", 3)
    game = scattered(seed, 1, 7)
    assert bound_s(game, return_home=True) <= best_makespan_s(game, exact_routes(game, True))


def test_it_is_within_a_percent_on_a_lattice():
    spots = [
        (row / 110_574, column / 111_319)
        for row in range(0, 200, 10)
        for column in range(0, 200, 10)
    ]
    game = game_of([(*spots[0], 1)], spots[1:])
    assert 0.99 * 4000 < bound_s(game, return_home=True) <= 4000.1


@pytest.mark.parametrize("trips", [1, 2])
def test_one_far_fruit_gives_the_exact_time(trips):
    game = game_of([(51.5, -0.1, 250, 1000), (0, 0, 1)], [(-33.9, 151.2)])
    expected_s = trips * (reference_distance(game.pacmans[0], game.fruits[0]) - 1000) / 250 + 60
    assert bound_s(game, return_home=trips == 2, dwell=60) == pytest.approx(expected_s, 2e-6)


def test_dwell_is_shared_by_heads_and_not_by_speed():
    game = game_of([(10, 10, 1), (10, 10, 100)], [(10, 10)] * 6)
    assert bound_s(game, dwell=10) == pytest.approx(30, 2e-6)


def test_it_counts_the_way_round_a_zone():
    field = Field()
    game = Game(
        pacmans=[Pacman(**field.place(0, 0), speed=1)],
        fruits=[Fruit(**field.place(30, 0))],
        obstacles=Zones([field.box(10, -100, 20, 200)]),
    )
    way = [field.at(*xy) for xy in ((0, 0), (10, -100), (20, -100), (30, 0))]
    assert math.isclose(bound_s(game), length_m(way), rel_tol=2e-6)
