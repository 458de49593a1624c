"""Moves that cut legs and join the ends anew, however long the stretches between the cuts.

Each is priced from the milestones in constant time, and spelt out as chains only if that price
is within the allowance.
"""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .objective import price
from .records import NEIGHBOUR_COUNT, Lane
from .routes import add_anchor, add_stretch, end_chain, is_long, long_leg_near
from .ways import way_m

_HOME_PARTNER_SHARE = 0.05
_LONG_LEG_SHARE = 0.1
_PARTNER_RANKS = 16
_RADIUS_CREDIT = 0.5  # radii that tightening is expected to win back

_CLOSE_NEIGHBOURS = 5  # tried for a second cut, at each anchor of a scan
_LONGEST_SCAN = 200
_LONG_LEG_TRIES = 4
_FIRST_CUT_SLACK = 2.0  # temperatures that a second cut is expected to win back


@compiled
def exchange(lane: Lane, site: int) -> None:
    """Propose the best of the moves that cut one leg at `site` and another nearby."""
    state, stops = lane.state, lane.stops
    state.work += 50
    partner, kind = NOBODY, uniform(state)
    if kind < _LONG_LEG_SHARE and state.long_leg_count > 0:
        if kind < _LONG_LEG_SHARE / 2:
            site = lane.long_legs[below(state, state.long_leg_count)]
        partner = long_leg_near(lane, site, _LONG_LEG_TRIES)
    a = _leg_at(lane, site, partner == NOBODY and uniform(state) < 0.5)
    if partner != NOBODY:
        b = partner
    else:
        b = _leg_at(lane, _near_or_home(lane, site), uniform(state) < 0.5)
    if a == b:
        return
    if stops[a].route != stops[b].route:
        _swap_stretches(lane, a, b)
        return
    if lane.milestones[a].rank > lane.milestones[b].rank:
        a, b = b, a
    if stops[a].next != b and not _reverse_stretch(lane, a, b):
        _move_loop(lane, a, b)


@inlined
def _near_or_home(lane: Lane, site: int) -> int:
    state = lane.state
    if uniform(state) < _HOME_PARTNER_SHARE:
        return state.fruit_count + below(state, 2 * len(lane.tours))
    return lane.neighbours[site * NEIGHBOUR_COUNT + int(uniform(state) ** 2 * _PARTNER_RANKS)]


@inlined
def _reverse_stretch(lane: Lane, a: int, b: int) -> bool:
    """2-opt: walk the stretch between two legs backward. Tells whether it was worth trying."""
    first, second = lane.stops[a], lane.stops[b]
    added_m = _join_m(lane, a, b) + _join_m(lane, first.next, second.next)
    added_m -= first.leg_m + second.leg_m + _RADIUS_CREDIT * lane.tours[first.route].radius_m
    if price(lane.state, lane.tours[first.route], added_m, 0.0) > lane.state.allowance:
        return False
    add_anchor(lane, a)
    add_stretch(lane, a, b, True)
    end_chain(lane, second.next)
    return True


@compiled
def _swap_stretches(lane: Lane, a: int, b: int) -> None:
    """Two routes meet at legs `a` and `b`: swap what lies between here and another meeting.

    The other meeting may be at their ends, which swaps heads or tails.
    """
    state, stops = lane.state, lane.stops
    one, other = lane.tours[stops[a].route], lane.tours[stops[b].route]
    crossed_m = _join_m(lane, a, stops[b].next) + _join_m(lane, b, stops[a].next)
    turned_m = _join_m(lane, a, b) + _join_m(lane, stops[a].next, stops[b].next)
    added_m = min(crossed_m, turned_m) - stops[a].leg_m - stops[b].leg_m
    if added_m > state.allowance + _FIRST_CUT_SLACK * state.temperature_m:
        return
    best_price, best_c, best_d = state.allowance, NOBODY, NOBODY
    for c in (one.start, stops[one.end].previous):
        for d in (other.start, stops[other.end].previous):
            offer = _swap_price(lane, a, c, b, d)
            if offer < best_price:
                best_price, best_c, best_d = offer, c, d
    forward, c = uniform(state) < 0.5, a
    for _ in range(_LONGEST_SCAN):
        for rank in range(_CLOSE_NEIGHBOURS):
            near = lane.neighbours[c * NEIGHBOUR_COUNT + rank]
            if stops[near].route == stops[b].route:
                d = _leg_at(lane, near, uniform(state) < 0.5)
                offer = _swap_price(lane, a, c, b, d)
                if offer < best_price:
                    best_price, best_c, best_d = offer, c, d
        if is_long(lane, c) and is_long(lane, b):
            for attempt in range(_LONG_LEG_TRIES):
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
        new_m = _join_m(lane, a, after)
    else:
        forward_m = _join_m(lane, a, first) + _join_m(lane, d, after)
        backward_m = _join_m(lane, a, d) + _join_m(lane, first, after)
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


