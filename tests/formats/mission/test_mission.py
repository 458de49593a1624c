import math
import warnings
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import shapely

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError, PacrouteWarning
from pacroute.errors import note_handler
from pacroute.model.obstacles import Zones
from tests.support.batches import HEADER, put, tree
from tests.support.command import SAMPLES, STORED
from tests.support.missions import LAND, SPEED, TAKE_OFF, WAYPOINT, load_mission
from tests.support.zones import WGS84, Field

FIELD = Field()
WALL = FIELD.box(100, -80, 140, 120)
both_formats = pytest.mark.parametrize("ending", ["plan", "waypoints"])
pytestmark = pytest.mark.usefixtures("cli")


def game_of(*fruits, zones=(), field=FIELD, **drone):
    """Each fruit is (x, y) or (x, y, keywords), and they are named a, b, c."""
    return Game(
        pacmans=[Pacman(id="A", speed=8, **field.place(0, 0), **drone)],
        fruits=[
            Fruit(id=chr(ord("a") + index), **field.place(x, y), **dict(*more))
            for index, (x, y, *more) in enumerate(fruits)
        ],
        obstacles=Zones(zones) if zones else None,
    )


def in_order(game, **rules):
    return pacroute.plan_from_orders(game, {"A": list(game.fruits.ids)}, **rules)


def only_mission(plan, ending="plan"):
    (path,) = pacroute.write(plan, f"day.{ending}")
    return load_mission(path)


def waypoints(mission):
    return [item for item in mission.items if item.command == WAYPOINT]


def apart_m(item, lat, lon):
    return WGS84.inv(item.lon, item.lat, lon, lat)[2]


def least_gap_m(mission, zones):
    """From the track to the zones, on a map that is true about the launch."""

    def in_metres(corners):
        lon, lat = np.transpose(corners)
        home = [np.full(len(lon), degrees) for degrees in reversed(mission.home)]
        azimuth, _, metres = WGS84.inv(*home, lon, lat)
        return (
            np.column_stack((np.sin(np.radians(azimuth)), np.cos(np.radians(azimuth))))
            * np.c_[metres]
        )

    track = shapely.LineString([(i.lon, i.lat) for i in mission.items if i.command != SPEED])
    track = shapely.transform(track, in_metres)
    return min(track.distance(shapely.transform(zone.shape, in_metres)) for zone in zones)


def trips_that_eat(plan):
    """From the routes CSV's rows alone."""
    trips = []
    for row in plan.to_records():
        if row["event"] == "start":
            trips.append([])
        trips[-1].append(row)
    return [rows for rows in trips if any(row["event"] == "eat" for row in rows)]


def walk(mission, rows, plan):
    """Fly the items with a stopwatch, and tick off the trip's rows on the way."""
    take_off, speed, *points, land = mission.items
    assert [take_off.command, speed.command, land.command] == [TAKE_OFF, SPEED, LAND]
    assert {point.command for point in points} == {WAYPOINT}
    start, *aloft, end = rows
    drone = next(each for each in plan.game.pacmans if each.id == start["pacman_id"])
    assert speed[2:5] == pytest.approx((1, drone.speed, -1))
    assert apart_m(take_off, *mission.home) < 0.03
    assert apart_m(take_off, start["lat"], start["lon"]) < 0.03
    assert apart_m(land, end["lat"], end["lon"]) < 0.03
    assert apart_m(land, points[-1].lat, points[-1].lon) == 0
    time_s, here, rounded_up_s = take_off.alt / plan.rules.climb_rate, take_off, 0
    for point in [take_off, *points]:
        time_s += math.hypot(apart_m(point, here.lat, here.lon), point.alt - here.alt) / speed.p2
        here, met_s = point, []
        while aloft and apart_m(point, aloft[0]["lat"], aloft[0]["lon"]) < 0.03:
            assert point.alt == pytest.approx(aloft[0]["alt"] - start["alt"], abs=0.002)
            met_s.append(aloft.pop(0)["elapsed_s"] - start["elapsed_s"])
        assert time_s - rounded_up_s == pytest.approx(met_s[0], abs=0.2)
        spare_s = point.p1 - (met_s[-1] - met_s[0])
        assert -0.02 <= spare_s < 1
        time_s, rounded_up_s = time_s + point.p1, rounded_up_s + spare_s
    assert not aloft
    time_s += here.alt / plan.rules.climb_rate - rounded_up_s
    assert time_s == pytest.approx(end["elapsed_s"] - start["elapsed_s"], abs=0.2)


