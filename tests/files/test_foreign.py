import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support.command import SAMPLES
from tests.support.layers import put_layer

GAME = SAMPLES / "tiny.csv"


def test_a_foreign_format_is_named_wherever_it_is_given(cli):
    Path("a.parquet").write_bytes(b"PAR1\x15" + bytes(56))
    Path("a.osm.pbf").write_bytes(b"\0\0\0\x0d\x0a\x09OSMHeader\x18\x38" + bytes(56))
    put_layer("packed/a.gpkg")
    shutil.make_archive("a", "zip", "packed")
    names = {"a.parquet": "Parquet", "a.osm.pbf": "OpenStreetMap", "a.zip": "a zipped GeoPackage"}
    for name, words in names.items():
        for before in (
            ["solve"],
            ["solve", GAME, "--team"],
            ["solve", GAME, "--zones"],
            ["check", GAME],
        ):
            result = cli(*before, name)
            assert (result.code, words in result.err, "ogr2ogr" in result.err) == (1, True, True)


@pytest.mark.parametrize(("name", "words"), [("a.gpkg", "a GeoPackage"), ("a.shp", "a Shapefile")])
def test_a_layer_is_no_list_of_routes(cli, name, words):
    assert f"This is {words}" in cli("check", GAME, put_layer(name)).err


def test_a_shapefile_is_named_by_its_shp(cli):
    put_layer("a.shp")
    assert "Give 'a.shp'" in cli("solve", "a.dbf").err


def test_a_kmz_may_carry_a_shapefile(cli):
    cli("convert", GAME, "-o", "a.kmz")
    with zipfile.ZipFile(Path("a.kmz"), "a") as archive:
        archive.writestr("files/plots.shp", b"")
    assert cli("check", "a.kmz").code == 0
