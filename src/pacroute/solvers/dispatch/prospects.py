"""Which fruits a Pacman might eat next, best first, judged many at a time by straight lines.

A chord is never longer than a way, so this only decides what need not be measured.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.frames import ground_ecef, ground_ecef_point
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools
from pacroute.model.fruits import Fruits
from pacroute.model.route import NO_FRUIT
from pacroute.model.wall_clock import DAY_S
from pacroute.solvers.dispatch.stands import Stand, Way, Worker
from pacroute.solvers.terms import SLACK_S, Terms

Indices = NDArray[np.intp]

_ROUNDING_M = 1e-7
_MOST_FRUITS_IN_BLOCK = 48
_FRUITS_IN_VIEW = 256
_SHARE_LEFT_AT_TIDYING = 0.9


class Ranking(NamedTuple):
    """A fruit's cost is the way to it, plus these shares of other things, times its `scale`.

    waiting: of the way that it could go while it waits.
    urgency: of the way that it could go until the fruit's deadline.
    effort: of the way that it could go in the dwell; and a full load counts as crossing the field.
    """

    scale: Floats
    waiting: float = 1.0
    urgency: float = 0.0
    effort: float = 0.0


class _Traits(NamedTuple):
    """Of some fruits; or the kindest of each block's, which is the least but for the last two."""

    scale: Floats
    dwell_s: Floats
    load: Floats
    due_s: Floats
    earliest_s: Floats
    opens_s: Floats
    latest_s: Floats
    closes_s: Floats


class Field:
    """The fruits as points, in blocks of those that are near in place and in time."""

    def __init__(self, fruits: Fruits, terms: Terms) -> None:
        self.terms, windows = terms, terms.shifts[0].windows
        self.points = np.vstack((ground_ecef(fruits.lat, fruits.lon).T, fruits.alt))
        self.width_m = max(float(np.linalg.norm(np.ptp(self.points, axis=1))), 1.0)
        deadlines_s = windows.latest_s[np.isfinite(windows.latest_s)]
        self.has_deadlines, self.has_hours = bool(len(deadlines_s)), bool(windows.is_daily.any())
        self.has_openings = self.has_hours or bool(windows.earliest_s.any())
        due_s = np.minimum(windows.latest_s, 1.5 * deadlines_s.max(initial=0))
        times = due_s, windows.earliest_s, windows.opens_s, windows.latest_s, windows.closes_s
        self.traits = np.vstack((terms.dwell_s, terms.load, *times))
        hours = [row * self.width_m / (np.ptp(row) or 1) for row in times[1:3]]
        self.block_of = _blocks(np.vstack((self.points, *hours)).T)


