"""A k-d tree from which points can be removed, which SciPy's cannot do."""

import math
from collections.abc import Sequence

import numpy as np

from pacroute.geometry.geodesic import Floats

ROOT = 1
_MOST_POINTS_IN_LEAF = 16


class KdTree:
    """A balanced tree in plain lists, which Python reads faster than arrays.

    Node n has the children 2n and 2n + 1; nodes from `first_leaf` on are leaves. For each node:
    `count` of points left, the box from `low` to `high`, and one `sample` point in that box.
    An inner node parts its points at `split` along `axis`.
    """

    def __init__(self, points: Floats) -> None:
        total = len(points)
        self.first_leaf = 1 << (max(total - 1, 0) // _MOST_POINTS_IN_LEAF).bit_length()
        self.points: list[tuple[float, ...]] = list(zip(*points.T.tolist(), strict=True))
        self.low: list[Sequence[float]] = [()]
        self.high: list[Sequence[float]] = [()]
        self.count, self.sample, self.axis, self.split = [0], [0], [0], [0.0]
        self.leaves: list[list[int]] = []
        self._leaf_of: list[int] = []
        if total:
            self._build(points)
        else:
            self.count.append(0)

    def _build(self, points: Floats) -> None:
        order = np.arange(len(points))
        for level in range(self.first_leaf.bit_length()):
            halves = np.arange((2 << level) + 1) * len(points) // (2 << level)
            starts, middles, counts = halves[:-1:2], halves[1::2], np.diff(halves[::2])
            node_of = np.repeat(np.arange(len(starts)), counts)
            low = np.minimum.reduceat(points[order], starts)
            high = np.maximum.reduceat(points[order], starts)
            axis = np.argmax(high - low, axis=1)
            order = order[np.lexsort((points[order, axis[node_of]], node_of))]
            self.low += low.tolist()
            self.high += high.tolist()
            self.count += counts.tolist()
            self.sample += order[middles].tolist()
            self.axis += axis.tolist()
            self.split += points[order[middles], axis].tolist()
        self.leaves = [leaf.tolist() for leaf in np.split(order, starts[1:])]
        self._leaf_of = node_of[np.argsort(order)].tolist()

    def remove(self, point: int) -> None:
        """Take a point out. Boxes keep their size."""
        leaf = self._leaf_of[point]
        self.leaves[leaf].remove(point)
        node, count = self.first_leaf + leaf, self.count
        while node:
            count[node] -= 1
            node >>= 1

    def box_distance(self, node: int, origin: Sequence[float]) -> float:
        """The straight distance from `origin` to a node's box."""
        return math.dist(origin, list(map(min, self.high[node], map(max, self.low[node], origin))))
