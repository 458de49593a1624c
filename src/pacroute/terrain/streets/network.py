"""From lines to the edges that count: joined, snapped, open, and all of one piece."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from pacroute.errors import PacrouteError, note
from pacroute.model.streets import Streets
from pacroute.services import length
from pacroute.settings.table import named
from pacroute.terrain.streets.edges import EdgeIndex, Edges, Feet, Indices, least_of_each

SAME_SPOT_M = 1e-3
_STEPS_PER_DEG = 1e9  # vertices that differ only in their last digits are one
_LOOP_IN_SNAPS = 3  # a line that comes back to its own end must have been so far away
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
        edges = _with_links(edges, _snaps(edges, line_of, streets.snap_m))
    return _without_repeats(edges)


def _snaps(edges: Edges, line_of: Indices, snap_m: float) -> Feet:
    """The foot of each line's end, as a node, on every line within reach."""
    firsts = np.flatnonzero(np.diff(line_of, prepend=-1))
    lasts = np.append(firsts[1:], len(edges)) - 1
    ends = np.append(edges.tails[firsts], edges.heads[lasts])
    own_line = line_of[np.append(firsts, lasts)]
    odometer_m = np.append(0, np.cumsum(edges.length_m))
    end_at_m = odometer_m[np.append(firsts, lasts + 1)]
    index, found = EdgeIndex(edges), []
    for some in np.array_split(np.arange(len(ends)), 1 + len(ends) // _ENDS_AT_A_TIME):
        feet = index.within(edges.nodes[ends[some]], snap_m)
        feet = feet._replace(spot=some[feet.spot])
        apart_m = np.abs(odometer_m[feet.edge] + feet.along_m - end_at_m[feet.spot])
        is_own = line_of[feet.edge] == own_line[feet.spot]
        feet = feet.only(~is_own | (apart_m > _LOOP_IN_SNAPS * snap_m))
        pairs = feet.spot * (line_of[-1] + 1) + line_of[feet.edge]
        feet = feet.only(least_of_each(pairs, feet.away_m))
        found.append(feet._replace(spot=ends[feet.spot]))
    return Feet(*map(np.concatenate, zip(*found, strict=True)))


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


def largest_piece(edges: Edges, file: str | None) -> Edges:
    """The longest network in which every place can reach every other."""
    _, piece_of = connected_components(directed_graph(edges), connection="strong")
    pieces = piece_of[edges.tails]
    is_inside = pieces == piece_of[edges.heads]
    if not is_inside.any():
        message = (
            "No street is left on which one can go and come back. Check the one-way streets, "
            f"{named('zones')} and {named('within')}, or join the lines with {named('snap')}."
        )
        raise PacrouteError("no-streets", message, file)
    is_kept = is_inside & (pieces == np.bincount(pieces, edges.length_m * is_inside).argmax())
    if not is_kept.all():
        lost_m, all_m = edges.length_m[~is_kept].sum(), edges.length_m.sum()
        advice = (
            f"{length(lost_m)} of {length(all_m)} of streets are left out, as no way leads both "
            f"there and back from the largest piece. Where lines nearly meet, {named('snap')} "
            "joins them."
        )
        note(advice, file)
    used, ends = np.unique((edges.tails[is_kept], edges.heads[is_kept]), return_inverse=True)
    tails, heads = ends.reshape(2, -1)
    return Edges(edges.nodes[used], tails, heads, edges.is_one_way[is_kept])
