"""The edits that every move is made of. They work in place, and the journal can undo them.

A move that rewires whole stretches spells out its result as chains of anchors. Each chain runs from
an anchor that stays where it is to another such anchor, and all between them joins their route.
"""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY, below

from .objective import cost_with
from .records import FRESH_LIMIT, Lane, Stop
from .space import move_to, point_of, span_m
from .ways import way_m


@inlined
def edit(lane: Lane, index: int) -> Stop:
    """A stop that may be changed."""
    stop = lane.stops[index]
    if not stop.is_saved:
        lane.journal[lane.state.journal_size] = stop
        lane.state.journal_size += 1
        stop.is_saved = True
    return stop


@inlined
def charge(lane: Lane, route: int, added_m: float, added_s: float) -> None:
    """Add metres and seconds of dwell to a route's totals."""
    state, tour = lane.state, lane.tours[route]
    if not tour.is_saved:
        tour.saved_length_m = tour.length_m
        tour.saved_dwell_s = tour.dwell_s
        tour.saved_cost = tour.cost
        tour.is_saved = True
        lane.changed_tours[state.changed_tour_count] = route
        state.changed_tour_count += 1
    tour.cost = cost_with(state, tour, added_m, added_s)
    tour.length_m += added_m
    tour.dwell_s += added_s


@inlined
def cost_change(lane: Lane) -> float:
    """By how much the move in hand has raised the cost so far."""
    change = 0.0
    for entry in range(lane.state.changed_tour_count):
        tour = lane.tours[lane.changed_tours[entry]]
        change += tour.cost - tour.saved_cost
    return change


@compiled
def close_move(lane: Lane, keep: bool) -> None:
    """Keep or undo the move in hand."""
    state = lane.state
    for entry in range(state.journal_size):
        saved = lane.journal[entry]
        if keep:
            lane.stops[saved.index].is_saved = False
        else:
            lane.stops[saved.index] = saved
    for entry in range(state.changed_tour_count):
        tour = lane.tours[lane.changed_tours[entry]]
        tour.is_saved = False
        if not keep:
            tour.length_m = tour.saved_length_m
            tour.dwell_s = tour.saved_dwell_s
            tour.cost = tour.saved_cost
    state.work += 100 + 20 * state.journal_size
    state.journal_size = state.changed_tour_count = 0
    state.pool_head = state.pool_size = state.gap_count = state.fresh_count = 0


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


@compiled
def measure(lane: Lane, route: int) -> None:
    """Renew a route's milestones, and with them its totals, in which rounding errors gather."""
    stops, tour = lane.stops, lane.tours[route]
    anchor, rank, walked_m, dwelt_s = tour.start, 0, 0.0, 0.0
    while True:
        dwelt_s += lane.sites[anchor].dwell_s
        rider = stops[anchor].rider if lane.state.has_dwell else NOBODY
        while rider != NOBODY:
            dwelt_s += lane.sites[rider].dwell_s
            rider = stops[rider].rider
        milestone = lane.milestones[anchor]
        milestone.rank, milestone.walked_m, milestone.dwelt_s = rank, walked_m, dwelt_s
        if anchor == tour.end:
            break
        rank += 1
        walked_m += stops[anchor].leg_m
        anchor = stops[anchor].next
    tour.length_m, tour.dwell_s = walked_m, dwelt_s
    tour.cost = cost_with(lane.state, tour, 0.0, 0.0)
    lane.state.work += 5 * rank


@inlined
def add_anchor(lane: Lane, anchor: int) -> None:
    lane.legs[lane.state.chain_size] = anchor
    lane.state.chain_size += 1


@compiled
def add_stretch(lane: Lane, after: int, last: int, backward: bool) -> None:
    """Add the anchors that follow `after`, up to and including `last`."""
    if backward:
        while last != after:
            add_anchor(lane, last)
            last = lane.stops[last].previous
    else:
        while after != last:
            after = lane.stops[after].next
            add_anchor(lane, after)


@inlined
def end_chain(lane: Lane, anchor: int) -> None:
    add_anchor(lane, anchor)
    add_anchor(lane, NOBODY)


@compiled
def rewire(lane: Lane) -> None:
    """Begin the move that the chains spell out."""
    state, stops = lane.state, lane.stops
    for entry in range(1, state.chain_size):
        first, second = lane.legs[entry - 1], lane.legs[entry]
        if first == NOBODY or second == NOBODY:
            continue
        if stops[second].route != stops[first].route:
            _hand_over(lane, second, stops[first].route)
        link(lane, first, second)
        begins_chain = entry == 1 or lane.legs[entry - 2] == NOBODY
        if begins_chain or lane.legs[entry + 1] == NOBODY:
            note_fresh(lane, first)
    state.work += 20 * state.chain_size
    state.chain_size, state.gap_count = 0, state.fresh_count


@inlined
def _hand_over(lane: Lane, fruit: int, route: int) -> None:
    stop, dwell_s = edit(lane, fruit), lane.sites[fruit].dwell_s
    drop_riders(lane, fruit)
    charge(lane, stop.route, -stop.leg_m, -dwell_s)
    charge(lane, route, 0.0, dwell_s)
    if lane.tours[route].radius_m < lane.tours[stop.route].radius_m:
        move_to(stop, point_of(lane.sites[fruit]))
    stop.route, stop.leg_m = route, 0.0


@inlined
def is_long(lane: Lane, leg: int) -> bool:
    """Whether it runs beyond its anchor's neighbours, through which moves find all other legs."""
    return lane.stops[leg].leg_m > lane.sites[leg].neighbourhood_m


@compiled
def list_long_legs(lane: Lane) -> None:
    """Renew the list. It may go stale between renewals, which only wastes a try."""
    count = 0
    for index in range(len(lane.stops)):
        if is_long(lane, index):
            lane.long_legs[count] = index
            count += 1
    lane.state.long_leg_count = count
    lane.state.work += len(lane.stops)


@compiled
def long_leg_near(lane: Lane, site: int, tries: int) -> int:
    """Of a few random long legs, the one with the least detour to a site; or NOBODY."""
    state, stops, target = lane.state, lane.stops, point_of(lane.sites[site])
    best_leg, best_m = NOBODY, math.inf
    for _ in range(min(tries, state.long_leg_count)):
        leg = lane.long_legs[below(state, state.long_leg_count)]
        a = stops[leg]
        detour_m = span_m(point_of(a), target) + span_m(target, point_of(stops[a.next])) - a.leg_m
        if detour_m < best_m and a.host == leg and site not in (a.index, a.next):
            best_leg, best_m = leg, detour_m
        state.work += 8
    return best_leg
