import csv
import json
import re
import zipfile
from pathlib import Path

import pytest
from geographiclib.geodesic import Geodesic

from tests.support.command import PROJECT
from tests.support.kml import find, valid_kml
from tests.support.mazes import MAZES

EXERCISE, ANSWER = MAZES / "PROG13.IN", (MAZES / "PROG13.OUT").read_bytes()

SMALL = ("maze", "compare", "--size", 11, "--trials", 4, "--loops", 0.3)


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
        ["-o", "a.tsv"],
    ],
)
def test_wrong_usage_of_solve_exits_with_2(cli, flags):
    assert cli("maze", "solve", EXERCISE, *flags).code == 2


@pytest.mark.parametrize("size", [5, 6, 11, 18])
def test_a_new_maze_is_the_exercise_s_text_and_can_be_solved(cli, size):
    text = cli("maze", "generate", "--size", size, "--seed", 4)
    size_line, *rows = text.out.splitlines()
    assert size_line == str(size) == str(len(rows))
    assert {len(row.split(" ")) for row in rows} == {size}
    assert cli("maze", "solve", "-", "--json", stdin=text.raw).json["moves"] > 0


def test_the_extension_chooses_text_or_a_picture(cli):
    for name in ("a.in", "a.svg"):
        cli("maze", "generate", "--size", 9, "-o", name)
    assert Path("a.in").read_bytes() == cli("maze", "generate", "--size", 9).raw
    assert "<svg" in Path("a.svg").read_text()


@pytest.mark.parametrize(
    "flags", [["--size", 4], ["--loops", 1.5], ["--loops", "nan"], ["-o", "a.csv"]]
)
def test_wrong_usage_of_generate_exits_with_2(cli, flags):
    assert cli("maze", "generate", "--size", 9, *flags).code == 2
    assert not list(Path().iterdir())


def test_the_figures_are_those_of_solving_each_maze(cli):
    walkers = cli(*SMALL, "--seed", 2, "--json").json["walkers"]
    assert list(walkers) == ["shortest", "right-hand", "dead-reckoning", "dead-end-remembering"]
    assert walkers["right-hand"]["failed"] > 0
    for walker, figures in walkers.items():
        moves = []
        for seed in range(8, 12):
            maze = cli("maze", "generate", "--size", 11, "--loops", 0.3, "--seed", seed).raw
            run = cli(
                "maze", "solve", "-", "--walker", walker, "--seed", seed, "--json", stdin=maze
            )
            moves += [run.json["moves"]] if run.code == 0 else []
        mean = round(sum(moves) / len(moves), 2)
        assert figures == {
            "min": min(moves),
            "max": max(moves),
            "mean": mean,
            "failed": 4 - len(moves),
        }


def test_every_format_holds_the_same_figures(cli):
    table = cli(*SMALL, "-o", "a.csv", "-o", "a.json", "-o", "a.png", "-o", "a.svg").out
    summary = json.loads(Path("a.json").read_text())
    assert summary == cli(*SMALL, "--json").json
    assert Path("a.csv").read_bytes() == cli(*SMALL, "-o", "-").raw
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert len(rows) == 4
    for row in rows:
        assert re.search(" +".join(row.values()), table)
        assert summary["walkers"][row.pop("walker")] == {key: float(row[key]) for key in row}
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("a.svg").read_text()


def test_a_walker_that_always_fails_has_no_figures(cli):
    result = cli(*SMALL, "--max-moves", 1, "--json", "-o", "a.csv", "-o", "a.svg")
    nothing = {"min": None, "max": None, "mean": None, "failed": 4}
    assert result.json["walkers"]["dead-reckoning"] == nothing
    assert "dead-reckoning,,,,4\n" in Path("a.csv").read_text()


def test_another_format_is_wrong_usage(cli):
    assert cli(*SMALL, "-o", "a.kml").code == 2


def test_the_manual_s_table_is_what_the_command_gives(cli):
    manual = (PROJECT / "docs/figures.md").read_text()
    for trials in (8, 1000):
        for loops in (0, 0.1):
            result = cli("maze", "compare", "--trials", trials, "--loops", loops, "--json")
            cells = [
                "{mean:.1f} ({min} to {max})".format(**figures)
                + (f", {figures['failed']} failed" if figures["failed"] else "")
                for figures in result.json["walkers"].values()
            ]
            assert f"| {trials:,} | {loops} | {' | '.join(cells)} |" in manual


def test_maze_alone_shows_its_help(cli):
    result = cli("maze")
    assert (result.code, result.out) == (0, cli("maze", "--help").out)
    assert "compare" in result.out
