import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import shapely
from shapely.geometry import shape

import pacroute
from pacroute import Fruit, Game, PacrouteError
from pacroute.model.streets import Streets
from tests.support.games import RULED_GAME
from tests.support.maps import LAKE, read, read_by_gdal, survey, survey_plan, written
from tests.support.programs import run_program

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder


def test_gdal_finds_the_routes_and_stops_of_the_geojson():
    pacroute.write(plan := survey_plan(LAKE), "plan.gpkg")
    features = json.loads(written(plan, "geojson"))["features"]
    for kind, layer, keys in (
        ("route", "routes", ("pacman_id", "fruits", "time_s", "distance_m")),
        ("fruit", "stops", ("pacman_id", "fruit_id", "stop", "elapsed_s", "note", "time_")),
    ):
        expected = [each for each in features if each["properties"]["kind"] == kind]
        for found, own in zip(read_by_gdal("plan.gpkg", layer), expected, strict=True):
            assert [found["properties"][key] for key in keys] == [*map(own["properties"].get, keys)]
            ends = (shapely.get_coordinates(shape(each["geometry"])) for each in (found, own))
            assert next(ends) == pytest.approx(next(ends), abs=1e-12)
            assert found["properties"]["time"][:19] == own["properties"]["time"][:19]


def test_columns_have_types_and_rules_bring_trips_and_waits():
    pacroute.write(survey_plan(max_time=9000), "plan.gpkg")
    stops, trips = (run_program("ogrinfo", "-so", "plan.gpkg", name) for name in ("stops", "trips"))
    for column in ("fruit_id: String", "stop: Integer64", "time: DateTime", "wait_s: Real"):
        assert column in stops
    assert "Geometry: Multi Line String" in trips
    assert "trip: Integer64" in trips


def test_the_bytes_do_not_depend_on_the_clock():
    assert written(survey_plan(LAKE), "gpkg") == written(survey_plan(LAKE), "gpkg")


def test_the_credit_of_the_streets_describes_each_layer():
    plan = survey_plan()
    lines = {"lat": [48.5, 48.6], "lon": [11.2, 11.3], "line_of": [0, 0], "is_one_way": [False]}
    game = replace(plan.game, streets=Streets(**lines, credit="© Mappers"))
    pacroute.write(replace(plan, game=game), "plan.gpkg")
    with closing(sqlite3.connect("plan.gpkg")) as database:
        found = dict(database.execute("SELECT table_name, description FROM gpkg_contents"))
    assert found == dict.fromkeys(("routes", "stops", "starts"), "© Mappers")


@pytest.mark.parametrize("layer", ["", ":stops", ":routes"])
def test_a_plan_is_no_game(layer):
    pacroute.write(survey_plan(), "plan.gpkg")
    with pytest.raises(PacrouteError, match="This is a plan"):
        pacroute.read_game(f"plan.gpkg{layer}")


def test_a_plan_in_which_nobody_moves_has_its_layers():
    with pytest.warns(pacroute.PacrouteWarning, match="no fruit"):
        pacroute.write(pacroute.solve(replace(survey(), fruits=[])), "plan.gpkg")
    assert [len(read_by_gdal("plan.gpkg", name)) for name in ("routes", "stops")] == [2, 0]


CLASHING = ("fid", "geom", "Note", "note", "NOTE", "Type", "ID", 'a "b"', "time", "Größe", "fill")


@pytest.mark.parametrize(
    "game",
    [
        survey(),
        RULED_GAME,
        Game(),
        Game(fruits=[Fruit(id="007", lat=1 / 3, lon=-180, extra={key: key for key in CLASHING})]),
    ],
    ids=["survey", "rules", "empty", "names"],
)
def test_a_game_is_kept_whole(game):
    assert read(written(game, "gpkg"), "gpkg") == game


def test_a_zone_keeps_its_hole():
    pacroute.write(survey(LAKE), path := Path("a.gpkg"))
    [zone] = pacroute.read_game(path).obstacles
    assert (zone.id, zone.shape.equals(LAKE.shape)) == ("Lake", True)
