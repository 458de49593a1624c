"""Fit the fruits that are left into gaps of the plan, if need be in the place of others."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools
from pacroute.model.route import NO_FRUIT
from pacroute.solvers.dispatch.field import Field, lengths_m
from pacroute.solvers.dispatch.stands import Stand, Work, Worker
from pacroute.solvers.terms import SLACK_S

# Effort counts the fruits that are timed anew, and other work in what takes as long.
_MOST_EFFORT = 12_000
_EFFORT_OF_LOOKING, _EFFORT_PER_GAP = 6, 0.004
_MOST_TURNS_OF_FRUIT = 30
_GAPS_TRIED = 4
_NEW_TRIP = -1


class _Gaps(NamedTuple):
    """Where a fruit might go: a column for each place in a trip, or for a trip of its own.

    place: how many fruits of the trip come before it, or _NEW_TRIP.
    ousted: the fruit that would have to make way, or NO_FRUIT.
    free_s, due_s: the soonest that it leaves the stop before, and the latest at the one after.
    onward: 1, or 0 if no stop comes after.
    """

    trip: Floats
    place: Floats
    ousted: Floats
    free_s: Floats
    due_s: Floats
    spare_load: Floats
    onward: Floats
    rank: Floats
    speed: Floats
    radius: Floats


def repaired(workers: Sequence[Worker], works: list[Work], field: Field, left: Bools) -> list[Work]:
    """Work that leaves less worth, or else the same work.

    A fruit that finds no gap grows more pressing, until it may oust one that is less so. Thus
    those that are hard to fit get their places, and the easy ones move.
    """
    worth = field.terms.worth
    queue = deque(sorted(np.flatnonzero(left).tolist(), key=lambda fruit: -worth.item(fruit)))
    plan, turns, pressure = _Draft(workers, works, field), Counter[int](), worth.copy()
    lost = least_lost = 0.0
    while queue and plan.effort < _MOST_EFFORT:
        fruit = queue.popleft()
        turns[fruit] += 1
        ousted = plan.fit(fruit, pressure)
        if ousted is None:
            pressure[fruit] += worth[fruit]
            if turns[fruit] < _MOST_TURNS_OF_FRUIT:
                queue.append(fruit)
            continue
        lost -= worth.item(fruit)
        if ousted != NO_FRUIT:
            lost += worth.item(ousted)
            queue.appendleft(ousted)
        if lost < least_lost - worth.item(fruit) * 1e-9:
            works, least_lost = plan.works.copy(), lost
    return works


class _Draft:
    """Everyone's work, and its gaps. Straight lines choose among those; the Worker decides."""

    def __init__(self, workers: Sequence[Worker], works: list[Work], field: Field) -> None:
        self.works, self.effort = works.copy(), 0.0
        self._workers, self._field = workers, field
        self._tables = [self._table(rank) for rank in range(len(workers))]
        self._all = np.hstack(self._tables)

    def fit(self, fruit: int, pressure: Floats) -> int | None:
        """Put it in, and return the less pressing fruit that made way or NO_FRUIT. Else None."""
        gaps = _Gaps(*self._all[8:])
        self.effort += _EFFORT_OF_LOOKING + _EFFORT_PER_GAP * len(gaps.rank)
        added_s = self._added_s(fruit, gaps)
        fitting = np.flatnonzero(added_s < math.inf)
        ousted = gaps.ousted[fitting].astype(np.intp)
        harm = np.where(ousted == NO_FRUIT, 0, pressure[ousted])
        order = np.lexsort((added_s[fitting], harm))
        fitting, harm = fitting[order], harm[order]
        free, taken = fitting[harm == 0], fitting[(harm > 0) & (harm < pressure[fruit])]
        for gap in (*free[:_GAPS_TRIED], *taken[:_GAPS_TRIED]):
            rank, trip, place, loser = (
                int(column[gap]) for column in (gaps.rank, gaps.trip, gaps.place, gaps.ousted)
            )
            if self._try(fruit, rank, trip, place, loser):
                return loser
        return None

    def _added_s(self, fruit: int, gaps: _Gaps) -> Floats:
        """The travel that it adds in each gap; infinite where it does not seem to fit."""
        terms, point = self._field.terms, self._field.points[:, [fruit]]
        before, after = self._all[:4], self._all[4:8]
        to_s, on_s = (
            np.maximum(lengths_m(stop - point) - gaps.radius, 0) / gaps.speed
            for stop in (before, after)
        )
        on_s *= gaps.onward
        windows = terms.shifts[0].windows
        begins_s = np.maximum(gaps.free_s + to_s, windows.earliest_s[fruit])
        begins_s = self._field.in_hours_s(
            begins_s, windows.opens_s[fruit], windows.closes_s[fruit], 0.0
        )
        may_eat = np.array([worker.shift.may_eat[fruit] for worker in self._workers])
        fits = may_eat[gaps.rank.astype(np.intp)] & (terms.load[fruit] <= gaps.spare_load)
        fits &= begins_s <= windows.latest_s[fruit] + SLACK_S
        begins_s = np.where(gaps.place == _NEW_TRIP, gaps.free_s + to_s, begins_s)
        fits &= begins_s + terms.dwell_s[fruit] + on_s <= gaps.due_s + SLACK_S
        direct_s = lengths_m(after - before) * gaps.onward / gaps.speed
        return np.where(fits, to_s + on_s - direct_s, math.inf)

    def _try(self, fruit: int, rank: int, trip: int, place: int, ousted: int) -> bool:
        kept = [stand for stand in self.works[rank] if stand.trip < trip]
        orders = [[at.fruit for at in own] for own in _by_trip(self.works[rank][len(kept) :])]
        if place == _NEW_TRIP:
            orders.insert(0, [fruit])
        else:
            orders[0][place : place + (ousted != NO_FRUIT)] = [fruit]
        self.effort += sum(map(len, orders))
        if (work := self._workers[rank].extended(kept, orders)) is None:
            return False
        self.works[rank] = work
        self._tables[rank] = self._table(rank)
        self._all = np.hstack(self._tables)
        self.effort += _EFFORT_OF_LOOKING + len(work) / 2 + _EFFORT_PER_GAP * self._all.shape[1]
        return True

    def _table(self, rank: int) -> Floats:
        """One Pacman's gaps: the point before, the point after, and the rows of _Gaps."""
        pacman = self._workers[rank].pacman
        rows = np.reshape(list(self._gaps(rank)), (-1, 13)).T
        points = [(ground_ecef(lat, lon).T, alt) for lat, lon, alt in (rows[:3], rows[3:6])]
        own = np.tile([[rank], [pacman.speed], [pacman.radius]], rows.shape[1])
        return np.vstack((*points[0], *points[1], rows[6:], own))

    def _gaps(self, rank: int) -> Iterator[tuple[float, ...]]:
        worker, terms = self._workers[rank], self._field.terms
        shift, trips = worker.shift, _by_trip(self.works[rank])
        longest_s = shift.max_time_s - shift.climb_s
        for number in range(1, len(trips) + (len(trips) < shift.trips) + 1):
            start = worker.next_trip(trips[number - 2][-1] if number > 1 else None)
            if len(trips) < shift.trips:
                goal, due_s = worker.goal(start), start.departure_s + longest_s
                gap = number, _NEW_TRIP, NO_FRUIT, start.clock_s, due_s, worker.most_load
                yield *_ends(start, goal), *gap, goal is not None
            if number > len(trips):
                return
            stands = [start, *trips[number - 1]]
            after, due_s = worker.goal(stands[-1]), stands[-1].departure_s + longest_s
            spare_load = worker.most_load - stands[-1].load
            leg_s = stands[-1].back_s - shift.climb_s
            for place in reversed(range(len(stands))):
                at, onward = stands[place], after is not None
                gap = number, place, NO_FRUIT, at.clock_s, due_s, spare_load
                yield *_ends(at, after), *gap, onward
                if place:
                    before, freed = stands[place - 1], spare_load + terms.load.item(at.fruit)
                    gap = number, place - 1, at.fruit, before.clock_s, due_s, freed
                    yield *_ends(before, after), *gap, onward
                    dwell_s = terms.dwell_s.item(at.fruit)
                    closing_s = shift.windows.closing_s(at.fruit, at.clock_s - dwell_s)
                    due_s = min(closing_s, due_s - leg_s - dwell_s)
                    after, leg_s = at.here, worker.travel_s(at.way)


def _by_trip(work: Work) -> list[Work]:
    return [list(stands) for _, stands in groupby(work, attrgetter("trip"))]


def _ends(stand: Stand, after: Position | None) -> tuple[float, ...]:
    a, b = stand.here, after or stand.here
    return a.lat, a.lon, a.alt, b.lat, b.lon, b.alt
