"""Plans of which somebody else chose just the order of the visits."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.route import Event, Route, Waypoints
from pacroute.settings.table import PlanOptions
from pacroute.solvers.given import not_in_game
from pacroute.solvers.leftovers import with_leftovers
from pacroute.solvers.play import Play, playable
from pacroute.solvers.terms import LOAD_SLACK, Shift
from pacroute.solvers.timetable import Timing, begin_trip, timed_trip, way_of_trips
from pacroute.solvers.timing import Itinerary, plan_of
from pacroute.solvers.verify import broken_rules, uneaten
from pacroute.solvers.verify.trail import Trail

# The work of ending trips by the rules, in visits. Timing a trip costs as much as some visits do.
_MOST_VISITS_TRIED, _TRIES_OF_A_VISIT, _VISITS_PER_TRIP = 100_000, 200, 20


class Visit(NamedTuple):
    """Who goes to which fruit, and the line that says so.

    A change of `trip` begins a new one. If no visit of a Pacman has any, its rules decide.
    """

    pacman_id: str
    fruit_id: str
    line: int | None = None
    trip: str = ""


class Draft(NamedTuple):
    """A plan, and the rules that it breaks."""

    plan: Plan
    problems: list[PacrouteError]

    def sound_plan(self) -> Plan:
        """Raises the first problem."""
        for problem in self.problems:
            raise problem
        return self.plan


def plan_of_visits(game: Game, visits: Iterable[Visit], options: PlanOptions) -> Plan:
    """Each Pacman makes its visits in order, and stops short of each fruit as the greedy does."""
    draft = Drafter(game, options).draft(visits)
    for problem in draft.problems:
        if problem.code in ("trip-too-long", "too-late") and any(p.radius for p in game.pacmans):
            problem.message += (
                " A search also chooses where to touch each radius: its routes CSV keeps that."
            )
    return draft.sound_plan()


class Drafter:
    """Times one order of visits after another. A Pacman whose own are as before costs little."""

    def __init__(self, game: Game, options: PlanOptions) -> None:
        with recorded_warnings() as warnings:
            self.play = playable(game, options)
        self._options, self._warnings = options, tuple(warnings)
        self._latest: dict[str, tuple[list[Visit], Waypoints]] = {}

    def draft(self, visits: Iterable[Visit]) -> Draft:
        """Raises only if the visits cannot be made at all."""
        game, _, _, terms = play = self.play
        orders = _checked_orders(game, visits)
        ways = [self._way(shift, orders[shift.pacman.id]) for shift in terms.shifts]
        plan = plan_of(game, ways, self._options)
        if terms.is_plain and all(len(route.trips) == 1 for route in plan.routes):
            problems = list(uneaten(play, plan.skipped_fruits))
        else:
            trails = [_trail(route, orders[route.pacman.id]) for route in plan.routes]
            strict = play._replace(terms=replace(terms, is_plain=False))
            problems = list(broken_rules(strict, trails))
        return Draft(with_leftovers(replace(plan, warnings=self._warnings), play), problems)

    def _way(self, shift: Shift, visits: dict[int, Visit]) -> Waypoints:
        own, name = list(visits.values()), shift.pacman.id
        if name not in self._latest or self._latest[name][0] != own:
            trips = _Planner(self.play, shift, visits).trips()
            self._latest[name] = own, way_of_trips(shift, trips, self.play.terrain, self.play.terms)
        return self._latest[name][1]


def _checked_orders(game: Game, visits: Iterable[Visit]) -> dict[str, dict[int, Visit]]:
    """For each Pacman, its visits in order, by their fruits' indices."""
    orders: dict[str, dict[int, Visit]] = {pacman.id: {} for pacman in game.pacmans}
    indices = {name: index for index, name in enumerate(game.fruits.ids.tolist())}
    made: dict[str, Visit] = {}
    for visit in visits:
        if visit.pacman_id not in orders:
            raise not_in_game("Pacman", visit.pacman_id).at(line=visit.line)
        if visit.fruit_id not in indices:
            raise not_in_game("fruit", visit.fruit_id).at(line=visit.line)
        if first := made.get(visit.fruit_id):
            where = f" in line {first.line}" if first.line else ""
            eater = next(each for each in game.pacmans if each.id == first.pacman_id)
            message = (
                f"Fruit {game.fruits[indices[visit.fruit_id]].mention} is given to Pacman "
                f"{eater.mention}{where} already. Keep one of the two visits."
            )
            raise PacrouteError("eaten-twice", message, line=visit.line)
        made[visit.fruit_id] = orders[visit.pacman_id][indices[visit.fruit_id]] = visit
    return orders


def _trail(route: Route, visits: dict[int, Visit]) -> Trail:
    """Each step has the line of the latest visit, and a start that of the next."""
    event, lines = route.waypoints.event, [visit.line or 0 for visit in visits.values()]
    at = np.cumsum(event == Event.EAT) - (event != Event.START)
    return Trail(
        route.waypoints, np.take(lines, at, mode="clip").tolist() if lines else (), has_steps=False
    )


