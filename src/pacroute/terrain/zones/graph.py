"""The visibility graph: the shortest ways between the zones' corners."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.terrain.zones.edges import Indices
from pacroute.terrain.zones.view import View
from pacroute.terrain.zones.walls import Walls

_TURN_COST_M = 1e-6  # of two equal ways, the one that names no corner in passing wins


class Sight(NamedTuple):
    """The corners by which a way can leave or reach a point, and the metres to each."""

    corners: Indices
    metres: Floats


class Detour(NamedTuple):
    """A way round zones: its metres on the ground, infinite if there is none, and end corners."""

    metres: float
    first: int
    last: int


class CornerGraph:
    """Links two corners if a way can pass by both. `metres[i, j]` is the shortest way between."""

    def __init__(self, walls: Walls) -> None:
        self.lat, self.lon = walls.lat[walls.corners], walls.lon[walls.corners]
        self.points = walls.points[walls.corners]
        count = len(self.points)
        sees = np.zeros((count, count), dtype=bool)
        for corner, point in enumerate(self.points):
            sees[corner, View(walls, point).corners()] = True
        np.fill_diagonal(sees, False)
        a, b = np.nonzero(sees & sees.T)
        link_m = ground_m(self.lat[a], self.lon[a], self.lat[b], self.lon[b]) + _TURN_COST_M
        self._links = csr_array((link_m, (a.astype(np.int32), b.astype(np.int32))), (count, count))
        self.metres: Floats = dijkstra(self._links)

    def sight(self, view: View, lat: float, lon: float) -> Sight:
        """How the point with this view joins the graph."""
        corners = view.corners()
        here = np.full(len(corners), lat), np.full(len(corners), lon)
        return Sight(corners, ground_m(*here, self.lat[corners], self.lon[corners]))

    def detour(self, origin: Sight, target: Sight) -> Detour:
        """The shortest way between two points that do not see each other."""
        totals_m = self.metres[origin.corners[:, None], target.corners]
        if not totals_m.size:
            return Detour(np.inf, -1, -1)
        totals_m += origin.metres[:, None] + target.metres
        first, last = divmod(int(totals_m.argmin()), len(target.corners))
        return Detour(
            float(totals_m[first, last]), int(origin.corners[first]), int(target.corners[last])
        )

    def way(self, first: int, last: int) -> list[int]:
        """The corners of the shortest way, with both of these."""
        links, to_last_m, way = self._links, self.metres[last], [first]
        while way[-1] != last:
            row = slice(links.indptr[way[-1]], links.indptr[way[-1] + 1])
            neighbours = links.indices[row]
            way.append(int(neighbours[np.argmin(links.data[row] + to_last_m[neighbours])]))
        return way


def ground_m(lat: Floats, lon: Floats, to_lat: Floats, to_lon: Floats) -> Floats:
    """The geodesic's length for each pair of points."""
    # Lists, since pyproj takes an array of one for a scalar.
    return np.array(WGS84.inv(lon.tolist(), lat.tolist(), to_lon.tolist(), to_lat.tolist())[2])
