"""Every output tells of the same trips, waits, ends and leftovers."""

import csv
import io
import json
import random
from datetime import timedelta

import gpxpy
import numpy as np
import openpyxl
import pytest
from PIL import Image

import pacroute
from pacroute.formats.picture import film
from pacroute.records.briefing import overview
from tests.support.command import STORED
from tests.support.kml import balloon_lines, data_of, find, placemark, valid_kml
from tests.support.lines import line_game, lon_at
from tests.support.maps import written
from tests.support.rules import random_game_text
from tests.support.tables import read
from tests.support.trips import EAST_M_AT_S, GAME, two_trips

FIRST_TRIP = "Ana, trip 1: 0:00:50 to 0:10:20, 2 stops, 400 m, load 0.3, waits 2 min 30 s"
NO_SKILL, NO_ROOM = "nobody has the skills that it needs", "no room in this plan"


def test_a_route_has_its_trips_and_stands_still_in_every_pause():
    [route] = two_trips().routes
    assert [trip.fruit_indices.tolist() for trip in route.trips] == [[0, 1], [2]]
    for time_s, east_m in EAST_M_AT_S.items():
        assert route.position_at(time_s).lon == pytest.approx(lon_at(east_m), abs=1e-9)


def test_the_json_has_trips_only_under_rules():
    names = "trip", "start_s", "end_s", "fruits", "distance_m", "load", "wait_s"
    assert two_trips().summary()["routes"][0]["trips"] == [
        dict(zip(names, figures, strict=True))
        for figures in [(1, 50, 620, 2, 400, 0.3, 150), (2, 720, 1220, 1, 500, 0, 0)]
    ]
    assert "trips" not in pacroute.solve(line_game(a=100), partial=True).summary()["routes"][0]


def test_the_stop_list_tells_when_each_trip_sets_off_and_is_back():
    rows = csv.DictReader(io.StringIO(written(two_trips(), "stops").decode()))
    names = [
        "trip",
        "stop",
        "arrive",
        "wait_s",
        "begin",
        "leave",
        "leg_m",
        "trip_start",
        "trip_end",
        "rule:load",
    ]
    assert [" ".join(row[name] for name in names) for row in rows] == [
        "1 1 0:02:30 0.0 0:02:30 0:02:30 100.0 0:00:50 0:10:20 0.1",
        "1 2 0:04:10 150.0 0:06:40 0:07:00 100.0 0:00:50 0:10:20 0.2",
        "2 3 0:17:00 0.0 0:17:00 0:17:00 300.0 0:12:00 0:20:20 ",
    ]


def test_a_stored_stop_list_keeps_its_trips():
    plan = pacroute.read_plan(GAME, STORED / "trips-1.stops.csv", partial=True)
    assert plan.to_records() == two_trips().to_records()


@pytest.mark.parametrize("seed", range(16))
def test_an_unedited_stop_list_gives_the_same_routes(seed, tmp_path):
    game, rules = read(random_game_text(random.Random(seed))), {"partial": True}
    plan, path = pacroute.solve(game, **rules), tmp_path / "stops"
    pacroute.write(plan, path, format="stops" if seed % 4 else "stops-xlsx")
    assert pacroute.read_plan(game, path, **rules).to_records() == plan.to_records()
    for itinerary in (False, True):
        valid_kml(written(plan, "kml", itinerary=itinerary))


def test_the_workbook_has_each_trip_from_its_start_to_its_goal_and_each_reason():
    book = openpyxl.load_workbook(io.BytesIO(written(two_trips(), "xlsx")))
    header, *rows = list(book["Ana"].values)[3:]
    assert header[:8] == ("Trip", "Stop", "Name", "Arrive", "Wait", "Begin", "Leave", "Leg (m)")

    def shown(cell):
        return str(cell.seconds) if isinstance(cell, timedelta) else str(cell or "-")

    assert [" ".join(map(shown, row[:7])) for row in rows] == [
        "1 - Start - - - 50", "1 1 a 150 - - 150", "1 2 b 250 150 400 420", "1 - Home 620 - - -",
        "2 - Start - - - 720", "2 3 c 1020 - - 1020", "2 - End 1220 - - -",
    ]  # fmt: skip
    assert [round(row[7] or 0) for row in rows] == [0, 100, 100, 200, 0, 300, 200]
    assert rows[-1][header.index("Lon")] == pytest.approx(lon_at(500))
    assert rows[2][header.index("Earliest")] == "0:06:40"
    left = [row[:2] for row in book["Left out"].values][3:]
    assert left == [("locked", NO_SKILL), ("spare", NO_ROOM)]


