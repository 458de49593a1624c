"""What zones and bounds leave of the streets."""

from dataclasses import replace

import numpy as np
import shapely

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Bools, Indices
from pacroute.model.game import Game
from pacroute.model.obstacles import Obstacles, bounds_of
from pacroute.terrain.streets.edges import Edges, Spots, courses, moved
from pacroute.terrain.zones import zoned_ground
from pacroute.terrain.zones.ground import GroundWithZones

_LEAST_M_PER_DEG = 110_000
_MARGIN = 1.1  # a clearance's corners stand out a little
_STUB_PRECISION_M = 0.25
_SAMPLES_OF_AN_EDGE = 100
_LEGS_AT_A_TIME = 100_000


def closures_of(game: Game, clearance_m: float) -> "Closures | None":
    """Those of the game, if it has zones or bounds."""
    ground = zoned_ground(game, clearance_m)
    return Closures(ground, game.obstacles, clearance_m) if ground and game.obstacles else None


class Closures:
    """The zoned ground's verdicts, asked for only where a leg comes near the rim of a polygon."""

    def __init__(self, ground: GroundWithZones, obstacles: Obstacles, clearance_m: float) -> None:
        self.ground, self._clearance_m = ground, clearance_m
        rims = [each.shape.boundary for each in (*obstacles.outlines(), *bounds_of(obstacles))]
        self._rims = shapely.multilinestrings(shapely.get_parts(rims))
        shapely.prepare(self._rims)

    def are_open(self, starts: Spots, ends: Spots) -> Bools:
        """Which legs no zone, bound or clearance touches."""
        is_open = ~(self._holds(starts) | self._holds(ends))
        for rows in np.array_split(np.flatnonzero(is_open), 1 + len(starts) // _LEGS_AT_A_TIME):
            reach_m = courses(starts[rows], ends[rows])[1] / 2 + self._clearance_m
            rows = rows[self._near_rim(starts[rows], reach_m) | self._near_rim(ends[rows], reach_m)]
            on_ground = (np.pad(spots[rows], ((0, 0), (0, 1))) for spots in (starts, ends))
            is_open[rows] = self.ground.are_clear(*on_ground)
        return is_open

    def open_parts(self, edges: Edges) -> Edges:
        """Of an edge that is closed somewhere, each stretch that is open is left."""
        is_open = self.are_open(edges.nodes[edges.tails], edges.nodes[edges.heads])
        closed = edges.only(~is_open & ~edges.is_one_way)
        crossed, middles = self._inner_stretches(closed)
        inner = len(edges.nodes) + np.arange(len(middles))
        edges = replace(edges, nodes=np.vstack((edges.nodes, middles)))
        roots = np.concatenate((closed.tails, closed.heads, inner, inner))
        aims = np.concatenate(
            (closed.heads, closed.tails, closed.tails[crossed], closed.heads[crossed])
        )
        is_outside = ~self._holds(edges.nodes[roots])
        roots, aims = roots[is_outside], aims[is_outside]
        tips, stub_m = self._farthest_open(edges.nodes[roots], edges.nodes[aims])
        roots, tips = roots[stub_m > 0], tips[stub_m > 0]
        new_nodes = len(edges.nodes) + np.arange(len(tips))
        return edges.only(is_open).plus(tips, roots, new_nodes, np.zeros(len(tips), bool))

    def _inner_stretches(self, closed: Edges) -> tuple[Indices, Spots]:
        """For each open stretch that is closed on both sides, its edge and a spot in it."""
        ends = closed.nodes[np.column_stack((closed.tails, closed.heads))]
        crossing = np.flatnonzero(
            shapely.intersects(self._rims, shapely.linestrings(ends[..., ::-1]))
        )
        along_m = closed.length_m[crossing, None] * np.linspace(0, 1, _SAMPLES_OF_AN_EDGE)
        spots = closed.spots_at(np.repeat(crossing, _SAMPLES_OF_AN_EDGE), along_m.ravel())
        is_free = ~self._holds(spots).reshape(along_m.shape)
        is_closed_later = np.logical_or.accumulate(~is_free[:, ::-1], axis=1)[:, ::-1]
        rows, samples = np.nonzero(~is_free[:, :-1] & (is_free & is_closed_later)[:, 1:])
        return crossing[rows], spots[rows * _SAMPLES_OF_AN_EDGE + samples + 1]

    def _farthest_open(self, starts: Spots, aims: Spots) -> tuple[Spots, Floats]:
        """By bisection, and then a step back, so that rounding puts nobody inside."""
        azimuth_deg, closed_m = courses(starts, aims)
        open_m = np.zeros(len(starts))
        while len(rows := np.flatnonzero(closed_m - open_m > _STUB_PRECISION_M)):
            half_m = (open_m[rows] + closed_m[rows]) / 2
            is_open = self.are_open(starts[rows], moved(starts[rows], azimuth_deg[rows], half_m))
            open_m[rows[is_open]], closed_m[rows[~is_open]] = half_m[is_open], half_m[~is_open]
        open_m = np.maximum(open_m - _STUB_PRECISION_M, 0)
        return moved(starts, azimuth_deg, open_m), open_m

    def _holds(self, spots: Spots) -> Bools:
        return self.ground.holds(spots[:, 0], spots[:, 1])

    def _near_rim(self, spots: Spots, reach_m: Floats) -> Bools:
        lat, lon = spots.T
        reach_deg = _MARGIN * reach_m / _LEAST_M_PER_DEG
        reach_deg /= np.cos(np.radians(np.minimum(np.abs(lat) + reach_deg, 90)))
        is_near = shapely.dwithin(self._rims, shapely.points(lon, lat), reach_deg)
        return np.asarray(is_near | (np.abs(lon) + reach_deg >= 180))
