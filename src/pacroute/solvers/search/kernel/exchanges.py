"""Moves that cut legs and join the ends anew, however long the stretches between the cuts.

Each is priced from the milestones in constant time, and spelt out as chains only if that price
is within the allowance.
"""

from .chains import add_anchor, add_stretch, end_chain
from .chance import below, uniform
from .compiling import compiled, inlined
from .cuts import LONG_LEG_TRIES, join_m, leg_at
from .long_legs import long_leg_near
from .loops import move_loop
from .objective import price
from .records import NEIGHBOUR_COUNT, NOBODY, Lane
from .swaps import swap_stretches

_HOME_PARTNER_SHARE = 0.05
_LONG_LEG_SHARE = 0.1
_PARTNER_RANKS = 16
_RADIUS_CREDIT = 0.5  # radii that tightening is expected to win back


@compiled
def exchange(lane: Lane, site: int) -> None:
    """Propose the best of the moves that cut one leg at `site` and another nearby."""
    state, stops = lane.state, lane.stops
    state.work += 50
    partner, kind = NOBODY, uniform(state)
    if kind < _LONG_LEG_SHARE and state.long_leg_count > 0:
        if kind < _LONG_LEG_SHARE / 2:
            site = lane.long_legs[below(state, state.long_leg_count)]
        partner = long_leg_near(lane, site, LONG_LEG_TRIES)
    a = leg_at(lane, site, partner == NOBODY and uniform(state) < 0.5)
    if partner != NOBODY:
        b = partner
    else:
        b = leg_at(lane, _near_or_home(lane, site), uniform(state) < 0.5)
    if a == b:
        return
    if stops[a].route != stops[b].route:
        swap_stretches(lane, a, b)
        return
    if lane.milestones[a].rank > lane.milestones[b].rank:
        a, b = b, a
    if stops[a].next != b and not _reverse_stretch(lane, a, b):
        move_loop(lane, a, b)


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
    added_m = join_m(lane, a, b) + join_m(lane, first.next, second.next)
    added_m -= first.leg_m + second.leg_m + _RADIUS_CREDIT * lane.tours[first.route].radius_m
    if price(lane.state, lane.tours[first.route], added_m, 0.0) > lane.state.allowance:
        return False
    add_anchor(lane, a)
    add_stretch(lane, a, b, True)
    end_chain(lane, second.next)
    return True
