"""Real processes that signal themselves, so that the moment is always the same."""

import json
import signal
import subprocess
import sys

import pytest

from tests.support.batches import game_text, put, tree

PROGRAM = """
import os, signal, sys

def stop():
    try:
        signal.raise_signal({number})
    finally:
        signal.raise_signal({number})  # twice, as from `timeout`

class Finalised:
    def __del__(self):
        stop()

def when(event, holds, act=stop):
    waiting = [act]

    def watch(name, given):
        if name == event and waiting and holds(given[0]):
            waiting.pop()()

    sys.addaudithook(watch)

signal.signal({number}, signal.{disposition})
{setup}
from pacroute.__main__ import run_process
sys.exit(run_process())
"""
SPLIT = "--split", "-o", "day.csv", "-o", "day.gpx"
OLD = {"day-Ana.csv": b"old"}
WHILE_WRITING = "when('import', lambda name: name.endswith('gpx.elements'))"


@pytest.fixture
def stopped(tmp_path):
    """Gives the finished process, and the files in its folder."""
    put(tmp_path / "game.csv", game_text(fruits=40))
    put(tmp_path / "out/day-Ana.csv", "old")

    def run(number, setup, *flags, disposition="SIG_DFL"):
        program = PROGRAM.format(number=int(number), setup=setup, disposition=disposition)
        command = [sys.executable, "-c", program, "solve", "../game.csv", *flags]
        done = subprocess.run(command, cwd=tmp_path / "out", capture_output=True, text=True)
        return done, tree(tmp_path / "out")

    return run


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_writing_leaves_all_as_it_was(stopped, number):
    done, files = stopped(number, WHILE_WRITING, *SPLIT)
    assert (done.returncode, done.stderr, files) == (128 + number, "error: Interrupted.\n", OLD)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_renaming_comes_too_late(stopped, number):
    setup = "when('os.rename', lambda _: os.path.exists('day-Bo.csv'))"
    done, files = stopped(number, setup, *SPLIT)
    assert (done.returncode, done.stderr) == (0, "")
    assert sorted(files) == ["day-Ana.csv", "day-Ana.gpx", "day-Bo.csv", "day-Bo.gpx"]
    assert all(b"Ana" in data or b"Bo" in data for data in files.values())


def test_nohup_is_respected(stopped):
    done, files = stopped(signal.SIGHUP, WHILE_WRITING, *SPLIT, disposition="SIG_IGN")
    assert (done.returncode, len(files)) == (0, 4)


@pytest.mark.parametrize(
    "setup",
    [
        "when('import', lambda name: name == 'click')",
        "when('import', lambda name: name == 'numpy')",
        "when('import', lambda name: name == 'numpy', Finalised)",
    ],
)
def test_ctrl_c_during_an_import_is_one_message(stopped, setup):
    done, files = stopped(signal.SIGINT, setup, *SPLIT, "--json")
    assert (done.returncode, done.stderr, files) == (130, "error: Interrupted.\n", OLD)
    assert json.loads(done.stdout)["error"]["code"] == "interrupted"


def test_sigterm_keeps_the_best_plan_of_a_search(stopped):
    pytest.importorskip("numba")
    setup = (
        "from pacroute.solvers.search.race import Race\n"
        "Race._refine = lambda _: stop()  # once the exploring is over"
    )
    flags = "--optimize", "--effort", "0.05", "-o", "plan.csv", "--json"
    done, files = stopped(signal.SIGTERM, setup, *flags)
    summary = json.loads(done.stdout)
    assert (done.returncode, files["plan.csv"].count(b",eat,")) == (143, 40)
    assert summary["makespan_s"] < summary["greedy_makespan_s"]
