"""A game with rules as the kernel takes it, and its scripts as Python does."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.model.wall_clock import DAY_S, WallClock
from pacroute.solvers.annealing.records import NOBODY, records
from pacroute.solvers.roster.kernel.records import (
    ClockPeriod,
    Edit,
    Fruit,
    Lane,
    State,
    Stop,
    Trip,
    Worker,
)
from pacroute.solvers.roster.kernel.spans import SLACK_S
from pacroute.solvers.roster.ways import Orders, Ways
from pacroute.solvers.terms import LOAD_SLACK, Terms

Script = NDArray[np.int32]

_NEIGHBOUR_COUNT = 100
_WORTH_DIGITS = 14


@dataclass(frozen=True, eq=False)
class Board:
    """What all lanes share. The kernel's fruits are `ways.fruits`, by their place in that."""

    ways: Ways
    fruits: Any
    workers: Any
    permits: NDArray[np.bool_]
    neighbours: NDArray[np.uint32]
    clock: Any

    def lane(self, script: Script) -> Lane:
        """A lane that will take up this script, less what breaks a rule."""
        count, workers = len(self.fruits), self.workers
        slots = min(count + len(workers), int(workers["most_trips"].sum())) + 1
        state, trips = records(State, 1)[0], records(Trip, slots)
        stops = records(Stop, count + 2 * slots)
        state["fruit_count"], state["width"] = count, self.ways.from_m.shape[1]
        state["neighbour_count"], state["best_worth"] = self.neighbours.shape[1], -1
        state["has_daily"] = self.fruits["is_daily"].any()
        state["has_windows"] = state["has_daily"] or (
            self.fruits["earliest_s"].any() or np.isfinite(self.fruits["latest_s"]).any()
        )
        state["softness_s"], state["script_size"] = 1.0, len(script)
        own = stops[:count]
        own["trip"], own["place"], own["rank"] = NOBODY, np.arange(count), np.arange(count)
        own["opens_s"], own["closes_s"] = self.fruits["earliest_s"], self.fruits["latest_s"]
        stops["trip"][count:] = np.arange(2 * slots) // 2
        trips["start"], trips["worker"] = count + 2 * np.arange(slots), NOBODY
        given = np.zeros(count + slots, np.int32)
        given[: len(script)] = script
        return Lane(
            fruits=self.fruits,
            from_m=self.ways.from_m.ravel(),
            to_m=self.ways.to_m.ravel(),
            neighbours=self.neighbours.ravel(),
            permits=self.permits.ravel(),
            clock=self.clock,
            state=state,
            stops=stops,
            trips=trips,
            workers=workers.copy(),
            roll=np.arange(count, dtype=np.uint32),
            slots=np.arange(slots, dtype=np.uint32),
            journal=records(Edit, 5 * (count + slots)),
            stale=np.zeros(len(workers), np.uint32),
            pool=np.zeros(count, np.uint32),
            sort_keys=np.zeros(count),
            legs=np.zeros(len(stops) + 4 * _NEIGHBOUR_COUNT, np.uint32),
            best=np.zeros_like(given),
            script=given,
        )

    def script_of(self, orders: Orders) -> Script:
        """The trips in the kernel's words. A fruit that it does not know is left out."""
        number = {fruit: index for index, fruit in enumerate(self.ways.fruits.tolist())}
        script = []
        for index, (trips, end) in enumerate(zip(orders, self.workers["end"], strict=True)):
            for trip in trips or [[]] * int(end != NOBODY):
                script += [*(number[fruit] for fruit in trip if fruit in number), ~index]
        return np.array(script, np.int32)

    def orders_of(self, script: Script) -> Orders:
        """The reverse of `script_of`."""
        orders: Orders = [[] for _ in self.workers]
        for trip in np.split(script, np.flatnonzero(script < 0) + 1)[:-1]:
            orders[~trip[-1]].append(self.ways.fruits[trip[:-1]].tolist())
        return orders


