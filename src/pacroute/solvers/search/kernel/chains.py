"""Rewire whole stretches of routes.

A move spells out its result as chains of anchors. Each chain runs from an anchor that stays where
it is to another such anchor, and everything between them joins their route in that order.
"""

from .compiling import compiled, inlined
from .journal import charge, edit
from .links import drop_riders, link, note_fresh
from .objective import cost_with
from .records import NOBODY, Lane
from .space import move_to, point_of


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
