import math
from itertools import pairwise

import numpy as np
import pytest
from geographiclib.geodesic import Geodesic

from pacroute import Fruit, Game, Pacman, Position, solve
from pacroute.model.obstacles import Zone, Zones
from pacroute.solvers import play
from pacroute.terrain.ground import OpenGround, Terrain, places_of
from pacroute.terrain.zones import ZonedGround
from tests.support.optimum import scattered
from tests.support.zones import Field

PLACES = np.array([(48.0, 11.0, 0.0), (48.01, 11.0, 30.0), (-10.0, 179.9, 0.0)])


class Unknown(Terrain):
    """Open ground by the three abstract methods alone. With a `border`, no way leads west of it."""

    def __init__(self, border_lon=-math.inf):
        self.border_lon = border_lon

    def corners(self, origin, target):
        return ()

    def ruler(self, origin):
        def measure(lat, lon, alt):
            is_clear = self.is_clear(origin, Position(lat=lat, lon=lon))
            return OpenGround().ruler(origin)(lat, lon, alt) if is_clear else (math.inf, 0.0)

        return measure

    def is_clear(self, a, b):
        return not b.lon < self.border_lon < a.lon


@pytest.mark.parametrize("terrain", [OpenGround(), Unknown()])
def test_the_matrix_has_a_row_for_each_origin(terrain):
    expected_m = [
        [math.hypot(Geodesic.WGS84.Inverse(*a[:2], *b[:2])["s12"], a[2] - b[2]) for b in PLACES]
        for a in PLACES[:2]
    ]
    assert terrain.matrix_m(PLACES[:2], PLACES) == pytest.approx(np.array(expected_m), abs=1e-6)
    assert terrain.matrix_m(PLACES[:0], PLACES).shape == (0, 3)


def test_the_matrix_is_directed():
    ways_m = Unknown(border_lon=100).matrix_m(PLACES, PLACES)
    assert (np.isfinite(ways_m[0, 2]), np.isfinite(ways_m[2, 0])) == (True, False)


def test_the_matrix_goes_round_zones():
    box = Zone.from_box(corner=Position(lat=-1e-3, lon=1e-3), opposite=Position(lat=2e-3, lon=2e-3))
    places = np.array([(0, 0, 0), (0, 3e-3, 0), (0, 1.5e-3, 0)])
    way = [(0, 0), (-1e-3, 1e-3), (-1e-3, 2e-3), (0, 3e-3)]
    round_m = sum(Geodesic.WGS84.Inverse(*a, *b)["s12"] for a, b in pairwise(way))
    [ways_m] = ZonedGround(Zones([box])).matrix_m(places[:1], places)
    assert ways_m == pytest.approx([0, round_m, math.inf], abs=1e-3)


def test_the_search_works_on_a_terrain_that_it_does_not_know(monkeypatch):
    game = scattered(3, 3, 60)
    on_open_ground = solve(game, optimize=True, effort=0.02)
    monkeypatch.setattr(play, "terrain_for", lambda *_: Unknown())
    plan = solve(game, optimize=True, effort=0.02)
    assert plan.routes == on_open_ground.routes
    assert plan.lower_bound < plan.makespan < plan.greedy_makespan


def test_the_search_gives_nobody_a_fruit_that_the_terrain_keeps_from_it(monkeypatch):
    pacmans = [Pacman(lat=0, lon=-0.02, speed=1), Pacman(lat=0, lon=0.001, speed=50)]
    game = Game(pacmans=pacmans, fruits=[Fruit(lat=0, lon=-0.001 * n) for n in (1, 2, 3)])
    monkeypatch.setattr(play, "terrain_for", lambda *_: Unknown(border_lon=0))
    plan = solve(game, optimize=True, effort=0.02)
    assert [len(route.fruit_indices) for route in plan.routes] == [3, 0]


@pytest.mark.parametrize("lat", [0, 47, -89])
def test_the_matrix_is_right_to_a_micrometre_near_and_far(lat):
    places = np.random.default_rng(0).random((30, 3)) * np.geomspace(1e-4, 3, 30)[:, None]
    places[:, 0] += lat
    expected_m = Terrain.matrix_m(OpenGround(), places, places)
    assert OpenGround().matrix_m(places, places) == pytest.approx(expected_m, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_a_large_matrix_among_zones_has_the_rulers_ways(seed):
    rng, field = np.random.default_rng(seed), Field()
    terrain = ZonedGround(field.random_zones(rng, 6))
    places = places_of([field.at(*spot) for spot in rng.uniform(0, 300, (30, 3))])
    expected_m = Terrain.matrix_m(terrain, places[:25], places)
    assert terrain.matrix_m(places[:25], places) == pytest.approx(expected_m, abs=1e-6)
