import json
from pathlib import Path

import pytest

import pacroute
from tests.support.tables import HEADER, ONE_PACMAN

LAKE = {"type": "Polygon", "coordinates": [[[11, 48], [11.1, 48], [11, 48.1], [11, 48]]]}


@pytest.fixture
def files(cli):
    Path("game.csv").write_text(ONE_PACMAN + "F,a,48.6,11.3\nB,7,47,10,0,47.1,10.1,0,1\n")
    feature = {"type": "Feature", "properties": {"name": "Lake"}, "geometry": LAKE}
    Path("lake.geojson").write_text(json.dumps(feature))


def test_nothing_is_lost_between_csvs(cli):
    rows = "m;me;1,5;2;3;4;5;red;\nG;g;1;2;;;;pale;\nF;a;1;2;0;7;;;30\nB;b;1;2;3;4;5;6;7\n"
    table = "TYPE;Name;lat;lng;alt;speed/weight;radius;Colour;dwell\n" + rows
    assert cli("convert", "-", "-o", "-", stdin=table.encode()).out == (
        f"{HEADER.strip()},Dwell,Colour\n"
        "M,me,1.5,2.0,3.0,4.0,5.0,,red\nF,a,1.0,2.0,0.0,7.0,,30.0,\nG,g,1.0,2.0,0.0,,,,pale\n"
        "B,b,1.0,2.0,3.0,4.0,5.0,6.0,7.0\n"
    )


def test_the_flags_and_the_keywords_read_alike(cli):
    Path("sites.txt").write_bytes("Site;N, m;E\nДом;500000;4982950\n".encode("cp1251"))
    flags = "--crs EPSG:32633 --swap-lat-lon --encoding cp1251 --speed 2 --radius 3 --from tsv"
    result = cli(
        *("convert", "sites.txt", "-o", "out.csv", *flags.split()),
        *("--columns", "lat=N, m,lon=E", "--columns", "id=Site", "--pacman", "-45,15"),
    )
    game = pacroute.read_game(
        "sites.txt",
        columns={"lat": "N, m", "lon": "E", "id": "Site"},
        crs="EPSG:32633",
        swap_lat_lon=True,
        encoding="cp1251",
        speed=2,
        radius=3,
        pacmans=["-45,15"],
    )
    assert (result.code, result.err, pacroute.read_game("out.csv")) == (0, "", game)
    assert (game.fruits[0].id, round(game.fruits[0].lat), game.pacmans[0].lat) == ("Дом", 45, -45)


@pytest.mark.parametrize(
    "flags",
    ["--pacman 1", "--pacman 91,2,3", "--pacman a,b,c", "--speed 0", "--radius -1", "--speed nan",
     "--columns lat", "--columns colour=a", "--columns lat=a,lon=a", "--encoding rot13",
     "--crs EPSG:1", "--from html"],
)  # fmt: skip
def test_a_bad_reading_flag_is_wrong_usage(cli, files, flags):
    assert cli("convert", "game.csv", "-o", "-", *flags.split()).code == 2


def test_zones_join_the_boxes_and_a_table_warns_that_it_cannot_hold_them(cli, files):
    command = ("convert", "game.csv", "--zones", "lake.geojson", "-o")
    assert cli(*command, "out.geojson").err == ""
    assert [zone.id for zone in pacroute.read_game("out.geojson").obstacles] == ["7", "Lake"]
    assert "[zones-dropped]" in cli(*command, "out.csv").err
    assert cli(*command, "strict.csv", "--strict").code == 1
    assert not Path("strict.csv").exists()


@pytest.mark.parametrize("output", ["game.csv", "lake.geojson"])
def test_no_input_is_overwritten(cli, files, output):
    before = Path(output).read_bytes()
    assert cli("convert", "game.csv", "--zones", "lake.geojson", "-o", output).code == 1
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize("name", ["tsv", "xlsx", "geojson", "kml", "kmz"])
def test_a_pipe_is_recognised_by_its_start(cli, files, name):
    piped = cli("convert", "game.csv", "-o", "-", "--to", name).raw
    expected = cli("convert", "game.csv", "-o", "-").out
    assert cli("convert", "-", "-o", "-", stdin=piped).out == expected


def test_a_missing_file_is_named(cli):
    result = cli("convert", "absent.csv", "-o", "-")
    assert (result.code, result.err.startswith("error: absent.csv: ")) == (1, True)
