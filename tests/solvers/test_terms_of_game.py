"""A game's rules, over the flags, on the plan's clock."""

import math
from datetime import UTC, datetime
from itertools import combinations
from zoneinfo import ZoneInfo

import pytest

from pacroute import Fruit, Game, Pacman, PacrouteError, Position
from pacroute.model.rules import Rules
from pacroute.solvers.terms_of_game import terms_of
from tests.support.tables import read

BERLIN = ZoneInfo("Europe/Berlin")
START = datetime(2030, 3, 30, 7, tzinfo=UTC)  # 08:00; in the next night, summer time begins
HOUR_S = 3600


def terms(pacmans=({},), fruits=({},), zone=BERLIN, start=START, **flags):
    game = Game(
        pacmans=[Pacman(lat=48.5, lon=11.2, speed=2, **each) for each in pacmans],
        fruits=[Fruit(lat=48.51, lon=11.2, **each) for each in fruits],
    )
    return terms_of(game, Rules(**flags), start, zone)


def test_a_flag_holds_where_the_cell_is_empty():
    own = {"max_time": "1h", "trips": 1, "turnaround": 0, "capacity": 0, "end_lat": 1, "end_lon": 2}
    flags = {"max_time": 60, "trips": 3, "turnaround": 5, "capacity": 9}
    found = terms([own, {"alt": 7}], end=Position(lat=3, lon=4), **flags).shifts
    assert [(s.max_time_s, s.trips, s.turnaround_s, s.capacity, s.returns_home) for s in found] == [
        (HOUR_S, 1, 0, 0, False),
        (60, 3, 5, 9, True),
    ]
    assert [s.end for s in found] == [Position(lat=1, lon=2), Position(lat=3, lon=4, alt=7)]


def test_a_climb_is_no_faster_than_the_pacman():
    [shift] = terms(fly_at=30).shifts
    assert (shift.lift_m, shift.climb_s, shift.returns_home) == (30, 15, True)


@pytest.mark.parametrize(
    ("latest", "hours"),
    [
        ("90min", 1.5),
        ("09:30", 1.5),
        ("24:00", 16),
        ("07:00", -1),
        ("2030-03-30", 16),
        ("2030-03-31 08:00", 23),
        ("2030-03-30T09:00Z", 2),
    ],
)
def test_a_time_counts_from_the_plans_start(latest, hours):
    [shift] = terms(fruits=[{"latest": latest}]).shifts
    assert shift.windows.latest_s[0] == pytest.approx(hours * HOUR_S)


def test_a_time_of_day_holds_daily_only_for_a_pacman_with_every():
    found = terms(
        [{"every": "24h"}, {}, {"every": "2h"}], [{"earliest": "9:00", "latest": "10:00"}]
    )
    daily, once, also_daily = (shift.windows for shift in found.shifts)
    assert daily is also_daily
    assert (once.earliest_s[0], once.latest_s[0], once.is_daily[0]) == (HOUR_S, 2 * HOUR_S, False)
    assert daily.latest_s[0] == math.inf
    assert daily.first_chance_s(0, 3 * HOUR_S) == 24 * HOUR_S  # the night is an hour short


@pytest.mark.parametrize(
    ("start", "every", "hours"),
    [
        ("07:00", "24h", 22),
        ("07:00", "3h", 2),
        ("07:00", "1h", 0),
        ("2029-07-01 09:00", "24h", 1),
        ("2030-03-29 08:00", "24h", 0),
        ("2030-03-29 08:00", "48h", 23),
    ],
)
def test_an_early_start_rolls_on_to_the_next_departure(start, every, hours):
    assert terms([{"start": start, "every": every}]).shifts[0].start_s == hours * HOUR_S


@pytest.mark.parametrize(
    ("pacman", "fruit", "zone", "code", "line"),
    [
        ("09:00", ",", None, "no-start-time", 2),
        ("", ",09:00", None, "no-start-time", 3),
        ("07:00", ",", BERLIN, "start-before-plan", 2),
        ("", "2h,09:00", BERLIN, "bad-window", 3),
        ("", ",2030-03-31 02:30", BERLIN, "bad-time", 3),
    ],
)
def test_a_time_that_cannot_be_placed_names_its_row(pacman, fruit, zone, code, line):
    game = read(
        "Type,Lat,Lon,Speed,Radius,rule:start,rule:earliest,rule:latest\n"
        f"P,48.5,11.2,1,0,{pacman},,\nF,48.51,11.2,,,,{fruit}\n"
    )
    with pytest.raises(PacrouteError) as caught:
        terms_of(game, Rules(), START, zone)
    assert (caught.value.code, caught.value.line) == (code, line)


def test_each_need_is_a_skill_or_the_id_and_alike_pacmans_share_their_array():
    subsets = [each for count in range(4) for each in combinations(("a", "b", "1"), count)]
    skills = [("a",), ("a",), ("a", "unneeded"), ("a", "b"), ()]
    found = terms([{"skills": each} for each in skills], [{"needs": each} for each in subsets])
    for shift in found.shifts:
        has = {shift.pacman.id, *shift.pacman.skills}
        assert shift.may_eat.tolist() == [set(needs) <= has for needs in subsets]
    assert found.shifts[0].may_eat is found.shifts[2].may_eat


@pytest.mark.parametrize(
    ("pacman", "fruit", "is_plain"),
    [
        ({}, {"load": 5, "earliest": 0}, True),
        ({"skills": "a", "turnaround": 60, "every": "24h", "start": "08:00"}, {}, True),
        ({"capacity": 5, "skills": "a"}, {"load": 5, "needs": "a"}, True),
        ({"capacity": 4}, {"load": 5}, False),
        ({}, {"needs": "a"}, False),
        ({}, {"latest": "1h"}, False),
        ({"every": "24h"}, {"earliest": "06:00"}, False),
        ({"start": 1}, {}, False),
        ({"trips": 2}, {}, False),
        ({"max_time": "9h"}, {}, False),
        ({"end_lat": 0, "end_lon": 0}, {}, False),
    ],
)
def test_a_game_is_plain_unless_a_rule_can_change_a_route(pacman, fruit, is_plain):
    assert terms([pacman], [fruit]).is_plain is is_plain
