"""From the greedy's plan of a game with rules to a better one. It loads numba."""

import time
from dataclasses import replace

import numpy as np

from pacroute.model.plan import Plan
from pacroute.model.route import Event
from pacroute.services import Progress, usable_cores
from pacroute.settings.table import SolveOptions
from pacroute.solvers.roster.board import board_of, whole_worth
from pacroute.solvers.roster.prospects import soonest_finishes_s
from pacroute.solvers.roster.race import Race
from pacroute.solvers.roster.ways import Orders, measure_ways
from pacroute.solvers.search.budget import FixedWork, TimeLimit
from pacroute.solvers.terms import Terms
from pacroute.solvers.timetable import begin_trip, plan_of_trips
from pacroute.terrain.ground import Terrain


class RosterSearch:
    """One search. `plan` gives the best so far, also when `run` was interrupted."""

    def __init__(self, greedy: Plan, terrain: Terrain, terms: Terms, options: SolveOptions) -> None:
        self._greedy, self._terrain, self._terms, self._options = greedy, terrain, terms, options
        self._workers = min(options.workers or usable_cores(), usable_cores())
        self._race: Race | None = None

    def run(self, started_s: float, progress: Progress) -> None:
        """Search. A time limit counts from `started_s` on the monotonic clock."""
        game, terrain, terms, options = self._greedy.game, self._terrain, self._terms, self._options
        fruits = np.flatnonzero(np.isfinite(soonest_finishes_s(game, terrain, terms)))
        if not len(fruits):
            return
        reaches = np.zeros(len(terms.shifts), np.intp)
        touches = [game.fruits.places[fruits]]
        ways = measure_ways(terrain, terms.shifts, fruits, touches, reaches, progress)
        board = board_of(terms, ways, not options.rules.partial)
        if options.time_limit:
            left_s = started_s + options.time_limit - time.monotonic()
            budget = TimeLimit(max(left_s, 0.1 * options.time_limit), self._workers)
        else:
            budget = FixedWork(len(fruits), options.effort or 1.0)
        self._race = Race(board, board.script_of(_orders_in(self._greedy)), budget, options.seed)
        self._race.run(self._workers, progress)

    def plan(self) -> Plan:
        """The better of the search's plan and the greedy's."""
        greedy = best = self._greedy
        if self._race:
            trips = []
            orders = self._race.board.orders_of(self._race.best_script())
            for shift, own in zip(self._terms.shifts, orders, strict=True):
                trips.append([begin_trip(shift) for _ in own])
                for trip, fruits in zip(trips[-1], own, strict=True):
                    for fruit in fruits:
                        place = greedy.game.fruits.position(fruit)
                        trip.turn_at(self._terrain.corners(trip.here, place))
                        trip.eat_from(place, fruit)
            found = plan_of_trips(greedy.game, self._terrain, self._terms, trips, self._options)
            worth = whole_worth(self._terms.worth)
            best = min(
                greedy,
                found,
                key=lambda p: (worth[list(p.skipped_fruits)].sum(), p.makespan, p.distance_m),
            )
        return replace(
            greedy,
            routes=best.routes,
            skipped_fruits=best.skipped_fruits,
            greedy_makespan=greedy.makespan,
        )


def _orders_in(plan: Plan) -> Orders:
    orders = []
    for route in plan.routes:
        points = route.waypoints
        trips = np.split(points.fruit_index, np.flatnonzero(points.event == Event.START)[1:])
        events = np.split(points.event, np.flatnonzero(points.event == Event.START)[1:])
        orders.append([t[e == Event.EAT].tolist() for t, e in zip(trips, events, strict=True)])
    return orders
