"""Exchanges that close a stretch of a route into a loop, and open it somewhere else."""

import math

from .chains import add_anchor, add_stretch, end_chain
from .compiling import compiled
from .cuts import CLOSE_NEIGHBOURS, FIRST_CUT_SLACK, LONG_LEG_TRIES, LONGEST_SCAN, join_m, leg_at
from .long_legs import is_long, long_leg_near
from .objective import price
from .records import NEIGHBOUR_COUNT, NOBODY, Lane


@compiled
def move_loop(lane: Lane, a: int, b: int) -> None:
    """Close the stretch between two legs into a loop, and splice it into any leg that it passes.

    This holds Or-opt, 3-opt and the double bridge, within a route and between two.
    """
    state, stops, milestones = lane.state, lane.stops, lane.milestones
    route, first, after = stops[a].route, stops[a].next, stops[b].next
    tour = lane.tours[route]
    shortcut_m = join_m(lane, a, after) - stops[a].leg_m - stops[b].leg_m
    if shortcut_m > state.allowance:
        return
    closing_m = join_m(lane, b, first)
    inner_m = milestones[b].walked_m - milestones[first].walked_m
    dwell_s = milestones[b].dwelt_s - milestones[a].dwelt_s
    relief = price(state, tour, shortcut_m - inner_m, -dwell_s)
    is_tight = shortcut_m + closing_m < state.allowance + FIRST_CUT_SLACK * state.temperature_m
    best_price, best_cut, best_leg, best_backward = state.allowance, NOBODY, NOBODY, False
    cut, head, cut_m = b, first, closing_m
    for _ in range(LONGEST_SCAN if is_tight else 1):
        for choice in range(2 * CLOSE_NEIGHBOURS):
            # Whichever end of the opened loop meets the neighbour fixes the direction.
            backward = choice % 2 == 1
            near = lane.neighbours[cut * NEIGHBOUR_COUNT + choice // 2]
            leg = leg_at(lane, near, not backward)
            if cut == b and choice >= 2 * CLOSE_NEIGHBOURS - 2 and is_long(lane, b):
                passing = long_leg_near(lane, b, LONG_LEG_TRIES)
                leg = leg if passing == NOBODY else passing
            target = stops[leg]
            is_own = target.route == route
            state.work += 4
            if is_own and milestones[a].rank <= milestones[leg].rank <= milestones[b].rank:
                continue
            added_m = closing_m - cut_m - target.leg_m
            added_m += join_m(lane, leg, cut if backward else head)
            added_m += join_m(lane, head if backward else cut, target.next)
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
        closing_m = join_m(lane, last, first)
        best_m, best_cut, best_backward = math.inf, last, False
        cut, head, cut_m = last, first, closing_m
        while True:
            forward_m = join_m(lane, tour.start, head) + join_m(lane, cut, tour.end) - cut_m
            backward_m = join_m(lane, tour.start, cut) + join_m(lane, head, tour.end) - cut_m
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
def _add_loop(lane: Lane, a: int, cut: int, b: int, backward: bool) -> None:
    """Add the loop of the anchors after `a` up to `b`, opened at the leg `cut`."""
    add_stretch(lane, a if backward else cut, cut if backward else b, backward)
    add_stretch(lane, cut if backward else a, b if backward else cut, backward)
