import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support.command import SAMPLES
from tests.support.programs import run_program

GAME = SAMPLES / "tiny.csv"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("foreign")
    (parts := folder / "parts").mkdir()
    for name in ("a.gpkg", "a.fgb", "parts/a.shp"):
        run_program("ogr2ogr", folder / name, SAMPLES / "park_survey.zones.geojson")
    shutil.make_archive(folder / "a", "zip", parts)
    shutil.copy(folder / "a.gpkg", folder / "renamed.csv")
    (folder / "a.osm.pbf").write_bytes(b"\0\0\0\x0d\x0a\x09OSMHeader\x18\x38" + bytes(56))
    return folder


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.gpkg", "a GeoPackage"),
        ("renamed.csv", "a GeoPackage"),
        ("a.fgb", "a FlatGeobuf"),
        ("parts/a.shp", "a Shapefile"),
        ("parts/a.dbf", "a Shapefile"),
        ("a.zip", "a zipped Shapefile"),
        ("a.osm.pbf", "OpenStreetMap PBF"),
    ],
)
def test_a_foreign_format_is_named_wherever_it_is_given(cli, folder, name, words):
    for before in (
        ["solve"],
        ["solve", GAME, "--team"],
        ["solve", GAME, "--zones"],
        ["check", GAME],
    ):
        result = cli(*before, folder / name)
        assert result.code == 1
        assert words in result.err
        assert "ogr2ogr" in result.err


def test_a_kmz_may_carry_a_shapefile(cli):
    cli("convert", GAME, "-o", "a.kmz")
    with zipfile.ZipFile(Path("a.kmz"), "a") as archive:
        archive.writestr("files/plots.shp", b"")
    assert cli("check", "a.kmz").code == 0
