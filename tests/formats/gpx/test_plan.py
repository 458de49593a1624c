import csv
from datetime import datetime

import gpxpy
from lxml import etree

import pacroute
from pacroute import Fruit, Game, Pacman
from tests.support.maps import AWKWARD_TEXT, LAKE, read_by_gdal, survey_plan, written
from tests.support.programs import run_program

# The order of children in GPX 1.1's schema.
ORDER = {
    "gpx": "metadata wpt rte trk extensions",
    "rte": "name cmt desc src link number type extensions rtept",
    "trk": "name cmt desc src link number type extensions trkseg",
    **dict.fromkeys(("wpt", "rtept", "trkpt"), "ele time name cmt desc src sym type extensions"),
}


def parsed(plan, **options):
    return gpxpy.parse(written(plan, "gpx", **options).decode())


def test_a_track_has_the_places_and_times_of_the_routes_csv_dwell_included():
    plan = survey_plan(dwell=5, return_home=True)
    points = [
        (track.name, point.latitude, point.longitude, point.time)
        for track in parsed(plan).tracks
        for point in track.segments[0].points
    ]
    assert points == [
        (row["pacman_id"], row["lat"], row["lon"], datetime.fromisoformat(row["time"]))
        for row in plan.to_records()
    ]


def test_a_route_lists_the_stops_and_the_turns_round_a_zone():
    points = parsed(survey_plan(LAKE, return_home=True)).routes[0].points
    assert " ".join(point.name for point in points) == "Start Oak Turn Turn Elm Turn Turn Home"
    assert points[4].description == "Stop 2, stay 30 s"


def test_fruits_are_waypoints_and_an_altitude_is_no_elevation():
    waypoints = parsed(survey_plan()).waypoints
    assert [(point.name, point.latitude, point.elevation) for point in waypoints] == [
        ("Oak", 48.501, None), ("Elm", 48.505, None), ("Mast", 48.601, None),
    ]  # fmt: skip
    assert parsed(survey_plan(), no_fruit=True).waypoints == []


def test_children_are_in_the_schemas_order():
    for element in etree.fromstring(written(survey_plan(LAKE, dwell=1), "gpx")).iter():
        if order := ORDER.get(etree.QName(element).localname):
            ranks = [order.split().index(etree.QName(child).localname) for child in element]
            assert ranks == sorted(ranks)


def test_degrees_have_no_exponent_and_stay_below_180():
    game = Game(pacmans=[Pacman(lat=1e-7, lon=179.999, speed=1)], fruits=[Fruit(lat=0, lon=180)])
    root = etree.fromstring(written(pacroute.solve(game), "gpx"))
    assert "0.0000001" in root.xpath("//@lat")
    assert set(root.xpath("//@lon")) == {"179.999", "-180.0"}


def test_gdal_reads_waypoints_routes_and_timed_tracks(tmp_path):
    plan = survey_plan()
    [path] = pacroute.write(plan, tmp_path / "plan.gpx")
    note = read_by_gdal(path, "waypoints")[0]["properties"]["pacroute_note"]
    assert note.split() == AWKWARD_TEXT.split()  # GDAL drops line feeds from extensions
    assert [each["properties"]["name"] for each in read_by_gdal(path, "routes")] == ["Ana", "Ben"]
    times = [each["properties"]["time"] for each in read_by_gdal(path, "track_points")]
    expected = [row["time"] for row in plan.to_records()]
    assert list(map(datetime.fromisoformat, times)) == list(map(datetime.fromisoformat, expected))


def test_gpsbabel_reads_the_routes(tmp_path):
    [path] = pacroute.write(survey_plan(), tmp_path / "plan.gpx")
    table = run_program("gpsbabel", "-r", "-i", "gpx", "-f", path, "-o", "unicsv", "-F", "-")
    names = [row["Name"] for row in csv.DictReader(table.splitlines())]
    assert names == ["Start", "Oak", "Elm", "Start", "Mast"]
