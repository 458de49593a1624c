"""The search behind `optimize`: from the greedy's plan to a better one."""

from dataclasses import replace

from pacroute.model.plan import Plan
from pacroute.services import Progress
from pacroute.settings.table import SolveOptions
from pacroute.solvers.annealing.budget import Budget, budget_of, threads_for
from pacroute.solvers.bound import lower_bound_s
from pacroute.solvers.search.board import Board, board_of
from pacroute.solvers.search.kernel.ways import NO_WAY_M
from pacroute.solvers.search.lanes import load_kernel
from pacroute.solvers.search.race import Race
from pacroute.solvers.search.sketch import Sketch, clumps_of
from pacroute.solvers.search.unfold import unfold
from pacroute.solvers.timing import assemble_plan
from pacroute.terrain.ground import Barriers, Terrain, places_of

_SKETCH_SHARE = 0.15
_SAME_MAKESPAN = 1e-9


class Search:
    """One search. `plan` gives the best so far, also when `run` was interrupted."""

    def __init__(self, greedy: Plan, terrain: Terrain, options: SolveOptions) -> None:
        self._greedy, self._terrain, self._options = greedy, terrain, options
        self._workers = threads_for(options)
        self._lower_bound_s = 0.0
        self._barriers: Barriers | None = None
        self._race: Race | None = None

    def run(self, started_s: float, progress: Progress) -> None:
        """Search. A time limit counts from `started_s` on the monotonic clock."""
        greedy, terrain, options = self._greedy, self._terrain, self._options
        if greedy.makespan == 0:
            return
        progress("Preparing the search", 0)
        self._lower_bound_s = lower_bound_s(greedy, terrain)
        started_s += load_kernel(progress)
        self._barriers = terrain.barriers()
        board = board_of(greedy, self._barriers)
        if clumps := clumps_of(board):
            budget = self._budget(started_s).part(_SKETCH_SHARE)
            board = self._sketched(Sketch(board, clumps), budget, progress)
        self._race = Race(board, self._budget(started_s), options.seed, self._lower_bound_s)
        self._race.run(self._workers, progress)

    def _sketched(self, sketch: Sketch, budget: Budget, progress: Progress) -> Board:
        race = Race(sketch.board, budget, self._options.seed, lower_bound_s=0.0)
        race.run(self._workers, lambda _, share: progress("Sketching the routes", share))
        return sketch.filled_in(race.best_stops())

    def _budget(self, started_s: float) -> Budget:
        fruit_count = len(self._greedy.game.fruits) - len(self._greedy.skipped_fruits)
        return budget_of(self._options, started_s, fruit_count, self._barriers is not None)

    def plan(self) -> Plan:
        """The better of the search's plan and the greedy's, by the game's own distance."""
        greedy = best = self._greedy
        if self._race and (stops := self._race.best_stops())["leg_m"].max() < NO_WAY_M:
            itineraries = unfold(greedy.game, self._terrain, self._race.board, stops)
            found = assemble_plan(greedy.game, self._terrain, itineraries, self._options)
            if _is_better(found, greedy) and (self._barriers or self._has_ways(found)):
                best = found
        return replace(
            greedy,
            routes=best.routes,
            greedy_makespan=greedy.makespan,
            lower_bound=self._lower_bound_s,
        )

    def _has_ways(self, plan: Plan) -> bool:
        """With no barriers to go by, the kernel may give a Pacman a fruit that it cannot reach."""
        places = plan.game.fruits.places
        return all(
            self._terrain.can_reach(places_of([route.pacman]), places[route.fruit_indices]).all()
            for route in plan.routes
        )


def _is_better(found: Plan, greedy: Plan) -> bool:
    if abs(found.makespan - greedy.makespan) <= _SAME_MAKESPAN * greedy.makespan:
        return found.distance_m < greedy.distance_m
    return found.makespan < greedy.makespan
