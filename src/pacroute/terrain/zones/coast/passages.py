"""The shortest ways on a chart: along the lines that touch the land at both ends."""

from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from pacroute.geometry.geodesic import Floats, ground_m
from pacroute.geometry.sphere import direction, dots, lat_lon, unit
from pacroute.model.arrays import Bools, Indices
from pacroute.terrain.zones.coast.chart import INSET_DEG, Chart
from pacroute.terrain.zones.edges import (
    MOST_CHARTED_CORNERS,
    Edges,
    first_highest,
    left_of_line,
    require_few_corners,
)
from pacroute.terrain.zones.graph import NO_CORNER, TURN_COST_M, Sight
from pacroute.terrain.zones.legs import Spot

_CORNERS_AT_ONCE = 32
_SLOPE_SLACK = 1e-5
_STAGES = 4  # a long line is tried in parts, since its box holds so many edges
_REMEMBERED_SIGHTS, _REMEMBERED_TREES = 50_000, 64


class Tree(NamedTuple):
    """The ways from one place to each corner: their metres, and the corner before, if any.

    `sides` are those of the window that each crosses.
    """

    metres: Floats
    before: Indices
    sides: Bools

    def way_to(self, corner: int) -> list[int]:
        """The corners in order, with this one."""
        back = []
        while corner != NO_CORNER:
            back.append(corner)
            corner = int(self.before[corner])
        return back[::-1]


class Moorings(NamedTuple):
    """Some places, and their sights end to end. Each sight closes with an entry of no way."""

    lat: Floats
    lon: Floats
    flat: Floats
    corners: Indices
    metres: Floats
    starts: Indices


