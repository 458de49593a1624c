"""Take a few strings of anchors out of the routes near one fruit, and give each its cheapest place.

After Christiaens and Vanden Berghe's slack induction by string removals.
"""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .objective import price
from .records import NEIGHBOUR_COUNT, Lane
from .routes import (
    charge,
    cost_change,
    drop_anchor,
    edit,
    link,
    long_leg_near,
    note_fresh,
    pool_slot,
)
from .space import move_to, passing_point, point_of, span_m
from .ways import visit

_MOST_STRINGS = 4
_LONGEST_STRING = 20
_ONE_A_ROUTE_SHARE = 0.3  # of the ruins take at most one string from each route
_FAR_LEG_TRIES = 8
_MOST_SORTED = 40

_WANTED_LEGS = 10
_BLINK_ODDS = 100  # one candidate in so many is overlooked, for variety


@compiled
def ruin(lane: Lane, seed: int) -> None:
    """Fill the pool with the fruits of strings that pass near `seed`."""
    state, stops = lane.state, lane.stops
    strings = 1 + below(state, _MOST_STRINGS)
    longest = 1 + below(state, _LONGEST_STRING)
    one_a_route = uniform(state) < _ONE_A_ROUTE_SHARE
    for rank in range(-1, NEIGHBOUR_COUNT):
        site = seed if rank < 0 else lane.neighbours[seed * NEIGHBOUR_COUNT + rank]
        anchor = stops[site].host
        if anchor == NOBODY or stops[anchor].is_saved:
            continue
        if one_a_route and lane.tours[stops[anchor].route].is_saved:
            continue
        _remove_string(lane, anchor, 1 + below(state, longest))
        strings -= 1
        if strings == 0:
            break
    _offer_far_legs(lane, seed)
    state.gap_count = state.fresh_count
    _order_pool(lane, seed)


@compiled
def _remove_string(lane: Lane, anchor: int, size: int) -> None:
    stops, fruit_count = lane.stops, lane.state.fruit_count
    before = stops[anchor].previous
    for _ in range(below(lane.state, size)):
        if before < fruit_count:
            before = stops[before].previous
    after = stops[before].next
    for _ in range(size):
        if after < fruit_count:
            drop_anchor(lane, after)
            after = stops[after].next
    link(lane, before, after)
    note_fresh(lane, before)


@compiled
def _offer_far_legs(lane: Lane, seed: int) -> None:
    """Offer some legs to which no neighbour leads: long ones, and those of an empty route."""
    tour = lane.tours[below(lane.state, len(lane.tours))]
    note_fresh(lane, tour.start)
    note_fresh(lane, lane.stops[tour.end].previous)
    passing = long_leg_near(lane, seed, _FAR_LEG_TRIES)
    if passing != NOBODY:
        note_fresh(lane, passing)


@compiled
def _order_pool(lane: Lane, seed: int) -> None:
    """Shuffle the pool, and at times sort it by the distance from the seed or from a home."""
    state, pool = lane.state, lane.pool
    for place in range(1, state.pool_size):
        other = below(state, place + 1)
        pool[place], pool[other] = pool[other], pool[place]
    if uniform(state) < 0.5 or state.pool_size > _MOST_SORTED:
        return
    home = lane.tours[lane.stops[seed].route].start
    origin = point_of(lane.sites[seed if uniform(state) < 0.5 else home])
    sign = -1.0 if uniform(state) < 0.7 else 1.0
    for place in range(state.pool_size):
        fruit = pool[place]
        key = sign * span_m(origin, point_of(lane.sites[fruit]))
        lane.sort_keys[fruit] = key
        while place > 0 and lane.sort_keys[pool[place - 1]] > key:
            pool[place] = pool[place - 1]
            place -= 1
        pool[place] = fruit
    state.work += 25 * state.pool_size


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


@compiled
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


@compiled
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


@compiled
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
