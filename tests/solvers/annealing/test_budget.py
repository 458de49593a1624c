from types import SimpleNamespace

import pytest

from pacroute.solvers.annealing import budget
from pacroute.solvers.annealing.budget import FixedWork, TimeLimit


def total_work(fruits, effort):
    return sum(step.work for step in FixedWork(fruits, effort).steps())


def test_fixed_work_grows_with_the_game_and_with_the_effort():
    assert 0 < total_work(5, 1) < total_work(100, 1) < total_work(10_000, 1)
    assert total_work(100, 3) == pytest.approx(3 * total_work(100, 1))


@pytest.mark.parametrize("work_per_s", [2e7, 5e8, 1e10])
@pytest.mark.parametrize("limit_s", [0.5, 600])
def test_a_time_limit_is_met_on_slow_and_fast_machines(monkeypatch, work_per_s, limit_s):
    clock_s, spent = 0.0, []
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: clock_s))
    for step in TimeLimit(limit_s, workers=2).steps():
        clock_s += step.work / work_per_s
        spent.append(step.spent)
    assert clock_s == pytest.approx(limit_s, rel=0.02)
    assert len(spent) > 100
    assert spent == sorted(spent)
