import random
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import pacroute
from pacroute.model.obstacles import Zones
from pacroute.model.rules import Rules
from pacroute.settings.table import PlanOptions
from pacroute.solvers.dispatch import dispatch
from pacroute.solvers.dispatch.stands import Worker
from pacroute.solvers.terms_of_game import terms_of
from pacroute.solvers.timetable import plan_of_trips
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import OpenGround
from tests.solvers.test_greedy import random_game
from tests.support.games import depot_game, game_of
from tests.support.rules import (
    RULES,
    crew_week_text,
    csv_text,
    fruit_row,
    judge,
    pacman_row,
    random_game_text,
    trips_of,
)
from tests.support.zones import Field


def dispatched(game, options, terrain=None):
    terrain, terms = terrain or terrain_for(game), terms_of(game, options.rules, *options.start())
    return plan_of_trips(game, terrain, terms, dispatch(game, terrain, terms), options)


@pytest.fixture
def planned(tmp_path):
    """From a game's text to its plan, which the judge has accepted, and the ids of what it eats."""

    def planned(text, zones=None, clock=None, terrain=None, **rules):
        (path := tmp_path / "game.csv").write_text(text)
        game = pacroute.read_game(path)
        options = PlanOptions(rules=Rules(partial=True, **rules), **clock or {})
        plan = dispatched(replace(game, obstacles=zones) if zones else game, options, terrain)
        return plan, judge(text, plan, **rules)

    return planned


def orders(route):
    return [[at.fruit_index for at in trip if at.event == "eat"] for trip in trips_of(route)]


@pytest.mark.parametrize("seed", range(40))
def test_every_mix_of_rules_is_kept(planned, seed):
    rng = random.Random(seed)
    text = random_game_text(rng, rng.randint(1, 4), rng.choice([1, 4, 10]))
    planned(text, return_home=rng.random() < 0.5)


def test_all_rules_are_kept_in_a_game_too_large_for_one_view(planned):
    _, eaten = planned(random_game_text(random.Random(0), 12, 500, RULES))
    assert len(eaten) > 100


@pytest.mark.parametrize("seed", range(5))
def test_the_rules_are_kept_among_zones(planned, seed):
    text = random_game_text(random.Random(seed), 2, 8, set(RULES) - {"end"})
    walls = Zones([Field(0, 0).box(x, 100, x + 1, 900) for x in (300, 700)])
    _, eaten = planned(text, walls)
    assert eaten


@pytest.mark.parametrize("seed", range(30))
def test_where_no_limit_binds_the_plan_is_the_plain_greedys(seed):
    game = random_game(random.Random(seed))
    plan = dispatched(game, PlanOptions(rules=Rules(max_time=1e9)))
    for route, plain in zip(plan.routes, pacroute.solve(game).routes, strict=True):
        assert list(route.waypoints) == list(plain.waypoints)


@pytest.mark.parametrize("lattice", [3, 10**9])
def test_so_it_is_in_a_large_game(lattice):
    spots = (np.random.default_rng(0).integers(lattice, size=(900, 2)) / lattice / 50).tolist()
    game = game_of([(0, 0, 1, 0), (0, 0, 2, 40), (0.01, 0.03, 3, 5)], spots)
    plan = dispatched(game, PlanOptions(rules=Rules(max_time=1e9, capacity=1)))
    assert list(map(orders, plan.routes)) == list(map(orders, pacroute.solve(game).routes))


@pytest.mark.parametrize("seed", range(4))
def test_a_crews_week_that_can_be_done_is_done(planned, seed):
    plan, _ = planned(crew_week_text(random.Random(seed)))
    assert not plan.skipped_fruits


def test_a_far_deadline_goes_before_near_fruit(planned):
    near = [fruit_row(n, -10 * n, dwell=60) for n in range(1, 6)]
    plan, _ = planned(csv_text([pacman_row("p"), *near, fruit_row("due", 500, latest=520)]))
    assert orders(plan.routes[0]) == [[5, 0, 1, 2, 3, 4]]


def test_a_specialist_keeps_its_time_for_what_only_it_can_eat(planned):
    crew = [pacman_row("a", max_time=150, skills="saw"), pacman_row("b", max_time=150)]
    fruits = [fruit_row("any", 90), fruit_row("tree", -100, needs="saw")]
    plan, _ = planned(csv_text(crew + fruits))
    assert list(map(orders, plan.routes)) == [[[1]], [[0]]]


