import math
import random

import pytest
from pyproj import Geod

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError, PacrouteWarning
from pacroute.geometry.geodesic import distance_to
from pacroute.terrain import ground
from tests.support.games import (
    DEPOT_TEAMS,
    HARD_GAMES,
    depot_game,
    game_of,
    gather_eagerly,
    reference_distance,
)

GEOD = Geod(ellps="WGS84")


def literal_greedy(game, dwell_s=0.0):
    """The rule word for word. Returns each Pacman's (fruit, finishing time) pairs."""
    places = [(pacman.lat, pacman.lon, pacman.alt) for pacman in game.pacmans]
    clocks, meals = [0.0] * len(places), [[] for _ in places]
    left = dict(enumerate(game.fruits))

    def way_m(place, fruit):
        ground_m = GEOD.inv(place[1], place[0], fruit.lon, fruit.lat)[2]
        return math.hypot(ground_m, fruit.alt - place[2])

    def offer(n):
        length_m, index = min((way_m(places[n], fruit), i) for i, fruit in left.items())
        walk_m = max(0, length_m - game.pacmans[n].radius)
        stay_s = dwell_s if left[index].dwell is None else left[index].dwell
        return clocks[n] + walk_m / game.pacmans[n].speed + stay_s, n, index, walk_m, length_m

    while left:
        clock_s, n, index, walk_m, length_m = min(map(offer, range(len(places))))
        (lat, lon, alt), fruit = places[n], left.pop(index)
        if walk_m == length_m:
            places[n] = fruit.lat, fruit.lon, fruit.alt
        elif walk_m:
            share = walk_m / length_m
            azimuth, _, ground_m = GEOD.inv(lon, lat, fruit.lon, fruit.lat)
            lon, lat, _ = GEOD.fwd(lon, lat, azimuth, ground_m * share)
            places[n] = lat, lon, alt + (fruit.alt - alt) * share
        clocks[n] = clock_s
        meals[n].append((index, clock_s))
    return meals


def random_game(rng):
    """Anywhere and of any size. Rounding to a lattice makes ties and shared spots."""
    lat0 = rng.choice([90, -90, 0, rng.uniform(-90, 90), rng.uniform(-90, 90)])
    lon0 = rng.choice([180, 0, rng.uniform(-180, 180)])
    span_deg, lattice = rng.choice([1e-5, 0.01, 0.01, 2, 180]), rng.choice([2, 4, 10**9])
    heights, dwells = rng.choice([[0], [0, 5, 300]]), rng.choice([[None], [None, 0, 40, 900]])

    def place():
        north, east = (rng.randint(-lattice, lattice) / lattice for _ in range(2))
        lon = math.remainder(lon0 + east * (180 if abs(lat0) == 90 else span_deg), 360)
        lat = max(-90, min(90, lat0 + north * span_deg))
        return {"lat": lat, "lon": lon, "alt": rng.choice(heights)}

    start = rng.choice([None, place(), {"lat": -lat0 / 2, "lon": 20}])
    return Game(
        pacmans=[
            Pacman(
                **(start or place()),
                speed=rng.choice([1, 1, 2, 7.5]),
                radius=rng.choice([0, 0, 1, span_deg * 2e4]),
            )
            for _ in range(rng.randint(1, 5))
        ],
        fruits=[Fruit(**place(), dwell=rng.choice(dwells)) for _ in range(rng.randint(1, 90))],
    )


@pytest.mark.parametrize("seed", range(150))
def test_the_greedy_is_the_literal_one_all_over_the_globe(seed):
    assert_literal(random_game(random.Random(seed)), dwell_s=seed % 3 * 2.5)


@pytest.mark.parametrize("seed", range(150, 230))
def test_a_crowd_makes_the_same_choices(seed, monkeypatch):
    gather_eagerly(monkeypatch)
    assert_literal(random_game(random.Random(seed)), dwell_s=seed % 3 * 2.5)


