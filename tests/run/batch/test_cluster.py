"""A real scheduler and real workers, on loopback, each in an empty folder of its own."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pacroute.run.batch import cluster, couriers
from pacroute.settings.row import naming_flags
from tests.support.batches import BAD_GAME, error_codes, put, put_games, tree, wait_until

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start_workers(self, count):
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        self.workers = [self._start("worker", self.address, *options) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def _start(self, program, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *options, *LOOPBACK]
        home = tempfile.mkdtemp(prefix="home", dir=self.folder)
        self.processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
        return self.processes[-1]


@pytest.fixture
def dask(tmp_path_factory):
    running = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        running.start_scheduler()
        yield running
    finally:
        for process in running.processes:
            process.kill()
            process.wait()


def kill_after(monkeypatch, game, process):
    """Kill the process when this game's outputs have come back."""
    write = couriers.write_together

    def write_and_kill(writers):
        write(writers)
        if Path(writers[0][0]).stem == game:
            process.kill()

    monkeypatch.setattr(couriers, "write_together", write_and_kill)


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_bytes(dask, cli, batch, monkeypatch):
    put_games(*(f"in/{number:02}.csv" for number in range(40)))
    put("in/bad.csv", BAD_GAME)
    with naming_flags():
        expected = batch("in")
    os.rename("out", "expected")
    dask.start_workers(2)
    kill_after(monkeypatch, "05", dask.workers[0])
    result = cli("batch", "in", "--out-dir", "out", "--scheduler", dask.address, "--json")
    assert [worker.poll() for worker in dask.workers] == [-9, None]
    assert (result.code, result.json, tree("out")) == (1, expected, tree("expected"))
    assert not [path for home in dask.folder.glob("home*") for path in home.iterdir()]

    kill_after(monkeypatch, "05", dask.scheduler)
    result = cli("batch", "in", "--out-dir", "again", "--scheduler", dask.address, "--json")
    assert result.code == 1
    assert set(error_codes(result.json).values()) == {"no-scheduler"}


def test_a_cluster_with_no_worker_or_another_release_is_given_up(dask, cli, monkeypatch):
    put_games("a.csv")
    arguments = ("batch", "a.csv", "--out-dir", "out", "--scheduler", dask.address, "--json")
    monkeypatch.setattr(cluster, "NO_WORKER_TIMEOUT_S", 0)
    assert error_codes(cli(*arguments).json) == {"a.csv": "no-worker"}
    monkeypatch.setattr(cluster, "VERSION", "99")
    assert "Install pacroute 99 on the scheduler" in cli(*arguments).err


def test_a_worker_of_another_release_that_joins_later_is_refused(dask, cli, monkeypatch, tmp_path):
    put_games("a.csv", "b.csv")
    put("other/pacroute-99.dist-info/METADATA", "Name: pacroute\nVersion: 99\n")
    put("other/pacroute/__init__.py", "")  # it could not even unpickle a task
    check = cluster._require_same_release

    def check_then_let_it_join(client):
        check(client)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "other"))
        dask.start_workers(1)

    monkeypatch.setattr(cluster, "_require_same_release", check_then_let_it_join)
    result = cli("batch", "*.csv", "--out-dir", "out", "--scheduler", dask.address, "--json")
    assert error_codes(result.json) == {"a.csv": "wrong-release", "b.csv": "wrong-release"}
    assert "There is pacroute 99 on tcp://127.0.0.1:" in result.err
    assert tree("out") == {}


def test_an_address_with_no_scheduler_gets_one_message(cli, monkeypatch):
    put_games("a.csv")
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        result = cli("batch", "a.csv", "--out-dir", "out", "--scheduler", address)
    assert (result.code, len(result.err.splitlines())) == (1, 1)
    assert result.err.startswith(f"error: No Dask scheduler answers at '{address}'")
