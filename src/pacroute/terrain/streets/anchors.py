"""Where places join the streets."""

from typing import NamedTuple

import numpy as np

from pacroute.terrain.streets.edges import EdgeIndex, Edges, Spots, courses
from pacroute.terrain.streets.network import SAME_SPOT_M

ON_STREET_M = 0.1
"""A place so near a street is on it, as one is that was typed with six decimals."""

AT_A_NODE = -1
_LEAST_EXACT_M = 5000.0  # a message gives the distance of a place beyond the longest spur
_SPOTS_AT_A_TIME = 5000

Spot = tuple[float, float]
Gates = tuple[tuple[int, float], ...]
"""One or two nodes, each with the metres between it and a place."""


class Anchor(NamedTuple):
    """A place, and the `foot` of its spur, `along_m` from the tail of an `edge`.

    A place on a street is its own foot. Ways leave by its `exits`, and arrive by its `entries`.
    """

    spot: Spot
    foot: Spot
    spur_m: float
    edge: int
    along_m: float
    exits: Gates
    entries: Gates

    def leads_along_edge_to(self, other: "Anchor") -> bool:
        """Whether the way to the other passes no node."""
        is_ahead = other.along_m > self.along_m - SAME_SPOT_M
        return self.edge == other.edge != AT_A_NODE and (is_ahead or len(self.exits) > 1)


def anchors_of(spots: Spots, edges: Edges, index: EdgeIndex, max_spur_m: float) -> list[Anchor]:
    """Each spot's, on the nearest edge."""
    parts = np.array_split(spots, 1 + len(spots) // _SPOTS_AT_A_TIME)
    exact_m = max(max_spur_m, _LEAST_EXACT_M)
    return [anchor for part in parts for anchor in _anchors(part, edges, index, exact_m)]


def _anchors(spots: Spots, edges: Edges, index: EdgeIndex, exact_m: float) -> list[Anchor]:
    _, edge, along_m, _ = index.nearest(spots, exact_m)
    at_tail, at_head = along_m < SAME_SPOT_M, along_m > edges.length_m[edge] - SAME_SPOT_M
    at_node = at_tail | at_head
    tails = np.where(at_head & ~at_tail, edges.heads[edge], edges.tails[edge])
    heads = np.where(at_node, tails, edges.heads[edge])
    feet = np.where(at_node[:, None], edges.nodes[tails], edges.spots_at(edge, along_m))
    is_on_street = (courses(spots, feet)[1] < ON_STREET_M) & ~at_node
    feet[is_on_street] = spots[is_on_street]
    spur_m = courses(spots, feet)[1]
    behind, ahead = (
        zip(nodes.tolist(), (spur_m + courses(feet, edges.nodes[nodes])[1]).tolist(), strict=True)
        for nodes in (tails, heads)
    )
    gate_counts = np.where(at_node | edges.is_one_way[edge], 1, 2).tolist()
    gates = [
        ((head, tail)[:count], (tail, head)[:count])
        for tail, head, count in zip(behind, ahead, gate_counts, strict=True)
    ]
    columns = spots, feet, spur_m, np.where(at_node, AT_A_NODE, edge), along_m
    return [
        Anchor(tuple(spot), tuple(foot), metres, on_edge, at_m, *own_gates)
        for spot, foot, metres, on_edge, at_m, own_gates in zip(
            *(column.tolist() for column in columns), gates, strict=True
        )
    ]
