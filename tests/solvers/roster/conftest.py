import time
from dataclasses import replace

import pytest

from pacroute.model.rules import Rules
from pacroute.services import no_progress
from pacroute.settings.table import SolveOptions
from pacroute.solvers.play import Play
from pacroute.solvers.roster.search import RosterSearch
from pacroute.solvers.timetable import plan_of_trips
from pacroute.solvers.verify import broken_rules
from pacroute.solvers.verify.trail import Trail
from pacroute.terrain import terrain_for


@pytest.fixture
def searched():
    """`searched(sketch, **options)` is a short search's plan from nothing. It keeps the rules."""

    def search(sketch, terrain=None, progress=no_progress, partial=True, **keywords):
        game, terms, rules = sketch.game, sketch.terms(), Rules(partial=partial)
        terrain = terrain or terrain_for(game)
        budget = {} if "time_limit" in keywords else {"effort": 0.02}
        options = SolveOptions(rules=rules, optimize=True, **budget | {"workers": 1} | keywords)
        idle = plan_of_trips(game, terrain, terms, [[] for _ in game.pacmans], options)
        search = RosterSearch(idle, terrain, terms, options)
        try:
            search.run(time.monotonic(), progress)
        except KeyboardInterrupt:
            assert progress is not no_progress
        plan = search.plan()
        trails = [Trail(route.waypoints) for route in plan.routes]
        play = Play(game, replace(rules, partial=True), terrain, terms)
        assert list(broken_rules(play, trails)) == []
        assert plan.greedy_makespan == idle.makespan
        return plan

    return search
