import shutil
import socket
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import pacroute
from pacroute import PacrouteError
from tests.support.fuzzing import fuzz
from tests.support.layers import PLOTS, POND, put_layer
from tests.support.maps import read, written

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder


def refusal(path):
    with pytest.raises(PacrouteError) as caught:
        pacroute.read_game(path)
    return caught.value


@pytest.mark.parametrize("name", ["a.gpkg", "a.fgb", "a.shp", "a.shx", "a.dbf", "a.zip"])
def test_a_cut_file_is_refused_wherever_it_is_cut(name):
    game = name if name[-3:] in ("pkg", "fgb") else "a.shp"
    put_layer(f"parts/{game}", PLOTS * 20, {"note": ["x"] * 40})
    path = Path("parts", name)
    if name == "a.zip":
        Path(shutil.make_archive("a", "zip", "parts")).rename(path)
        game = name
    whole = path.read_bytes()
    for size in (len(whole) // 3, len(whole) * 4 // 5, len(whole) - 3):
        path.write_bytes(whole[:size])
        assert refusal(f"parts/{game}").code == "bad-gis", size


@pytest.mark.parametrize(
    ("part", "code"), [("shx", "missing-part"), ("dbf", "missing-part"), ("prj", "no-crs")]
)
def test_a_missing_part_is_named(part, code):
    put_layer("parts/a.shp")
    Path(f"parts/a.{part}").unlink()
    for path in ("parts/a.shp", shutil.make_archive("a", "zip", "parts")):
        error = refusal(path)
        assert (error.code, f".{part}" in error.message) == (code, True)


def test_parts_may_be_in_capitals_but_not_of_another_shapefile():
    put_layer("a.shp")
    for path in list(Path().glob("a.*")):
        path.rename(path.name.upper())
    assert len(pacroute.read_game("A.SHP").fruits) == 2
    put_layer("b.shp", PLOTS[:1])
    shutil.copy("b.dbf", "A.DBF")
    assert "2 shapes" in refusal("A.SHP").message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig"])
def test_a_system_may_have_an_accent_in_its_name(encoding):
    before = pacroute.read_game(put_layer("a.shp"))
    wkt = Path("a.prj").read_text().replace("WGS_1984_UTM_Zone_32N", "Réseau")
    Path("a.prj").write_text(wkt, encoding)
    assert pacroute.read_game("a.shp").fruits.lat == pytest.approx(before.fruits.lat, abs=1e-9)


@pytest.fixture
def listener():
    """A port on loopback. Afterwards, nobody must have called."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_text_that_names_another_source_is_not_followed(listener, monkeypatch):
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    starts = [Path(put_layer(name)).read_bytes() for name in ("b.shp", "b.fgb", "b.gpkg")]
    for source in (Path("b.gpkg").absolute(), f"/vsicurl/{listener}/b.gpkg"):
        text = (
            f'<OGRVRTDataSource><OGRVRTLayer name="b"><SrcDataSource>{source}</SrcDataSource>'
            "</OGRVRTLayer></OGRVRTDataSource>"
        ).encode()
        for start in (b"", b"fgb\3fgb\1", *(each[:72] for each in starts)):
            for name in ("a.gpkg", "a.fgb", "a.shp"):
                Path(name).write_bytes(start + text)
                assert refusal(name).code in ("wrong-format", "bad-gis", "missing-part")
        for member in ("b.vrt", "b.shp"):
            with zipfile.ZipFile("a.zip", "w") as archive:
                archive.writestr(member, text)
                for part in ("b.shx", "b.dbf", "b.prj"):
                    archive.write(part)
            assert refusal("a.zip").code in ("bad-gis", "missing-part")


def test_an_address_is_neither_a_path_nor_a_coordinate_system(listener):
    for path in (f"{listener}/a.gpkg", f"/vsicurl/{listener}/a.gpkg:plots"):
        assert refusal(path).code == "no-file"
    put_layer("a.shp")
    Path("a.prj").write_text(f"{listener}/crs")
    assert refusal("a.shp").code in ("no-crs", "bad-gis")


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE VIEW other AS SELECT * FROM plots",
        "CREATE TABLE other (fid INTEGER PRIMARY KEY, name TEXT AS (upper('a')))",
        "INSERT INTO sqlite_master VALUES ('table', 'other', 'other', 0, "
        "'CREATE VIRTUAL TABLE other USING VirtualText(''own.csv'', ''UTF-8'')')",
    ],
)
def test_a_geopackages_sql_is_not_run_and_its_plain_layers_still_open(sql):
    Path("own.csv").write_text("lat\tlon\n1\t2\n")
    put_layer("a.gpkg", layer="plots")
    with closing(sqlite3.connect("a.gpkg", isolation_level=None)) as database:
        database.execute("PRAGMA writable_schema = ON")
        database.execute(
            "INSERT INTO gpkg_contents (table_name, data_type) VALUES ('other', 'attributes')"
        )
        database.execute(sql)
    assert "runs no SQL" in refusal("a.gpkg:other").message
    assert len(pacroute.read_game("a.gpkg:plots").fruits) == 2


@pytest.mark.parametrize("count", [1, 5])
def test_a_stale_count_of_rows_is_not_believed(count):
    put_layer("a.gpkg")
    with closing(sqlite3.connect("a.gpkg", isolation_level=None)) as database:
        database.execute("UPDATE gpkg_ogr_contents SET feature_count = ?", [count])
    assert len(pacroute.read_game("a.gpkg").fruits) == 2


def test_a_damaged_file_is_refused_or_can_be_written():
    columns = {"type": ["zone", None, None], "rule:load": [None, 1, 2], "note": ["é", None, "b"]}
    for name in ("a.gpkg", "a.fgb"):
        put_layer(name, [POND, *PLOTS], columns, SPATIAL_INDEX="NO")
    put_layer(
        "parts/a.shp",
        columns={name: cells[1:] for name, cells in columns.items() if any(cells[1:])},
    )
    shutil.make_archive("a", "zip", "parts")
    samples = [Path(name).read_bytes() for name in ("a.gpkg", "a.fgb", "a.zip")]
    fuzz(lambda data: written(read(data, "gpkg"), "geojson"), samples, 60)
