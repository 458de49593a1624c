"""Give each fruit in the pool its cheapest place."""

import math

from .chance import below
from .compiling import compiled, inlined, pasted
from .journal import charge, cost_change, edit
from .links import link, note_fresh, pool_slot
from .objective import price
from .records import NEIGHBOUR_COUNT, NOBODY, Lane
from .space import move_to, passing_point, point_of, span_m
from .ways import visit

_WANTED_LEGS = 10
_BLINK_ODDS = 100  # one candidate in so many is overlooked, for variety


@compiled
def recreate(lane: Lane, limit: float) -> bool:
    """Empty the pool. Gives up, and says so, once the move has cost more than `limit`."""
    state = lane.state
    while state.pool_size > 0:
        fruit = lane.pool[state.pool_head]
        state.pool_head = pool_slot(lane, 1)
        state.pool_size -= 1
        if state.has_radius and not state.has_zones and _ride_again(lane, fruit):
            continue
        leg = _cheapest_leg(lane, fruit, _gather_legs(lane, fruit))
        if leg == NOBODY:
            return False
        _insert(lane, fruit, leg)
        if cost_change(lane) > limit:
            return False
    return True


@pasted
def _ride_again(lane: Lane, fruit: int) -> bool:
    """The quick way for a rider: a leg next to its former one usually still passes it."""
    stops, former = lane.stops, lane.stops[fruit].former_host
    if former == NOBODY or (lane.state.has_dwell and len(lane.tours) > 1):
        return False
    if stops[former].host == NOBODY:
        former = stops[former].previous
    leg = stops[former].host
    if leg == NOBODY:
        return False
    for candidate in (stops[leg].index, stops[leg].next, stops[leg].previous):
        a, b = stops[candidate], stops[stops[candidate].next]
        end = point_of(a if b.is_open_end else b)
        touch, miss_m = passing_point(point_of(a), point_of(lane.sites[fruit]), end)
        lane.state.work += 25
        if miss_m <= lane.tours[a.route].radius_m and a.next != candidate:
            move_to(stops[fruit], touch)
            _board(lane, fruit, candidate)
            return True
    return False


@inlined
def _gather_legs(lane: Lane, fruit: int) -> int:
    """List the legs worth trying for a fruit in `lane.legs`, and count them."""
    state, stops = lane.state, lane.stops
    state.scan += 1
    count = 0
    for rank in range(NEIGHBOUR_COUNT):
        anchor = stops[lane.neighbours[fruit * NEIGHBOUR_COUNT + rank]].host
        if anchor != NOBODY:
            count = _add_leg(lane, count, anchor)
            count = _add_leg(lane, count, stops[anchor].previous)
            if count >= _WANTED_LEGS:
                break
    for entry in range(state.gap_count if count >= _WANTED_LEGS else state.fresh_count):
        anchor = stops[lane.fresh[entry]].host
        if anchor != NOBODY:
            count = _add_leg(lane, count, anchor)
    state.work += 60 + 10 * count
    return count


@inlined
def _add_leg(lane: Lane, count: int, leg: int) -> int:
    lane.legs[count] = leg
    is_new = (lane.scanned[leg] != lane.state.scan) & (lane.stops[leg].next != leg)
    lane.scanned[leg] = lane.state.scan
    return count + is_new


@pasted
def _cheapest_leg(lane: Lane, fruit: int, count: int) -> int:
    state, stops = lane.state, lane.stops
    centre, dwell_s = point_of(lane.sites[fruit]), lane.sites[fruit].dwell_s
    overlooked = below(state, _BLINK_ODDS)
    best_leg, best_price = NOBODY, math.inf
    for entry in range(count):
        leg = lane.legs[entry]
        a = stops[leg]
        b, tour = stops[a.next], lane.tours[a.route]
        through_m = span_m(point_of(a), centre)
        if not b.is_open_end:
            through_m += span_m(centre, point_of(b))
        # No touch point saves more than the radius each way, which rules most legs out cheaply.
        offer = price(state, tour, through_m - 2 * tour.radius_m - a.leg_m, dwell_s)
        if (tour.radius_m > 0 or state.has_zones) and offer < best_price:
            through_m, _ = visit(lane, a, stops[fruit], b, tour.radius_m)
            offer = price(state, tour, through_m - a.leg_m, dwell_s)
        if offer < best_price and entry != overlooked:
            best_leg, best_price = leg, offer
    return best_leg


@pasted
def _insert(lane: Lane, fruit: int, leg: int) -> None:
    a, stop = lane.stops[leg], lane.stops[fruit]
    after, radius_m = a.next, lane.tours[a.route].radius_m
    if radius_m == 0:
        move_to(stop, point_of(lane.sites[fruit]))
    elif visit(lane, a, stop, lane.stops[after], radius_m)[1]:
        _board(lane, fruit, leg)
        return
    stop.host, stop.route = fruit, a.route
    charge(lane, a.route, 0.0, lane.sites[fruit].dwell_s)
    link(lane, leg, fruit)
    link(lane, fruit, after)
    note_fresh(lane, fruit)


@inlined
def _board(lane: Lane, fruit: int, leg: int) -> None:
    anchor, stop = edit(lane, leg), lane.stops[fruit]
    stop.host, stop.route, stop.rider = leg, anchor.route, anchor.rider
    anchor.rider = fruit
    charge(lane, anchor.route, 0.0, lane.sites[fruit].dwell_s)
    lane.state.work += 20
