import threading

import pytest

from pacroute.solvers.annealing import budget
from pacroute.solvers.search.lanes import Runner
from tests.support.optimum import scattered

GAME = scattered(2, 4, 150, radii=(0, 8), dwell_s=1)


@pytest.fixture(autouse=True)
def _eight_cores(monkeypatch):
    monkeypatch.setattr(budget, "usable_cores", lambda: 8)


def test_the_seed_alone_decides_the_plan(searched):
    one, many, other = (
        searched(GAME, effort=0.02, workers=workers, seed=seed).to_records()
        for workers, seed in ((1, 5), (None, 5), (1, 6))
    )
    assert one == many != other


@pytest.mark.parametrize("workers", [1, 2])
def test_it_keeps_to_the_workers_allowed(searched, monkeypatch, workers):
    threads, run = set(), Runner.run

    def watched(*arguments):
        threads.add(threading.get_ident())
        run(*arguments)

    monkeypatch.setattr(Runner, "run", watched)
    searched(GAME, effort=0.02, workers=workers)
    assert len(threads) == workers


def test_more_effort_finds_more(searched):
    assert searched(GAME, effort=0.1).makespan < searched(GAME, effort=1e-4).makespan