@pytest.mark.parametrize("team", DEPOT_TEAMS)
def test_at_a_depot_few_ways_are_measured_for_each_fruit(team, monkeypatch):
    game, measured = depot_game(team, pacmans=200, fruits=600), []
    monkeypatch.setattr(
        ground, "distance_to", lambda *leg: measured.append(leg) or distance_to(*leg)
    )
    assert not pacroute.solve(game).skipped_fruits
    assert len(game.fruits) <= len(measured) < 4 * len(game.fruits)


@pytest.mark.parametrize("team", DEPOT_TEAMS)
def test_at_a_depot_the_greedy_is_the_literal_one(team, monkeypatch):
    gather_eagerly(monkeypatch)
    assert_literal(depot_game(team, pacmans=20, fruits=50), dwell_s=0)


def test_among_more_fruits_than_are_in_view_the_greedy_is_the_literal_one(monkeypatch):
    monkeypatch.setattr("pacroute.terrain.fruit_index._FEWEST_NEAR", 2)
    monkeypatch.setattr("pacroute.terrain.blocks._SMALLEST_FULL_BLOCK", 3)
    monkeypatch.setattr("pacroute.terrain.blocks._FIRST_BLOCKS", 1)
    for seed in range(230, 290):
        assert_literal(random_game(random.Random(seed)), dwell_s=0)


def assert_literal(game, dwell_s):
    plan = pacroute.solve(game, dwell=dwell_s)
    for route, meals in zip(plan.routes, literal_greedy(game, dwell_s), strict=True):
        assert route.fruit_indices.tolist() == [fruit for fruit, _ in meals]
        assert route.time_s == pytest.approx(meals[-1][1] if meals else 0, abs=1e-5)


@pytest.mark.parametrize("name", HARD_GAMES)
def test_times_and_reach_agree_with_geographiclib(name):
    game = HARD_GAMES[name]
    plan = pacroute.solve(game)
    for route in plan.routes:
        for path in route.paths:
            length_m = reference_distance(path.source, path.destination)
            assert path.duration == pytest.approx(length_m / route.pacman.speed, abs=1e-6)
        for stop in route.waypoints[1:]:
            reach_m = reference_distance(stop.position, game.fruits[stop.fruit_index])
            assert reach_m <= route.pacman.radius + 1e-6
    eaten = sorted(index for route in plan.routes for index in route.fruit_indices)
    assert eaten == list(range(len(game.fruits)))


def test_ties_go_to_the_first_pacman_and_the_first_fruit():
    plan = pacroute.solve(game_of([(0, 0, 1), (0, 0, 1)], [(0, 0.001), (0, -0.001)]))
    assert [route.fruit_indices.tolist() for route in plan.routes] == [[0], [1]]


def test_going_home_adds_one_leg_and_changes_no_choice():
    game = HARD_GAMES["oceans"]
    plans = pacroute.solve(game), pacroute.solve(game, return_home=True)
    for one_way, round_trip in zip(*(plan.routes for plan in plans), strict=True):
        pacman, end = one_way.pacman, round_trip.waypoints[-1]
        assert round_trip.waypoints[:-1] == tuple(one_way.waypoints)
        assert (end.event, end.position) == ("home", pacman.position)
        home_s = reference_distance(one_way.waypoints[-1].position, pacman) / pacman.speed
        assert round_trip.time_s == pytest.approx(one_way.time_s + home_s)


def test_no_fruit_gives_an_empty_plan_and_a_warning():
    with pytest.warns(PacrouteWarning, match="no fruit"):
        plan = pacroute.solve(game_of([(0, 0, 1)], []))
    assert (plan.makespan, len(plan.routes[0].paths)) == (0, 0)
    assert [warning["code"] for warning in plan.summary()["warnings"]] == ["no-fruit"]


@pytest.mark.parametrize("speed", [1e-9, 5e-324])
def test_a_plan_that_outlasts_the_calendar_is_refused(speed):
    with pytest.raises(PacrouteError, match="year 9999"):
        pacroute.solve(game_of([(0, 0, speed)], [(1, 1)]))
