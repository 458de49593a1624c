"""Geodesic edges between nodes, and which of them are near a place."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.model.arrays import Bools, Indices

Spots = Floats
"""A row of latitude and longitude for each of many."""

_PIECE_M = 50.0
_MOST_EXTRA_PIECES = 1_000_000


def courses(starts: Spots, ends: Spots) -> tuple[Floats, Floats]:
    """The azimuth in degrees and the metres from each start to its end."""
    azimuth_deg, _, metres = WGS84.inv(*_for_pyproj(*starts.T[::-1], *ends.T[::-1]))
    return np.asarray(azimuth_deg), np.asarray(metres)


def moved(starts: Spots, azimuth_deg: Floats, metres: Floats) -> Spots:
    """Where each course leads."""
    lon, lat, _ = WGS84.fwd(*_for_pyproj(*starts.T[::-1], azimuth_deg, metres))
    return np.where(metres[:, None] == 0, starts, np.column_stack((lat, lon)))


def _for_pyproj(*columns: Floats) -> list[Any]:
    """It takes an array of one for a scalar, but not a list."""
    return [column.tolist() if len(column) == 1 else column for column in columns]


def least_of_each(groups: Indices, values: Floats) -> Indices:
    """The row with the least value in each group, in the order of the groups."""
    order = np.lexsort((values, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


class Feet(NamedTuple):
    """Pairs of a spot and an edge: how far along the edge its nearest point is, and how near."""

    spot: Indices
    edge: Indices
    along_m: Floats
    away_m: Floats

    def only(self, rows: Indices | Bools) -> "Feet":
        """Some of the pairs."""
        return Feet(self.spot[rows], self.edge[rows], self.along_m[rows], self.away_m[rows])


@dataclass(frozen=True, eq=False)
class Edges:
    """Each leads from its tail to its head, and back unless it is one way."""

    nodes: Spots
    tails: Indices
    heads: Indices
    is_one_way: Bools

    def __len__(self) -> int:
        return len(self.tails)

    @cached_property
    def _courses(self) -> tuple[Floats, Floats]:
        return courses(self.nodes[self.tails], self.nodes[self.heads])

    @property
    def length_m(self) -> Floats:
        """Of each edge."""
        return self._courses[1]

    def spots_at(self, edges: Indices, along_m: Floats) -> Spots:
        """The points so far from the tails of these edges."""
        return moved(self.nodes[self.tails[edges]], self._courses[0][edges], along_m)

    def only(self, rows: Indices | Bools) -> "Edges":
        """Some of the edges, among the same nodes."""
        return replace(
            self, tails=self.tails[rows], heads=self.heads[rows], is_one_way=self.is_one_way[rows]
        )

    def plus(self, nodes: Spots, tails: Indices, heads: Indices, is_one_way: Bools) -> "Edges":
        """With more edges, and more nodes, which are numbered on from these."""
        return Edges(
            np.vstack((self.nodes, nodes)),
            np.append(self.tails, tails),
            np.append(self.heads, heads),
            np.append(self.is_one_way, is_one_way),
        )


class EdgeIndex:
    """Edges in pieces so short that their chords will do, in a tree of Earth-centred points."""

    def __init__(self, edges: Edges) -> None:
        piece_m = max(_PIECE_M, edges.length_m.sum() / _MOST_EXTRA_PIECES)
        counts = np.maximum(1, np.ceil(edges.length_m / piece_m)).astype(np.intp)
        self._edge_of = np.repeat(np.arange(len(edges)), counts)
        ranks = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[self._edge_of]
        self._length_m = (edges.length_m / counts)[self._edge_of]
        self._along_m = ranks * self._length_m
        self._half_m = float(self._length_m.max()) / 2

        nodes, inner = ground_ecef(*edges.nodes.T), np.flatnonzero(ranks)
        starts, ends = nodes[edges.tails[self._edge_of]], nodes[edges.heads[self._edge_of]]
        cuts = edges.spots_at(self._edge_of[inner], self._along_m[inner])
        starts[inner] = ends[inner - 1] = ground_ecef(*cuts.T)
        self._starts, self._chords = starts, ends - starts
        self._tree = KDTree((starts + ends) / 2, balanced_tree=False)

    def nearest(self, spots: Spots, exact_within_m: float) -> Feet:
        """For each spot in turn, its foot on the nearest edge; from farther off, on a near one."""
        points = ground_ecef(*spots.T)
        middle_m, pieces = self._tree.query(points)
        near = np.flatnonzero(middle_m <= exact_within_m + self._half_m)
        rows, rivals = self._pieces_within(points[near], middle_m[near])
        rows, pieces = np.append(near[rows], np.arange(len(points))), np.append(rivals, pieces)
        feet = self._feet(points, rows, pieces)
        return feet.only(least_of_each(feet.spot, feet.away_m))

    def within(self, spots: Spots, reach_m: float) -> Feet:
        """Each spot's foot on every edge within reach."""
        points = ground_ecef(*spots.T)
        feet = self._feet(points, *self._pieces_within(points, reach_m))
        feet = feet.only(feet.away_m <= reach_m)
        return feet.only(least_of_each(feet.spot * len(self._edge_of) + feet.edge, feet.away_m))

    def _pieces_within(self, points: Floats, reach_m: Floats | float) -> tuple[Indices, Indices]:
        """Pairs of a point and a piece that may come so near it."""
        found = self._tree.query_ball_point(points, reach_m + self._half_m, return_sorted=True)
        rows = np.repeat(np.arange(len(points)), np.fromiter(map(len, found), np.intp))
        return rows, np.fromiter(chain.from_iterable(found), np.intp)

    def _feet(self, points: Floats, rows: Indices, pieces: Indices) -> Feet:
        offsets, chords = points[rows] - self._starts[pieces], self._chords[pieces]
        squares = np.maximum((chords * chords).sum(axis=1), np.finfo(float).eps)
        shares = np.clip((offsets * chords).sum(axis=1) / squares, 0, 1)
        away_m = np.linalg.norm(offsets - shares[:, None] * chords, axis=1)
        along_m = self._along_m[pieces] + shares * self._length_m[pieces]
        return Feet(rows, self._edge_of[pieces], along_m, away_m)
