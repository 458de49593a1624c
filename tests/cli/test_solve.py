import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

import pacroute
from tests.support.command import PACROUTE, SAMPLES, run_as_process
from tests.support.kml import valid_kml
from tests.support.rules import csv_text, fruit_row, pacman_row

HEADER = "Type,id,Lat,Lon,Alt,Speed/Weight,Radius\n"
GAME = HEADER + "P,[bold]:x:,0,0,0,2,0\nF,a,0,0.001,0,1,\n"


@pytest.fixture(autouse=True)
def game_file(tmp_path):
    (tmp_path / "game.csv").write_text(GAME)


def test_solve_writes_both_outputs_and_a_table(cli):
    result = cli("solve", "game.csv", "-o", "plan.kml", "-o", "routes.csv")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines()[2].split() == ["[bold]:x:", "#ffd21e", "1", "55.7", "111.3"]
    assert result.out.endswith("Makespan: 55.660 s\nWrote plan.kml\nWrote routes.csv\n")
    valid_kml(Path("plan.kml").read_bytes())
    assert len(Path("routes.csv").read_text().splitlines()) == 3


def test_json_is_the_librarys_summary(cli):
    route = {"pacman_id": "[bold]:x:", "color": "#ffd21e", "fruits": 1, "time_s": 55.66}
    assert cli("solve", "game.csv", "--json").json == {
        "pacmans": 1,
        "fruits": 1,
        "makespan_s": 55.66,
        "distance_m": 111.319,
        "routes": [{**route, "distance_m": 111.319}],
        "warnings": [],
    }
    summary = pacroute.solve(pacroute.read_game("game.csv")).summary()
    assert cli("solve", "game.csv", "--json").json == summary


def test_pipes_carry_nothing_but_the_output(cli):
    cli("solve", "game.csv", "-o", "routes.csv")
    assert cli("solve", "-", "-o", "-", stdin=GAME.encode()).raw == Path("routes.csv").read_bytes()
    valid_kml(cli("solve", "-", "-o", "-", "--to", "kml", stdin=GAME.encode()).raw)


def test_the_start_time_moves_the_stamps(cli):
    result = cli("solve", "game.csv", "-o", "-", "--start-time", "2030-06-01T11:30+02:00")
    assert ",2030-06-01T09:30:55.660Z,55.660," in result.out


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("", None, None, "empty"),
        (HEADER + "P,0,north,0,0,1,1\n", 2, "Lat", "north"),
        (HEADER + "P,0,0,0,0,1,1\nF,0,0,NaN,0,1,\n", 3, "Lon", "NaN"),
        (HEADER + "P,0,91,100,0,1,1\n", 2, "Lat", "91"),
        (HEADER + "P,0,0,0,0,0,1\n", 2, "Speed/Weight", "above 0"),
        (HEADER + "P,0,0,0,0,1,-2\n", 2, "Radius", "-2"),
        (HEADER + "F,0,0,0,0,1,\n", None, None, "no Pacman"),
    ],
)
def test_bad_input_gets_one_message_and_replaces_nothing(cli, text, line, column, words):
    Path("game.csv").write_text(text)
    Path("plan.kml").write_text("old")
    result = cli("solve", "game.csv", "-o", "plan.kml", "--json")
    error = result.json["error"]
    assert (result.code, error["file"], error["line"], error["column"]) == (
        1,
        "game.csv",
        line,
        column,
    )
    assert words in error["message"]
    assert result.err.count("\n") == 1
    assert error["message"] in result.err
    assert Path("plan.kml").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "exit_code", "code"),
    [
        (["missing.csv"], 1, "no-file"),
        ([SAMPLES / "mazes/PROG13.IN"], 1, "not-a-game"),
        (["game.csv", "-o", "a.kml", "-o", "nowhere/a.csv"], 1, "unwritable"),
        (["game.csv", "-o", "./game.csv"], 1, "overwrites-input"),
        (["game.csv", "-o", "a.doc"], 2, "usage"),
        (["game.csv", "-o", "a.kml", "-o", "./a.kml"], 2, "usage"),
        (["game.csv", "-o", "-"], 2, "usage"),
        (["game.csv", "--start-time", "soon"], 2, "usage"),
        (["game.csv", "--no-such-flag"], 2, "usage"),
    ],
)
def test_each_kind_of_failure_has_its_exit_code(cli, arguments, exit_code, code):
    result = cli("solve", *arguments, "--json")
    assert (result.code, result.json["error"]["code"]) == (exit_code, code)
    assert result.err.count("\n") == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"game.csv": GAME}


def test_strict_fails_on_a_warning_unless_it_is_allowed(cli):
    Path("game.csv").write_text(HEADER + "P,0,0,0,0,1,1\n")
    assert cli("solve", "game.csv", "-o", "plan.kml", "--strict").code == 1
    assert not Path("plan.kml").exists()
    result = cli("solve", "game.csv", "-o", "plan.kml", "--strict", "--allow", "no-fruit", "--json")
    assert [warning["code"] for warning in result.json["warnings"]] == ["no-fruit"]
    assert result.err.startswith("warning: game.csv: The game has no fruit")
    valid_kml(Path("plan.kml").read_bytes())


@pytest.mark.parametrize("extension", ["kml", "kmz", "csv"])
def test_another_time_zone_and_locale_give_the_librarys_bytes(tmp_path, extension):
    ours, theirs = tmp_path / f"library.{extension}", tmp_path / f"command.{extension}"
    plan = pacroute.solve(pacroute.read_game(SAMPLES / "campus.csv"), start_time="2030-06-01")
    (pacroute.GameToCSV if extension == "csv" else pacroute.Game2KML)(plan).write(ours)
    arguments = "solve", SAMPLES / "campus.csv", "--start-time", "2030-06-01", "-o", theirs
    assert run_as_process(*arguments, TZ="XYZ-13", LC_ALL="C").code == 0
    assert theirs.read_bytes() == ours.read_bytes()


def test_long_work_shows_a_bar_and_ctrl_c_leaves_nothing_behind(cli):
    cli("generate", "--pacmans", 5, "--fruits", 200_000, "-o", "game.csv")
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [*PACROUTE, "solve", "game.csv", "-o", "plan.kml"],
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    while b"Planning" not in shown:
        shown += os.read(screen, 4096)
    process.send_signal(signal.SIGINT)
    while b"Interrupted" not in shown:
        shown += os.read(screen, 4096)
    assert process.wait() == 130
    os.close(screen)
    assert os.listdir() == ["game.csv"]


def test_the_summary_lists_each_trip_and_each_leftover_with_its_reason(cli, tmp_path):
    rows = [
        pacman_row("Ana", trips=2, capacity=1),
        *(fruit_row(name, x, load=1) for name, x in (("a", 10), ("b", 20), ("c", 30))),
        fruit_row("anvil", 10, load=2),
    ]
    (game := tmp_path / "game.csv").write_text(csv_text(rows))
    lines = cli("solve", game, "--partial").out.splitlines()
    assert "Ana, trip 2: 0:00:20 to 0:01:00, 1 stop, 40 m, load 1" in lines
    assert lines[-4:] == [
        "Left out: 2",
        "  no room in this plan: c",
        "  too heavy for any trip: anvil",
        "Weight eaten: 2",
    ]
