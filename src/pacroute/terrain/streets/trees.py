"""Shortest ways from a place, searched only as far as somebody has asked."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Indices
from pacroute.terrain.streets.anchors import Gates

_MOST_NODES_KEPT = 8_000_000  # of 20 bytes each
_NODES_PER_TREE = 50  # what an empty tree takes
_USUAL_DETOUR = 2.0
_LEAST_REACH_M = 200.0
_SMALL_GRAPH_NODES = 2000  # searching all of it costs no more than the call


class Tree(NamedTuple):
    """The nodes within `reach_m` of a root, in rising order. The last stands for all others."""

    reach_m: float
    nodes: Indices
    metres: Floats
    parents: Indices

    def metres_to(self, nodes: Indices) -> Floats:
        """Infinite for those beyond its reach."""
        rows = self.nodes.searchsorted(nodes)
        return np.where(self.nodes[rows] == nodes, self.metres[rows], math.inf)

    def best_gate(self, gates: Gates) -> tuple[float, int]:
        """The metres to a place by the best of its gates, and that gate's node."""
        best = math.inf, -1
        for node, rest_m in gates:
            if self.nodes.item(row := self.nodes.searchsorted(node)) == node:
                best = min(best, (self.metres.item(row) + rest_m, node))
        return best

    def to_root(self, node: int) -> Iterator[int]:
        """The nodes from this one back to a gate of the root."""
        while node != self.nodes.item(-1):
            yield node
            node = self.parents.item(self.nodes.searchsorted(node))


class Forest:
    """The trees of one graph that were used last. Every node must be able to reach every other.

    SciPy starts at a node, so the graph gets one more, whose two arcs are bent to each root's
    gates. Where there is only one gate, the other arc leads to a last node, a dead end.
    """

    def __init__(self, graph: csr_array) -> None:
        self._root = root = graph.shape[0]
        arcs = np.append(graph.indices, (0, 1)), np.append(graph.indptr, [graph.nnz + 2] * 2)
        self._graph = csr_array(
            (np.append(graph.data, (1.0, 1.0)), *(part.astype(np.int32) for part in arcs)),
            shape=(root + 2, root + 2),
        )
        self._trees = OrderedDict[Gates, Tree]()
        self._nodes_kept = 0

    def trees(self, gates: Gates, straight_m: float) -> Iterator[Tree]:
        """Ever larger ones from a place's gates, for ways that are no shorter than `straight_m`.

        A way is the shortest if it is within the tree's reach.
        """
        reach_m = max(_USUAL_DETOUR * straight_m, _LEAST_REACH_M)
        tree = self._trees.get(gates)
        if tree is not None:
            self._trees.move_to_end(gates)
        while True:
            if tree is not None:
                yield tree
                reach_m = max(reach_m, 2 * tree.reach_m)
            tree = self._grown(gates, reach_m if self._root > _SMALL_GRAPH_NODES else math.inf)
            self._keep(gates, tree)

    def _grown(self, gates: Gates, reach_m: float) -> Tree:
        graph, root = self._graph, self._root
        graph.indices[-2:], graph.data[-2:] = zip(
            *sorted((*gates, (root + 1, 1.0)))[:2], strict=True
        )
        metres, parents = dijkstra(graph, indices=root, return_predecessors=True, limit=reach_m)
        nodes = np.flatnonzero(np.isfinite(metres[: root + 1]))
        return Tree(
            math.inf if len(nodes) > root else reach_m, nodes, metres[nodes], parents[nodes]
        )

    def _keep(self, gates: Gates, tree: Tree) -> None:
        self._nodes_kept += _size(tree) - _size(self._trees.get(gates))
        self._trees[gates] = tree
        while self._nodes_kept > _MOST_NODES_KEPT:
            self._nodes_kept -= _size(self._trees.popitem(last=False)[1])


def _size(tree: Tree | None) -> int:
    return 0 if tree is None else len(tree.nodes) + _NODES_PER_TREE
