"""The shortest ways between anchors, on the ground."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.terrain.streets.anchors import AT_A_NODE, Anchor, Gates, Spot
from pacroute.terrain.streets.edges import Edges
from pacroute.terrain.streets.network import SAME_SPOT_M, directed_graph
from pacroute.terrain.streets.trees import Forest

_NO_LENGTH_M = 1e-6


class Ways:
    """places: those of the game, each of which has a spur of its own.
    goals: those that trips end at. One search back from each serves for all ways to it.
    """

    def __init__(self, edges: Edges, places: Set[Spot], goals: Set[Spot]) -> None:
        self._edges, self._places, self._goals = edges, places, goals

    @cached_property
    def _outward(self) -> Forest:
        return Forest(directed_graph(self._edges))

    @cached_property
    def _inward(self) -> Forest:
        if not self._edges.is_one_way.any():
            return self._outward
        return Forest(directed_graph(self._edges).T.tocsr())

    def lengths_m(self, start: Anchor, end: Anchor) -> tuple[float, float]:
        """The metres of the way, and of its last straight stretch."""
        way_m, backwards = self._way(start, end)
        last_corner = next(_corners(start, end, backwards), None)
        return way_m, way_m if last_corner is None else ground_m(last_corner, end.spot)

    def corners(self, start: Anchor, end: Anchor) -> list[Spot]:
        """Where the way bends, in order."""
        return list(_corners(start, end, self._way(start, end)[1]))[::-1]

    def matrix_m(self, starts: Sequence[Anchor], ends: Sequence[Anchor]) -> Floats:
        """It takes one search for each row or each column, whichever are fewer."""
        exits, entries = [start.exits for start in starts], [end.entries for end in ends]
        if len(starts) <= len(ends):
            metres = _through_nodes_m(self._outward, exits, entries, _farthest_m(starts, ends))
        else:
            metres = _through_nodes_m(self._inward, entries, exits, _farthest_m(ends, starts)).T
        columns_by_place = defaultdict(list)
        for column, end in enumerate(ends):
            columns_by_place[_edge_or_node(end)].append(column)
        for row, start in enumerate(starts):
            for column in columns_by_place[_edge_or_node(start)]:
                if (way := self._way_without_nodes(start, ends[column])) is not None:
                    metres[row, column] = _length_m(way)
        return metres

    def _way(self, start: Anchor, end: Anchor) -> tuple[float, Iterable[Spot]]:
        """Its metres, and its points from the last to the first, which are found on demand."""
        if (way := self._way_without_nodes(start, end)) is not None:
            return _length_m(way), way[::-1]
        is_to_goal = end.spot in self._goals
        forest = self._inward if is_to_goal else self._outward
        root, leaf = (end.entries, start.exits) if is_to_goal else (start.exits, end.entries)
        for tree in forest.trees(root, ground_m(start.spot, end.spot)):
            way_m, gate = tree.best_gate(leaf)
            if way_m <= tree.reach_m:
                break
        nodes = _reversed(tree.to_root(gate)) if is_to_goal else tree.to_root(gate)
        spots = self._edges.nodes
        passed = ((spots.item(node, 0), spots.item(node, 1)) for node in nodes)
        return way_m, chain([end.foot], passed, [start.foot])

    def _way_without_nodes(self, start: Anchor, end: Anchor) -> list[Spot] | None:
        if _edge_or_node(start) != _edge_or_node(end):
            return None
        if start.spot == end.spot or self._share_spur(start, end):
            return [start.spot, end.spot]
        if start.leads_along_edge_to(end):
            return [start.spot, start.foot, end.foot, end.spot]
        return None

    def _share_spur(self, a: Anchor, b: Anchor) -> bool:
        """Whether one is where a Pacman stopped short on the other's spur."""
        if a.spot in self._places and b.spot in self._places:
            return False
        return ground_m(a.foot, b.foot) < SAME_SPOT_M and (
            ground_m(a.spot, b.spot) < abs(a.spur_m - b.spur_m) + SAME_SPOT_M
        )


def ground_m(a: Spot, b: Spot) -> float:
    """The geodesic's length."""
    metres: float = WGS84.inv(a[1], a[0], b[1], b[0])[2]
    return metres


def _length_m(way: list[Spot]) -> float:
    return sum(ground_m(a, b) for a, b in pairwise(way))


def _reversed(nodes: Iterator[int]) -> Iterator[int]:
    """Unlike `reversed`, it does nothing until it is asked."""
    yield from reversed(list(nodes))


def _edge_or_node(anchor: Anchor) -> tuple[int, int]:
    return anchor.edge, anchor.exits[0][0] if anchor.edge == AT_A_NODE else 0


def _corners(start: Anchor, end: Anchor, backwards: Iterable[Spot]) -> Iterator[Spot]:
    """Without the points at which the way begins or ends, and without repeats."""
    last = end.spot
    for spot in backwards:
        if not (_is_same(spot, last) or _is_same(spot, start.spot)):
            yield (last := spot)


def _is_same(a: Spot, b: Spot) -> bool:
    return math.radians(math.dist(a, b)) * WGS84.a < _NO_LENGTH_M


def _farthest_m(roots: Sequence[Anchor], leaves: Sequence[Anchor]) -> list[float]:
    """From each root, no leaf is farther in a straight line."""
    own, others = (ground_ecef(*np.transpose([a.spot for a in side])) for side in (roots, leaves))
    to_corners = np.maximum(np.abs(own - others.min(axis=0)), np.abs(own - others.max(axis=0)))
    farthest_m: list[float] = np.linalg.norm(to_corners, axis=1).tolist()
    return farthest_m


def _through_nodes_m(
    forest: Forest, roots: list[Gates], leaves: list[Gates], farthest_m: list[float]
) -> Floats:
    gates = np.array([(own[0], own[-1]) for own in leaves])
    nodes, rest_m = gates[..., 0].astype(np.intp), gates[..., 1]
    metres = np.empty((len(roots), len(leaves)))
    for row, root, straight_m in zip(metres, roots, farthest_m, strict=True):
        for tree in forest.trees(root, straight_m):
            row[:] = (tree.metres_to(nodes) + rest_m).min(axis=1)
            if row.max() <= tree.reach_m:
                break
    return metres
