import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import shapely
from pyproj import Transformer

import pacroute
from pacroute import PacrouteError, PacrouteWarning
from tests.support.command import SAMPLES
from tests.support.games import RULED_GAME
from tests.support.layers import PLOTS, POND, UTM, WALKER, lon_lat, put_farm, put_layer
from tests.support.programs import run_program

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder


def places(game):
    return np.column_stack([game.fruits.lon, game.fruits.lat])


def refusal(path, **options):
    with pytest.raises(PacrouteError) as caught:
        pacroute.read_game(path, **options)
    return caught.value


@pytest.mark.parametrize("name", ["a.gpkg", "a.fgb", "a.zip"])
def test_positions_in_a_national_grid_are_those_that_ogr2ogr_gives(name):
    shapes = ["POINT (181072 333611)", "POINT (178605 330179)"]
    source = put_layer("parts/b.shp" if name == "a.zip" else name, shapes, crs="EPSG:28992")
    if name != source:  # in a folder within the zip file
        Path(shutil.make_archive("packed", "zip", ".", "parts")).rename(name)
    as_text = ("-f", "CSV", "/vsistdout/", "-lco", "GEOMETRY=AS_XY", "-t_srs", "EPSG:4326")
    rows = [row.split(",") for row in run_program("ogr2ogr", *as_text, source).splitlines()[1:]]
    game = pacroute.read_game(name)
    assert list(game.fruits.ids) == [row[2] for row in rows]
    assert places(game) == pytest.approx(np.array([row[:2] for row in rows], float), abs=1e-7)


@pytest.mark.parametrize("name", ["a.gpkg", "a.fgb"])
def test_the_bytes_outrank_the_name(cli, name):
    game = pacroute.read_game(put_layer(name))
    assert pacroute.read_game(shutil.copy(name, "renamed.csv")) == game
    assert cli("solve", "-", *WALKER, stdin=Path(name).read_bytes()).code == 0


def test_one_file_holds_the_game_the_team_and_the_zones(cli):
    put_farm()
    game = pacroute.read_game("farm.gpkg:plots", team="farm.gpkg:TEAM", zones="farm.gpkg")
    assert places(game) == pytest.approx(np.array(lon_lat(PLOTS)))
    assert [(each.id, each.speed) for each in game.pacmans] == [("Ana", 1.4)]
    Path("pacroute.toml").write_text('[games."farm.gpkg"]\nteam = "farm.gpkg:team"\n')
    around = cli("solve", "farm.gpkg:plots", "--zones", "farm.gpkg:pond", "--json").json
    way_m = 100 + 2 * np.hypot(150, 50) + 100
    assert around["makespan_s"] == pytest.approx(way_m / 1.4, rel=2e-3)


def test_a_layer_that_is_in_doubt_or_missing_gets_the_list_of_layers():
    put_farm()
    for path in ("farm.gpkg", "farm.gpkg:plot"):
        error = refusal(path)
        assert error.code == "which-layer"
        assert "'plots' (points), 'team' (points), 'pond' (polygons)" in error.message
        assert "'farm.gpkg:plots'" in error.message


def test_a_zip_file_of_several_shapefiles_has_layers_too():
    put_layer("parts/plots.shp")
    put_layer("parts/pond.shp", [POND])
    shutil.make_archive("all", "zip", "parts")
    game = pacroute.read_game("all.zip", zones="all.zip:pond")
    assert (len(game.fruits), len(game.obstacles)) == (2, 1)


def test_a_colon_in_a_files_own_name_is_no_layer():
    put_farm()
    Path(put_layer("other.gpkg", PLOTS[:1])).rename("farm.gpkg:plots")
    shutil.copy(SAMPLES / "tiny.csv", "farm.gpkg:team")
    shutil.copy("farm.gpkg", "C:farm.gpkg")
    assert len(pacroute.read_game("farm.gpkg:plots").fruits) == 1
    assert pacroute.read_game("farm.gpkg:team") == pacroute.read_game(SAMPLES / "tiny.csv")
    assert len(pacroute.read_game("C:farm.gpkg:plots").fruits) == 2