@compiled
def _move_loop(lane: Lane, a: int, b: int) -> None:
    """Close the stretch between two legs into a loop, and splice it into any leg that it passes.

    This holds Or-opt, 3-opt and the double bridge, within a route and between two.
    """
    state, stops, milestones = lane.state, lane.stops, lane.milestones
    route, first, after = stops[a].route, stops[a].next, stops[b].next
    tour = lane.tours[route]
    shortcut_m = _join_m(lane, a, after) - stops[a].leg_m - stops[b].leg_m
    if shortcut_m > state.allowance:
        return
    closing_m = _join_m(lane, b, first)
    inner_m = milestones[b].walked_m - milestones[first].walked_m
    dwell_s = milestones[b].dwelt_s - milestones[a].dwelt_s
    relief = price(state, tour, shortcut_m - inner_m, -dwell_s)
    is_tight = shortcut_m + closing_m < state.allowance + _FIRST_CUT_SLACK * state.temperature_m
    best_price, best_cut, best_leg, best_backward = state.allowance, NOBODY, NOBODY, False
    cut, head, cut_m = b, first, closing_m
    for _ in range(_LONGEST_SCAN if is_tight else 1):
        for choice in range(2 * _CLOSE_NEIGHBOURS):
            # Whichever end of the opened loop meets the neighbour fixes the direction.
            backward = choice % 2 == 1
            near = lane.neighbours[cut * NEIGHBOUR_COUNT + choice // 2]
            leg = _leg_at(lane, near, not backward)
            if cut == b and choice >= 2 * _CLOSE_NEIGHBOURS - 2 and is_long(lane, b):
                passing = long_leg_near(lane, b, _LONG_LEG_TRIES)
                leg = leg if passing == NOBODY else passing
            target = stops[leg]
            is_own = target.route == route
            state.work += 4
            if is_own and milestones[a].rank <= milestones[leg].rank <= milestones[b].rank:
                continue
            added_m = closing_m - cut_m - target.leg_m
            added_m += _join_m(lane, leg, cut if backward else head)
            added_m += _join_m(lane, head if backward else cut, target.next)
            if is_own:
                offer = price(state, tour, shortcut_m + added_m, 0.0)
            else:
                offer = relief + price(state, lane.tours[target.route], inner_m + added_m, dwell_s)
            if offer < best_price:
                best_price, best_cut, best_leg, best_backward = offer, cut, leg, backward
        if head == b:
            break
        cut, head, cut_m = head, stops[head].next, stops[head].leg_m
    if best_leg != NOBODY:
        add_anchor(lane, a)
        end_chain(lane, after)
        add_anchor(lane, best_leg)
        _add_loop(lane, a, best_cut, b, best_backward)
        end_chain(lane, stops[best_leg].next)


@compiled
def _add_loop(lane: Lane, a: int, cut: int, b: int, backward: bool) -> None:
    """Add the loop of the anchors after `a` up to `b`, opened at the leg `cut`."""
    add_stretch(lane, a if backward else cut, cut if backward else b, backward)
    add_stretch(lane, cut if backward else a, b if backward else cut, backward)


@compiled
def trade_routes(lane: Lane, one: int, other: int) -> None:
    """Let two Pacmans swap all their fruit, or one enter its own round at another place."""
    offer = _adopt(lane, one, other)
    if one != other:
        offer += _adopt(lane, other, one)
    if not (offer < lane.state.allowance and abs(offer) > 1e-9):
        lane.state.chain_size = 0


@compiled
def _adopt(lane: Lane, taker: int, giver: int) -> float:
    """Chain one route's fruit, as a loop opened at the best leg, to another's home; the price."""
    stops, tour, given = lane.stops, lane.tours[taker], lane.tours[giver]
    first, last = stops[given.start].next, stops[given.end].previous
    length_m = 0.0
    add_anchor(lane, tour.start)
    if first != given.end:
        closing_m = _join_m(lane, last, first)
        best_m, best_cut, best_backward = math.inf, last, False
        cut, head, cut_m = last, first, closing_m
        while True:
            forward_m = _join_m(lane, tour.start, head) + _join_m(lane, cut, tour.end) - cut_m
            backward_m = _join_m(lane, tour.start, cut) + _join_m(lane, head, tour.end) - cut_m
            if min(forward_m, backward_m) < best_m:
                best_m, best_cut = min(forward_m, backward_m), cut
                best_backward = backward_m < forward_m
            if head == last:
                break
            cut, head, cut_m = head, stops[head].next, stops[head].leg_m
        _add_loop(lane, given.start, best_cut, last, best_backward)
        inner_m = lane.milestones[last].walked_m - lane.milestones[first].walked_m
        length_m = inner_m + closing_m + best_m
    end_chain(lane, tour.end)
    return price(lane.state, tour, length_m - tour.length_m, given.dwell_s - tour.dwell_s)


@compiled
def _join_m(lane: Lane, a: int, b: int) -> float:
    """The length of a leg between two anchors."""
    lane.state.work += 8
    return way_m(lane, lane.stops[a], lane.stops[b])


@inlined
def _leg_at(lane: Lane, site: int, incoming: bool) -> int:
    """The leg that leaves or reaches a site; for a home, the only one that there is."""
    anchor = lane.stops[lane.stops[site].host]
    return anchor.previous if incoming or anchor.next == anchor.index else anchor.index
