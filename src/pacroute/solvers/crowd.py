"""Who might eat next, where many Pacmans are after the same few fruits, as round a depot.

Following each one's nearest fruit costs a step for each of them at every meal. So this asks
instead how soon anyone can be done at each spot. No move makes a Pacman sooner anywhere, so an old
answer stays a floor, and only the spots whose floors are lowest need a new one.
"""

import math
import sys
from collections.abc import Sequence
from itertools import count

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Indices
from pacroute.model.pieces import Pacman
from pacroute.terrain.blocks import least, origin_terms, point_of, target_terms
from pacroute.terrain.fruit_index import ROUNDING_M, FruitIndex, Lookout
from pacroute.terrain.ground import Detours, Terrain, places_of

_FRONT_SPOTS = 48
_PAIRS_AT_ONCE = 40_000  # they fit in a processor's cache
_DRIFT_M, _DRIFT = 0.01, 1e-9  # more than rounding can gain a Pacman, over all its moves


class Crowd:
    """The front is the spots that can be eaten first: no other can before `horizon_s`.

    It is held against the whole team. `members` are the ranks of those that have no offer standing,
    and wait to be called. `pairs` counts the work done, in pairs of a Pacman and a spot.
    """

    def __init__(
        self,
        index: FruitIndex,
        terrain: Terrain,
        team: Sequence[tuple[Pacman, Position, float]],
        dwell_s: float,
    ) -> None:
        """`team` has each Pacman with its place and its clock. `dwell_s` is the shortest."""
        self._index, self._terrain, self._dwell_s = index, terrain, dwell_s
        pacmans, places, clocks_s = zip(*team, strict=True)
        self._centre = point_of(places[0])
        self._places, self._clocks_s = places_of(places), np.array(clocks_s)
        self._terms = np.array([origin_terms(place, self._centre) for place in places])
        self._speeds, self._radii_m = np.array([(each.speed, each.radius) for each in pacmans]).T
        self._drifts_s = np.minimum(_DRIFT_M / self._speeds, sys.float_info.max)
        self._is_member = np.zeros(len(team), bool)
        self._soonest_s = np.zeros(len(index.is_spot_bare))
        self.pairs = 0
        left, detours = np.flatnonzero(~index.is_spot_bare), terrain.detours_from(self._places)
        for spots in np.array_split(left, 1 + len(left) * len(team) // _PAIRS_AT_ONCE):
            self._survey(spots, detours)
        self.advance()

    @property
    def members(self) -> list[int]:
        """Their ranks."""
        ranks: list[int] = np.flatnonzero(self._is_member).tolist()
        return ranks

    def advance(self) -> None:
        """Find the front afresh."""
        is_bare, detours = self._index.is_spot_bare, self._terrain.detours_from(self._places)
        self._soonest_s[is_bare] = math.inf
        while True:
            spots, self.horizon_s = least(self._soonest_s, _FRONT_SPOTS)
            self._front = spots = spots[~is_bare[spots]]
            self._ways_m, times_s = self._survey(spots, detours)
            self.pairs += len(is_bare)
            if 3 * np.count_nonzero(self._soonest_s[spots] <= self.horizon_s) >= len(spots):
                break
        self._front_terms = self._spot_terms(spots)
        self._columns = {spot: column for column, spot in enumerate(spots.tolist())}
        rivals = np.flatnonzero(times_s.min(axis=0, initial=math.inf) < self.horizon_s)
        self._rivals: list[int] = rivals.tolist()
        self._rows = dict(zip(self._rivals, count()))
        self._offers_s = times_s.T[rivals]
        self._offers_s[~self._is_member[rivals]] = math.inf

    def join(self, rank: int) -> None:
        """A Pacman waits to be called."""
        self._is_member[rank] = True
        if (row := self._rows.get(rank)) is not None:
            self._offers_s[row] = self._times_s(self._ways_m[:, rank], rank)

    def move(self, rank: int, place: Position, walked_m: float, clock_s: float) -> None:
        """A Pacman that is no member has walked, and eaten."""
        self._places[rank], self._clocks_s[rank] = (place.lat, place.lon, place.alt), clock_s
        self._terms[rank] = origin_terms(place, self._centre)
        chords_m = _chords_m(self._terms[rank].dot(self._front_terms))
        ways_m = self._ways_m[:, rank]
        np.maximum(ways_m - (walked_m + _DRIFT_M), chords_m, out=ways_m)

    def clear(self, spot: int) -> None:
        """A fruit there has been eaten."""
        if self._index.is_spot_bare[spot] and (column := self._columns.get(spot)) is not None:
            self._ways_m[column] = self._offers_s[:, column] = math.inf

    def first(self) -> tuple[float, int]:
        """The least that any member can offer for the front, and the first who might."""
        if not self._rivals:
            return math.inf, 0
        cell = int(self._offers_s.argmin())
        return self._offers_s.item(cell), self._rivals[cell // len(self._front)]

    def call(self, rank: int, lookout: Lookout) -> None:
        """A member that might be done before the horizon leaves, and takes along what is known."""
        self._is_member[rank], self._offers_s[self._rows[rank]] = False, math.inf
        walk_s = self.horizon_s - self._clocks_s.item(rank) - self._dwell_s
        horizon_m = walk_s * self._speeds.item(rank) + self._radii_m.item(rank)
        lookout.learn(self._front, np.maximum(self._ways_m[:, rank], 0), horizon_m)

    def _survey(self, spots: Indices, detours: Detours | None) -> tuple[Floats, Floats]:
        """Renew these spots' floors. For each, a row of those of the team's ways, and of times."""
        ways_m = _chords_m(self._spot_terms(spots).T @ self._terms.T)
        if detours:
            np.maximum(ways_m, detours(self._index.places[spots]), out=ways_m)
        times_s = self._times_s(ways_m, slice(None))
        self._soonest_s[spots] = (times_s - self._drifts_s).min(axis=1) * (1 - _DRIFT)
        self.pairs += ways_m.size
        return ways_m, times_s

    def _spot_terms(self, spots: Indices) -> Floats:
        return target_terms(self._index.blocks.points[:, spots] - np.array(self._centre)[:, None])

    def _times_s(self, ways_m: Floats, who: int | slice) -> Floats:
        """Reckoned as an offer is, step for step, so that a tie stays a tie."""
        times_s: Floats = ways_m - self._radii_m[who]
        np.maximum(times_s, 0, out=times_s)
        times_s /= self._speeds[who]
        times_s += self._clocks_s[who]
        times_s += self._dwell_s
        return times_s


def _chords_m(squares: Floats) -> Floats:
    np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    squares -= ROUNDING_M
    return squares
