"""From orders of visits to trips under the exact timing, and the points to eat from.

The kernel takes those points as fixed. Here they are pulled taut within the radii, which frees
time that the kernel's next pass can use.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Indices
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.route import NO_FRUIT, Event
from pacroute.solvers.roster.ways import Orders
from pacroute.solvers.search.kernel.records import points_at
from pacroute.solvers.search.kernel.space import FLAT_M
from pacroute.solvers.search.polish import taut_points
from pacroute.solvers.search.unfold import in_sight, within_reach
from pacroute.solvers.terms import Shift, Terms
from pacroute.solvers.timetable import Timing, begin_trip, timed_trip
from pacroute.solvers.timing import Itinerary
from pacroute.terrain.ground import Places, Terrain, places_of

_SAMPLES_PER_LEG = 8


class _Meal(NamedTuple):
    corners: Sequence[Position]
    touch: Position
    fruit: int


_Meals = list[_Meal]  # one trip's


class Drafter:
    """Makes trips that keep the rules."""

    def __init__(self, game: Game, terrain: Terrain, terms: Terms) -> None:
        self._game, self._terrain, self._terms = game, terrain, terms
        self._centres = game.fruits.places

    def trips(self, orders: Orders, touches: Sequence[Places]) -> list[list[Itinerary]]:
        """Each Pacman's. They end no later than if it ate from its `touches` of the fruits."""
        return [
            list(self._own_trips(shift, own, points))
            for shift, own, points in zip(self._terms.shifts, orders, touches, strict=True)
        ]

    def touches(self, plan: Plan | None, radii_m: Floats) -> list[Places]:
        """For each radius, a point of each fruit: toward where it is eaten, or else is passed."""
        if plan is None:
            return [self._centres] * len(radii_m)
        aims, fruits = _aims(plan), np.arange(len(self._centres))
        return [self._toward(fruits, aims, radius_m) for radius_m in radii_m.tolist()]

    def _own_trips(
        self, shift: Shift, orders: list[list[int]], touches: Places
    ) -> Iterator[Itinerary]:
        drafts = [self._meals(shift, order, touches[order]) for order in orders]
        ready_s = shift.start_s
        for given, taut in zip(drafts, self._tautened(shift, drafts), strict=True):
            is_last = given is drafts[-1]
            timed = [
                (self._timing(shift, meals, ready_s, is_last), meals)
                for meals in self._choices(shift, given, taut)
            ]
            timing, meals = min(timed, key=lambda pair: (not pair[0].keeps_rules, pair[0].end_s))
            while meals and not timing.keeps_rules:  # the matrix rounds otherwise than a way does
                meals = meals[:-1]
                timing = self._timing(shift, meals, ready_s, is_last)
            if meals or (is_last and shift.end):
                ready_s = timing.end_s + shift.turnaround_s
                yield _itinerary(shift, meals)

    def _choices(self, shift: Shift, given: _Meals, taut: Places | None) -> Iterator[_Meals]:
        """Stopping short of each fruit may keep a window, and on a street it saves more."""
        if taut is not None:
            order = [meal.fruit for meal in given]
            yield self._meals(shift, order, taut)
            yield self._meals(shift, order, self._stopping_short(shift, order))
        yield given

    def _meals(self, shift: Shift, order: list[int], touches: Places) -> _Meals:
        here, meals = shift.aloft(shift.pacman.position), []
        for fruit, (lat, lon, alt) in zip(order, touches.tolist(), strict=True):
            touch = Position(lat=lat, lon=lon, alt=alt)
            meals.append(_Meal(self._terrain.corners(here, touch), touch, fruit))
            here = touch
        return meals

    def _timing(self, shift: Shift, meals: _Meals, ready_s: float, is_last: bool) -> Timing:
        trip = _itinerary(shift, meals)
        return timed_trip(shift, trip, ready_s, is_last, self._terrain, self._terms)[1]

    def _stopping_short(self, shift: Shift, order: list[int]) -> Places:
        trip, stops = begin_trip(shift), []
        for fruit in order:
            way_m = self._terrain.ruler(trip.here)(*self._centres[fruit].tolist())
            trip.approach(self._terrain, self._game.fruits, fruit, *way_m)
            stops.append(trip.here)
        return places_of(stops)

    def _tautened(self, shift: Shift, drafts: list[_Meals]) -> list[Places | None]:
        """For each trip, the touches of its shortest way round the same corners."""
        if not (shift.pacman.radius and any(drafts)):
            return [None] * len(drafts)
        chains = [self._chain(shift, meals, meals is drafts[-1]) for meals in drafts]
        places, fruits = zip(*(link for chain in chains for link in chain), strict=True)
        is_fruit = np.array(fruits) != NO_FRUIT
        is_walked = np.ones(len(places), bool)
        is_walked[np.cumsum([len(chain) for chain in chains]) - 1] = False
        radius_m = min(shift.pacman.radius, FLAT_M)
        points = taut_points(points_at(*places_of(places).T), radius_m * is_fruit, is_walked[:-1])
        touches = self._toward(np.array(fruits)[is_fruit], points[is_fruit], radius_m)
        parts = np.split(touches, np.cumsum([len(meals) for meals in drafts])[:-1])
        return [part if len(part) else None for part in parts]

    def _chain(self, shift: Shift, meals: _Meals, is_last: bool) -> list[tuple[Position, int]]:
        """A trip's fixed points and its fruits, in order."""
        chain = [(here := shift.aloft(shift.pacman.position), NO_FRUIT)]
        for corners, touch, fruit in meals:
            chain += [(corner, NO_FRUIT) for corner in corners]
            chain.append((self._game.fruits.position(fruit), fruit))
            here = touch
        if goal := shift.goal(is_last):
            goal = shift.aloft(goal)
            chain += [(corner, NO_FRUIT) for corner in (*self._terrain.corners(here, goal), goal)]
        return chain

    def _toward(self, fruits: Indices, aims: Floats, radius_m: float) -> Places:
        """As near to each aim as its fruit can be eaten from."""
        centres = self._centres[fruits]
        if not radius_m:
            return centres
        if (fixed := self._terrain.fixed_touches(centres, radius_m)) is not None:
            return fixed
        touches = within_reach(self._game, fruits, aims, np.full(len(fruits), radius_m))
        for row in np.flatnonzero(~self._terrain.are_clear(touches, centres)):
            lat, lon, alt = touches[row].tolist()
            touch, fruit = Position(lat=lat, lon=lon, alt=alt), self._game.fruits[fruits[row]]
            touches[row] = places_of([in_sight(self._terrain, touch, fruit.position)])
        return touches


