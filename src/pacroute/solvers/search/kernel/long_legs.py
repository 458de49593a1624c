"""Legs that run beyond their anchor's neighbours, such as those between clusters or from home.

Moves find other legs through the neighbours of a fruit, and would hardly ever find these.
"""

import math

from .chance import below
from .compiling import compiled, inlined
from .records import NOBODY, Lane
from .space import point_of, span_m


@inlined
def is_long(lane: Lane, leg: int) -> bool:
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
