"""Fit the fruits that are left into gaps of the plan, if need be in the place of others."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Bools, Indices
from pacroute.model.route import NO_FRUIT
from pacroute.solvers.dispatch.field import Field, lengths_m
from pacroute.solvers.dispatch.stands import Stand, Work, Worker
from pacroute.solvers.terms import SLACK_S

# Effort counts the fruits that are timed anew, and other work in what takes as long. A large game
# gets less of it, since its passes have taken the time.
_EFFORT_PER_FRUIT, _MOST_EFFORT, _MOST_EFFORT_TIMES_FRUITS = 400, 30_000, 5e7
_EFFORT_OF_LOOKING, _EFFORT_PER_STOP = 8, 0.005
_MOST_FAILURES_OF_FRUIT = 30
_MOST_OUSTED = 3
_GAPS_TRIED = 3
_NEW_TRIP = -1


class _Stops(NamedTuple):
    """A column for each trip's start, fruits and goal; and for those of trips yet to be made.

    place: how many fruits the trip has had by then, or _NEW_TRIP.
    ahead: how many it has yet to have; -1 at the goal.
    free_s, due_s: the soonest that it leaves, and the latest that it may arrive.
    spare_load: what the whole trip could take besides.
    is_real: 0 for the goal of a trip that just stops.
    """

    trip: Floats
    place: Floats
    ahead: Floats
    fruit: Floats
    free_s: Floats
    due_s: Floats
    load: Floats
    spare_load: Floats
    is_real: Floats
    rank: Floats
    speed: Floats
    radius: Floats


def repaired(workers: Sequence[Worker], works: list[Work], field: Field, left: Bools) -> list[Work]:
    """Work that leaves less worth, or else the same work.

    A fruit that finds no gap grows more pressing, until it may oust some that are less so. Thus
    those that are hard to fit get their places, and the easy ones move.
    """
    worth, count = field.terms.worth, len(left)
    most_effort = min(_EFFORT_PER_FRUIT * count, _MOST_EFFORT, _MOST_EFFORT_TIMES_FRUITS / count)
    queue = deque(sorted(np.flatnonzero(left).tolist(), key=lambda fruit: -worth.item(fruit)))
    draft, failures, pressure = _Draft(workers, works, field), Counter[int](), worth.copy()
    lost = least_lost = 0.0
    while queue and draft.effort < most_effort:
        fruit = queue.popleft()
        ousted = draft.fit(fruit, pressure)
        if ousted is None or ousted:  # it found no free gap
            pressure[fruit] += worth[fruit]
        if ousted is None:
            failures[fruit] += 1
            if failures[fruit] < _MOST_FAILURES_OF_FRUIT:
                queue.append(fruit)
            continue
        queue.extendleft(sorted(ousted, key=pressure.item))
        lost += worth[ousted].sum() - worth.item(fruit)
        if lost < least_lost - worth.item(fruit) * 1e-9:
            works, least_lost = draft.works.copy(), lost
    return works


class _Draft:
    """Everyone's work as it changes. Straight lines choose among its gaps; the Worker decides."""

    def __init__(self, workers: Sequence[Worker], works: list[Work], field: Field) -> None:
        self.works, self.effort = works.copy(), 0.0
        self._workers, self._field = workers, field
        self._tables = [self._table(rank) for rank in range(len(workers))]
        self._join_tables()

    def fit(self, fruit: int, pressure: Floats) -> list[int] | None:
        """Put it in, and return the fruits that made way, which are less pressing. Else None."""
        stops = self._stops
        self.effort += _EFFORT_OF_LOOKING + _EFFORT_PER_STOP * len(stops.rank)
        before, after, added_s = self._gaps(fruit)
        pressed = np.cumsum(pressure[self._fruits] * (self._fruits != NO_FRUIT))
        harm = pressed[after - 1] - pressed[before]
        order = np.lexsort((added_s, harm))
        is_free = (after - before == 1)[order]
        ousting = order[~is_free & (harm[order] < pressure[fruit])]
        for gap in (*order[is_free][:_GAPS_TRIED], *ousting[:_GAPS_TRIED]):
            ousted: list[int] = self._fruits[before[gap] + 1 : after[gap]].tolist()
            where = (int(column[before[gap]]) for column in (stops.rank, stops.trip, stops.place))
            if self._try(fruit, len(ousted), *where):
                return ousted
        return None

    def _gaps(self, fruit: int) -> tuple[Indices, Indices, Floats]:
        """The pairs of stops that it seems to fit between, and the travel that it adds to each."""
        field, terms, stops = self._field, self._field.terms, self._stops
        windows, chords_m = field.windows, lengths_m(self._points - field.points[:, [fruit]])
        legs_s = np.maximum(chords_m - stops.radius, 0) / stops.speed * stops.is_real
        arrivals_s = stops.free_s + legs_s
        begins_s = np.maximum(arrivals_s, windows.earliest_s[fruit])
        begins_s = field.in_hours_s(begins_s, windows.opens_s[fruit], windows.closes_s[fruit], 0)
        may_eat = np.array([worker.shift.may_eat[fruit] for worker in self._workers])
        may_lead = may_eat[self._ranks] & (begins_s <= windows.latest_s[fruit] + SLACK_S)
        # A new trip can wait at home.
        done_s = np.where(stops.place == _NEW_TRIP, arrivals_s, begins_s) + terms.dwell_s[fruit]
        skipped, before = np.nonzero(self._may_skip & may_lead)
        after = before + skipped + 1
        fits = done_s[before] + legs_s[after] <= stops.due_s[after] + SLACK_S
        before, after = before[fits], after[fits]
        freed = stops.load[after - 1] - stops.load[before]
        fits = terms.load[fruit] <= stops.spare_load[before] + freed
        before, after = before[fits], after[fits]
        direct_m = lengths_m(self._points[:, after] - self._points[:, before])
        direct_s = direct_m / stops.speed[after] * stops.is_real[after]
        return before, after, legs_s[before] + legs_s[after] - direct_s

    def _try(self, fruit: int, skipped: int, rank: int, trip: int, place: int) -> bool:
        kept = [stand for stand in self.works[rank] if stand.trip < trip]
        orders = [[at.fruit for at in own] for own in _by_trip(self.works[rank][len(kept) :])]
        if place == _NEW_TRIP:
            orders.insert(0, [fruit])
        else:
            orders[0][place : place + skipped] = [fruit]
        self.effort += sum(map(len, orders))
        if (work := self._workers[rank].extended(kept, orders)) is None:
            return False
        self.works[rank] = work
        self._tables[rank] = self._table(rank)
        self._join_tables()
        self.effort += _EFFORT_OF_LOOKING + len(work) / 4 + _EFFORT_PER_STOP * len(self._ranks)
        return True

    def _join_tables(self) -> None:
        table = np.hstack(self._tables)
        self._points, stops = table[:4], _Stops(*table[4:])
        self._stops, self._may_skip = stops, stops.ahead >= np.arange(_MOST_OUSTED + 1)[:, None]
        self._fruits, self._ranks = stops.fruit.astype(np.intp), stops.rank.astype(np.intp)

    def _table(self, rank: int) -> Floats:
        """One Pacman's stops: their points, and the rows of _Stops."""
        worker, trips = self._workers[rank], _by_trip(self.works[rank])
        rows: list[tuple[float, ...]] = []
        for number, after in enumerate([None, *(trip[-1] for trip in trips)]):
            start = worker.next_trip(after)
            if len(trips) < worker.shift.trips and not (after and after.is_last):
                rows += reversed(list(self._stops_backward(worker, [start])))
            if number < len(trips):
                rows += reversed(list(self._stops_backward(worker, [start, *trips[number]])))
        lat, lon, *others = np.transpose(rows)
        own = np.tile([[rank], [worker.pacman.speed], [worker.pacman.radius]], len(rows))
        return np.vstack((ground_ecef(lat, lon).T, *others, own))

    def _stops_backward(self, worker: Worker, stands: list[Stand]) -> Iterator[tuple[float, ...]]:
        shift, last, count = worker.shift, stands[-1], len(stands) - 1
        due_s = last.departure_s + shift.max_time_s - shift.climb_s
        leg_s, spare_load = last.back_s - shift.climb_s, worker.most_load - last.load
        goal = worker.goal(last)
        end = goal or last.here
        times = last.clock_s, due_s, last.load, spare_load, goal is not None
        yield end.lat, end.lon, end.alt, last.trip, count, -1, NO_FRUIT, *times
        for place in range(count, -1, -1):
            at = stands[place]
            if place:
                dwell_s = self._field.terms.dwell_s.item(at.fruit)
                closing_s = shift.windows.closing_s(at.fruit, at.clock_s - dwell_s + SLACK_S / 4)
                due_s, leg_s = min(closing_s, due_s - leg_s - dwell_s), worker.travel_s(at.way)
            which = at.trip, place if count else _NEW_TRIP, count - place, at.fruit
            state = at.clock_s, due_s, at.load, spare_load, True
            yield at.here.lat, at.here.lon, at.here.alt, *which, *state


def _by_trip(work: Work) -> list[Work]:
    return [list(stands) for _, stands in groupby(work, attrgetter("trip"))]