def test_no_file_behind_a_layer_is_overwritten(cli):
    before = Path(put_farm()).read_bytes()
    put_layer("a.shp")
    for arguments in (
        ["convert", "farm.gpkg:plots", "-o", "farm.gpkg"],
        ["solve", SAMPLES / "tiny.csv", "--zones", "farm.gpkg:pond", "-o", "farm.gpkg"],
        ["solve", "a.shp", *WALKER, "--to", "csv", "-o", "a.dbf"],
    ):
        assert "never overwritten" in cli(*arguments).err
    with pytest.raises(PacrouteError, match="never overwritten"):
        pacroute.write(pacroute.read_game("farm.gpkg:plots"), "farm.gpkg")
    assert Path("farm.gpkg").read_bytes() == before


@pytest.mark.parametrize("ending", ["shp", "gpkg", "fgb"])
def test_a_file_with_no_system_needs_crs_in_every_role(ending):
    put_layer(game := f"a.{ending}", PLOTS[:1], crs=None)
    put_layer(team := f"team.{ending}", PLOTS[1:], {"speed": [2], "radius": [0]}, crs=None)
    put_layer(zones := f"zones.{ending}", [POND], crs=None)
    assert refusal(game).code == "no-crs"
    whole = pacroute.read_game(game, team=team, zones=zones, crs=UTM)
    found = [*places(whole), (whole.pacmans[0].lon, whole.pacmans[0].lat)]
    assert np.array(found) == pytest.approx(np.array(lon_lat(PLOTS)))
    assert whole.obstacles[0].shape.bounds[0] == pytest.approx(min(lon_lat(POND))[0])


@pytest.mark.parametrize("srs_id", [0, -1])
def test_the_undefined_systems_of_a_geopackage_are_none(srs_id):
    put_layer("a.gpkg")
    with closing(sqlite3.connect("a.gpkg", isolation_level=None)) as database:
        for table in ("gpkg_contents", "gpkg_geometry_columns"):
            database.execute(f"UPDATE {table} SET srs_id = ?", [srs_id])
    assert refusal("a.gpkg").code == "no-crs"


def test_one_way_streets_come_from_the_layer_of_lines():
    put_farm()
    ring = "LINESTRING (661900 5374000, 661900 5374300, 662400 5374300, 662400 5374000)"
    back = "LINESTRING (662400 5374000, 662000 5374000, 661900 5374000)"
    put_layer("farm.gpkg", [ring, back], {"oneway": ["yes", "yes"]}, layer="tracks")
    game = pacroute.read_game(
        "farm.gpkg:plots", team="farm.gpkg:team", streets="farm.gpkg", mode="bike"
    )
    assert pacroute.solve(game).routes[0].distance_m == pytest.approx(1500, rel=2e-3)


@pytest.mark.parametrize("crs", [UTM, None])
def test_routes_keep_within_a_layer(crs):
    put_farm()
    field = shapely.box(661000, 5373000, 663000, 5374020) - shapely.from_wkt(POND)
    put_layer("farm.gpkg", [field.wkt], layer="field", crs=crs)
    sides = {"team": "farm.gpkg:team", "within": "farm.gpkg:field"}
    plan = pacroute.solve(pacroute.read_game("farm.gpkg:plots", crs=UTM, **sides))
    assert plan.routes[0].distance_m == pytest.approx(200 + 2 * np.hypot(150, 50), rel=2e-3)


def test_crs_leaves_a_team_and_zones_in_their_own_system():
    put_farm()
    put_layer("a.shp", ["POINT (11.2 48.5)"], crs=None)
    sides = {"team": "farm.gpkg:team", "zones": "farm.gpkg"}
    given = pacroute.read_game("a.shp", crs="EPSG:4326", **sides)
    own = pacroute.read_game("farm.gpkg:plots", **sides)
    assert (given.pacmans, given.obstacles) == (own.pacmans, own.obstacles)


