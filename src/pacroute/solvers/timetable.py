"""From each Pacman's trips to a Plan under the rules of real work: when to set off, and to wait."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import frozen
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.route import NO_FRUIT, Event, Waypoints
from pacroute.settings.table import PlanOptions
from pacroute.solvers.terms import SLACK_S, Shift, Terms
from pacroute.solvers.timing import Itinerary, plan_of
from pacroute.terrain.ground import Terrain

_MOST_DEPARTURES_TRIED = 400
_LEAST_WAIT_S = 1e-3  # files hold milliseconds

Trips = Sequence[Itinerary]
"""One Pacman's, each from `begin_trip` and up to its last fruit."""


class Timing(NamedTuple):
    """When a trip sets off, how long it has waited in all by each fruit, and when it ends."""

    departure_s: float
    waited_s: list[float]
    end_s: float
    is_in_time: bool
    keeps_rules: bool


def begin_trip(shift: Shift) -> Itinerary:
    """A trip that has got to where its travel begins."""
    trip = Itinerary(shift.pacman)
    if shift.lift_m:
        trip.turn_at([shift.aloft(trip.here)])
    return trip


def plan_of_trips(
    game: Game, terrain: Terrain, terms: Terms, trips: Sequence[Trips], options: PlanOptions
) -> Plan:
    """End the trips, which uses them up, and time them. They keep the rules if any timing does."""
    ways = [
        way_of_trips(shift, own, terrain, terms)
        for shift, own in zip(terms.shifts, trips, strict=True)
    ]
    return plan_of(game, ways, options)


def best_timing(
    shift: Shift, ready_s: float, fruits: Sequence[int], reached_s: Sequence[float], busy_s: float
) -> Timing:
    """The timing of a trip that ends soonest, and then waits least.

    With no waiting, it would reach its `fruits` after `reached_s`, and end after `busy_s`.
    """
    first = timing = _timing(shift, shift.next_departure_s(ready_s), fruits, reached_s, busy_s)
    if shift.trips == 1 or busy_s > shift.max_time_s + SLACK_S:
        return first
    # Setting off later never ends a trip sooner, so none before its end less the limit can do.
    for _ in range(_MOST_DEPARTURES_TRIED):
        if timing.keeps_rules or not timing.is_in_time:
            break
        later_s = shift.next_departure_s(timing.end_s - shift.max_time_s)
        timing = _timing(shift, later_s, fruits, reached_s, busy_s)
    if not timing.keeps_rules:
        return first
    last_s = timing.end_s - busy_s
    for fruit, at_s, waited_s in zip(fruits, reached_s, timing.waited_s, strict=True):
        last_s = min(
            last_s, shift.windows.closing_s(fruit, timing.departure_s + at_s + waited_s) - at_s
        )
    if last_s <= timing.departure_s:
        return timing
    later = _timing(shift, shift.last_departure_s(last_s), fruits, reached_s, busy_s)
    return later if later.keeps_rules and later.end_s <= timing.end_s + SLACK_S else timing


def _timing(
    shift: Shift,
    departure_s: float,
    fruits: Sequence[int],
    reached_s: Sequence[float],
    busy_s: float,
) -> Timing:
    windows, waited_s, in_all_s, is_in_time = shift.windows, [], 0.0, True
    for fruit, at_s in zip(fruits, reached_s, strict=True):
        begins_s = windows.first_chance_s(fruit, arrival_s := departure_s + at_s + in_all_s)
        waited_s.append(in_all_s := in_all_s + (begins_s - arrival_s))
        is_in_time &= begins_s <= windows.latest_s.item(fruit) + SLACK_S
    is_short = busy_s + in_all_s <= shift.max_time_s + SLACK_S
    return Timing(
        departure_s, waited_s, departure_s + busy_s + in_all_s, is_in_time, is_in_time and is_short
    )


def timed_trip(
    shift: Shift, trip: Itinerary, ready_s: float, is_last: bool, terrain: Terrain, terms: Terms
) -> tuple[dict[str, NDArray[Any]], Timing]:
    """End one trip, which uses it up. Returns the columns of its waypoints, and its timing."""
    points, unhindered_s = _ended(shift, trip, is_last, terrain, terms)
    eats = np.flatnonzero(points.event == Event.EAT)
    fruits, reached_s = points.fruit_index[eats].tolist(), unhindered_s[eats].tolist()
    timing = best_timing(shift, ready_s, fruits, reached_s, float(unhindered_s[-1]))
    return _with_waits(points, timing.departure_s + unhindered_s, eats, timing.waited_s), timing


def way_of_trips(shift: Shift, trips: Trips, terrain: Terrain, terms: Terms) -> Waypoints:
    """One Pacman's trips, ended and timed."""
    ready_s, gone_m, parts = shift.start_s, 0.0, []
    trips = trips or [begin_trip(shift)]
    for trip in trips:
        part, timing = timed_trip(shift, trip, ready_s, trip is trips[-1], terrain, terms)
        part["distance_m"] = part["distance_m"] + gone_m
        parts.append(part)
        ready_s, gone_m = timing.end_s + shift.turnaround_s, float(part["distance_m"][-1])
    whole = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return Waypoints(**{name: frozen(column, column.dtype) for name, column in whole.items()})


def _ended(
    shift: Shift, trip: Itinerary, is_last: bool, terrain: Terrain, terms: Terms
) -> tuple[Waypoints, Floats]:
    """The trip's points up to its goal, and the seconds to each if it never waits."""
    goal, goes_to_end = shift.goal(is_last), is_last and shift.end is not None
    if not (flies := bool(shift.lift_m) and (trip.eats or goes_to_end)) and shift.lift_m:
        trip = Itinerary(shift.pacman)
    if goal:
        above = shift.aloft(goal) if flies else goal
        trip.turn_at([*terrain.corners(trip.here, above), *[above] * flies])
        trip.end_at(goal) if goes_to_end else trip.end_at_home()
    points = trip.timed(terms.dwell_s)
    seconds = points.elapsed_s.copy()
    if flies:
        slower_s = shift.climb_s - shift.lift_m / shift.pacman.speed
        seconds[1:] += slower_s
        seconds[-1] += slower_s
    return points, seconds


def _with_waits(
    points: Waypoints, unhindered_s: Floats, eats: NDArray[np.intp], waited_s: list[float]
) -> dict[str, NDArray[Any]]:
    """The columns, with a `wait` row on arrival at each fruit that is not open yet."""
    wait_s = np.zeros(len(points))
    wait_s[eats] = np.diff(waited_s, prepend=0)
    rows = np.repeat(np.arange(len(points)), np.where(wait_s >= _LEAST_WAIT_S, 2, 1))
    is_wait = np.diff(rows, append=-1) == 0
    return {field.name: getattr(points, field.name)[rows] for field in fields(points)} | {
        "elapsed_s": (unhindered_s + np.cumsum(wait_s))[rows] - wait_s[rows] * is_wait,
        "event": np.where(is_wait, Event.WAIT, points.event[rows]).astype(np.int8),
        "fruit_index": np.where(is_wait, NO_FRUIT, points.fruit_index[rows]),
    }
