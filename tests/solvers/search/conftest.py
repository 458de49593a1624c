from dataclasses import replace

import pytest

from pacroute import verify
from pacroute.settings.table import SolveOptions, chosen
from pacroute.solvers.solve import plan_game


@pytest.fixture
def searched():
    """`searched(game, **options)` is the plan of a short search, which has passed the verifier."""

    def search(game, workers=1, **keywords):
        options = chosen(SolveOptions, {"optimize": True, "effort": 0.1, **keywords})
        plan = plan_game(game, replace(options, workers=workers))
        assert verify(plan) == []
        assert plan.lower_bound <= plan.makespan <= plan.greedy_makespan * (1 + 1e-9)
        return plan

    return search
