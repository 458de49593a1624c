"""Streets, bounds and coasts in every output."""

import json
from xml.etree import ElementTree

import gpxpy
import numpy as np
import pytest
import shapely
from openpyxl import load_workbook
from shapely.geometry import shape

import pacroute
from tests.support.grounds import put_ground
from tests.support.kml import valid_kml

CREDIT = "© OpenStreetMap contributors, ODbL, openstreetmap.org/copyright"
ON_STREETS = ("game.csv", "--streets", "town.osm", "--mode", "drive")


@pytest.fixture(autouse=True)
def ground(tmp_path):
    put_ground(tmp_path)


def written(cli, to, *flags):
    result = cli("solve", *flags, "-o", "-", "--to", to, "--strict")
    assert result.code == 0, result.err
    return result


def features(result, kind):
    return [each for each in result.json["features"] if each["properties"]["kind"] == kind]


def test_every_output_of_an_extract_has_its_credit(cli, tmp_path):
    for layout in ((), ("--itinerary",)):
        kml = written(cli, "kml", *ON_STREETS, *layout)
        valid_kml(kml.raw)
        summary = ElementTree.fromstring(kml.raw).findtext("{*}Document/{*}description")
        assert CREDIT in summary
        assert "Mode: drive" in summary
    assert gpxpy.parse(written(cli, "gpx", *ON_STREETS).out).copyright_author == CREDIT
    assert written(cli, "geojson", *ON_STREETS).json["attribution"] == CREDIT
    assert CREDIT in written(cli, "svg", *ON_STREETS).out
    assert cli("solve", *ON_STREETS, "--json").json["attribution"] == CREDIT
    assert CREDIT in cli("solve", *ON_STREETS, "-o", "plan.xlsx").out
    book = load_workbook(tmp_path / "plan.xlsx")
    assert ("Streets", CREDIT) in [row[:2] for row in book["Summary"].values]
    assert CREDIT in book["Van"].oddFooter.center.text
    plan = pacroute.solve(pacroute.read_game("game.csv", streets="town.osm"))
    assert plan.__geo_interface__["attribution"] == CREDIT
    assert CREDIT in plan._repr_html_()


@pytest.mark.parametrize("name", ["plan.kml", "plan.gpx", "plan.geojson", "plan.xlsx"])
def test_a_credited_plan_is_no_game(cli, name):
    assert cli("solve", *ON_STREETS, "-o", name).code == 0
    assert cli("solve", name, "--json").json["error"]["code"] == "not-a-game"


def test_a_plan_holds_and_frames_only_the_land_near_its_routes(cli):
    flags = "game.csv", "--zones", "coast.geojson"
    [land] = features(written(cli, "geojson", *flags), "obstacle")
    assert land["properties"]["name"] == "near"
    kml = ElementTree.fromstring(written(cli, "kml", *flags).raw)
    assert len(kml.findall(".//{*}Polygon")) == 1
    assert float(kml.findtext(".//{*}LookAt/{*}range")) < 2000


def test_a_converted_game_keeps_its_whole_coast(cli):
    result = cli("convert", "game.csv", "--zones", "coast.geojson", "-o", "-", "--to", "geojson")
    assert {"near", "far"} < {each["properties"]["id"] for each in result.json["features"]}


def test_bounds_are_lines_and_a_fence_to_stay_inside(cli, tmp_path):
    flags = "game.csv", "--within", "field.geojson"
    field = shape(json.loads((tmp_path / "field.geojson").read_text())["features"][0]["geometry"])
    [bounds] = features(written(cli, "geojson", *flags), "bounds")
    assert shape(bounds["geometry"]).equals(field.boundary)
    kml = written(cli, "kml", *flags)
    valid_kml(kml.raw)
    line = ".//{*}Placemark[{*}name='Bounds']//{*}LineString"
    assert len(ElementTree.fromstring(kml.raw).findall(line)) == 1
    assert ">Bounds<" in written(cli, "svg", *flags).out
    assert cli("solve", *flags, "--fly-at", 30, "-o", "day.plan").code == 0
    [mission] = tmp_path.glob("day*.plan")
    [fence] = json.loads(mission.read_text())["geoFence"]["polygons"]
    assert fence["inclusion"]
    assert shapely.Polygon(np.flip(fence["polygon"], 1)).hausdorff_distance(field) < 1e-8
