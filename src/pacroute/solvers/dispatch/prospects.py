"""Which fruits a Pacman might eat next, best first, judged many at a time by straight lines.

A chord is never longer than a way, so this only decides what need not be measured.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Bools, Indices
from pacroute.model.route import NO_FRUIT
from pacroute.solvers.dispatch.field import Stock, Traits, lengths_m, point_of
from pacroute.solvers.dispatch.stands import Stand, Way, Worker
from pacroute.solvers.terms import SLACK_S

_FRUITS_IN_VIEW = 400
_LEEWAY = 2.0  # a fruit in view will do if none beyond can be so many times better


class _View(NamedTuple):
    """The fruits that were best from `origin`. All others cost `horizon` or more from there."""

    origin: Floats
    horizon: float
    fruits: Indices
    points: Floats
    rest_s: Floats
    traits: Traits


class Scout:
    """Looks out for one Pacman on one trip. It keeps a view of what is near while that will do."""

    def __init__(self, stock: Stock, worker: Worker, stand: Stand) -> None:
        self._stock, self._worker = stock, worker
        goal = worker.goal(stand) if worker.shift.max_time_s < math.inf else None
        self._goal = None if goal is None else point_of(goal)
        self._view: _View | None = None
        # Only where the plain greedy's plan may yet come out must it find the very best.
        is_exact = stand.trip == 1 and not (stock.field.has_openings or stock.ranking.effort)
        self._leeway = 1.0 if is_exact else _LEEWAY

    def prospects(self, stand: Stand) -> Iterator[tuple[int, Way]]:
        """Each fruit that may fit, by rising cost on its true way, then in the file's order."""
        point, is_left, offered = self._point(stand), self._stock.is_left, set()
        for view in self._views(stand, point):
            self._view, scale = view, view.traits.scale
            horizon = view.horizon * self._leeway - math.dist(view.origin.flat, point.flat)
            chords_m, fits = lengths_m(view.points - point), is_left[view.fruits]
            costs, extra_m = self._costs(stand, chords_m, view.rest_s, view.traits, fits)
            ways: dict[int, Way] = {}
            last_bound = math.nan
            while len(costs) and (cost := costs.item(best := int(costs.argmin()))) < math.inf:
                if cost > horizon:
                    break
                if not is_left[fruit := view.fruits.item(best)]:
                    costs[~is_left[view.fruits]] = math.inf
                elif fruit in offered:
                    costs[best] = math.inf
                elif best in ways:
                    offered.add(fruit)
                    yield fruit, ways[best]
                else:
                    way = ways[best] = self._worker.way_to(stand, fruit)
                    costs[best] = (way[0] + extra_m.item(best)) * scale.item(best)
                    if cost == last_bound:  # many may share the spot, and so the way
                        alike = (view.points == view.points[:, [best]]).all(axis=0)
                        alike &= costs < math.inf
                        costs[alike] = ((way[0] + extra_m) * scale)[alike]
                    last_bound = cost
            if horizon == math.inf:
                return

    def _point(self, stand: Stand) -> Floats:
        if stand.fruit == NO_FRUIT or self._worker.pacman.radius:
            return point_of(stand.here)
        return self._stock.field.points[:, stand.fruit, None]

    def _views(self, stand: Stand, point: Floats) -> Iterator[_View]:
        """The last view, then ever wider ones from here, up to one of all that may fit."""
        if self._view:
            yield self._view
        stock, blocks = self._stock, self._stock.blocks
        if stock.count <= _FRUITS_IN_VIEW:
            yield self._view_of(np.flatnonzero(stock.is_left), point, math.inf)
        rest_s = self._rest_s(blocks.chords_m, blocks.traits)
        counts = stock.in_block.copy()
        costs, _ = self._costs(stand, blocks.chords_m(point), rest_s, blocks.traits, counts > 0)
        order = costs.argsort(kind="stable")[: np.count_nonzero(costs < math.inf)]
        in_all, wanted = counts[order].cumsum(), _FRUITS_IN_VIEW
        while True:
            taken = int(in_all.searchsorted(wanted)) + 1
            fruits = np.concatenate(
                [order[:0], *(blocks.fruits[b] for b in order[:taken].tolist())]
            )
            horizon = costs.item(order[taken]) if taken < len(order) else math.inf
            yield self._view_of(np.sort(fruits[stock.is_left[fruits]]), point, horizon)
            wanted *= 3

    def _view_of(self, fruits: Indices, origin: Floats, horizon: float) -> _View:
        fruits = fruits[self._worker.shift.may_eat[fruits]]
        points = self._stock.field.points.take(fruits, axis=1)
        traits = Traits(*self._stock.traits.take(fruits, axis=1))
        rest_s = self._rest_s(lambda goal: lengths_m(points - goal), traits)
        return _View(origin, horizon, fruits, points, rest_s, traits)

    def _rest_s(self, chords_m: Callable[[Floats], Floats], of: Traits) -> Floats:
        """The least time from when eating begins to the end of the trip."""
        if self._goal is None:
            return of.dwell_s
        shift, pacman = self._worker.shift, self._worker.pacman
        return of.dwell_s + (chords_m(self._goal) - pacman.radius) / pacman.speed + shift.climb_s

    def _costs(
        self, stand: Stand, chords_m: Floats, rest_s: Floats, of: Traits, fits: Bools
    ) -> tuple[Floats, Floats]:
        """The costs, infinite for what cannot fit, and their metres that are not way."""
        field, ranking, shift = self._stock.field, self._stock.ranking, self._worker.shift
        speed, radius = shift.pacman.speed, shift.pacman.radius
        if field.has_openings or field.has_deadlines or shift.max_time_s < math.inf:
            out_s = (np.maximum(chords_m - radius, 0) if radius else chords_m) / speed
            begins_s = arrivals_s = out_s + stand.clock_s
        spare_s = None
        if shift.max_time_s < math.inf:
            spare_s = (stand.departure_s + shift.max_time_s + SLACK_S) - arrivals_s - rest_s
        if field.has_openings:
            begins_s = self._first_chances_s(stand, arrivals_s, of)
            if spare_s is not None:
                begins_s, waits_s = self._waits_s(stand, arrivals_s, begins_s, spare_s, of)
                spare_s -= waits_s
            extra_m = (begins_s - arrivals_s) * speed
        else:
            extra_m = np.zeros(len(fits))
        if spare_s is not None:
            fits &= spare_s >= 0
        if field.has_deadlines:
            fits &= begins_s <= of.latest_s + SLACK_S
        if shift.capacity < math.inf:
            fits &= of.load <= self._worker.most_load - stand.load
        if ranking.urgency:
            # What a later trip can do is no reason to stay at home today.
            ahead_s = math.inf if stand.is_last else shift.max_time_s
            extra_m += np.clip(of.due_s - stand.clock_s, 0, ahead_s) * (ranking.urgency * speed)
        if ranking.effort:
            load_m = field.width_m / (shift.capacity or 1)
            extra_m += (of.dwell_s * speed + of.load * load_m + 1) * ranking.effort
        return np.where(fits, (chords_m + extra_m) * of.scale, math.inf), extra_m

    def _waits_s(
        self, stand: Stand, arrivals_s: Floats, begins_s: Floats, spare_s: Floats, of: Traits
    ) -> tuple[Floats, Floats | float]:
        """When eating begins, and how much of the wait for that is part of the trip."""
        shift = self._worker.shift
        if stand.fruit != NO_FRUIT or shift.trips == 1:
            return begins_s, begins_s - arrivals_s
        if not shift.every_s:
            return begins_s, 0.0
        waits_s = (begins_s - arrivals_s) % shift.every_s
        next_arrivals_s = begins_s - waits_s + shift.every_s
        next_begins_s = self._first_chances_s(stand, next_arrivals_s, of)
        next_waits_s = (next_begins_s - next_arrivals_s) % shift.every_s
        is_short = waits_s <= spare_s
        begins_s = np.where(is_short, begins_s, next_begins_s)
        return begins_s, np.where(is_short, waits_s, next_waits_s)

    def _first_chances_s(self, stand: Stand, arrivals_s: Floats, of: Traits) -> Floats:
        times_s = np.maximum(arrivals_s, of.earliest_s)
        return self._stock.field.in_hours_s(times_s, of.opens_s, of.closes_s, stand.clock_s)