def _blocks(points: Floats) -> Indices:
    """Each point's block, from halving all again and again along their longest side."""
    block_of = np.zeros(len(points), np.intp)
    order = np.arange(len(points))
    for level in range(((len(points) - 1) // _MOST_FRUITS_IN_BLOCK).bit_length()):
        starts = np.flatnonzero(np.diff(block_of, prepend=-1))
        ordered = points[order]
        sides = np.maximum.reduceat(ordered, starts) - np.minimum.reduceat(ordered, starts)
        order = order[np.lexsort((points[order, sides.argmax(axis=1)[block_of]], block_of))]
        block_of = np.arange(len(points)) * (2 << level) // len(points)
    return block_of[np.argsort(order)]


class Stock:
    """The fruits that are left in one pass over a Field, and what each block has to offer."""

    def __init__(self, field: Field, ranking: Ranking, is_left: Bools) -> None:
        self.field, self.ranking, self.is_left = field, ranking, is_left.copy()
        self.traits = np.vstack((ranking.scale, field.traits))
        self.count = int(is_left.sum())
        self._by_block = np.argsort(field.block_of, kind="stable")
        self._tidy()

    def remove(self, fruit: int) -> None:
        """Take a fruit out."""
        self.is_left[fruit] = False
        self.count -= 1
        self.in_block[self._block_of[fruit]] -= 1
        if _FRUITS_IN_VIEW < self.count < _SHARE_LEFT_AT_TIDYING * len(self._by_block):
            self._tidy()

    def _tidy(self) -> None:
        """Shrink the blocks to what is left in them."""
        left = self._by_block = self._by_block[self.is_left[self._by_block]]
        opens_block = np.diff(self.field.block_of[left], prepend=-1) > 0
        starts = np.flatnonzero(opens_block)
        self._block_of = np.zeros(len(self.is_left), np.intp)
        self._block_of[left] = np.cumsum(opens_block) - 1
        self.in_block = np.diff(starts, append=len(left))
        points, traits = self.field.points[:, left], self.traits[:, left]
        self.blocks = _Blocks(
            np.split(left, starts[1:]),
            np.minimum.reduceat(points, starts, axis=1),
            np.maximum.reduceat(points, starts, axis=1),
            _Traits(
                *np.minimum.reduceat(traits[:-2], starts, axis=1),
                *np.maximum.reduceat(traits[-2:], starts, axis=1),
            ),
        )


class _Blocks(NamedTuple):
    fruits: list[Indices]
    low: Floats
    high: Floats
    traits: _Traits

    def chords_m(self, point: Floats) -> Floats:
        return _lengths_m(np.maximum(np.maximum(self.low - point, point - self.high), 0))


class _View(NamedTuple):
    """The fruits that were best from `origin`. All others cost `horizon` or more from there."""

    origin: Floats
    horizon: float
    fruits: Indices
    points: Floats
    back_m: Floats | float
    traits: _Traits


class Scout:
    """Looks out for one Pacman on one trip. It keeps a view of what is near while that will do."""

    def __init__(self, stock: Stock, worker: Worker, stand: Stand) -> None:
        self._stock, self._worker = stock, worker
        self._goal = None if (goal := worker.goal(stand)) is None else _point(goal)
        self._view: _View | None = None

    def prospects(self, stand: Stand) -> Iterator[tuple[int, Way]]:
        """Each fruit that may fit, by rising cost on its true way, then in the file's order."""
        point, is_left, offered = _point(stand.here), self._stock.is_left, set()
        for view in self._views(stand, point):
            self._view, scale = view, view.traits.scale
            horizon = view.horizon - math.dist(view.origin.flat, point.flat)
            chords_m, fits = _lengths_m(view.points - point), is_left[view.fruits]
            costs, extra_m = self._costs(stand, chords_m, view.back_m, view.traits, fits)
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

    def _views(self, stand: Stand, point: Floats) -> Iterator[_View]:
        """The last view, then ever wider ones from here, up to one of all that may fit."""
        if self._view:
            yield self._view
        stock, blocks = self._stock, self._stock.blocks
        if stock.count <= _FRUITS_IN_VIEW:
            yield self._view_of(np.flatnonzero(stock.is_left), point, math.inf)
        back_m = 0.0 if self._goal is None else blocks.chords_m(self._goal)
        counts = stock.in_block.copy()
        costs, _ = self._costs(stand, blocks.chords_m(point), back_m, blocks.traits, counts > 0)
        order = np.argsort(costs, kind="stable")[: np.count_nonzero(costs < math.inf)]
        in_all, wanted = np.cumsum(counts[order]), _FRUITS_IN_VIEW
        while True:
            taken = int(np.searchsorted(in_all, wanted)) + 1
            fruits = np.concatenate(
                [order[:0], *(blocks.fruits[b] for b in order[:taken].tolist())]
            )
            horizon = costs.item(order[taken]) if taken < len(order) else math.inf
            yield self._view_of(np.sort(fruits[stock.is_left[fruits]]), point, horizon)
            wanted *= 3

    def _view_of(self, fruits: Indices, origin: Floats, horizon: float) -> _View:
        fruits = fruits[self._worker.shift.may_eat[fruits]]
        points = self._stock.field.points.take(fruits, axis=1)
        back_m = 0.0 if self._goal is None else _lengths_m(points - self._goal)
        traits = _Traits(*self._stock.traits.take(fruits, axis=1))
        return _View(origin, horizon, fruits, points, back_m, traits)

    def _costs(
        self, stand: Stand, chords_m: Floats, back_m: Floats | float, of: _Traits, fits: Bools
    ) -> tuple[Floats, Floats]:
        """The costs, infinite for what cannot fit, and their metres that are not way."""
        field, ranking, shift = self._stock.field, self._stock.ranking, self._worker.shift
        speed, radius = shift.pacman.speed, shift.pacman.radius
        out_s = (np.maximum(chords_m - radius, 0) if radius else chords_m) / speed
        begins_s = arrivals_s = out_s + stand.clock_s
        spare_s, extra_m = None, np.zeros(len(fits))
        if shift.max_time_s < math.inf:
            limit_s = stand.departure_s + shift.max_time_s - shift.climb_s + SLACK_S
            spare_s = limit_s + radius / speed - arrivals_s - of.dwell_s - back_m / speed
        if field.has_openings:
            begins_s = self._first_chances_s(stand, arrivals_s, of)
            if spare_s is not None:
                begins_s, waits_s = self._waits_s(stand, arrivals_s, begins_s, spare_s, of)
                spare_s -= waits_s
            extra_m += (begins_s - arrivals_s) * (ranking.waiting * speed)
        if spare_s is not None:
            fits &= spare_s >= 0
        if field.has_deadlines:
            fits &= begins_s <= of.latest_s + SLACK_S
        if shift.capacity < math.inf:
            fits &= of.load <= self._worker.most_load - stand.load
        if ranking.urgency:
            extra_m += np.maximum(of.due_s - stand.clock_s, 0) * (ranking.urgency * speed)
        if ranking.effort:
            load_m = field.width_m / (shift.capacity or 1)
            extra_m += (of.dwell_s * speed + of.load * load_m + 1) * ranking.effort
        return np.where(fits, (chords_m + extra_m) * of.scale, math.inf), extra_m

    def _waits_s(
        self, stand: Stand, arrivals_s: Floats, begins_s: Floats, spare_s: Floats, of: _Traits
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
        return np.where(is_short, begins_s, next_begins_s), np.where(
            is_short, waits_s, next_waits_s
        )

    def _first_chances_s(self, stand: Stand, arrivals_s: Floats, of: _Traits) -> Floats:
        """`Windows.first_chance_s` for many, as if the clocks did not change from now on."""
        times_s: Floats = np.maximum(arrivals_s, of.earliest_s)
        if self._stock.field.has_hours:
            lead_s = self._worker.shift.windows.clock.wall_s(stand.clock_s) - stand.clock_s
            open_for_s = (times_s + lead_s - of.opens_s) % DAY_S
            times_s += (DAY_S - open_for_s) * (open_for_s > of.closes_s - of.opens_s + SLACK_S)
        return times_s


def _point(place: Position) -> Floats:
    return np.array((*ground_ecef_point(place), place.alt))[:, None]


def _lengths_m(vectors: Floats) -> Floats:
    lengths_m: Floats = np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
    return np.maximum(lengths_m - _ROUNDING_M, 0)
