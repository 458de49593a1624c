"""The nearest fruit that is left: exactly the one that measuring every fruit would find."""

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush, heapreplace

import numpy as np

from pacroute.geometry.frames import ground_ecef, ground_ecef_point
from pacroute.geometry.geodesic import WGS84, distance_to
from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.terrain.kd_tree import ROOT, KdTree

Ruler = Callable[[float, float, float], tuple[float, float]]
"""From a target's latitude, longitude and altitude to the metres of the way there, and of its part
up to the last corner. The way is never shorter than on open ground; infinite if there is none."""

Sighting = tuple[float, int, float]
"""The metres of the way to a fruit, the fruit's index, and the metres up to the last corner."""

_ROUNDING_M = 1e-7  # keeps every bound below the measured distance
_LARGEST_FLAT_BOX_M = 1e6  # within it, no geodesic is 1% longer than its chord

# A search's queue holds (metres, rank, item). A measured spot's rank is its fruit's index, so ties
# go to the first in the file; bounds have negative ranks, so they are refined before that.
_NODE, _BOXED_NODE, _SPOT = -3, -2, -1
_Queue = list[tuple[float, int, int]]


class FruitIndex:
    """Fruits in a k-d tree of Earth-centred points, with altitude as a fourth axis.

    A chord is never longer than a way, so the tree only decides what need not be measured.
    Fruits that share a spot share one point of the tree.
    """

    def __init__(self, fruits: Fruits, ruler_from: Callable[[Position], Ruler]) -> None:
        self._ruler_from = ruler_from
        lon = np.where(np.abs(fruits.lat) == 90, 0.0, fruits.lon)  # a pole is one spot
        places = np.column_stack((fruits.lat, lon, fruits.alt))
        by_spot = np.lexsort(places.T)  # stable, so a spot's fruits stay in the file's order
        opens_spot = np.any(np.diff(places[by_spot], axis=0, prepend=np.nan) != 0, axis=1)
        spots = places[by_spot[opens_spot]]
        following = np.where(np.roll(opens_spot, -1), -1, np.roll(by_spot, -1))
        in_file_order = np.argsort(by_spot)

        self._tree = KdTree(np.column_stack((ground_ecef(spots[:, 0], spots[:, 1]), spots[:, 2])))
        self._places: list[tuple[float, float, float]] = list(zip(*spots.T.tolist(), strict=True))
        self._first_at_spot: list[int] = by_spot[opens_spot].tolist()
        self._next_at_spot: list[int] = following[in_file_order].tolist()
        self._spot_of: list[int] = (np.cumsum(opens_spot) - 1)[in_file_order].tolist()
        self._is_left = bytearray(b"\x01") * len(fruits)

    def __contains__(self, fruit: int) -> bool:
        return bool(self._is_left[fruit])

    def remove(self, fruit: int) -> None:
        """Take a fruit out."""
        self._is_left[fruit] = False
        spot = self._spot_of[fruit]
        first = self._first_at_spot[spot]
        while first >= 0 and not self._is_left[first]:
            first = self._next_at_spot[first]
        self._first_at_spot[spot] = first
        if first < 0:
            self._tree.remove(spot)

    def lookout(self, origin: Position) -> Iterator[Sighting]:
        """Yield the nearest fruit left each time it is asked, until none can be reached.

        The search keeps its state in between, so a Pacman that waits while others eat pays little.
        """
        point = (*ground_ecef_point(origin), origin.alt)
        ruler, first_at_spot = self._ruler_from(origin), self._first_at_spot
        last_corner_m: dict[int, float] = {}
        queue: _Queue = [(0.0, _BOXED_NODE, ROOT)]
        while queue:
            metres, rank, item = queue[0]
            if rank < _SPOT:
                self._open_node(queue, origin, point)
            elif (fruit := first_at_spot[item]) < 0 or metres == math.inf:
                heappop(queue)
            elif rank == _SPOT:
                metres, last_corner_m[item] = ruler(*self._places[item])
                heapreplace(queue, (metres, fruit, item))
            elif rank != fruit:
                heapreplace(queue, (metres, fruit, item))
            else:
                yield metres, fruit, last_corner_m[item]

    def _open_node(self, queue: _Queue, origin: Position, point: tuple[float, ...]) -> None:
        """Replace the queue's first node by its nearest leaf's spots and the branches passed."""
        bound_m, rank, node = heappop(queue)
        tree, count = self._tree, self._tree.count
        if not count[node]:
            return
        if rank == _NODE:
            bound_m = max(bound_m, self._node_bound_m(node, origin, point) - _ROUNDING_M)
            if queue and bound_m > queue[0][0]:
                heappush(queue, (bound_m, _BOXED_NODE, node))
                return
        while node < tree.first_leaf:
            past_split_m = point[tree.axis[node]] - tree.split[node]
            node = 2 * node + (past_split_m >= 0)
            if count[node ^ 1]:
                heappush(queue, (max(bound_m, abs(past_split_m) - _ROUNDING_M), _NODE, node ^ 1))
            if not count[node]:
                return
        for spot in tree.leaves[node - tree.first_leaf]:
            heappush(queue, (math.dist(point, tree.points[spot]) - _ROUNDING_M, _SPOT, spot))

    def _node_bound_m(self, node: int, origin: Position, point: tuple[float, ...]) -> float:
        """A distance that none of the node's fruits is nearer than."""
        chord_m = self._tree.box_distance(node, point)
        shortfall_m = chord_m * chord_m * chord_m / (24 * WGS84.a**2)
        diagonal_m = math.dist(self._tree.low[node], self._tree.high[node])
        if diagonal_m >= min(shortfall_m, _LARGEST_FLAT_BOX_M):
            return chord_m
        # From far away the chord falls short of the geodesic by more than the box's size, and
        # would have the whole box measured. The triangle inequality is tighter there.
        sample_m = distance_to(origin, *self._places[self._tree.sample[node]])
        return max(chord_m, sample_m - 1.01 * diagonal_m)
