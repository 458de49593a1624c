import subprocess
import sys
from importlib.metadata import version
from unittest.mock import Mock

import pytest

from tests.support.command import PACROUTE, SAMPLES, run_as_process


def test_the_version_is_the_packages():
    assert run_as_process("--version").out == f"pacroute {version('pacroute')}\n"


def modules_loaded_by(*arguments):
    log = run_as_process(*arguments, PYTHONPROFILEIMPORTTIME="1").err
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_heavy_libraries_load_only_where_they_are_needed(tmp_path):
    assert modules_loaded_by("--help") & {"click", "numpy", "pyproj"} == {"click"}
    loaded = modules_loaded_by("solve", SAMPLES / "tiny.csv", "-o", tmp_path / "plan.kml")
    assert loaded & {"pyproj", "scipy", "shapely", "numba", "matplotlib"} == {"pyproj"}


def test_a_fault_of_ours_is_one_line_and_exit_3(cli, monkeypatch):
    monkeypatch.setattr("pacroute.run.job.plan_game", lambda *_: 1 / 0)
    result = cli("solve", SAMPLES / "tiny.csv", "--json")
    assert (result.code, result.json["error"]["code"]) == (3, "internal")
    assert result.err.count("\n") == 1


@pytest.mark.parametrize(
    "failure", [MemoryError(), ImportError("x.so: failed to map segment from shared object")]
)
def test_running_out_of_memory_is_no_fault_of_ours(cli, monkeypatch, failure):
    monkeypatch.setattr("pacroute.run.job.plan_game", Mock(side_effect=failure))
    result = cli("solve", SAMPLES / "tiny.csv", "--json")
    assert (result.code, result.json["error"]["code"]) == (1, "no-memory")


def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = cli("solve", SAMPLES / "tiny.csv", "-o", "plan.png")
    assert result.code == 3
    assert result.err.endswith('run: pip install ".[plot]"\n')


def test_a_reader_that_stops_early_causes_no_message():
    command = [*PACROUTE, "solve", SAMPLES / "airfield_1000.csv", "-o", "-", "--to", "kml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"<?xml")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_help_shows_no_value_beside_a_switch(cli):
    result = cli("maze", "solve", "--help")
    assert "--json" in result.out
    assert "<bool>" not in result.out


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("solve game.csv -o - --to kml --to=gpx", "--to"),
        ("convert game.xlsx -o game.csv --sheet 1 --sheet 2", "--sheet"),
        ("batch games --out-dir a --out-dir b", "--out-dir"),
        ("maze generate --size 5 --size 7", "--size"),
    ],
)
def test_a_repeated_flag_never_loses_a_value_silently(cli, command, flag):
    result = cli(*command.split())
    assert (result.code, result.out) == (2, "")
    assert f"{flag} is given 2 times" in result.err


def test_a_switch_may_be_repeated(cli):
    assert cli("solve", SAMPLES / "tiny.csv", "--return-home", "--return-home").code == 0


def test_the_process_that_runs_a_batch_leaves_the_heavy_libraries_to_its_workers(tmp_path):
    script = "import sys, pacroute.cli.main as m; print(m.main(), 'numpy' in sys.modules)"
    batch = ["batch", SAMPLES / "tiny.csv", "--out-dir", tmp_path]
    printed = subprocess.check_output([sys.executable, "-c", script, *batch], text=True)
    assert printed.splitlines()[-1] == "0 False"


def test_a_value_may_begin_with_a_minus_but_may_not_be_missing(cli):
    generate = "generate", "--pacmans", "1.0", "--fruits", 0, "--width", 0
    assert ",-33.0,151.0," in cli(*generate, "--center", "-33,151").out
    assert cli(*generate, "--center").code == 2


@pytest.mark.parametrize("command", [[], ["maze"]])
def test_a_group_of_commands_alone_shows_its_help(cli, command):
    result = cli(*command)
    assert (result.code, result.out) == (0, cli(*command, "-h").out)
    assert "generate" in result.out