@both_formats
@pytest.mark.parametrize("field", [FIELD, Field(-17, 179.999), Field(0, 0)], ids=lambda f: f.lon)
def test_each_mission_flies_its_trip_and_keeps_clear_of_the_zones(ending, field):
    zones = [field.box(100, -80, 140, 120), field.polygon([(-50, 60), (40, 90), (-20, 150)])]
    fruits = [(300, 0, {"dwell": 12.3}), (250, 90, {"alt": 95}), (-30, 250), (-200, -40), (200, 9)]
    game = game_of(*fruits, zones=zones, field=field, alt=15, radius=4)
    orders = {"A": [["a", "b"], ["c", "d"], ["e"]]}
    rules = {"trips": "any", "turnaround": 300, "dwell": 5, "clearance": 15, "fly_at": 40}
    plan = pacroute.plan_from_orders(game, orders, **rules)
    paths = pacroute.write(plan, f"day.{ending}")
    assert paths == [f"day-A-0{trip}.{ending}" for trip in (1, 2, 3)]
    for path, rows in zip(paths, trips_that_eat(plan), strict=True):
        walk(mission := load_mission(path), rows, plan)
        assert mission.items[0].alt == 40
        assert 14.9 < least_gap_m(mission, zones) < 15.5


@both_formats
def test_a_wait_and_the_dwells_at_one_place_are_one_hold(ending):
    put(
        "game.csv",
        "Type,id,Lat,Lon,Speed,Radius,Dwell,rule:earliest\n"
        "P,A,32,35,8,0,,\nF,a,32.001,35,,,10,200\nF,b,32.001,35,,,7.5,\n",
    )
    plan = in_order(pacroute.read_game("game.csv"), fly_at=40)
    mission = only_mission(plan, ending)
    walk(mission, plan.to_records(), plan)
    reached_s = 40 / 2.5 + WGS84.inv(35, 32, 35, 32.001)[2] / 8
    assert [point.p1 for point in waypoints(mission)] == [math.ceil(217.5 - reached_s), 0]


def test_a_fruit_above_the_launch_gets_its_hold():
    mission = only_mission(in_order(game_of((0, 0, {"dwell": 9})), fly_at=30))
    assert [(item.command, item.p1, item.alt) for item in mission.items] == [
        (TAKE_OFF, 0, 30), (SPEED, 1, 0), (WAYPOINT, 9, 30), (LAND, 0, 0),
    ]  # fmt: skip


@both_formats
def test_the_last_trip_lands_at_the_end(ending):
    end = FIELD.at(400, 50)
    plan = in_order(game_of((50, 0), zones=[WALL]), fly_at=25, clearance=10, end=end)
    walk(mission := only_mission(plan, ending), plan.to_records(), plan)
    assert apart_m(mission.items[-1], end.lat, end.lon) < 0.03
    assert least_gap_m(mission, [WALL]) > 9.9


@pytest.mark.parametrize("return_home", [False, True])
def test_a_plan_without_fly_at_still_climbs_first_and_goes_home_round_the_zones(return_home):
    game = game_of((900, 0, {"alt": 30}), (900, 50, {"alt": 60}), zones=[WALL])
    mission = only_mission(in_order(game, clearance=12, return_home=return_home))
    heights = [item.alt for item in mission.items if item.command != SPEED]
    assert heights == [*[30] * heights.count(30), *[60] * heights.count(60), 0]
    assert apart_m(mission.items[-1], *mission.home) < 0.03
    assert least_gap_m(mission, [WALL]) > 11.9


@both_formats
@pytest.mark.parametrize(
    ("launch", "second", "flags", "line"),
    [(0, 0, (), 4), (0, 0.5, (), 4), (20, 20, (), 4), (20, 5, ("--fly-at", 30), 4), (50, 0, (), 0)],
)
def test_a_flight_along_or_into_the_ground_is_refused(ending, launch, second, flags, line, cli):
    rows = f"P,A,32,35,{launch},8,0\nF,a,32.001,35,50,1,\nF,b,32.002,35,{second},1,\n"
    put("g.csv", HEADER + rows)
    result = cli("solve", "g.csv", "-o", "g.kml", "-o", f"g.{ending}", "--json", *flags)
    error = result.json["error"]
    assert (result.code, error["code"], error["line"] or 0) == (1, "ground-level", line)
    assert "--fly-at" in error["message"]
    assert list(tree(".")) == ["g.csv"]


def test_a_fruit_that_could_be_eaten_from_the_ground_is_eaten_from_its_height():
    mission = only_mission(in_order(game_of((5, 0, {"alt": 10}), radius=20)))
    assert {item.alt for item in mission.items if item.command in (TAKE_OFF, WAYPOINT)} == {10}


def test_a_hold_must_fit_in_16_bits():
    def hold_s(dwell):
        return waypoints(only_mission(in_order(game_of((50, 0)), fly_at=9, dwell=dwell)))[0].p1

    assert [hold_s(dwell) for dwell in (0, 0.2, 3, 65_535)] == [0, 1, 3, 65_535]
    with pytest.raises(PacrouteError, match="hovers 18 h 12 min at fruit 'a'"):
        hold_s(65_535.5)


