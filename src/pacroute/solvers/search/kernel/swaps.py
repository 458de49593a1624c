"""Exchanges in which two routes swap a stretch each."""

import math

from .chains import add_anchor, add_stretch, end_chain
from .chance import uniform
from .compiling import compiled, inlined
from .cuts import CLOSE_NEIGHBOURS, FIRST_CUT_SLACK, LONG_LEG_TRIES, LONGEST_SCAN, join_m, leg_at
from .long_legs import is_long, long_leg_near
from .objective import price
from .records import NEIGHBOUR_COUNT, NOBODY, Lane


@compiled
def swap_stretches(lane: Lane, a: int, b: int) -> None:
    """Two routes meet at legs `a` and `b`: swap what lies between here and another meeting.

    The other meeting may be at their ends, which swaps heads or tails.
    """
    state, stops = lane.state, lane.stops
    one, other = lane.tours[stops[a].route], lane.tours[stops[b].route]
    crossed_m = join_m(lane, a, stops[b].next) + join_m(lane, b, stops[a].next)
    turned_m = join_m(lane, a, b) + join_m(lane, stops[a].next, stops[b].next)
    added_m = min(crossed_m, turned_m) - stops[a].leg_m - stops[b].leg_m
    if added_m > state.allowance + FIRST_CUT_SLACK * state.temperature_m:
        return
    best_price, best_c, best_d = state.allowance, NOBODY, NOBODY
    for c in (one.start, stops[one.end].previous):
        for d in (other.start, stops[other.end].previous):
            offer = _swap_price(lane, a, c, b, d)
            if offer < best_price:
                best_price, best_c, best_d = offer, c, d
    forward, c = uniform(state) < 0.5, a
    for _ in range(LONGEST_SCAN):
        for rank in range(CLOSE_NEIGHBOURS):
            near = lane.neighbours[c * NEIGHBOUR_COUNT + rank]
            if stops[near].route == stops[b].route:
                d = leg_at(lane, near, uniform(state) < 0.5)
                offer = _swap_price(lane, a, c, b, d)
                if offer < best_price:
                    best_price, best_c, best_d = offer, c, d
        if is_long(lane, c) and is_long(lane, b):
            for attempt in range(LONG_LEG_TRIES):
                d = b if attempt == 0 else long_leg_near(lane, c, 2)
                if d != NOBODY and stops[d].route == stops[b].route:
                    offer = _swap_price(lane, a, c, b, d)
                    if offer < best_price:
                        best_price, best_c, best_d = offer, c, d
        state.work += 15
        if c == (stops[one.end].previous if forward else one.start):
            break
        c = stops[c].next if forward else stops[c].previous
    if best_c != NOBODY:
        a, c = _in_order(lane, a, best_c)
        b, d = _in_order(lane, b, best_d)
        _add_refilled(lane, a, c, b, d)
        _add_refilled(lane, b, d, a, c)


@inlined
def _in_order(lane: Lane, a: int, b: int) -> tuple[int, int]:
    return (a, b) if lane.milestones[a].rank <= lane.milestones[b].rank else (b, a)


@compiled
def _swap_price(lane: Lane, a: int, c: int, b: int, d: int) -> float:
    if a == c and b == d:
        return math.inf
    a, c = _in_order(lane, a, c)
    b, d = _in_order(lane, b, d)
    return _refill(lane, a, c, b, d)[0] + _refill(lane, b, d, a, c)[0]


@compiled
def _refill(lane: Lane, a: int, c: int, b: int, d: int) -> tuple[float, bool]:
    """The price of putting the stretch from leg `b` to leg `d` in place of that from `a` to `c`.

    Also tells whether the stretch fits better backward.
    """
    stops, miles = lane.stops, lane.milestones
    after, first = stops[c].next, stops[b].next
    backward = False
    if b == d:
        new_m = join_m(lane, a, after)
    else:
        forward_m = join_m(lane, a, first) + join_m(lane, d, after)
        backward_m = join_m(lane, a, d) + join_m(lane, first, after)
        backward = backward_m < forward_m
        new_m = min(forward_m, backward_m) + miles[d].walked_m - miles[first].walked_m
    added_m = new_m - (miles[after].walked_m - miles[a].walked_m)
    added_s = miles[d].dwelt_s - miles[b].dwelt_s - (miles[c].dwelt_s - miles[a].dwelt_s)
    return price(lane.state, lane.tours[stops[a].route], added_m, added_s), backward


@compiled
def _add_refilled(lane: Lane, a: int, c: int, b: int, d: int) -> None:
    add_anchor(lane, a)
    add_stretch(lane, b, d, _refill(lane, a, c, b, d)[1])
    end_chain(lane, lane.stops[c].next)
