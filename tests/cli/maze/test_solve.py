import csv
import json
import zipfile
from pathlib import Path

import pytest
from geographiclib.geodesic import Geodesic

from tests.support.kml import find, valid_kml
from tests.support.mazes import MAZES

EXERCISE, ANSWER = MAZES / "PROG13.IN", (MAZES / "PROG13.OUT").read_bytes()


def test_the_exercise_gives_its_answer_byte_for_byte(cli):
    assert cli("maze", "solve", EXERCISE) == (0, ANSWER, "")
    assert cli("maze", "solve", "-", "-o", "-", stdin=EXERCISE.read_bytes()).raw == ANSWER
    assert cli("maze", "solve", EXERCISE, "-o", "PROG13.OUT").out == "Moves: 15\nWrote PROG13.OUT\n"
    assert Path("PROG13.OUT").read_bytes() == ANSWER
    assert cli("maze", "solve", EXERCISE, "--json").json == {"moves": 15, "warnings": []}


def test_the_kml_is_valid_and_has_merged_walls_and_a_timed_mouse(cli):
    cli("maze", "solve", EXERCISE, "-o", "a.kml", "-o", "a.kmz")
    for data in (Path("a.kml").read_bytes(), zipfile.ZipFile("a.kmz").read("doc.kml")):
        root = valid_kml(data)
        assert len(find(root, "//k:Polygon")) == 1  # with no loops, all walls touch
        assert find(root, "//gx:Track/k:when/text()")[-1].startswith("2000-01-01T00:00:15")


def test_origin_and_cell_size_place_the_route(cli):
    cli("maze", "solve", EXERCISE, "-o", "a.csv", "--origin", "-33.9,151.2", "--cell-size", 2)
    first, *_, last = csv.DictReader(Path("a.csv").read_text().splitlines())
    from_origin = Geodesic.WGS84.Inverse(-33.9, 151.2, float(first["lat"]), float(first["lon"]))
    assert from_origin["s12"] == pytest.approx((3**2 + 7**2) ** 0.5, abs=0.01)
    assert (last["event"], last["distance_m"], last["elapsed_s"]) == ("eat", "30.000", "15.000")


@pytest.mark.parametrize(
    ("name", "sign"),
    [("a.gpx", b"<gpx"), ("a.html", b"Walls"), ("a.png", b"PNG"), ("a.svg", b"<svg")],
)
def test_a_walk_goes_to_every_format(cli, name, sign):
    result = cli(
        "maze", "solve", MAZES / "micromouse.txt", "--walker", "dead-reckoning", "-o", name
    )
    assert (result.code, result.err) == (0, "")
    assert sign in Path(name).read_bytes()


def test_geojson_holds_the_walls(cli):
    features = json.loads(cli("maze", "solve", EXERCISE, "--to", "geojson").raw)["features"]
    assert "Polygon" in {feature["geometry"]["type"] for feature in features}


@pytest.mark.parametrize(
    ("text", "flags", "code", "place"),
    [
        ("3\n. . .\n# # M\nC # .", [], "no-path", (3, 5)),
        ("3\n. . .\n# # M\nC ? .", [], "unknown-symbol", (4, 3)),
        ("M..\n.C.\n...", ["--walker", "right-hand"], "stuck-in-loop", (1, 1)),
        ("M...C", ["--walker", "dead-reckoning", "--max-moves", 2], "move-limit", (1, 3)),
        ("XXXXX\nXS EX\nXXXXX", ["--strict"], "assumed-wall", (1, 1)),
    ],
)
def test_a_failure_is_one_message_and_no_file(cli, text, flags, code, place):
    Path("maze.txt").write_text(text)
    result = cli("maze", "solve", "maze.txt", "-o", "a.out", "-o", "a.kml", "--json", *flags)
    assert (result.code, result.json["error"]["code"]) == (1, code)
    assert result.err.startswith("error: maze.txt, line {}, column {}: ".format(*place))
    assert result.err.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["maze.txt"]


def test_the_input_is_never_overwritten(cli):
    Path("maze.txt").write_text("M.C")
    assert cli("maze", "solve", "maze.txt", "-o", "maze.txt").code == 1
    assert Path("maze.txt").read_text() == "M.C"


@pytest.mark.parametrize(
    "flags",
    [
        ["--start", "1"],
        ["--goal", "-1,2"],
        ["--walker", "left-hand"],
        ["--cell-size", "0"],
        ["--cell-size", "nan"],
        ["--origin", "91,0"],
        ["--wall", "x", "--open", "x"],
        ["--json", "-o", "-"],
        ["-o", "a.xlsx"],
    ],
)
def test_wrong_usage_exits_with_2(cli, flags):
    assert cli("maze", "solve", EXERCISE, *flags).code == 2