def test_a_long_edge_stays_straight_in_its_projection():
    put_layer("a.fgb", [shapely.box(600000, 5374000, 640000, 5375000).wkt])
    [zone] = pacroute.read_game(put_layer("b.fgb"), zones="a.fgb").obstacles
    middle = Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform(620000, 5374000)
    assert zone.shape.boundary.distance(shapely.Point(middle)) < 1e-6


def test_a_datum_with_no_known_shift_is_warned_of():
    put_layer("a.gpkg", crs="+proj=utm +zone=32 +ellps=intl")
    with pytest.warns(PacrouteWarning, match="No shift"):
        pacroute.read_game("a.gpkg")


def test_cells_keep_their_digits_where_a_column_has_gaps():
    columns = {
        "tag": [2**53 + 1, None],
        "count": [3, None],
        "wet": [True, None],
        "share": [np.float32(0.1), None],
        "seen": [np.datetime64("2030-06-01"), None],
    }
    first, second = pacroute.read_game(put_layer("a.gpkg", columns=columns)).fruits
    texts = [str(2**53 + 1), "3", "true", "0.1", "2030-06-01"]
    assert (first.extra, second.extra) == (dict(zip(columns, texts, strict=True)), {})


def test_the_reading_flags_hold():
    put_layer("a.gpkg", [PLOTS[0], None, POND], {"Tree": ["Oak", "Elm", "-"], "t": [5, 6, 7]})
    flags = {"skip_incomplete": True, "ignore_polygons": True, "columns": {"dwell": "t"}}
    with pytest.warns(PacrouteWarning, match="line 2"):
        game = pacroute.read_game("a.gpkg", **flags)
    assert ([(each.label, each.dwell) for each in game.fruits], game.obstacles) == (
        [("Oak", 5)],
        None,
    )


@pytest.mark.parametrize(
    ("encoding", "cpg", "text"),
    [
        ("UTF-8", "65001", "Zoë Дуб"),
        ("UTF-8", "", "Zoë Дуб"),
        ("CP1252", "System", "Zoë €"),
        ("CP1251", "ANSI 1251", "Дуб"),
        ("CP850", "OEM 850", "Zoë"),
        ("ISO-8859-2", "88592", "Łoś"),
    ],
)
def test_a_shapefiles_text_is_read_however_its_encoding_is_stated(encoding, cpg, text):
    put_layer("a.shp", PLOTS[:1], {"name": [text], text[:3]: ["x"]}, encoding=encoding)
    Path("a.cpg").write_text(cpg)
    [fruit] = pacroute.read_game("a.shp").fruits
    assert (fruit.id, *fruit.extra) == (text, text[:3])


def test_the_encoding_of_a_shapefile_can_be_named():
    put_layer("a.shp", PLOTS[:1], {"name": ["Дубрава"]}, encoding="CP1251")
    Path("a.cpg").unlink()
    with pytest.warns(PacrouteWarning, match="garbled"):
        pacroute.read_game("a.shp")
    assert pacroute.read_game("a.shp", encoding="cp1251").fruits[0].id == "Дубрава"


@pytest.mark.parametrize("ending", ["gpkg", "fgb"])
def test_rules_come_through_ogr2ogr(ending):
    pacroute.write(RULED_GAME, "a.geojson")
    in_order = ("-lco", "SPATIAL_INDEX=NO")
    run_program("ogr2ogr", *in_order, "-oo", "DATE_AS_STRING=YES", f"a.{ending}", "a.geojson")
    assert pacroute.read_game(f"a.{ending}") == RULED_GAME


def test_edits_that_are_still_in_the_log_are_read():
    put_layer("a.gpkg", layer="plots", SPATIAL_INDEX="NO")
    with closing(sqlite3.connect("a.gpkg", isolation_level=None)) as still_open:
        still_open.execute("PRAGMA journal_mode = WAL")
        still_open.execute("UPDATE plots SET name = 'new' WHERE fid = 1")
        assert list(pacroute.read_game("a.gpkg").fruits.ids) == ["new", "n1"]


def test_without_the_extra_its_name_is_given(monkeypatch):
    put_farm()
    monkeypatch.setattr("pacroute.services.find_spec", lambda _: None)
    assert "the extra 'gis'" in refusal("farm.gpkg:plots").message
