import random
from dataclasses import replace

import pytest

import pacroute
from pacroute.model.rules import Rules
from pacroute.settings.table import PlanOptions
from pacroute.solvers.dispatch import dispatch
from pacroute.solvers.terms_of_game import terms_of
from pacroute.solvers.timetable import plan_of_trips
from pacroute.terrain import terrain_for
from tests.solvers.test_greedy import random_game
from tests.support.rules import judge, random_game_text


def dispatched(game, options):
    terrain, terms = terrain_for(game), terms_of(game, options.rules, *options.start())
    return plan_of_trips(game, terrain, terms, dispatch(game, terrain, terms), options)


@pytest.fixture
def planned(tmp_path):
    """From a game's text to its plan, which the judge has accepted, and the ids of what it eats."""

    def planned(text, zones=None, clock=None, **rules):
        (path := tmp_path / "game.csv").write_text(text)
        game = pacroute.read_game(path)
        options = PlanOptions(rules=Rules(partial=True, **rules), **clock or {})
        plan = dispatched(replace(game, obstacles=zones) if zones else game, options)
        return plan, judge(text, plan, **rules)

    return planned


@pytest.mark.parametrize("seed", range(60))
def test_every_mix_of_rules_is_kept(planned, seed):
    rng = random.Random(seed)
    text = random_game_text(rng, rng.randint(1, 4), rng.choice([1, 5, 14]))
    planned(text, return_home=rng.random() < 0.5)


@pytest.mark.parametrize("seed", range(40))
def test_where_no_limit_binds_the_plan_is_the_plain_greedys(seed):
    game = random_game(random.Random(seed))
    plan = dispatched(game, PlanOptions(rules=Rules(max_time=1e9)))
    for route, plain in zip(plan.routes, pacroute.solve(game).routes, strict=True):
        assert list(route.waypoints) == list(plain.waypoints)