def board_of(terms: Terms, ways: Ways, wants_all: bool) -> Board:
    """If it `wants_all`, no fruit appeals more than another."""
    count = len(ways.fruits)
    fruits = _fruits(terms, ways.fruits, wants_all)
    fruits["home_m"] = ways.from_m[ways.homes, :count].min(axis=0)
    loads = fruits["load"]
    workers = _workers(terms, ways)
    allowed = [
        shift.may_eat[ways.fruits] & (loads <= capacity)
        for shift, capacity in zip(terms.shifts, workers["capacity"], strict=True)
    ]
    workers["first_permit"] = count * np.arange(len(workers))
    clock = _clock(terms.shifts[0].windows.clock)
    return Board(ways, fruits, workers, np.array(allowed), _neighbours(ways), clock)


def whole_worth(worth: Floats) -> NDArray[np.int64]:
    """In a decimal unit, in which 0.1 and 0.2 are worth just as much as 0.3."""
    if not len(worth):
        return np.zeros(0, np.int64)
    shares = worth / 10.0 ** math.floor(math.log10(worth.max()))
    return np.maximum(1, np.round(shares * 10.0**_WORTH_DIGITS)).astype(np.int64)


def _fruits(terms: Terms, chosen: NDArray[np.intp], wants_all: bool) -> Any:
    fruits, windows = records(Fruit, len(chosen)), terms.shifts[0].windows
    fruits["dwell_s"], fruits["load"] = terms.dwell_s[chosen], terms.load[chosen]
    fruits["worth"] = worth = whole_worth(terms.worth)[chosen]
    fruits["appeal"] = 1 if wants_all else worth / worth.mean()
    fruits["earliest_s"] = windows.earliest_s[chosen]
    fruits["latest_s"] = windows.latest_s[chosen] + SLACK_S
    fruits["opens_s"], fruits["closes_s"] = windows.opens_s[chosen], windows.closes_s[chosen]
    fruits["is_daily"] = windows.is_daily[chosen]
    return fruits


def _workers(terms: Terms, ways: Ways) -> Any:
    workers = records(Worker, len(terms.shifts))
    for index, (worker, shift) in enumerate(zip(workers, terms.shifts, strict=True)):
        worker["pace_s_per_m"] = 1 / shift.pacman.speed
        worker["start_s"] = shift.start_s
        worker["last_start_s"] = shift.start_s if shift.trips == 1 else math.inf
        worker["max_time_s"] = shift.max_time_s + SLACK_S
        worker["turnaround_s"], worker["every_s"] = shift.turnaround_s, shift.every_s
        worker["keeps_hour"] = shift.every_s % DAY_S == 0
        worker["capacity"] = shift.capacity * (1 + LOAD_SLACK / 2)
        worker["climbs_s"], worker["climbs_m"] = 2 * shift.climb_s, 2 * shift.lift_m
        worker["most_trips"] = min(shift.trips, len(ways.fruits) + 1)
        worker["goal"] = ways.homes[index] if shift.returns_home else ways.anywhere
        worker["end"] = ways.ends[index] if shift.end else NOBODY
    workers["home"], workers["first_column"] = ways.homes, ways.first_columns
    workers["first_trip"] = workers["last_trip"] = NOBODY
    return workers


def _clock(clock: WallClock) -> Any:
    periods = records(ClockPeriod, len(clock.leads_s))
    periods["until_s"], periods["lead_s"] = (*clock.changes_s, math.inf), clock.leads_s
    return periods


def _neighbours(ways: Ways) -> NDArray[np.uint32]:
    count = len(ways.fruits)
    nearest = np.zeros((count, min(_NEIGHBOUR_COUNT, count - 1)), np.uint32)
    for fruit in range(count):
        apart_m = np.minimum(ways.from_m[fruit, :count], ways.to_m[fruit, :count])
        apart_m[fruit] = -1
        near = np.argpartition(apart_m, nearest.shape[1])[: nearest.shape[1] + 1]
        nearest[fruit] = near[np.lexsort((near, apart_m[near]))][1:]
    return nearest