def test_an_itinerary_has_a_folder_for_each_trip():
    root = valid_kml(written(two_trips(), "kml", itinerary=True))
    assert [find(f, "k:name/text() | */k:name/text()") for f in find(root, "//k:Folder")] == [
        ["Ana, trip 1", "Route of Ana, trip 1", "Start of Ana, trip 1", "1. a", "2. b"],
        ["Ana, trip 2", "Route of Ana, trip 2", "Start of Ana, trip 2", "3. c", "End of Ana"],
        ["Left out", "locked", "spare"],
    ]
    told = {
        "1. a": "Next: 2. b (100 m, 1 min 40 s)",
        "2. b": "Wait: 2 min 30 s, until 0:06:40 after the start",
        "Start of Ana, trip 2": "Next: 3. c (300 m, 5 min 0 s)",
        "3. c": "Next: end (200 m, 3 min 20 s)",
        "locked": f"Left out: {NO_SKILL}",
    }
    for name, line in told.items():
        assert line in balloon_lines(placemark(root, name))
    assert "Next: home (200 m, 3 min 20 s)" in balloon_lines(placemark(root, "2. b"))
    assert FIRST_TRIP in balloon_lines(root[0])
    data = data_of(placemark(root, "2. b"))
    assert (data["arrive"], data["wait_s"], data["rule:earliest"]) == ("0:04:10", "150.0", "400.0")


@pytest.mark.parametrize(("rules", "name"), [({}, "reason"), ({"trips": 2}, "reason_")])
def test_a_users_column_gives_way_only_under_rules(rules, name):
    game = line_game(a=(100, {"extra": {"reason": "mine"}}))
    root = valid_kml(written(pacroute.solve(game, **rules), "kml"))
    assert data_of(placemark(root, "a"))[name] == "mine"


def test_gpx_has_a_route_and_a_segment_for_each_trip():
    plan = two_trips()
    gpx = gpxpy.parse(written(plan, "gpx").decode())
    assert [[point.name for point in route.points] for route in gpx.routes] == [
        ["Start", "a", "b", "Home"],
        ["Start", "c", "End"],
    ]
    assert f"{gpx.routes[0].name}: {gpx.routes[0].description}" == FIRST_TRIP
    assert [
        [(point.time - plan.start_time).seconds for point in segment.points]
        for segment in gpx.tracks[0].segments
    ] == [[50, 150, 250, 400, 420, 620], [720, 1020, 1220]]
    assert "after a wait of 2 min 30 s" in gpx.waypoints[1].description
    assert gpx.waypoints[-1].description == f"Left out: {NO_ROOM}"


def test_geojson_has_trips_an_end_and_reasons():
    features = json.loads(written(two_trips(), "geojson"))["features"]

    def of(kind, name):
        return [f["properties"][name] for f in features if f["properties"]["kind"] == kind]

    assert (of("route", "time_s"), of("trip", "distance_m")) == ([1220], [400, 500])
    assert of("start", "time") + of("end", "time") == [
        "2000-01-01T00:00:50.000Z",
        "2000-01-01T00:20:20.000Z",
    ]
    assert (of("fruit", "trip"), of("fruit", "wait_s")) == ([1, 1, 2], [0, 150, 0])
    assert of("skipped", "reason") == ["no-skill", "no-room"]


def test_a_picture_counts_the_trips_and_has_a_key_for_the_end():
    svg = written(two_trips(), "svg").decode()
    assert (">End<" in svg, "Ana: 3 fruits in 2 trips" in svg) == (True, True)


def test_a_film_spends_no_frames_on_the_nights(monkeypatch):
    monkeypatch.setattr(film, "_MOVING_FRAMES", 7)
    game = line_game({"trips": 2, "every": "24h"}, a=100, b=-100)
    plan = pacroute.plan_from_orders(game, {"Ana": [["a"], ["b"]]}, colors={"Ana": "#fe0102"})
    with Image.open(io.BytesIO(written(plan, "gif", no_fruit=True))) as gif:
        drawn_px = []
        for frame in (0, 1, 2, 4, 5):
            gif.seek(frame)
            drawn_px.append(np.all(np.array(gif.convert("RGB")) == (254, 1, 2), axis=2).sum())
    assert (np.diff(drawn_px) > 20).all()


def test_a_notebook_lists_the_trips():
    assert FIRST_TRIP in two_trips()._repr_html_()


def test_the_overview_states_the_rules_that_are_set():
    game = line_game(a=100)
    plain = overview(pacroute.solve(game, climb_rate=3))
    assert list(plain) == ["Fruits", "Makespan", "Distance", "Return home", "Dwell"]
    rules = {"max_time": 5430, "trips": "any", "every": "24h", "capacity": 0, "fly_at": 30}
    facts = overview(pacroute.solve(game, end="0,0.001", start_time="2030-06-01T09:00Z", **rules))
    assert list(facts.items())[6:] == [
        ("Max time", "1 h 30 min 30 s"), ("Trips allowed", "any"), ("Every", "24 h"),
        ("Ends at", "0.000000, 0.001000"), ("Capacity", "0"), ("Fly at", "30 m"),
        ("Climb rate", "2.5 m/s"),
    ]  # fmt: skip
    assert facts["End"].startswith("2030-06-01 09:0")
