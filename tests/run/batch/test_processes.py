import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from pacroute.run import batch as run
from tests.support.batches import (
    error_codes,
    game_text,
    make_deadly,
    put,
    put_games,
    tree,
    wait_until,
)
from tests.support.command import PACROUTE


@contextmanager
def started(*arguments):
    """A batch in a process group of its own, as a shell starts it."""
    command = [*PACROUTE, "batch", "in", "--out-dir", "out", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, process_group=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_worker_that_dies_costs_only_its_game(batch, monkeypatch):
    put_games("in/a.csv", "in/b.csv", "in/c.csv")
    make_deadly(monkeypatch, "in/b.csv")
    before = psutil.Process().children()
    report = batch("in", executor=None, jobs=1, to="kml")
    assert error_codes(report) == {"in/b.csv": "worker-died"}
    assert "exit code 9" in report["files"][1]["error"]["message"]
    assert set(tree("out")) == {"a.kml", "c.kml"}
    assert psutil.Process().children() == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_keeps_the_finished_games_whole_and_ends_the_workers(stop):
    put_games(*(f"in/{number:03}.csv" for number in range(600)))
    with started("--jobs", "2") as process:
        first_line = process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, stop)
        lines = [first_line, *process.stdout]
        assert (process.wait(), process.stderr.read()) == (128 + stop, "error: Interrupted.\n")
    done = [Path(line.split()[1]).stem for line in lines]
    assert len(done) < 600
    assert set(tree("out")) == {name + end for name in done for end in (".kml", ".routes.csv")}
    assert len(workers) == 2
    assert all(map(has_ended, workers))


def test_workers_have_one_blas_thread_and_do_not_outlive_a_killed_batch():
    put_games(*(f"in/{number:03}.csv" for number in range(600)))
    with started("--jobs", "1") as process:
        process.stdout.readline()
        (worker,) = psutil.Process(process.pid).children()
        assert worker.environ()["OPENBLAS_NUM_THREADS"] == "1"
    wait_until(lambda: has_ended(worker))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_job_writes_the_best_plan_of_a_running_search(stop):
    pytest.importorskip("numba")
    put("in/a.csv", game_text(fruits=0))
    put("in/b.csv", game_text(fruits=60))
    put("in/c.csv", game_text(fruits=60))
    with started("--jobs", "1", "--optimize", "--time-limit", "600", "--to", "csv") as process:
        process.stdout.readline()
        (worker,) = psutil.Process(process.pid).children()
        idle_s = worker.cpu_times().user
        wait_until(lambda: worker.cpu_times().user > idle_s + 0.3)
        os.killpg(process.pid, stop)
        assert process.wait() == 128 + stop
        assert "in/b.csv: The search was cut short" in process.stderr.read()
    assert set(tree("out")) == {"a.routes.csv", "b.routes.csv"}


@pytest.mark.parametrize(
    ("games", "jobs", "processes", "threads"),
    [(9, None, 8, 1), (3, None, 3, 2), (1, None, 1, 8), (2, 4, 2, 2), (1, 1, 1, 1), (2, 99, 2, 4)],
)
def test_the_searches_share_out_eight_cores(batch, monkeypatch, games, jobs, processes, threads):
    put_games(*(f"in/{number}.csv" for number in range(games)))
    shares = []
    monkeypatch.setattr(run, "usable_cores", lambda: 8)
    monkeypatch.setattr(run.ProcessCrew, "start", lambda _: None)

    def note_shares(given, layout, ledger, crew, *rest):
        shares.append((crew, given["in/0.csv"].solving))

    monkeypatch.setattr(run, "carry_all", note_shares)
    batch("in", executor=None, jobs=jobs)
    assert [(crew.width, solving.workers) for crew, solving in shares] == [(processes, threads)]
