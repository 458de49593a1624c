import json
from datetime import datetime

import pytest
import shapely
from shapely.geometry import shape

import pacroute
from pacroute import Fruit, Game, Pacman
from pacroute.model.zones import Zone
from tests.support.maps import AWKWARD_TEXT, LAKE, read_by_gdal, ring, survey, survey_plan, written


def features(subject, kind, **options):
    collection = json.loads(written(subject, "geojson", **options))
    return [each for each in collection["features"] if each["properties"].get("kind") == kind]


def test_a_route_has_the_places_and_times_of_the_routes_csv():
    plan = survey_plan(dwell=5, return_home=True, start_time="2030-06-01T09:30:00+02:00")
    for route in features(plan, "route"):
        name = route["properties"]["pacman_id"]
        rows = [row for row in plan.to_records() if row["pacman_id"] == name]
        assert route["geometry"]["coordinates"] == [[row["lon"], row["lat"]] for row in rows]
        assert route["properties"]["times"] == [row["time"] for row in rows]
        assert route["properties"]["stroke"] == rows[0]["color"]


def test_a_fruit_says_who_comes_when_and_for_how_long():
    fruits = [each["properties"] for each in features(survey_plan(dwell=5), "fruit")]
    assert [(f["pacman_id"], f["stop"], f["fruit_id"], f["dwell_s"]) for f in fruits] == [
        ("Ana", 1, "Oak", 5), ("Ana", 2, "Elm", 30), ("Ben", 1, "Mast", 5),
    ]  # fmt: skip
    arrival, departure = (datetime.fromisoformat(fruits[1][key]) for key in ("time", "end_time"))
    assert (departure - arrival).total_seconds() == pytest.approx(30, abs=0.001)


def test_an_extra_cell_stays_text_and_replaces_none_of_ours():
    oak = features(survey_plan(), "fruit")[0]["properties"]
    assert (oak["note"], oak["time_"], oak["time"][:4]) == (AWKWARD_TEXT, "noon", "2000")


def test_an_altitude_is_a_property_since_a_third_number_is_above_the_ellipsoid():
    flight = features(survey_plan(), "route")[1]
    assert flight["properties"]["alts"] == [0, 25]
    assert not shape(flight["geometry"]).has_z


def test_a_route_is_cut_at_the_date_line_with_its_times():
    game = Game(pacmans=[Pacman(lat=0, lon=179.99, speed=1)], fruits=[Fruit(lat=0, lon=-179.99)])
    [route] = features(pacroute.solve(game), "route")
    assert route["geometry"]["coordinates"] == [[[179.99, 0], [180, 0]], [[-180, 0], [-179.99, 0]]]
    before, after = route["properties"]["times"]
    assert before[0] < before[1] == after[0] < after[1]


def test_zones_are_translucent_and_follow_the_right_hand_rule():
    clockwise = Zone(id="Lake", outline=LAKE.outline[::-1], holes=[LAKE.holes[0][::-1]])
    [zone] = features(survey_plan(clockwise), "obstacle")
    outline, hole = map(shapely.LinearRing, zone["geometry"]["coordinates"])
    assert (outline.is_ccw, hole.is_ccw, zone["properties"]["name"]) == (True, False, "Lake")
    assert 0 < zone["properties"]["fill-opacity"] < 1


def test_a_fruit_that_was_left_out_is_marked():
    moat = Zone(
        outline=ring((11.19, 48.504), (11.21, 48.504), (11.2, 48.51)),
        holes=[ring((11.199, 48.5045), (11.201, 48.5045), (11.2, 48.506))],
    )
    with pytest.warns(pacroute.PacrouteWarning):
        plan = survey_plan(moat, skip_unreachable=True)
    assert [each["properties"]["fruit_id"] for each in features(plan, "skipped")] == ["Elm"]


def test_no_fruit_leaves_the_routes():
    plan = survey_plan()
    counts = [len(features(plan, kind, no_fruit=True)) for kind in ("fruit", "route", "start")]
    assert counts == [0, 2, 2]


@pytest.mark.parametrize("make", [survey, survey_plan])
def test_the_geo_interface_is_what_the_file_holds(make):
    subject = make(LAKE)
    assert subject.__geo_interface__ == json.loads(written(subject, "geojson"))


@pytest.mark.parametrize("make", [survey, survey_plan])
def test_gdal_reads_every_feature(make, tmp_path):
    subject = make(LAKE)
    [path] = pacroute.write(subject, tmp_path / "out.geojson")
    ours, theirs = subject.__geo_interface__["features"], read_by_gdal(path)
    for written_feature, read_feature in zip(ours, theirs, strict=True):
        assert shape(read_feature["geometry"]).equals_exact(
            shape(written_feature["geometry"]), 1e-9
        )
    assert AWKWARD_TEXT in [each["properties"].get("note") for each in theirs]
