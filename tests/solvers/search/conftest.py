import pytest

from pacroute.settings.table import SolveOptions
from pacroute.solvers.solve import plan_game
from pacroute.solvers.verify import verify_plan


@pytest.fixture
def searched():
    """`searched(game, **options)` is the plan of a short search, which has passed the verifier."""

    def search(game, **keywords):
        options = SolveOptions(**{"optimize": True, "effort": 0.1, "workers": 1, **keywords})
        plan = plan_game(game, options)
        verify_plan(plan, options)
        assert plan.lower_bound <= plan.makespan <= plan.greedy_makespan * (1 + 1e-9)
        return plan

    return search
