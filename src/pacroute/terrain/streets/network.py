"""From lines to the edges that count: joined, snapped, open, and all of one piece."""

from dataclasses import replace
from functools import cache, partial
from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from pacroute.errors import PacrouteError, note
from pacroute.model.arrays import Bools, Indices
from pacroute.model.streets import Streets
from pacroute.services import length
from pacroute.settings.table import named
from pacroute.terrain.streets.edges import EdgeIndex, Edges, Feet, least_of_each

SAME_SPOT_M = 1e-3
_STEPS_PER_DEG = 1e9  # vertices that differ only in their last digits are one
_NEAR_IN_SNAPS = 3  # an end that gets to a line within so many is joined to it already
_ENDS_AT_A_TIME = 2000


def joined_edges(streets: Streets) -> Edges:
    """The lines' edges, which meet at shared vertices and where an end snaps to a line."""
    lon = np.where(streets.lon == -180, 180, streets.lon)
    keys = np.round(streets.lat * _STEPS_PER_DEG) + 1j * np.round(lon * _STEPS_PER_DEG)
    _, firsts, node_of = np.unique(keys, return_index=True, return_inverse=True)
    steps = np.flatnonzero((np.diff(streets.line_of) == 0) & (np.diff(node_of) != 0))
    line_of = streets.line_of[steps]
    nodes = np.column_stack((streets.lat[firsts], streets.lon[firsts]))
    edges = Edges(nodes, node_of[steps], node_of[steps + 1], streets.is_one_way[line_of])
    if streets.snap_m and len(edges):
        edges = _with_links(edges, _snaps(edges, line_of, streets))
    return _without_repeats(edges)


