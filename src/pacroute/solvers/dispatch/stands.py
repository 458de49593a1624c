"""One Pacman's work, fruit by fruit, with every rule checked on the true ways."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.model.route import NO_FRUIT
from pacroute.solvers.terms import LOAD_SLACK, SLACK_S, Shift, Terms
from pacroute.solvers.timetable import Trips, begin_trip, best_timing
from pacroute.solvers.timing import Itinerary, walk_m
from pacroute.terrain.fruit_index import Ruler
from pacroute.terrain.ground import Terrain

MARGIN_S = SLACK_S / 2
"""Half of the slack is left to the timetable, which adds the same times in another order."""

Way = tuple[float, float]
"""What a Ruler answers."""


class Stand(NamedTuple):
    """Where a Pacman is, and when it is free there: after a fruit, or aloft as a trip begins.

    trip: counts from 1.
    is_last: no trip follows this one.
    back_s: how long it takes from here to end the trip.
    """

    trip: int
    is_last: bool
    departure_s: float
    here: Position
    ruler: Ruler
    clock_s: float
    load: float = 0.0
    back_s: float = 0.0
    fruit: int = NO_FRUIT
    way: Way = (0.0, 0.0)


Work = list[Stand]
"""A Pacman's stands at its fruits, trip after trip."""


class Worker:
    """Leads from one Stand of a Pacman to the next."""

    def __init__(self, shift: Shift, fruits: Fruits, terrain: Terrain, terms: Terms) -> None:
        self.shift, self.pacman = shift, shift.pacman
        self.most_load = shift.capacity * (1 + LOAD_SLACK / 2)
        self._fruits, self._terrain, self._terms = fruits, terrain, terms
        self._launch = shift.aloft(shift.pacman.position)
        self._launch_ruler = terrain.ruler(self._launch)
        self._goals = [goal and shift.aloft(goal) for goal in map(shift.goal, (False, True))]

    @property
    def kind(self) -> Hashable:
        """The same for those that differ only in name."""
        shift, pacman = self.shift, self.pacman
        shared = {"may_eat": id(shift.may_eat), "windows": id(shift.windows)}
        limits = vars(shift) | shared | {"pacman": (pacman.position, pacman.speed, pacman.radius)}
        return tuple(limits.values())

    def goal(self, stand: Stand) -> Position | None:
        """Where the travel of its trip ends."""
        return self._goals[stand.is_last]

    def next_trip(self, after: Stand | None) -> Stand:
        """The beginning of its first trip, or of the one that follows."""
        shift, trip = self.shift, after.trip + 1 if after else 1
        ready_s = after.clock_s + after.back_s + shift.turnaround_s if after else shift.start_s
        departure_s = shift.next_departure_s(ready_s)
        aloft = self._launch, self._launch_ruler, departure_s + shift.climb_s
        return Stand(trip, trip >= shift.trips, departure_s, *aloft)

    def way_to(self, stand: Stand, fruit: int) -> Way:
        """The way from a stand to a fruit."""
        fruits = self._fruits
        return stand.ruler(fruits.lat.item(fruit), fruits.lon.item(fruit), fruits.alt.item(fruit))

    def travel_s(self, way: Way) -> float:
        """How long it is on its way to a fruit."""
        return walk_m(self.pacman, *way) / self.pacman.speed

    def eat(self, stand: Stand, fruit: int, way: Way) -> Stand | None:
        """The stand after a fruit that it may eat, unless that breaks a rule now or at the end."""
        shift, windows, dwell_s = self.shift, self.shift.windows, self._terms.dwell_s.item(fruit)
        load = stand.load + self._terms.load.item(fruit)
        if load > self.most_load or way[0] == math.inf:
            return None
        here = self._stop(stand.here, fruit, way)
        ruler = self._terrain.ruler(here)
        if (back_s := self._back_s(ruler, self.goal(stand))) == math.inf:
            return None
        departure_s = stand.departure_s
        arrival_s = stand.clock_s + self.travel_s(way)
        begins_s = windows.first_chance_s(fruit, arrival_s)
        if begins_s > arrival_s and stand.fruit == NO_FRUIT:  # better to wait at home
            out_s = arrival_s - departure_s
            timing = best_timing(shift, departure_s, [fruit], [out_s], out_s + dwell_s + back_s)
            departure_s = timing.departure_s
            begins_s = windows.first_chance_s(fruit, departure_s + out_s)
        clock_s = begins_s + dwell_s
        if (
            begins_s > windows.latest_s.item(fruit) + MARGIN_S
            or clock_s + back_s - departure_s > shift.max_time_s + MARGIN_S
        ):
            return None
        trip, is_last = stand.trip, stand.is_last
        return Stand(trip, is_last, departure_s, here, ruler, clock_s, load, back_s, fruit, way)

    def extended(self, work: Work, orders: list[list[int]]) -> Work | None:
        """The work with a further trip for each order of fruits, unless that breaks a rule."""
        for order in orders:
            start = self.next_trip(work[-1] if work else None)
            trip = self._trip(start, order)
            if not trip and self.shift.end and order is orders[-1] and not start.is_last:
                trip = self._trip(start._replace(is_last=True), order)
            if not trip or (work and work[-1].is_last):
                return None
            work = work + trip
        return work

    def _trip(self, stand: Stand, order: list[int]) -> Work | None:
        trip = []
        for fruit in order:
            if not (following := self.eat(stand, fruit, self.way_to(stand, fruit))):
                return None
            trip.append(stand := following)
        return trip

    def end_s(self, work: Work) -> float:
        """When it has done."""
        last = self._last_stand(work)
        return last.clock_s + last.back_s

    def trips(self, work: Work) -> Trips:
        """The work as the timetable takes it."""
        trips = [begin_trip(self.shift) for _ in range(self._last_stand(work).trip)]
        for stand in work:
            trips[stand.trip - 1].approach(self._terrain, self._fruits, stand.fruit, *stand.way)
        return trips

    def _last_stand(self, work: Work) -> Stand:
        """From where it goes to its end: the last fruit if there is time, or else from home."""
        last = work[-1] if work else self.next_trip(None)
        if not self.shift.end:
            return last
        back_s = self._back_s(last.ruler, self._goals[True])
        is_in_time = last.clock_s + back_s - last.departure_s <= self.shift.max_time_s + MARGIN_S
        if work and not last.is_last and (back_s == math.inf or not is_in_time):
            last = self.next_trip(last)
            back_s = self._back_s(last.ruler, self._goals[True])
        return last._replace(back_s=back_s)

    def _stop(self, origin: Position, fruit: int, way: Way) -> Position:
        if not self.pacman.radius and way[0] > way[1]:
            return self._fruits.position(fruit)
        trial = Itinerary(self.pacman)
        trial.turn_at([origin])
        trial.approach(self._terrain, self._fruits, fruit, *way)
        return trial.here

    def _back_s(self, ruler: Ruler, goal: Position | None) -> float:
        if goal is None:
            return 0.0
        return ruler(goal.lat, goal.lon, goal.alt)[0] / self.pacman.speed + self.shift.climb_s
