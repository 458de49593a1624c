"""The fruits in arrays and blocks, so that many can be judged at a time by straight lines."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pacroute.geometry.frames import ground_ecef, ground_ecef_point
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools, Indices
from pacroute.model.fruits import Fruits
from pacroute.model.wall_clock import DAY_S
from pacroute.solvers.terms import SLACK_S, Terms

_ONES = np.ones(4)
_ROUNDING_M = 1e-7  # keeps every chord below the measured way
_MOST_FRUITS_IN_BLOCK = 96
_SHARE_LEFT_AT_TIDYING = 0.9


class Ranking(NamedTuple):
    """A fruit's cost is the way to it, the way that could be gone while waiting for it, and
    these shares of other things; all times its `scale`.

    urgency: of the way that it could go until the fruit's deadline.
    effort: of the way that it could go in the dwell; and a full load counts as crossing the field.
    """

    scale: Floats
    urgency: float = 0.0
    effort: float = 0.0


class Traits(NamedTuple):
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
        self.terms = terms
        self.windows = windows = terms.shifts[0].windows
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

    def in_hours_s(
        self, times_s: Floats, opens_s: Floats, closes_s: Floats, now_s: float
    ) -> Floats:
        """The first times from these within hours of the day, were the clocks to stay as now."""
        if not self.has_hours:
            return times_s
        lead_s = self.windows.clock.wall_s(now_s) - now_s
        open_for_s = (times_s + lead_s - opens_s) % DAY_S
        return times_s + (DAY_S - open_for_s) * (open_for_s > closes_s - opens_s + SLACK_S)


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
        if _MOST_FRUITS_IN_BLOCK < self.count < _SHARE_LEFT_AT_TIDYING * len(self._by_block):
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
            Traits(
                *np.minimum.reduceat(traits[:-2], starts, axis=1),
                *np.maximum.reduceat(traits[-2:], starts, axis=1),
            ),
        )


class _Blocks(NamedTuple):
    fruits: list[Indices]
    low: Floats
    high: Floats
    traits: Traits

    def chords_m(self, point: Floats) -> Floats:
        """From a point to each block's box."""
        return lengths_m(np.maximum(np.maximum(self.low - point, point - self.high), 0))


@lru_cache(4096)
def point_of(place: Position) -> Floats:
    """A place as a column like those of `Field.points`."""
    return np.array((*ground_ecef_point(place), place.alt))[:, None]


def lengths_m(vectors: Floats) -> Floats:
    """Of each column, and rounded down."""
    metres: Floats = np.sqrt(_ONES.dot(vectors * vectors))
    return np.maximum(metres - _ROUNDING_M, 0.0)
