"""Take a few strings of anchors out of the routes near one fruit.

After Christiaens and Vanden Berghe's slack induction by string removals.
"""

from .chance import below, uniform
from .compiling import compiled, pasted
from .links import drop_anchor, link, note_fresh
from .long_legs import long_leg_near
from .records import NEIGHBOUR_COUNT, NOBODY, Lane
from .space import point_of, span_m

_MOST_STRINGS = 4
_LONGEST_STRING = 20
_ONE_A_ROUTE_SHARE = 0.3  # of the ruins take at most one string from each route
_LONG_LEG_TRIES = 8
_MOST_SORTED = 40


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


@pasted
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


@pasted
def _offer_far_legs(lane: Lane, seed: int) -> None:
    """Offer some legs to which no neighbour leads: long ones, and those of an empty route."""
    tour = lane.tours[below(lane.state, len(lane.tours))]
    note_fresh(lane, tour.start)
    note_fresh(lane, lane.stops[tour.end].previous)
    passing = long_leg_near(lane, seed, _LONG_LEG_TRIES)
    if passing != NOBODY:
        note_fresh(lane, passing)


@pasted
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
