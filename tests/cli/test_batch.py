import os
import pty
import subprocess
from contextlib import suppress

import pytest

from tests.support.batches import BAD_GAME, error_codes, game_text, put, put_games, tree
from tests.support.command import PACROUTE

GHOST = "G,0,10,10,0,1,1\n"


def test_a_bad_game_costs_only_itself_and_the_exit_code(cli):
    put_games("in/a.csv")
    put("in/b.csv", BAD_GAME)
    put("in/c.csv", game_text(fruits=1, pacmans=["Ana"]) + GHOST)
    result = cli("batch", "in", "--out-dir", "out", "--jobs", 1)
    makespan_s = cli("solve", "in/a.csv", "--json").json["makespan_s"]
    assert result.code == 1
    assert result.out.splitlines() == [
        f"ok      in/a.csv: 2 Pacmans, 4 fruits, makespan {makespan_s:.3f} s",
        "failed  in/b.csv: out-of-range",
        "ok      in/c.csv: 1 Pacman, 1 fruit, makespan 0.000 s",
        "3 games: 2 ok, 1 failed",
    ]
    assert result.err == cli("solve", "in/b.csv").err + cli("solve", "in/c.csv").err
    assert set(tree("out")) == {"a.kml", "a.routes.csv", "c.kml", "c.routes.csv"}


@pytest.mark.parametrize(
    ("jobs", "flags"),
    [
        (1, "--split --no-fruit --start-time 2031-05-06T07:08:09 --pacman Cy=10,10.001,3"),
        (3, "--return-home --dwell 5 --altitude-mode absolute"),
        (2, "--optimize --effort 0.02 --seed 3"),
    ],
)
def test_outputs_and_figures_are_those_of_solve(cli, jobs, flags):
    if "--optimize" in flags:
        pytest.importorskip("numba")
    endings = [".kml", ".routes.csv", ".kmz", ".gpx", ".geojson"]
    for number, name in enumerate("abc"):
        put(f"in/{name}.csv", game_text(number, fruits=15) + GHOST)
    own_flags = f"--out-dir out --to kml,csv,kmz --to gpx,geojson --json --jobs {jobs}"
    result = cli("batch", "in", *own_flags.split(), *flags.split())
    assert (result.code, result.json["ok"], result.json["failed"]) == (0, 3, 0)
    os.mkdir("solo")
    for name, entry in zip("abc", result.json["files"], strict=True):
        outputs = [f"--output=solo/{name}{ending}" for ending in endings]
        solved = cli("solve", f"in/{name}.csv", *outputs, "--json", *flags.split()).json
        assert entry == {"input": f"in/{name}.csv", "outputs": entry["outputs"], **solved}
    assert tree("out") == tree("solo")
    listed = [path for entry in result.json["files"] for path in entry["outputs"]]
    assert sorted(listed) == sorted(f"out/{path}" for path in tree("out"))


def test_strict_fails_a_game_with_a_warning_and_a_run_with_a_stale_output(cli):
    put("in/a.csv", game_text() + GHOST)
    (code,) = (warning["code"] for warning in cli("solve", "in/a.csv", "--json").json["warnings"])
    strict = ("batch", "in", "--out-dir", "out", "--strict", "--json")
    assert (error_codes(cli(*strict).json), tree("out")) == ({"in/a.csv": code}, {})
    put("out/gone.kml", "")
    result = cli(*strict, "--allow", code)
    assert (result.code, result.json["ok"]) == (1, 1)
    assert result.err.splitlines()[-1].startswith("error: out/gone.kml: No game of this batch")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("in", 2, "Missing option '--out-dir'"),
        ("- --out-dir out", 2, "For a pipe, use 'solve -'"),
        ("in --out-dir out --to kml,doc", 2, "cannot write a plan as 'doc'"),
        ("in --out-dir out --to maze", 2, "cannot write the format maze"),
        ("in --out-dir out --to ,", 2, "--to names no format"),
        ("in --out-dir out --from doc", 2, "cannot read a game from 'doc'"),
        ("in --out-dir out --scheduler=", 2, "--scheduler is empty"),
        ("in --out-dir out --jobs 0", 2, "--jobs is 0"),
        ("in --out-dir out --summary s.xlsx", 2, "ends in .csv"),
        ("in --out-dir out --summary in/a.csv/s.csv", 1, "This folder cannot be made"),
        ("in --out-dir out --summary out/a.routes.csv", 1, "and '--summary' would write this"),
        ("in --out-dir in/a.csv", 1, "This folder cannot be made"),
        ("in/*.kml --out-dir out", 1, "No game is found in 'in/*.kml'"),
    ],
)
def test_a_batch_that_cannot_start_says_why_and_writes_nothing(cli, arguments, code, message):
    put_games("in/a.csv")
    result = cli("batch", *arguments.split(), "--json")
    assert (result.code, set(tree("."))) == (code, {"in/a.csv"})
    assert message in result.json["error"]["message"]


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_results(tmp_path):
    put_games(tmp_path / "a.csv")
    os.mkfifo(tmp_path / "late.csv")
    screen, terminal = pty.openpty()
    command = [*PACROUTE, "batch", "a.csv", "late.csv", "--out-dir", "out", "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "TERM": "xterm"}, **pipes) as p:
        os.close(terminal)
        shown = b""
        while b"1 of 2 games" not in shown:
            shown += os.read(screen, 4096)
        put_games(tmp_path / "late.csv")
        with suppress(OSError):
            while os.read(screen, 4096):
                pass
        assert [line[:2] for line in p.stdout] == [b"ok", b"ok", b"2 "]
    os.close(screen)
