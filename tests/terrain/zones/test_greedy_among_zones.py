import math
from itertools import pairwise

import numpy as np
import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, Position, verify
from pacroute.model.obstacles import Zones
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import OpenGround
from tests.support.games import gather_eagerly
from tests.support.zones import WGS84, Field, Judge, length_m

pytestmark = pytest.mark.filterwarnings("ignore:.*No Pacman can reach")


def literal_greedy(game, judge, dwell_s):
    """The rule word for word, on brute-force ways. Each Pacman's fruits, and its time home."""
    homes = [pacman.position for pacman in game.pacmans]
    left = dict(enumerate(fruit.position for fruit in game.fruits))
    ways = [judge.shortest_ways(home, left) for home in homes]
    places, clocks_s, meals = list(homes), [0.0] * len(homes), [[] for _ in homes]

    def offers():
        for n, pacman in enumerate(game.pacmans):
            if seen := [(length_m(way), i) for i, way in ways[n].items() if i in left]:
                way_m, fruit = min(seen)
                walk_m = max(way_m - pacman.radius, length_m(ways[n][fruit][:-1]))
                stay_s = dwell_s if game.fruits[fruit].dwell is None else game.fruits[fruit].dwell
                yield clocks_s[n] + walk_m / pacman.speed + stay_s, n, fruit, way_m - walk_m

    while lowest := min(offers(), default=None):
        clock_s, n, fruit, short_m = lowest
        corner, target = ways[n][fruit][-2], left.pop(fruit)
        azimuth, _, leg_m = WGS84.inv(corner.lon, corner.lat, target.lon, target.lat)
        lon, lat, _ = WGS84.fwd(corner.lon, corner.lat, azimuth, leg_m - short_m)
        places[n] = corner if leg_m - short_m < 1e-6 else Position(lat=lat, lon=lon)
        clocks_s[n], ways[n] = clock_s, judge.shortest_ways(places[n], left)
        meals[n].append(fruit)
    for n, pacman in enumerate(game.pacmans):
        clocks_s[n] += length_m(judge.shortest_ways(places[n], {0: homes[n]})[0]) / pacman.speed
    return meals, clocks_s


def random_game(field, rng, side_m, fruits):
    zones = field.random_zones(rng, 4, side_m)
    judge = Judge(zones, field.lon)
    spots = rng.uniform(0, side_m, (5 * fruits, 2))
    free = [field.place(*xy) for xy in spots if judge.is_free(field.at(*xy))]
    pacmans = [
        Pacman(**free.pop(), speed=speed, radius=reach * side_m)
        for speed, reach in ((1, 0), (1.5, 0.03), (0.7, 0.3))
    ]
    targets = [Fruit(**place, dwell=rng.choice([None, 0, 40])) for place in free[:fruits]]
    return Game(pacmans=pacmans, fruits=targets, obstacles=zones), judge


@pytest.mark.parametrize("seed", range(12))
def test_the_greedy_makes_the_choices_of_a_literal_one(seed):
    assert_literal(seed)


@pytest.mark.parametrize("seed", range(12, 15))
def test_a_crowd_makes_the_same_choices(seed, monkeypatch):
    gather_eagerly(monkeypatch)
    assert_literal(seed)


@pytest.mark.parametrize("field", [Field(32, 35), Field(-17, 179.999), Field(78, 15)])
def test_detours_are_as_long_as_the_ways_that_turn_and_no_longer(field):
    game, _ = random_game(field, np.random.default_rng(1), side_m=300, fruits=14)
    ground = terrain_for(game)
    corners = ground.barriers().corners
    places = np.vstack((game.fruits.places, corners[::4]))
    ways_m, detours_m = (
        ground.matrix_m(places[:19], places),
        ground.detours_from(places[:19])(places).T,
    )
    assert (detours_m <= ways_m).all()
    turns = ways_m > OpenGround().matrix_m(places[:19], places) + 0.01
    assert turns.sum() > 20
    assert detours_m[turns] == pytest.approx(ways_m[turns], abs=1e-3)


@pytest.mark.parametrize("field", [Field(32, 35), Field(-17, 179.999), Field(78, 15)])
def test_many_places_at_once_see_what_each_sees_alone(field, monkeypatch):
    game, _ = random_game(field, np.random.default_rng(2), side_m=300, fruits=60)
    barriers = terrain_for(game).barriers()
    lat, lon, _ = np.vstack((game.fruits.places, barriers.corners)).T
    monkeypatch.setattr("pacroute.terrain.zones.MOST_SHADING_WALLS", 0)
    at_once, alone = (
        [(corners.tolist(), metres.tolist()) for corners, metres in each.sights(lat, lon)]
        for each in (barriers, terrain_for(game).barriers())
    )
    assert at_once == alone


def assert_literal(seed):
    field = [Field(32, 35), Field(-17, 179.999), Field(0, 0)][seed % 3]
    game, judge = random_game(field, np.random.default_rng(seed), side_m=300, fruits=14)
    plan = pacroute.solve(game, dwell=5, return_home=True, skip_unreachable=True)
    meals, clocks_s = literal_greedy(game, judge, dwell_s=5)
    assert [route.fruit_indices.tolist() for route in plan.routes] == meals
    assert [route.time_s for route in plan.routes] == pytest.approx(clocks_s, abs=0.01)


@pytest.mark.parametrize("field", [Field(32, 35), Field(-55, 179.8), Field(78, 15)])
@pytest.mark.parametrize("side_m", [5_000, 60_000])
def test_far_and_wide_no_leg_enters_a_zone_and_nothing_is_eaten_through_one(field, side_m):
    game, judge = random_game(field, np.random.default_rng(side_m), side_m, fruits=25)
    options = {"return_home": True, "skip_unreachable": True}
    plan = pacroute.solve(game, **options)
    assert verify(plan) == []
    for route in plan.routes:
        assert judge.is_kept_out([point.position for point in route.waypoints])
        for point in (point for point in route.waypoints if point.event == "eat"):
            assert judge.is_kept_out((point.position, game.fruits[point.fruit_index].position))


def test_a_fruit_within_the_radius_but_behind_a_wall_is_eaten_from_the_last_corner():
    field = Field()
    game = Game(
        pacmans=[Pacman(**field.place(0, -1), speed=2, radius=500)],
        fruits=[Fruit(**field.place(0, 2))],
        obstacles=Zones([field.box(-30, 0, 40, 1)]),
    )
    route = pacroute.solve(game, dwell=7).routes[0]
    assert [point.event for point in route.waypoints] == ["start", "turn", "eat", "leave"]
    assert route.waypoints[-1].position == field.at(-30, 1)
    legs = pairwise(field.at(*xy) for xy in ((0, -1), (-30, 0), (-30, 1)))
    assert route.time_s == pytest.approx(math.fsum(map(length_m, legs)) / 2 + 7)
