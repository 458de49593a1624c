"""Solve a game: the steps that every solver shares."""

import time
from dataclasses import replace

from pacroute.errors import PacrouteError, UsageError, recorded_warnings, warn
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.rules import Rules
from pacroute.services import Progress, no_progress, require_extra
from pacroute.settings.table import SolveOptions, named
from pacroute.solvers.greedy import greedy
from pacroute.solvers.reachability import reachability_problems
from pacroute.solvers.timing import assemble_plan
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import Terrain


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during the search. `plan` is the best that it had found."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.plan = plan


def plan_game(game: Game, options: SolveOptions, progress: Progress = no_progress) -> Plan:
    """The greedy's plan, or with `options.optimize` the search's."""
    started_s = time.monotonic()
    if options.optimize:
        require_extra("search", named("optimize"))
    with recorded_warnings() as warnings:
        terrain = playable_terrain(game, options.rules)
        itineraries = greedy(game, terrain, game.fruits.dwell_s(options.rules.dwell), progress)
        plan = assemble_plan(game, terrain, itineraries, options)
    plan = replace(plan, warnings=tuple(warnings))
    return _optimized(plan, terrain, options, started_s, progress) if options.optimize else plan


def _optimized(
    plan: Plan, terrain: Terrain, options: SolveOptions, started_s: float, progress: Progress
) -> Plan:
    search = None
    try:
        _require_compiler()
        from pacroute.solvers.search import Search

        search = Search(plan, terrain, options)
        search.run(started_s, progress)
        return search.plan()
    except KeyboardInterrupt:
        unsearched = replace(plan, greedy_makespan=plan.makespan, lower_bound=0.0)
        raise SearchInterrupted(search.plan() if search else unsearched) from None


def _require_compiler() -> None:
    from numba.core import config

    if vars(config)["DISABLE_JIT"]:
        raise UsageError(
            f"{named('optimize')} runs only as compiled code, which NUMBA_DISABLE_JIT turns off. "
            "Unset that variable."
        )


def playable_terrain(game: Game, rules: Rules) -> Terrain:
    """The game's ground. Raises the first thing that keeps it from being played."""
    check_playable(game)
    terrain = terrain_for(game, rules.clearance)
    for problem in reachability_problems(game, terrain, rules):
        raise problem
    return terrain


def check_playable(game: Game) -> None:
    """Refuse a game with no Pacman, and warn of one with no fruit."""
    if not game.pacmans:
        raise PacrouteError(
            "no-pacman",
            "The game has no Pacman. Add a row or pin of type P, "
            f"or give {named('pacmans', 'LAT,LON,SPEED')}.",
            game.source.file,
        )
    if not game.fruits:
        warn("no-fruit", "The game has no fruit, so nobody moves. Add F rows.", game.source.file)
