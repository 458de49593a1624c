import json
from pathlib import Path

import pytest

LAKE = [[35, 32], [35.03, 32], [35.03, 32.03], [35.02, 32.03], [35.02, 32.01], [35, 32.01]]
GAME = """Type,id,Lat,Lon,Alt,Speed/Weight,Radius
P,Boat,32.005,35.001,0,5,0
F,Buoy,32.029,35.025,0,1,
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.csv").write_text(GAME)
    Path("lake.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [LAKE]}))


def test_check_reports_only_a_leg_that_leaves(cli):
    cli("solve", "game.csv", "-o", "overland.csv")
    cli("solve", "game.csv", "--within", "lake.geojson", "-o", "afloat.csv")
    assert "32.010000000,35.020000000" in Path("afloat.csv").read_text()
    assert cli("check", "game.csv", "afloat.csv", "--within", "lake.geojson").code == 0
    refused = cli("check", "game.csv", "overland.csv", "--within", "lake.geojson")
    assert refused.code == 1
    assert "outside the bounds of --within (lake.geojson)" in refused.out + refused.err


def test_convert_says_that_the_bounds_are_not_kept(cli):
    told = cli("convert", "game.csv", "--within", "lake.geojson", "-o", "copy.geojson").err
    assert "Give --within again" in told


def test_a_flaw_in_a_zones_file_counts_only_near_a_way(cli):
    for lon, code in ((36, 0), (35.01, 1)):
        knot = [[lon, 32], [lon + 0.01, 32.03], [lon + 0.01, 32], [lon, 32.03]]
        Path("land.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [knot]}))
        solved = cli("solve", "game.csv", "--zones", "land.geojson")
        assert (solved.code, "crosses itself" in solved.err) == (code, bool(code))
