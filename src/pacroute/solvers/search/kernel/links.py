"""The edits that every move is made of."""

from .compiling import compiled, inlined
from .journal import charge, edit
from .records import FRESH_LIMIT, NOBODY, Lane
from .ways import way_m


@inlined
def pool_slot(lane: Lane, place: int) -> int:
    """Where in the ring the pool's so-manieth fruit lies."""
    slot = lane.state.pool_head + place
    return slot if slot < len(lane.pool) else slot - len(lane.pool)


@inlined
def _send_to_pool(lane: Lane, fruit: int, former_host: int) -> None:
    stop = edit(lane, fruit)
    stop.host, stop.former_host, stop.rider, stop.leg_m = NOBODY, former_host, NOBODY, 0.0
    lane.pool[pool_slot(lane, lane.state.pool_size)] = fruit
    lane.state.pool_size += 1


@compiled
def drop_riders(lane: Lane, leg: int) -> None:
    """Send a leg's riders to the pool."""
    anchor = edit(lane, leg)
    rider, dwell_s = anchor.rider, 0.0
    anchor.rider = NOBODY
    while rider != NOBODY:
        following = lane.stops[rider].rider
        dwell_s += lane.sites[rider].dwell_s
        _send_to_pool(lane, rider, leg)
        rider = following
    charge(lane, anchor.route, 0.0, -dwell_s)


@inlined
def drop_anchor(lane: Lane, fruit: int) -> None:
    """Send an anchor and its riders to the pool. The caller links the anchors on either side."""
    stop = lane.stops[fruit]
    charge(lane, stop.route, -stop.leg_m, -lane.sites[fruit].dwell_s)
    if stop.rider != NOBODY:
        drop_riders(lane, fruit)
    _send_to_pool(lane, fruit, NOBODY)


@inlined
def link(lane: Lane, first: int, second: int) -> None:
    """Make a leg between two anchors, in place of the one that began at the first."""
    a, b = edit(lane, first), edit(lane, second)
    if a.rider != NOBODY:
        drop_riders(lane, first)
    length_m = way_m(lane, a, b)
    charge(lane, a.route, length_m - a.leg_m, 0.0)
    a.next, b.previous, a.leg_m = second, first, length_m


@inlined
def note_fresh(lane: Lane, leg: int) -> None:
    """Offer a leg to the fruits in the pool, whose neighbours may know nothing of it."""
    if lane.state.fresh_count < FRESH_LIMIT:
        lane.fresh[lane.state.fresh_count] = leg
        lane.state.fresh_count += 1
