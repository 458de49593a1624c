"""The visibility graph: the shortest ways between the zones' corners."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from pacroute.geometry.geodesic import Floats, ground_m
from pacroute.model.arrays import Indices
from pacroute.terrain.zones.view import View
from pacroute.terrain.zones.walls import Walls

NO_CORNER = -1
TURN_COST_M = 1e-6  # of two equal ways, the one that names no corner in passing wins


class Sight(NamedTuple):
    """The corners by which a way can leave or reach a point, and the metres to each."""

    corners: Indices
    metres: Floats


class Detour(NamedTuple):
    """A way round zones: its metres on the ground, infinite if there is none, and end corners."""

    metres: float
    first: int = NO_CORNER
    last: int = NO_CORNER


class CornerGraph:
    """Links two corners if a way can pass by both.

    The ways from a corner are found when they are first of use: among many small zones, finding
    them all takes far longer than the greedy.
    """

    def __init__(self, walls: Walls) -> None:
        self.lat, self.lon = walls.lat[walls.corners], walls.lon[walls.corners]
        self.points = walls.points[walls.corners]
        count = len(self.points)
        sees = np.zeros((count, count), dtype=bool)
        for corner, point in enumerate(self.points):
            sees[corner, View(walls, point).corners()] = True
        a, b = np.array(np.nonzero(np.triu(sees & sees.T, 1)), dtype=np.int32)
        link_m = ground_m(self.lat[a], self.lon[a], self.lat[b], self.lon[b]) + TURN_COST_M
        one_way = csr_array((link_m, (a, b)), (count, count))
        self._links = one_way + one_way.T
        self._metres, self._is_explored = np.empty((count, count)), np.zeros(count, dtype=bool)

    @property
    def metres(self) -> Floats:
        """The shortest way along links from each corner to each other."""
        for corner in np.flatnonzero(~self._is_explored).tolist():
            self._explore(corner)
        return self._metres

    def sight(self, view: View, lat: float, lon: float) -> Sight:
        """How the point with this view joins the graph."""
        corners = view.corners()
        return Sight(corners, self._straight_m(corners, lat, lon))

    def detour(self, origin: Sight, target: Sight, lat: float, lon: float) -> Detour:
        """The shortest way to a target, at (lat, lon), that the origin does not see."""
        best = self._best_explored(origin, target)
        is_new = ~self._is_explored[origin.corners]
        if not (is_new.any() and len(target.corners)):
            return best
        new = origin.corners[is_new]
        at_least_m = origin.metres[is_new] + self._straight_m(new, lat, lon)
        for bound_m, corner in sorted(zip(at_least_m.tolist(), new.tolist(), strict=True)):
            if bound_m > best.metres + TURN_COST_M:  # ties too, or they would hang on the past
                break
            self._explore(corner)
            best = self._best_explored(origin, target)
        return best

    def to_corners_m(self, origin: Sight) -> Floats:
        """The shortest way from a point to each corner."""
        for corner in origin.corners[~self._is_explored[origin.corners]].tolist():
            self._explore(corner)
        ways_m = origin.metres[:, None] + self._metres[origin.corners]
        shortest_m: Floats = ways_m.min(axis=0, initial=np.inf)
        return shortest_m

    def way(self, detour: Detour) -> list[int]:
        """All of a detour's corners, in order."""
        links, from_first_m, back = self._links, self._metres[detour.first], [detour.last]
        while back[-1] != detour.first:
            row = slice(links.indptr[back[-1]], links.indptr[back[-1] + 1])
            neighbours = links.indices[row]
            back.append(int(neighbours[np.argmin(links.data[row] + from_first_m[neighbours])]))
        return back[::-1]

    def _explore(self, corner: int) -> None:
        self._metres[corner] = dijkstra(self._links, indices=corner)
        self._is_explored[corner] = True

    def _best_explored(self, origin: Sight, target: Sight) -> Detour:
        is_explored = self._is_explored[origin.corners]
        firsts = origin.corners[is_explored]
        totals_m = self._metres[firsts[:, None], target.corners]
        totals_m += origin.metres[is_explored, None] + target.metres
        if totals_m.min(initial=np.inf) == np.inf:
            return Detour(np.inf)
        first, last = divmod(int(totals_m.argmin()), len(target.corners))
        return Detour(float(totals_m[first, last]), int(firsts[first]), int(target.corners[last]))

    def _straight_m(self, corners: Indices, lat: float, lon: float) -> Floats:
        ones = np.ones(len(corners))
        return ground_m(lat * ones, lon * ones, self.lat[corners], self.lon[corners])
