import csv
import os
from pathlib import Path

import gpxpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError
from pacroute.run.split import pacman_labels, part_path
from tests.support.kml import find, valid_kml

GAME = """Type,id,Lat,Lon,Alt,Speed/Weight,Radius
P,Ana,48.5,11.2,0,1,1
P,Ben,48.6,11.2,0,1,1
F,far,48.502,11.2,0,1,
F,Oak,48.601,11.2,0,1,
F,near,48.501,11.2,0,1,
"""


def labels(*ids):
    return pacman_labels([Pacman(id=name, lat=0, lon=0, speed=1) for name in ids])


def test_labels_keep_any_script_and_lose_what_a_disk_would_refuse():
    assert labels("Zoë K", "../../x", "a:b*?", "דנה", "///") == ["Zoë_K", "x", "a_b", "דנה", "4"]


def test_labels_differ_on_a_disk_that_ignores_case():
    assert labels("ana", "ANA", "ana_2", "a/na", "a na") == [
        "ana", "ANA_2", "ana_2_2", "a_na", "a_na_2",
    ]  # fmt: skip


@given(st.lists(st.text("aA_2/.\\ \0é") | st.text(min_size=70), max_size=8))
def test_any_ids_give_short_distinct_names_in_the_same_folder(ids):
    paths = [part_path("out/day.gpx", label) for label in labels(*ids)]
    assert len({path.lower() for path in paths}) == len(ids)
    assert all(os.path.dirname(path) == "out" and len(path.encode()) < 100 for path in paths)


@pytest.mark.parametrize(
    ("path", "part"),
    [("a.b.kml", "a.b-X.kml"), ("a.routes.csv", "a-X.routes.csv"), ("v1.2/day", "v1.2/day-X")],
)
def test_the_label_goes_before_the_ending(path, part):
    assert part_path(path, "X") == part


def test_each_pacman_gets_only_its_own_stops_numbered_in_order(cli):
    Path("game.csv").write_text(GAME)
    endings = ("gpx", "kml", "kmz", "geojson", "csv")
    result = cli("solve", "game.csv", "--split", *(f"--output=day.{end}" for end in endings))
    assert result.code == 0
    expected = {f"day-{name}.{ending}" for name in ("Ana", "Ben") for ending in endings}
    assert set(os.listdir()) == {"game.csv", *expected}
    assert all(name in result.out for name in expected)

    gpx = gpxpy.parse(Path("day-Ana.gpx").read_text())
    assert [point.name for point in gpx.waypoints] == ["1. near", "2. far"]
    assert [point.name for point in gpx.routes[0].points] == ["Start", "1. near", "2. far"]
    assert [track.name for track in gpx.tracks] == ["Ana"]
    pins = find(valid_kml(Path("day-Ben.kml").read_bytes()), "//k:Placemark[k:Point]/k:name/text()")
    assert pins == ["1. Oak"]
    assert '"name":"2. far"' in Path("day-Ana.geojson").read_text()
    assert "Oak" not in Path("day-Ana.geojson").read_text()
    rows = csv.DictReader(Path("day-Ben.csv").read_text().splitlines())
    assert [(row["pacman_id"], row["fruit_id"]) for row in rows] == [("Ben", ""), ("Ben", "Oak")]


def test_a_part_never_replaces_the_game_and_then_nothing_is_written(cli):
    Path("day-Ben.csv").write_text(GAME)
    result = cli("solve", "day-Ben.csv", "--split", "-o", "day.csv")
    assert (result.code, os.listdir()) == (1, ["day-Ben.csv"])
    assert "never overwritten" in result.err
    assert Path("day-Ben.csv").read_text() == GAME


def test_a_part_never_replaces_the_zones_file(cli):
    Path("game.csv").write_text(GAME)
    zones = '{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}'
    Path("day-Ana.geojson").write_text(zones)
    result = cli("solve", "game.csv", "--zones", "day-Ana.geojson", "--split", "-o", "day.geojson")
    assert (result.code, Path("day-Ana.geojson").read_text()) == (1, zones)


@pytest.mark.parametrize("outputs", [(), ("-o", "-")])
def test_split_needs_files(cli, outputs):
    Path("game.csv").write_text(GAME)
    result = cli("solve", "game.csv", "--split", *outputs)
    assert (result.code, result.out) == (2, "")
    assert "--output FILE" in result.err


def test_the_library_returns_the_paths_and_splits_only_plans(tmp_path):
    game = Game(pacmans=[Pacman(id="Ana", lat=0, lon=0, speed=1)], fruits=[Fruit(lat=0, lon=0)])
    paths = pacroute.write(pacroute.solve(game), tmp_path / "a.gpx", split=True)
    assert paths == [str(tmp_path / "a-Ana.gpx")] == [str(path) for path in tmp_path.iterdir()]
    with pytest.raises(PacrouteError, match="Only a plan"):
        pacroute.write(game, tmp_path / "b.gpx", split=True)
