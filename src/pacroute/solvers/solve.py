"""Solve a game: the steps that every solver shares."""

import os
import time
from dataclasses import replace
from typing import Protocol

from pacroute.errors import UsageError, recorded_warnings
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.services import Progress, no_progress, require_extra
from pacroute.settings.table import SolveOptions, named
from pacroute.solvers.dispatch import dispatch
from pacroute.solvers.greedy import greedy
from pacroute.solvers.leftovers import hopeless_fruits, require_all_eaten, with_leftovers
from pacroute.solvers.play import Play, playable
from pacroute.solvers.roster import require_searchable
from pacroute.solvers.timetable import plan_of_trips
from pacroute.solvers.timing import assemble_plan


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during the search. `plan` is the best that it had found."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.plan = plan


class _Search(Protocol):
    def run(self, started_s: float, progress: Progress) -> None: ...

    def plan(self) -> Plan: ...


def plan_game(game: Game, options: SolveOptions, progress: Progress = no_progress) -> Plan:
    """The greedy's plan, or with `options.optimize` the search's."""
    started_s = time.monotonic()
    if options.optimize:
        require_extra("search", named("optimize"))
    with recorded_warnings() as warnings:
        play = playable(game, options)
        if options.optimize and not _suits_geometric_search(play):
            require_searchable(game)
        plan = _greedy_plan(play, options, progress)
    for fault in () if options.rules.partial else hopeless_fruits(play, plan.skipped_fruits):
        raise fault
    plan, was_interrupted = replace(plan, warnings=tuple(warnings)), False
    if options.optimize:
        plan, was_interrupted = _optimized(plan, play, options, started_s, progress)
    plan = with_leftovers(plan, play)
    if not options.rules.partial:
        require_all_eaten(plan, play, options)
    if was_interrupted:
        raise SearchInterrupted(plan)
    return plan


def _greedy_plan(play: Play, options: SolveOptions, progress: Progress) -> Plan:
    game, _, terrain, terms = play
    if terms.is_plain:
        return assemble_plan(game, terrain, greedy(game, terrain, terms.dwell_s, progress), options)
    return plan_of_trips(game, terrain, terms, dispatch(game, terrain, terms, progress), options)


def _optimized(
    plan: Plan, play: Play, options: SolveOptions, started_s: float, progress: Progress
) -> tuple[Plan, bool]:
    """The best plan found, and whether Ctrl-C cut the search short."""
    search = None
    try:
        loading_from_s = time.monotonic()
        search = _search_from(plan, play, options)
        search.run(started_s + time.monotonic() - loading_from_s, progress)
        return search.plan(), False
    except KeyboardInterrupt:
        unsearched = replace(plan, greedy_makespan=plan.makespan, lower_bound=0.0)
        return search.plan() if search else unsearched, True


def _suits_geometric_search(play: Play) -> bool:
    """It knows no clock, and takes the way back to be the way there."""
    return play.terms.is_plain and play.terrain.ways_run_straight


def _search_from(plan: Plan, play: Play, options: SolveOptions) -> _Search:
    """Each has libraries and a kernel to load. A time limit does not count that."""
    if os.environ.get("NUMBA_DISABLE_JIT", "").strip("0 "):
        raise UsageError(
            f"{named('optimize')} runs only as compiled code, which NUMBA_DISABLE_JIT turns off. "
            "Unset that variable."
        )
    if _suits_geometric_search(play):
        from pacroute.solvers.search import Search

        return Search(plan, play.terrain, options)
    from pacroute.solvers.roster.search import RosterSearch

    return RosterSearch(plan, play.terrain, play.terms, options)
