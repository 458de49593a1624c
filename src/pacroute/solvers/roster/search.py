"""From the greedy's plan of a game with rules to a better one."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Indices
from pacroute.model.plan import Plan
from pacroute.services import Progress, no_progress
from pacroute.settings.table import SolveOptions
from pacroute.solvers.annealing.budget import budget_of, threads_for
from pacroute.solvers.roster.board import Board, board_of, whole_worth
from pacroute.solvers.roster.drafts import Drafter, orders_in
from pacroute.solvers.roster.kernel import anneal
from pacroute.solvers.roster.lanes import Score
from pacroute.solvers.roster.prospects import least_makespan_s, soonest_finishes_s
from pacroute.solvers.roster.race import Race
from pacroute.solvers.roster.ways import measure_ways
from pacroute.solvers.terms import Terms
from pacroute.solvers.timetable import plan_of_trips
from pacroute.terrain.ground import Terrain

_MOST_WAYS = 3e7  # measured in all passes together, beyond the first
_MOST_REACHES = 8
_MOST_LATER_PASSES = 7
_FIRST_PASS_SHARE = 0.4
_LATER_WARMTH = 0.5


class RosterSearch:
    """One search. `plan` gives the best so far, also when `run` was interrupted.

    With radii it makes several passes, each on the touch points of the best plan before it.
    """

    def __init__(self, greedy: Plan, terrain: Terrain, terms: Terms, options: SolveOptions) -> None:
        self._greedy, self._terrain, self._terms, self._options = greedy, terrain, terms, options
        self._drafter = Drafter(greedy.game, terrain, terms)
        self._worth = whole_worth(terms.worth)
        self._best = greedy
        self._soonest_s: Floats | None = None
        self._race: Race | None = None

    def run(self, started_s: float, progress: Progress) -> None:
        """Search. A time limit counts from `started_s` on the monotonic clock."""
        game, options = self._greedy.game, self._options
        progress("Preparing the search", 0)
        self._soonest_s = soonest_s = soonest_finishes_s(game, self._terrain, self._terms)
        fruits = np.flatnonzero(np.isfinite(soonest_s))
        if not len(fruits):
            return
        radii_m, shares = self._passes(len(fruits))
        floor_s = float(soonest_s[fruits].max())
        for number, share in enumerate(shares):
            done = sum(shares[:number])
            if number and time.monotonic() - started_s > (options.time_limit or np.inf):
                break
            self._take_up_race()
            board = self._board(fruits, radii_m, self._best if number else None, progress)
            script = board.script_of(orders_in(self._best))
            started_s += anneal.load(board.lane(script), progress)
            budget = budget_of(options, started_s, len(fruits), bool(game.obstacles))
            budget = budget.part(share / (1 - done) if options.time_limit else share)
            warmth = _LATER_WARMTH if number else 1.0
            self._race = Race(board, script, budget, [options.seed, number], warmth, floor_s)
            self._race.run(threads_for(options), partial(_show, progress, done, share))
            del board  # the next matrix needs its memory

    def plan(self) -> Plan:
        """The better of the search's plan and the greedy's, by the exact timing."""
        self._take_up_race()
        best, soonest_s, lower_bound_s = self._best, self._soonest_s, None
        # A plan that leaves other fruits instead might be as good, and faster than any bound here.
        if soonest_s is not None and np.isinf(soonest_s[list(best.skipped_fruits)]).all():
            lower_bound_s = least_makespan_s(best, self._terrain, self._terms, soonest_s)
        return replace(
            self._greedy,
            routes=best.routes,
            skipped_fruits=best.skipped_fruits,
            greedy_makespan=self._greedy.makespan,
            lower_bound=lower_bound_s,
        )

    def _passes(self, fruit_count: int) -> tuple[Floats, list[float]]:
        """The radii that get a matrix of their own, and each pass's share of the budget."""
        radii_m = np.unique([shift.pacman.radius for shift in self._terms.shifts])
        matrices = int(_MOST_WAYS / (fruit_count + len(self._terms.shifts)) ** 2)
        reaches = max(1, min(len(radii_m), _MOST_REACHES, matrices // 2))
        radii_m = radii_m[np.arange(reaches) * len(radii_m) // reaches]
        later = min(_MOST_LATER_PASSES, matrices // reaches) if radii_m.any() else 0
        if not later:
            return radii_m, [1.0]
        return radii_m, [_FIRST_PASS_SHARE, *[(1 - _FIRST_PASS_SHARE) / later] * later]

    def _board(
        self, fruits: Indices, radii_m: Floats, plan: Plan | None, progress: Progress
    ) -> Board:
        """On the touch points of a plan, or else on the fruits themselves."""
        shifts, radii_m = self._terms.shifts, radii_m if plan else np.zeros(1)
        reaches = np.searchsorted(radii_m, [shift.pacman.radius for shift in shifts], "right") - 1
        touches = self._drafter.touches(plan, radii_m)
        shown = no_progress if plan else progress
        ways = measure_ways(self._terrain, shifts, fruits, touches, reaches, shown)
        return board_of(self._terms, ways, wants_all=not self._options.rules.partial)

    def _take_up_race(self) -> None:
        if race := self._race:
            ways, game = race.board.ways, self._greedy.game
            orders = race.board.orders_of(race.best_script())
            trips = self._drafter.trips(orders, [ways.touches[reach] for reach in ways.reaches])
            found = plan_of_trips(game, self._terrain, self._terms, trips, self._options)
            if self._score(found) < self._score(self._best):
                self._best = found
            self._race = None

    def _score(self, plan: Plan) -> Score:
        worth = self._worth.sum() - self._worth[list(plan.skipped_fruits)].sum()
        return Score(int(worth), plan.makespan, plan.distance_m)


def _show(progress: Progress, done: float, share: float, task: str, spent: float) -> None:
    progress(task, done + share * spent)
