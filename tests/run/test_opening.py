import json
from pathlib import Path

import pytest
import shapely

import pacroute
from tests.support.batches import HEADER, put

FILES = ["in/west.geojson", "in/east.geojson"]


@pytest.fixture
def walled_s(cli):
    """A game and two files with a wall each; the makespan with both walls as the game's own."""
    game = HEADER + "P,Ana,0,0,0,1,0\nF,a,0,0.01,0,1,\n"
    put("in/game.csv", game)
    for file, west in zip(FILES, (0.002, 0.007), strict=True):
        east = west + 0.001
        ring = [[west, -0.003], [east, -0.003], [east, 0.003], [west, 0.003], [west, -0.003]]
        put(file, json.dumps({"type": "Polygon", "coordinates": [ring]}))
        game += f"B,wall,-0.003,{west},0,0.003,{east},0,1\n"
    put("walled.csv", game)
    return cli("solve", "walled.csv", "--json").json["makespan_s"]


def test_every_zones_file_of_a_command_counts_and_is_no_game_or_output(cli, walled_s):
    zones = [f"--zones={file}" for file in FILES]
    assert cli("solve", "in/game.csv", zones[1], "--json").json["makespan_s"] < walled_s
    assert cli("solve", "in/game.csv", *zones, "--json").json["makespan_s"] == walled_s
    (entry,) = cli("batch", "in", "--out-dir", "out", *zones, "--json").json["files"]
    assert entry["makespan_s"] == walled_s
    assert cli("solve", "in/game.csv", *zones, "-o", FILES[0]).code == 1


def test_the_library_takes_one_zones_file_or_several(walled_s):
    plans = [
        pacroute.solve(pacroute.read_game("in/game.csv", zones=FILES)),
        pacroute.solve(pacroute.read_game("in/game.csv"), zones=map(Path, FILES)),
        pacroute.solve(pacroute.read_game("in/game.csv", zones=FILES[0]), zones=Path(FILES[1])),
    ]
    assert [plan.summary()["makespan_s"] for plan in plans] == [walled_s] * 3
    assert pacroute.solve_files("in", "out", zones=FILES)["files"][0]["makespan_s"] == walled_s


@pytest.fixture
def sites(cli):
    put("in/sites.csv", "Site,N,E\nOak,48.501,11.2\nElm,48.505,11.2\n")
    return "--columns", "id=Site,lat=N,lon=E"


def test_a_team_is_added_as_pacman_flags_would_be(cli, sites):
    put("team.csv", "Name;Latitude;Longitude;Speed (km/h)\nAna;48,5;11,2;7,2\nBo;48,51;11,2;\n")
    flags = "in/sites.csv", *sites, "--speed=1", "--radius=3", "--pacman=Cy=48.6,11.2", "-o", "-"
    by_flags = cli("solve", *flags, "--pacman=Ana=48.5,11.2,2", "--pacman=Bo=48.51,11.2")
    assert cli("solve", *flags, "--team", "team.csv", "--strict") == by_flags
    assert "Bo," in by_flags.out


def test_a_scan_skips_the_team(cli, sites):
    put("in/crew.csv", "name,lat,lon,speed,radius\nAna,48.5,11.2,2,0\n")
    report = cli("batch", "in", "--out-dir", "out", "--team", "in/crew.csv", *sites, "--json").json
    assert [(file["input"], file["pacmans"]) for file in report["files"]] == [("in/sites.csv", 1)]


@pytest.mark.parametrize(
    ("team", "code", "line"),
    [
        ("name,lat,lon\nAna,48.5,11.2\n", "missing-speed", 2),
        ("name,lat,lon,speed\nAna,48.5,11.2,1\nBo,91,11.2,1\n", "out-of-range", 3),
        ("name,lat,lon,speed\n", "not-a-team", None),
    ],
)
def test_a_fault_of_the_team_names_its_file(cli, sites, team, code, line):
    put("team.csv", team)
    error = cli("solve", "in/sites.csv", *sites, "--team", "team.csv", "--json").json["error"]
    assert (error["code"], error["file"], error["line"]) == (code, "team.csv", line)


def test_a_team_mate_with_a_taken_name_is_renamed(tmp_path):
    put(team := tmp_path / "team.csv", "name,lat,lon,speed,radius\nAna,1,1,1,0\n")
    put(game := tmp_path / "game.csv", HEADER + "P,Ana,0,0,0,1,0\nF,a,0,0.01,0,1,\n")
    with pytest.warns(pacroute.PacrouteWarning, match="Ana"):
        assert [p.id for p in pacroute.read_game(game, team=team).pacmans] == ["Ana", "Ana (2)"]


class Feature:
    def __init__(self, shape):
        self.__geo_interface__ = {"type": "Feature", "geometry": shapely.geometry.mapping(shape)}


def test_zones_may_be_shapes(walled_s):
    west, east = (shapely.box(lon, -0.003, lon + 0.001, 0.003) for lon in (0.002, 0.007))
    game = pacroute.read_game("in/game.csv")
    for zones in ([west, east], west | east, [FILES[0], Feature(east)]):
        assert pacroute.solve(game, zones=zones).makespan == pytest.approx(walled_s, abs=0.001)
    with pytest.raises(pacroute.PacrouteError, match="__geo_interface__"):
        pacroute.solve(game, zones=[7])