def test_the_fences_cover_just_the_zones_even_with_holes_and_over_the_date_line():
    field = Field(10, 179.9995)

    def square(x, y, side):
        return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]

    holes = square(-40, -40, 80), square(-40, 100, 30), square(100, 0, 50)
    zones = [
        field.polygon(square(-200, -200, 400), *holes),
        field.polygon(square(-900, 0, 9)[::-1]),
    ]
    mission = only_mission(in_order(game_of((20, 20), zones=zones, field=field), fly_at=30))
    for ring in mission.fences:
        assert len(set(ring)) == len(ring)
        assert shapely.Polygon(ring).is_valid
        assert not shapely.LinearRing(ring).is_ccw
    fenced = shapely.union_all([shapely.Polygon(ring) for ring in mission.fences])
    forbidden = shapely.union_all([zone.shape for zone in zones])
    assert (fenced ^ forbidden).area < 1e-5 * forbidden.area
    assert not any(shapely.intersects_xy(fenced, at.lon, at.lat) for at in waypoints(mission))


def remarks(plan):
    """The codes of the warnings, and the notes, that writing gives."""
    token = note_handler.set((notes := []).append)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", PacrouteWarning)
        pacroute.write(plan, "day.plan")
    note_handler.reset(token)
    return [each.message.code for each in caught], " ".join(each.message for each in notes)


def test_a_way_round_a_zone_wants_a_clearance():
    def at(clearance, fruit=(300, 0)):
        return remarks(in_order(game_of(fruit, zones=[WALL]), fly_at=30, clearance=clearance))

    assert at(0) == (["no-clearance"], "")
    assert (at(3)[0], "may cut a corner" in at(3)[1]) == ([], True)
    assert at(10) == at(0, fruit=(-300, 0)) == ([], "")


def test_more_than_an_autopilot_may_hold_is_named():
    def line(count):
        return in_order(game_of(*((index + 1, 0) for index in range(count))), fly_at=30)

    assert remarks(line(600))[0] == []
    assert remarks(line(750))[0] == ["many-waypoints"]
    ring = shapely.Point(-500, 0).buffer(100, quad_segs=20).exterior.coords
    plan = in_order(game_of((50, 0), zones=[FIELD.polygon(ring)]), fly_at=30)
    assert "The fences have 80 corners" in remarks(plan)[1]


def test_a_way_home_that_was_not_planned_must_fit_the_battery():
    game = game_of((800, 0, {"alt": 30}))
    assert remarks(in_order(game, max_time=150))[0] == ["long-flight"]
    codes, notes = remarks(in_order(game, max_time=250))
    assert (codes, "longer than the plan says" in notes) == ([], True)


@both_formats
def test_the_files_stay_as_they_were_stored(ending):
    game = game_of((300, 0, {"dwell": 12}), zones=[WALL])
    only_mission(in_order(game, fly_at=40, clearance=15), ending)
    written, stored = map(load_mission, (f"day-A-01.{ending}", STORED / f"mission-1.{ending}"))
    np.testing.assert_allclose(written.items, stored.items, atol=1e-6)
    assert written.fences == stored.fences


@both_formats
def test_the_sample_survey_is_flown_within_its_batteries(ending, cli):
    flags = "-o", f"day.{ending}", "-o", "day.routes.csv", "--strict"
    assert cli("solve", SAMPLES / "drone_survey.csv", *flags).code == 0
    game = pacroute.read_game(
        SAMPLES / "drone_survey.csv", zones=SAMPLES / "drone_survey.zones.geojson"
    )
    missions = [load_mission(path) for path in sorted(Path().glob(f"*.{ending}"))]
    assert len(missions) > len(game.pacmans)
    held = [point for mission in missions for point in waypoints(mission) if point.p1]
    assert len(held) == len(game.fruits)
    for fruit in game.fruits:
        assert min(apart_m(point, fruit.lat, fruit.lon) for point in held) < 0.03
    for mission in missions:
        take_off, speed, *points = mission.items
        flown_m = sum(apart_m(a, b.lat, b.lon) for a, b in pairwise([take_off, *points]))
        held_s = sum(point.p1 for point in points)
        assert flown_m / speed.p2 + held_s + 2 * take_off.alt / 2.5 < 20 * 60 + 0.1
        assert least_gap_m(mission, game.obstacles) > 24.9


def test_a_radius_does_not_bring_a_mission_down_from_its_fruits():
    mission = only_mission(
        in_order(game_of((110, 0, {"alt": 30}), (550, 0, {"alt": 30}), radius=100))
    )
    assert {item.alt for item in mission.items if item.command in (TAKE_OFF, WAYPOINT)} == {30}