def test_it_does_not_stand_idle_while_other_fruit_is_open(planned):
    rows = [pacman_row("p"), fruit_row("later", 10, earliest=5000), fruit_row("now", 900)]
    plan, _ = planned(csv_text(rows))
    assert plan.makespan == pytest.approx(5000)


def test_when_not_all_fits_the_most_weight_is_eaten(planned):
    near = [fruit_row(n, -20 * n) for n in range(1, 6)]
    _, eaten = planned(
        csv_text([pacman_row("p", max_time=120), *near, fruit_row("gold", 110, 0, 6)])
    )
    assert eaten == {"gold"}


def test_a_fruit_too_far_for_a_round_trip_is_eaten_on_the_way_to_the_end(planned):
    pacman = pacman_row("p", max_time=1050, trips="any", end=(1000, 0))
    plan, _ = planned(csv_text([pacman, fruit_row("far", 900), fruit_row("behind", -400)]))
    assert orders(plan.routes[0]) == [[1], [0]]


@pytest.mark.parametrize(("trips", "expected"), [(1, [[]]), (2, [[0], []])])
def test_an_empty_trip_to_the_end_counts_as_one(planned, trips, expected):
    pacman = pacman_row("p", max_time=1050, trips=trips, end=(1000, 0))
    plan, _ = planned(csv_text([pacman, fruit_row("behind", -400)]))
    assert orders(plan.routes[0]) == expected


@pytest.mark.parametrize(("max_time", "expected"), [(270, set()), (290, {"f"})])
def test_climbing_and_landing_count(planned, max_time, expected):
    rows = [pacman_row("p", speed=10, max_time=max_time), fruit_row("f", 1000, alt=100)]
    assert planned(csv_text(rows), fly_at=100)[1] == expected


@pytest.mark.parametrize(("max_time", "expected"), [(350, set()), (450, {"f"})])
def test_the_way_back_may_be_longer_than_the_way_there(planned, max_time, expected):
    class LongWayWest(OpenGround):
        def ruler(self, origin):
            plain = super().ruler(origin)
            return lambda *at: (plain(*at)[0] * (3 if at[1] < origin.lon else 1), 0.0)

    text = csv_text([pacman_row("p", max_time=max_time), fruit_row("f", 100)])
    assert planned(text, terrain=LongWayWest(), return_home=True)[1] == expected


def test_hours_of_the_day_hold_on_each_day_while_the_clocks_change(planned):
    zone = ZoneInfo("Europe/Berlin")
    clock = {"start_time": datetime(2030, 3, 29, 8, tzinfo=zone), "time_zone": zone}
    pacman = pacman_row("p", max_time=28_800, trips="any", every=86_400)
    noon = [fruit_row(n, 100 * n, dwell=3600, earliest="12:00", latest="12:30") for n in range(5)]
    night = fruit_row("night", earliest="22:00", latest="23:00")
    plan, _ = planned(csv_text([pacman, *noon, night]), clock=clock)
    assert orders(plan.routes[0]) == [[0], [1], [2], [3], [4]]


def test_a_game_with_no_fruit_still_goes_to_its_end(planned):
    plan, _ = planned(csv_text([pacman_row("p", end=(111, 0))]))
    assert plan.makespan == pytest.approx(111.3, abs=0.1)


def test_fruits_on_one_spot_are_not_all_measured_at_each_step():
    measured = []

    class Counting(OpenGround):
        def ruler(self, origin):
            plain = super().ruler(origin)
            return lambda *at: measured.append(at) or plain(*at)

    game = game_of([(0, 0, 1, 10)], [(0.01, 0)] * 400)
    assert not dispatched(game, PlanOptions(rules=Rules(max_time=1e6)), Counting()).skipped_fruits
    assert len(measured) < 10 * 400


@pytest.mark.parametrize("team", ["alike", "a few speeds"])
def test_twins_at_a_depot_share_their_bids_and_make_the_plain_choices(team, monkeypatch):
    game, measured, way_to = depot_game(team, pacmans=100, fruits=100), [], Worker.way_to
    monkeypatch.setattr(Worker, "way_to", lambda *leg: measured.append(leg) or way_to(*leg))
    plans = pacroute.solve(game), pacroute.solve(game, max_time=1e6)
    plain, limited = ([route.fruit_indices.tolist() for route in plan.routes] for plan in plans)
    assert limited == plain
    assert len(measured) < 15 * len(game.fruits)
