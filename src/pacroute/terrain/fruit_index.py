"""The nearest fruit that is left: exactly the one that measuring every fruit would find."""

import math
from collections.abc import Callable
from heapq import heappop, heappush, heapreplace

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Indices
from pacroute.model.fruits import Fruits
from pacroute.terrain.blocks import Blocks, Vicinity

Ruler = Callable[[float, float, float], tuple[float, float]]
"""From a target's latitude, longitude and altitude to the metres of the way there, and of its part
up to the last corner. The way is never shorter than on open ground; infinite if there is none."""

Sighting = tuple[float, int, float, int]
"""The metres of the way to a fruit, its index, the metres up to the last corner, and its spot."""

ROUNDING_M = 1e-7  # keeps every floor below the measured distance
_NO_FRUIT = -1
_FEWEST_NEAR = 100
_NO_SPOTS, _NO_SQUARES = np.zeros(0, np.intp), np.zeros(0)


class FruitIndex:
    """The fruits that are left, and the spots that they share. There must be some at first.

    `is_spot_bare` has one more at its end, which always is. `steps` counts the lookouts' work:
    one for each answer, and one for each way measured.
    """

    def __init__(self, fruits: Fruits, ruler_from: Callable[[Position], Ruler]) -> None:
        self.ruler_from, self.steps = ruler_from, 0
        lon = np.where(np.abs(fruits.lat) == 90, 0.0, fruits.lon)  # a pole is one spot
        places = np.column_stack((fruits.lat, lon, fruits.alt))
        by_spot = np.lexsort(places.T)  # stable, so a spot's fruits stay in the file's order
        opens_spot = np.any(np.diff(places[by_spot], axis=0, prepend=np.nan) != 0, axis=1)
        following = np.where(np.roll(opens_spot, -1), _NO_FRUIT, np.roll(by_spot, -1))
        in_file_order = np.argsort(by_spot)

        self.places: Floats = places[by_spot[opens_spot]]
        self.is_spot_bare = np.arange(len(self.places) + 1) == len(self.places)
        self.blocks = Blocks(self.places, self.is_spot_bare)
        # Python reads one item of a memoryview much faster than one of an array.
        self.first_at_spot = by_spot[opens_spot].data
        self._next_at_spot = following[in_file_order].data
        self._spot_of = (np.cumsum(opens_spot) - 1)[in_file_order].data
        self.is_left = bytearray(b"\x01") * len(fruits)

    def remove(self, fruit: int) -> None:
        """Take a fruit out."""
        self.is_left[fruit] = False
        spot = self._spot_of[fruit]
        first = self.first_at_spot[spot]
        while first != _NO_FRUIT and not self.is_left[first]:
            first = self._next_at_spot[first]
        self.first_at_spot[spot] = first
        self.is_spot_bare[spot] = first == _NO_FRUIT


class Lookout:
    """Finds the nearest fruit from one place, again and again as fruits go.

    A chord is never longer than a way, so chords only decide what need not be measured. One who
    has not come far can go on with the vicinity of the lookout `before`.
    """

    def __init__(self, index: FruitIndex, origin: Position, before: "Lookout | None" = None):
        self._index, self._origin, self._ruler = index, origin, index.ruler_from(origin)
        self._sightings: list[Sighting] = []  # a heap, so ties go to the first in the file
        self._measured: set[int] = set()
        self._vicinity: Vicinity | None = before._vicinity if before else None
        self._has_own_vicinity = False
        self._spots, self._squares, self._horizon_m = _NO_SPOTS, _NO_SQUARES, -math.inf

    def nearest(self) -> Sighting | None:
        """None if no fruit that is left can be reached."""
        index, has_missed = self._index, False
        index.steps += 1
        best_m = self._best_m() if self._sightings else math.inf
        if self._vicinity and self._spots is _NO_SPOTS:
            self._look_at(self._vicinity)
        while True:
            squares = self._squares
            square = squares.item(column := squares.argmin()) if len(squares) else math.inf
            floor_m = math.sqrt(square) if square > 0 else 0.0
            if floor_m > self._horizon_m or floor_m == math.inf:
                if best_m < self._horizon_m - ROUNDING_M or self._horizon_m == math.inf:
                    break
                self._look_further(best_m)
                continue
            if best_m < floor_m - ROUNDING_M:
                break
            squares[column], spot = math.inf, self._spots.item(column)
            if (fruit := index.first_at_spot[spot]) == _NO_FRUIT:
                if has_missed:
                    self._forget_eaten()
                has_missed = True
            elif spot not in self._measured:
                self._measured.add(spot)
                index.steps += 1
                metres, last_corner_m = self._ruler(*index.places[spot].tolist())
                heappush(self._sightings, (metres, fruit, last_corner_m, spot))
                best_m = self._sightings[0][0]
        return self._sightings[0] if best_m < math.inf else None

    def learn(self, spots: Indices, floors_m: Floats, horizon_m: float) -> None:
        """No way to these spots is shorter than its floor, nor to any other than the horizon."""
        self._spots, self._squares, self._horizon_m = spots, floors_m * floors_m, horizon_m
        self._has_own_vicinity = False

    def _best_m(self) -> float:
        """The shortest way measured to a fruit that is left, whose sighting then comes first."""
        sightings, first_at_spot = self._sightings, self._index.first_at_spot
        while sightings:
            metres, fruit, last_corner_m, spot = sightings[0]
            if (first := first_at_spot[spot]) == fruit:
                return metres
            if first == _NO_FRUIT:
                heappop(sightings)
            else:
                heapreplace(sightings, (metres, first, last_corner_m, spot))
        return math.inf

    def _look_further(self, best_m: float) -> None:
        fewest = _FEWEST_NEAR
        if self._has_own_vicinity:
            fewest += int(np.count_nonzero(~self._index.is_spot_bare.take(self._spots)))
        self._vicinity = self._index.blocks.vicinity(self._origin, fewest, best_m)
        self._has_own_vicinity = True
        self._look_at(self._vicinity)

    def _look_at(self, vicinity: Vicinity) -> None:
        self._spots = vicinity.spots
        self._squares, self._horizon_m = vicinity.seen_from(self._origin)
        self._forget_eaten()

    def _forget_eaten(self) -> None:
        self._squares[self._index.is_spot_bare.take(self._spots)] = math.inf