class _Planner:
    """Makes one Pacman's trips. What breaks a rule whatever it does is left to the verifier."""

    def __init__(self, play: Play, shift: Shift, visits: dict[int, Visit]) -> None:
        self._play, self._shift, self._visits = play, shift, visits
        self._visits_tried = 0

    def trips(self) -> list[Itinerary]:
        shift, fruits = self._shift, list(self._visits)
        if any(visit.trip for visit in self._visits.values()):
            sizes = self._told_sizes()
        else:
            sizes = [len(fruits)] if shift.trips == 1 else self._sizes_that_fit(fruits)
        lots = [fruits[a:b] for a, b in pairwise(accumulate(sizes, initial=0)) if a < b]
        if shift.end and 0 < len(lots) < shift.trips:
            ready_s = reduce(self._ready_after_s, lots[:-1], shift.start_s)
            if not self._fits(lots[-1], ready_s, is_last=True):
                lots.append([])  # home first, and to its end on a trip of its own
        return list(map(self._trip, lots))

    def _told_sizes(self) -> list[int]:
        """An empty cell goes on with the trip above it."""
        sizes, name = [0], ""
        for visit in self._visits.values():
            if visit.trip and name and visit.trip != name:
                sizes.append(0)
            sizes[-1] += 1
            name = visit.trip or name
        return sizes

    def _sizes_that_fit(self, fruits: list[int]) -> list[int]:
        """Each trip is as long as it can be, but gives way if a later one would miss a window.

        Failing that, these are the sizes that got furthest, and one more with all the rest.
        """
        tries: list[tuple[list[int], float]] = [([], self._shift.start_s)]
        soonest_s: dict[tuple[int, float], float] = {}
        furthest: list[int] = []
        spare_visits = _MOST_VISITS_TRIED + _TRIES_OF_A_VISIT * len(fruits)
        while tries and self._visits_tried < spare_visits:
            sizes, ready_s = tries.pop()
            done, trips_left = sum(sizes), self._shift.trips - len(sizes)
            if sizes:
                ready_s = self._ready_after_s(ready_s, fruits[done - sizes[-1] : done])
            if ready_s >= soonest_s.get((done, trips_left), math.inf):
                continue
            soonest_s[done, trips_left], rest = ready_s, fruits[done:]
            furthest = max(furthest, sizes, key=sum)
            if not rest or self._most_that_fit(rest, ready_s, is_last=True) == len(rest):
                return [*sizes, len(rest)]
            if trips_left > 1:
                most = self._most_that_fit(rest, ready_s, is_last=False)
                tries += (([*sizes, size], ready_s) for size in range(1, most + 1))
        return [*furthest, len(fruits) - sum(furthest)]

    def _most_that_fit(self, fruits: list[int], ready_s: float, is_last: bool) -> int:
        """Trying lengths by doubling keeps the work in step with the trip's own."""

        def is_too_many(size: int) -> bool:
            return not self._fits(fruits[:size], ready_s, is_last)

        known = 0
        while known < len(fruits) and not is_too_many(2 * known + 1):
            known = min(2 * known + 1, len(fruits))
        return known + bisect_left(
            range(known + 1, min(2 * known + 1, len(fruits))), True, key=is_too_many
        )

    def _fits(self, fruits: Sequence[int], ready_s: float, is_last: bool) -> bool:
        load = self._play.terms.load[list(fruits)].sum()
        is_light = load <= self._shift.capacity * (1 + LOAD_SLACK)
        return bool(is_light) and self._timing(fruits, ready_s, is_last).keeps_rules

    def _ready_after_s(self, ready_s: float, fruits: Sequence[int]) -> float:
        return self._timing(fruits, ready_s, is_last=False).end_s + self._shift.turnaround_s

    def _timing(self, fruits: Sequence[int], ready_s: float, is_last: bool) -> Timing:
        _, _, terrain, terms = self._play
        self._visits_tried += len(fruits) + _VISITS_PER_TRIP
        return timed_trip(self._shift, self._trip(fruits), ready_s, is_last, terrain, terms)[1]

    def _trip(self, fruits: Sequence[int]) -> Itinerary:
        game, _, terrain, _ = self._play
        trip = begin_trip(self._shift)
        for fruit in fruits:
            place = game.fruits.position(fruit)
            way_m, last_corner_m = terrain.ruler(trip.here)(place.lat, place.lon, place.alt)
            if way_m == math.inf:
                message = (
                    f"No way leads Pacman {trip.pacman.mention} to fruit "
                    f"{game.fruits[fruit].mention}. Give it to another, or leave it out."
                )
                raise PacrouteError("unreachable", message, line=self._visits[fruit].line)
            trip.approach(terrain, game.fruits, fruit, way_m, last_corner_m)
        return trip
