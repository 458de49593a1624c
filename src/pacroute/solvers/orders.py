"""Plans of which somebody else chose just the order of the visits."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.route import Event, Route
from pacroute.settings.table import PlanOptions
from pacroute.solvers.given import not_in_game
from pacroute.solvers.leftovers import with_leftovers
from pacroute.solvers.play import Play, playable
from pacroute.solvers.terms import LOAD_SLACK, Shift
from pacroute.solvers.timetable import Timing, begin_trip, plan_of_trips, timed_trip
from pacroute.solvers.timing import Itinerary
from pacroute.solvers.verify import broken_rules, uneaten
from pacroute.solvers.verify.trail import Trail


class Visit(NamedTuple):
    """Who goes to which fruit, and the line that says so.

    A change of `trip` begins a new one. If no visit of a Pacman has any, its rules decide.
    """

    pacman_id: str
    fruit_id: str
    line: int | None = None
    trip: str = ""


def plan_of_visits(game: Game, visits: Iterable[Visit], options: PlanOptions) -> Plan:
    """Each Pacman makes its visits in order, and stops short of each fruit as the greedy does."""
    with recorded_warnings() as warnings:
        play = playable(game, options)
    orders = _checked_orders(game, visits)
    terms = play.terms
    trips = [_Planner(play, shift, orders[shift.pacman.id]).trips() for shift in terms.shifts]
    plan = plan_of_trips(play.game, play.terrain, terms, trips, options)
    if terms.is_plain and all(len(own) <= 1 for own in trips):
        problems = uneaten(play, plan.skipped_fruits)
    else:
        trails = [_trail(route, orders[route.pacman.id]) for route in plan.routes]
        problems = broken_rules(play._replace(terms=replace(terms, is_plain=False)), trails)
    for problem in problems:
        raise problem
    return with_leftovers(replace(plan, warnings=tuple(warnings)), play)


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
    return Trail(route.waypoints, np.take(lines, at, mode="clip").tolist() if lines else ())


class _Planner:
    """Makes one Pacman's trips. What breaks a rule whatever it does is left to the verifier."""

    def __init__(self, play: Play, shift: Shift, visits: dict[int, Visit]) -> None:
        self._play, self._shift, self._visits = play, shift, visits
        self._ready_s = shift.start_s

    def trips(self) -> list[Itinerary]:
        shift, lots = self._shift, list[list[int]]()
        rest = list(self._visits)
        told = self._told_sizes() if any(visit.trip for visit in self._visits.values()) else None
        while rest:
            if lots:
                self._ready_s = self._timing(lots[-1]).end_s + shift.turnaround_s
            if told:
                size = told[len(lots)]
            else:
                size = len(rest) if len(lots) + 1 == shift.trips else self._next_size(rest)
            lots.append(rest[:size])
            del rest[:size]
        if shift.end and 0 < len(lots) < shift.trips and not self._fits(lots[-1], is_last=True):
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

    def _next_size(self, fruits: list[int]) -> int:
        """All of them if they fit on the way to its end; else those that fit, but at least one."""
        if self._shift.end and self._most_that_fit(fruits, is_last=True) == len(fruits):
            return len(fruits)
        return max(1, self._most_that_fit(fruits, is_last=False))

    def _most_that_fit(self, fruits: list[int], is_last: bool) -> int:
        """Trying lengths by doubling keeps the work in step with the trip's own."""
        known = 0
        while known < len(fruits) and self._fits(fruits[: 2 * known + 1], is_last):
            known = min(2 * known + 1, len(fruits))
        sizes = range(known + 1, min(2 * known + 1, len(fruits)))
        return known + bisect_left(sizes, True, key=lambda n: not self._fits(fruits[:n], is_last))

    def _fits(self, fruits: Sequence[int], is_last: bool) -> bool:
        load = self._play.terms.load[list(fruits)].sum()
        is_light = load <= self._shift.capacity * (1 + LOAD_SLACK)
        return bool(is_light) and self._timing(fruits, is_last).keeps_rules

    def _timing(self, fruits: Sequence[int], is_last: bool = False) -> Timing:
        _, _, terrain, terms = self._play
        return timed_trip(self._shift, self._trip(fruits), self._ready_s, is_last, terrain, terms)[
            1
        ]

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