def _itinerary(shift: Shift, meals: _Meals) -> Itinerary:
    trip = begin_trip(shift)
    for corners, touch, fruit in meals:
        trip.turn_at(corners)
        trip.eat_from(touch, fruit)
    return trip


def _aims(plan: Plan) -> Floats:
    """For each fruit, the point from which it is eaten, or else about the nearest of any route."""
    fruits, ways = plan.game.fruits, [route.waypoints for route in plan.routes]
    lines = [points_at(way.lat, way.lon, way.alt) for way in ways]
    shares = np.linspace(0, 1, _SAMPLES_PER_LEG, endpoint=False)[:, None, None]
    between = [(line[:-1] + shares * np.diff(line, axis=0)).reshape(-1, 4) for line in lines]
    passed, centres = np.vstack((*lines, *between)), points_at(*fruits.places.T)
    aims: Floats = passed[KDTree(passed[:, :3]).query(centres[:, :3])[1]]
    aims[:, 3] = centres[:, 3]  # the nearest may be on the ground, below the height of flight
    for way, line in zip(ways, lines, strict=True):
        eats = way.event == Event.EAT
        aims[way.fruit_index[eats]] = line[eats]
    return aims


def orders_in(plan: Plan) -> Orders:
    """Who eats what on which trip."""
    orders = []
    for route in plan.routes:
        event = route.waypoints.event
        eaten_by_start = np.cumsum(event == Event.EAT)[event == Event.START]
        orders.append([trip.tolist() for trip in np.split(route.fruit_indices, eaten_by_start[1:])])
    return orders
