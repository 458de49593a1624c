import math
from itertools import pairwise

import numpy as np
import pytest

from pacroute import Fruit, Game, Pacman, solve
from pacroute.model.obstacles import Zones
from tests.support.optimum import best_makespan_s, exact_routes
from tests.support.zones import Field, Judge, length_m

FIELDS = [Field(), Field(-17, 179.999), Field(80, 0)]
FIELD = FIELDS[0]


def among_zones(seed, pacmans, fruits, radius_m):
    """A game whose fruits the first Pacman can all reach, and its judge."""
    rng, field = np.random.default_rng(seed), FIELDS[seed % len(FIELDS)]
    zones = field.random_zones(rng, 5)
    judge = Judge(zones, field.lon)
    spots = [field.at(-100, 150), *(field.at(*xy) for xy in rng.uniform(0, 300, (3 * fruits, 2)))]
    spots = [spot for spot in spots if judge.is_free(spot)]
    spots = [
        spot for spot, m in zip(spots, judge.shortest_m(spots)[0], strict=True) if m < math.inf
    ]
    game = Game(
        pacmans=[
            Pacman(lat=spot.lat, lon=spot.lon, speed=2 - n / 2, radius=radius_m)
            for n, spot in enumerate(spots[:pacmans])
        ],
        fruits=[Fruit(lat=spot.lat, lon=spot.lon, dwell=seed) for spot in spots[pacmans:][:fruits]],
        obstacles=zones,
    )
    return game, judge


def game_at(pacmans, fruits, zones, radius_m=0):
    return Game(
        pacmans=[Pacman(**FIELD.place(x, y), speed=v, radius=radius_m) for x, y, v in pacmans],
        fruits=[Fruit(**FIELD.place(x, y)) for x, y in fruits],
        obstacles=Zones(zones),
    )


@pytest.mark.parametrize("seed", range(6))
def test_it_finds_the_optimum_of_the_real_detours(searched, seed):
    game, judge = among_zones(seed, 1 + seed % 2, 7, radius_m=0)
    metres = judge.shortest_m([piece.position for piece in (*game.pacmans, *game.fruits)])
    best_s = best_makespan_s(game, exact_routes(game, seed > 2, metres))
    assert searched(game, return_home=seed > 2).makespan == pytest.approx(best_s, rel=1e-5)


@pytest.mark.parametrize(("seed", "radius_m"), [(0, 1), (1, 15), (2, 40), (3, 120)])
def test_nothing_is_crossed_or_eaten_through(searched, seed, radius_m):
    game, judge = among_zones(seed, 3, 25, radius_m)
    plan = searched(game, return_home=seed % 2 == 0, effort=0.05)
    assert plan.makespan < 0.98 * plan.greedy_makespan
    for route in plan.routes:
        assert all(
            judge.is_kept_out((a.position, b.position))
            for a, b in pairwise(route.waypoints)
            if a.position != b.position
        )
        for point in (point for point in route.waypoints if point.event == "eat"):
            fruit = game.fruits.position(point.fruit_index)
            assert point.position == fruit or judge.is_kept_out((point.position, fruit))


def test_it_eats_from_the_line_of_sight_past_a_corner(searched):
    # From behind the wall the fruit is seen along y = 0, so there is no need to go to the corner.
    game = game_at([(50, -30, 1)], [(-10, 0)], [FIELD.box(-5, -100, 0, 0)], radius_m=100)
    expected_m = length_m([FIELD.at(50, -30), FIELD.at(50, 0)])
    assert solve(game).makespan > 1.5 * expected_m
    assert searched(game).makespan == pytest.approx(expected_m, rel=1e-3)


def test_a_walled_in_fruit_stays_with_the_pacman_inside(searched):
    yard = FIELD.polygon(
        [(0, 0), (100, 0), (100, 100), (0, 100)], [(5, 5), (95, 5), (95, 95), (5, 95)]
    )
    inside, outside = [(10, 90), (90, 90), (90, 10)], [(-3, 50), (103, 50), (50, 103)]
    game = game_at([(10, 10, 0.1), (-20, 50, 50)], inside + outside, [yard], radius_m=30)
    slow, fast = searched(game).routes
    assert (sorted(slow.fruit_indices), sorted(fast.fruit_indices)) == ([0, 1, 2], [3, 4, 5])


def test_zones_that_touch_at_a_corner_let_nobody_through(searched):
    boxes = [FIELD.box(-50, 0, 0, 50), FIELD.box(0, -50, 50, 0)]
    game = game_at([(-10, -10, 1), (10, 60, 1)], [(10, 10), (-20, -20)], boxes)
    assert [list(route.fruit_indices) for route in searched(game).routes] == [[1], [0]]


def test_fruits_on_an_edge_are_searched_like_any_other(searched):
    fruits = [(x, 0.02) for x in (45, 62, 20, 95)]  # 2 cm inside, as rounding leaves them
    plan = searched(game_at([(50, 0, 1)], fruits, [FIELD.box(0, 0, 100, 40)]))
    shortest_m = length_m([FIELD.at(x, 0) for x in (50, 20, 95)])
    assert plan.makespan == pytest.approx(shortest_m, rel=1e-3)
    assert plan.greedy_makespan > 1.1 * shortest_m


def test_unreachable_fruits_stay_skipped_and_the_clearance_is_kept(searched):
    fruits = [(50, 20), (-30, 20), (130, 20), (50, 70), (50, -40)]
    game = game_at([(40, -30, 1)], fruits, [FIELD.box(0, 0, 100, 40)], radius_m=20)
    with pytest.warns(UserWarning, match="left out"):
        plan = searched(game, skip_unreachable=True, clearance=10)
    assert plan.skipped_fruits == (0,)
    assert [warning.code for warning in plan.warnings] == ["skipped-fruits"]
