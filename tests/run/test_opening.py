import json
from pathlib import Path

import pytest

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