def _snaps(edges: Edges, line_of: Indices, streets: Streets) -> Feet:
    """The foot of each line's end, as a node, on every line within reach that it does not meet."""
    firsts = np.flatnonzero(np.diff(line_of, prepend=-1))
    lasts = np.append(firsts[1:], len(edges)) - 1
    ends = np.unique((edges.tails[firsts], edges.heads[lasts]))
    if streets.credit:  # an extract cuts its streets into lines wherever a tag changes
        ends = ends[np.bincount(np.append(edges.tails, edges.heads))[ends] == 1]
    index, found, neighbours = EdgeIndex(edges), [], _Neighbours(edges)
    for some in np.array_split(ends, 1 + len(ends) // _ENDS_AT_A_TIME):
        feet = index.within(edges.nodes[some], streets.snap_m)
        feet = feet._replace(spot=some[feet.spot])
        feet = feet.only(~neighbours.are_near(feet, _NEAR_IN_SNAPS * streets.snap_m))
        pairs = feet.spot * (line_of[-1] + 1) + line_of[feet.edge]
        found.append(feet.only(least_of_each(pairs, feet.away_m)))
    return Feet(*map(np.concatenate, zip(*found, strict=True)))


class _Neighbours:
    """The lines as they are drawn, either way."""

    def __init__(self, edges: Edges) -> None:
        self._edges = edges
        two_way = replace(edges, is_one_way=np.zeros(len(edges), bool))
        self._graph = directed_graph(_without_repeats(two_way))

    def are_near(self, feet: Feet, most_m: float) -> Bools:
        """Which feet their ends get to in a short way. A link there could undo a one-way street."""
        edges, from_end = self._edges, cache(partial(self._within, most_m))
        sides = edges.tails[feet.edge].tolist(), edges.heads[feet.edge].tolist()
        to_tail_m, to_head_m = (
            [
                from_end(end).get(node, np.inf)
                for end, node in zip(feet.spot.tolist(), side, strict=True)
            ]
            for side in sides
        )
        rest_m = edges.length_m[feet.edge] - feet.along_m
        return np.asarray(np.minimum(to_tail_m + feet.along_m, to_head_m + rest_m) <= most_m)

    def _within(self, most_m: float, start: int) -> dict[int, float]:
        """SciPy's search would fill an array as long as the whole network for each end."""
        graph, found, queue = self._graph, dict[int, float](), [(0.0, start)]
        while queue and queue[0][0] <= most_m:
            metres, node = heappop(queue)
            if node not in found:
                found[node], row = metres, slice(*graph.indptr[node : node + 2])
                for step in zip(
                    (graph.data[row] + metres).tolist(), graph.indices[row].tolist(), strict=True
                ):
                    heappush(queue, step)
        return found


def _with_links(edges: Edges, feet: Feet) -> Edges:
    """Split the edges at the feet, and link each to its end, both ways."""
    feet = feet.only(np.lexsort((feet.along_m, feet.edge)))
    at_tail = feet.along_m < SAME_SPOT_M
    is_inner = ~at_tail & (feet.along_m < edges.length_m[feet.edge] - SAME_SPOT_M)
    joints = np.where(at_tail, edges.tails[feet.edge], edges.heads[feet.edge])
    inner = feet.only(is_inner)
    is_new = np.diff(inner.edge, prepend=-1) != 0
    is_new |= np.diff(inner.along_m, prepend=0) >= SAME_SPOT_M
    joints[is_inner] = len(edges.nodes) + np.cumsum(is_new) - 1

    cuts = inner.only(is_new)
    new_nodes = len(edges.nodes) + np.arange(len(cuts.edge))
    is_first, is_last = np.diff(cuts.edge, prepend=-1) != 0, np.diff(cuts.edge, append=-1) != 0
    heads = edges.heads.copy()
    heads[cuts.edge[is_first]] = new_nodes[is_first]
    return replace(edges, heads=heads).plus(
        edges.spots_at(cuts.edge, cuts.along_m),
        np.append(new_nodes, feet.spot),
        np.append(np.where(is_last, edges.heads[cuts.edge], new_nodes + 1), joints),
        np.append(edges.is_one_way[cuts.edge], np.zeros(len(joints), bool)),
    )


def _without_repeats(edges: Edges) -> Edges:
    """One edge between two nodes, which leads each way that any of them did."""
    edges = edges.only(edges.tails != edges.heads)
    low, high = np.sort((edges.tails, edges.heads), axis=0)
    _, firsts, which = np.unique(low * len(edges.nodes) + high, True, True)
    leads_back = ~edges.is_one_way | (edges.tails != edges.tails[firsts][which])
    return replace(edges.only(firsts), is_one_way=np.bincount(which, leads_back) == 0)


def directed_graph(edges: Edges) -> csr_array:
    """The metres from each node, by row, to its neighbours."""
    back = ~edges.is_one_way
    rows = np.append(edges.tails, edges.heads[back]).astype(np.int32)
    columns = np.append(edges.heads, edges.tails[back]).astype(np.int32)
    metres = np.append(edges.length_m, edges.length_m[back])
    return csr_array((metres, (rows, columns)), shape=(len(edges.nodes),) * 2)


def largest_piece(edges: Edges, streets: Streets) -> Edges:
    """The longest network in which every place can reach every other."""
    _, piece_of = connected_components(directed_graph(edges), connection="strong")
    pieces = piece_of[edges.tails]
    is_inside = pieces == piece_of[edges.heads]
    if not is_inside.any():
        message = (
            "No street is left on which one can go and come back. Check the one-way streets, "
            f"{named('zones')} and {named('within')}, or join the lines with {named('snap')}."
        )
        raise PacrouteError("no-streets", message, streets.file)
    is_kept = is_inside & (pieces == np.bincount(pieces, edges.length_m * is_inside).argmax())
    if not is_kept.all():
        lost_m, all_m = edges.length_m[~is_kept].sum(), edges.length_m.sum()
        advice = (
            f"{length(lost_m)} of {length(all_m)} of streets are left out, as no way leads both "
            "there and back from the largest piece."
        )
        if not streets.credit:
            advice += f" Where lines nearly meet, {named('snap')} joins them."
        note(advice, streets.file)
    used, ends = np.unique((edges.tails[is_kept], edges.heads[is_kept]), return_inverse=True)
    tails, heads = ends.reshape(2, -1)
    return Edges(edges.nodes[used], tails, heads, edges.is_one_way[is_kept])