class Passages:
    """A chart's corners that jut out. Corner `count` stands for the start of a way."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        empty = Edges(np.empty((0, 2)), np.empty((0, 2)), np.empty(0, dtype=np.intp))
        starts, ends, following = empty if chart.land.is_empty else Edges.of(chart.land)
        juts = left_of_line(starts, ends, ends[following]) > 0
        self._flat = ends[juts]
        self.count = len(self._flat)
        require_few_corners(self.count, MOST_CHARTED_CORNERS)
        self.points = chart.window.directions(self._flat)
        self.lat, self.lon = lat_lon(self.points)
        # For the edge before each corner and the one after: times (x, y, 1), how far left that is.
        left = unit(ends - starts)[:, ::-1] * (-1, 1)
        lines = np.column_stack((left, -(left * starts).sum(axis=1)))
        self._edge_lines = lines[juts], lines[following[juts]]
        self.sight = lru_cache(_REMEMBERED_SIGHTS)(self._new_sight)
        self.tree = lru_cache(_REMEMBERED_TREES)(self._new_tree)
        self._eye = lru_cache(_REMEMBERED_SIGHTS)(self._new_eye)

    def spot(self, lat: float, lon: float) -> Spot:
        """A place, and the water that it looks from."""
        return self._eye(lat, lon)[0]

    def corner(self, index: int) -> Spot:
        """A corner as a spot."""
        return Spot(float(self.lat[index]), float(self.lon[index]), self.points[index])

    def moorings(self, lat: Floats, lon: Floats) -> Moorings:
        """These places, as the ends of ways."""
        places = list(zip(lat.tolist(), lon.tolist(), strict=True))
        sights = [self.sight(*place) for place in places]
        sizes = np.array([len(sight.corners) + 1 for sight in sights])
        return Moorings(
            lat,
            lon,
            np.array([self._eye(*place)[1] for place in places]),
            np.concatenate([np.append(sight.corners, self.count) for sight in sights]),
            np.concatenate([np.append(sight.metres, np.inf) for sight in sights]),
            np.cumsum(sizes) - sizes,
        )

    def ways(self, lat: float, lon: float, ends: Moorings) -> tuple[Floats, Indices, Bools]:
        """The metres to each end, and the last corner. Also the window's sides that any crosses."""
        ones = np.ones(len(ends.lat))
        metres = ground_m(lat * ones, lon * ones, ends.lat, ends.lon)
        lasts = np.full(len(ones), NO_CORNER)
        is_hidden = ~self._see(self._eye(lat, lon)[1] * ones[:, None], ends.flat)
        if not is_hidden.any():
            return metres, lasts, np.zeros(4, dtype=bool)
        tree = self.tree(lat, lon)
        totals_m = tree.metres[ends.corners] + ends.metres
        best = first_highest(-totals_m, np.diff(ends.starts, append=len(totals_m))) + ends.starts
        metres[is_hidden] = totals_m[best[is_hidden]]
        is_hidden &= metres < np.inf
        lasts[is_hidden] = ends.corners[best[is_hidden]]
        return metres, lasts, tree.sides[lasts[is_hidden]].any(axis=0)

    def between_m(self, corners: Indices, by_way_of: Indices) -> Floats:
        """The ways between some of a sorted set of corners, passing no others."""
        links, chosen = self._links[by_way_of][:, by_way_of], np.searchsorted(by_way_of, corners)
        rows = [dijkstra(links, indices=corner)[chosen] for corner in chosen]
        return np.reshape(rows, (len(corners), len(corners)))

    @cached_property
    def _links(self) -> csr_array:
        """Built at the first detour."""
        a, b = self._tangent_pairs()
        for start, end in pairwise(np.linspace(0, 1, _STAGES + 1)):
            origins, steps = self._flat[a], self._flat[b] - self._flat[a]
            is_open = self._see(origins + start * steps, origins + end * steps)
            a, b = a[is_open], b[is_open]
        link_m = ground_m(self.lat[a], self.lon[a], self.lat[b], self.lon[b]) + TURN_COST_M
        one_way = csr_array((link_m, (a, b)), (self.count, self.count))
        return one_way + one_way.T

    def _tangent_pairs(self) -> NDArray[np.int32]:
        """Two rows: the ends of each line that passes by both.

        Such a line's slope is between those of a corner's two edges. So in the order of their
        slopes, only corners that follow closely need be tried.
        """
        points, (before, after) = _homogeneous(self._flat), self._edge_lines
        arriving, leaving = (lines[:, 0] + 1j * lines[:, 1] for lines in (before, after))
        slopes = np.angle(arriving) % np.pi
        order = np.argsort(slopes)
        steepest = slopes + np.abs(np.angle(leaving / arriving)) + _SLOPE_SLACK
        reach = np.searchsorted(np.append(slopes[order], slopes[order] + np.pi), steepest[order])
        pairs = [np.empty(0, dtype=np.intp)]
        for first in range(0, self.count, _CORNERS_AT_ONCE):
            block = slice(first, first + _CORNERS_AT_ONCE)
            some, others = order[block], order[np.arange(first, reach[block].max()) % self.count]
            seen = points[others].T
            rows, columns = np.nonzero(_grazes(before[some] @ seen, after[some] @ seen))
            a, b = some[rows], others[columns]
            is_tangent = (a != b) & _grazes(dots(before[b], points[a]), dots(after[b], points[a]))
            pairs.append((np.minimum(a, b) * self.count + np.maximum(a, b))[is_tangent])
        return np.array(np.divmod(np.unique(np.concatenate(pairs)), self.count), dtype=np.int32)

    def _see(self, starts: Floats, ends: Floats) -> Bools:
        lines = shapely.linestrings(np.stack((starts, ends), axis=1))
        return np.asarray(~shapely.intersects(self._chart.core, lines))

    def _new_eye(self, lat: float, lon: float) -> tuple[Spot, Floats]:
        window, point = self._chart.window, direction([lat], [lon])
        flat = window.flat(point)
        afloat = self._chart.afloat(flat)
        if afloat is flat:
            return Spot(lat, lon, point[0]), flat[0]
        return Spot(lat, lon, window.directions(afloat)[0], is_moved=True), afloat[0]

    def _new_sight(self, lat: float, lon: float) -> Sight:
        eye = self._eye(lat, lon)[1]
        corners = np.flatnonzero(_grazes(*(lines @ (*eye, 1) for lines in self._edge_lines)))
        corners = corners[self._see(np.tile(eye, (len(corners), 1)), self._flat[corners])]
        ones = np.ones(len(corners))
        metres = ground_m(lat * ones, lon * ones, self.lat[corners], self.lon[corners])
        return Sight(corners, metres)

    def _new_tree(self, lat: float, lon: float) -> Tree:
        links, sight, start = self._links, self.sight(lat, lon), self.count
        data = np.append(links.data, sight.metres + TURN_COST_M)
        indices = np.append(links.indices, sight.corners).astype(np.int32)
        indptr = np.append(links.indptr, len(data)).astype(np.int32)
        graph = csr_array((data, indices, indptr), (start + 1, start + 1))
        metres, before = dijkstra(graph, indices=start, return_predecessors=True)
        earlier = np.where(before < 0, start, before)
        before = np.where(earlier == start, NO_CORNER, earlier)
        sides = np.vstack((self._chart.window.sides_reached(self._flat), np.zeros(4, dtype=bool)))
        while (earlier != start).any():  # each round looks twice as far back
            sides, earlier = sides | sides[earlier], earlier[earlier]
        return Tree(metres, before, sides)


def _grazes(left_of_before: Floats, left_of_after: Floats) -> Bools:
    """Whether a line from a point passes by a corner, and does not run into it."""
    lower = np.minimum(left_of_before, left_of_after)
    return (lower < INSET_DEG) & (np.maximum(left_of_before, left_of_after) > -INSET_DEG)


def _homogeneous(flat: Floats) -> Floats:
    return np.column_stack((flat, np.ones(len(flat))))
