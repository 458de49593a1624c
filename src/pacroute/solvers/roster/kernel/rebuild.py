"""Ruin and recreate, after Christiaens and Vanden Berghe's SISR, with fruits that may be left."""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .edits import drop, is_pooled, offer
from .insertion import cheapest_opening, take
from .records import Fruit, Lane, State, Trip, neighbour, way_m
from .schedule import retime

_LONGEST_STRING = 8
_USUAL_RUIN = 11  # fruits
_SAME_TRIP_CHANCE = 0.25  # to take another string from a trip
_SPARING_CHANCE = 0.4
_NEIGHBOURS_OFFERED = 7
_STRANGERS_OFFERED = 3
_FAR_CLUMP_CHANCE = 0.3
_BY_APPEAL_CHANCE = 0.95  # while some fruits must be left


@compiled
def ruin(lane: Lane, seed: int) -> None:
    """Drop a few strings of fruit near the seed, mostly each from another trip."""
    state, ruined, count = lane.state, lane.legs, 0
    longest = min(_LONGEST_STRING, state.eaten_count / max(1, state.trip_count) + 1)
    wanted = 1 + int(uniform(state) * (4 * _USUAL_RUIN / (1 + longest) - 1))
    for rank in range(-1, state.neighbour_count):
        fruit = seed if rank < 0 else neighbour(lane, seed, rank)
        slot = lane.stops[fruit].trip
        if slot == NOBODY:
            continue
        is_new = True
        for earlier in range(count):
            is_new &= ruined[earlier] != slot
        if is_new or uniform(state) < _SAME_TRIP_CHANCE:
            _drop_string(lane, fruit, 1 + int(uniform(state) * min(longest, lane.trips[slot].size)))
            ruined[count] = slot
            count += 1
            if count >= wanted:
                break


@compiled
def _drop_string(lane: Lane, fruit: int, length: int) -> None:
    """Drop so many fruits around this one. At times some in the middle are spared."""
    state, stops = lane.state, lane.stops
    spared = 1 + below(state, length) if length > 1 and uniform(state) < _SPARING_CHANCE else 0
    first_spared = 1 + below(state, length - 1)
    for _ in range(below(state, length + spared)):
        if stops[fruit].previous < state.fruit_count:
            fruit = stops[fruit].previous
    for step in range(length + spared):
        if fruit >= state.fruit_count:
            break
        if not first_spared <= step < first_spared + spared:
            drop(lane, fruit)
            offer(lane, fruit)
        fruit = stops[fruit].next


@compiled
def mend(lane: Lane) -> bool:
    """Drop fruits until the rules hold, sparing those just shoved in. False if they never do."""
    while True:
        slot = retime(lane)
        if slot == NOBODY:
            return True
        while slot != NOBODY and lane.trips[slot].size == 0:
            slot = lane.trips[slot].previous
        if slot == NOBODY:
            return False
        fruit = _culprit(lane, lane.trips[slot])
        drop(lane, fruit)
        offer(lane, fruit)


@compiled
def _culprit(lane: Lane, trip: Trip) -> int:
    """A fruit that is late or just before it, or else one that takes much for what it gives."""
    state, stops = lane.state, lane.stops
    culprit = fruit = stops[trip.start].next
    most = -math.inf
    for _ in range(trip.size):
        stop = stops[fruit]
        before = stops[stop.previous]
        if state.has_windows and stop.head_latest_s < trip.ready_s:
            is_spared = is_pooled(lane, stop) or not (
                is_pooled(lane, before) or uniform(state) < 0.5
            )
            return stop.previous if is_spared and stop.previous < state.fruit_count else fruit
        detour_m = before.leg_m + stop.leg_m - way_m(lane, before, stops[stop.next])
        taken_s = detour_m * trip.pace_s_per_m + lane.fruits[fruit].dwell_s
        blame = taken_s / lane.fruits[fruit].appeal * (0.7 + uniform(state))
        if blame > most and not is_pooled(lane, stop):
            culprit, most = fruit, blame
        fruit = stop.next
    state.work += 6 * trip.size
    return culprit


@compiled
def offer_left_fruits(lane: Lane, seed: int) -> None:
    """Add to the pool some that are left: near the seed, near those in the pool, and anywhere."""
    state = lane.state
    left_count = state.fruit_count - state.eaten_count
    if left_count <= state.pool_size:
        return
    if lane.stops[seed].trip == NOBODY:
        offer(lane, seed)
    if uniform(state) < _FAR_CLUMP_CHANCE:
        offer(lane, lane.roll[state.eaten_count + below(state, left_count)])
    for entry in range(state.pool_size):
        for rank in range(min(_NEIGHBOURS_OFFERED, state.neighbour_count)):
            near = neighbour(lane, lane.pool[entry], rank)
            if lane.stops[near].trip == NOBODY:
                offer(lane, near)
        state.work += 10
    for _ in range(_STRANGERS_OFFERED):
        offer(lane, lane.roll[state.eaten_count + below(state, left_count)])


@compiled
def recreate(lane: Lane, least_worth: int, most_cost: float) -> bool:
    """Place the pool's fruits one by one. Gives up if that worth is out of reach, or too dear."""
    state = lane.state
    reachable = state.worth + _sort_pool(lane)
    for entry in range(state.pool_size):
        fruit = lane.pool[entry]
        if lane.stops[fruit].trip != NOBODY:
            continue
        opening = cheapest_opening(lane, fruit)
        if opening.cost < math.inf:
            take(lane, fruit, opening)
            if retime(lane) != NOBODY:
                return False
        else:
            reachable -= lane.fruits[fruit].worth
        if reachable < least_worth or (reachable == least_worth and state.cost > most_cost):
            return False
    return True


@compiled
def _sort_pool(lane: Lane) -> int:
    """Put the pool in one of several orders. Returns the worth of those in it that are left."""
    state, pool, keys, worth = lane.state, lane.pool, lane.sort_keys, 0
    must_choose = not state.is_hurrying or state.eaten_count + state.pool_size < state.fruit_count
    is_by_appeal, order = must_choose and uniform(state) < _BY_APPEAL_CHANCE, uniform(state)
    for entry in range(state.pool_size):
        index = pool[entry]
        fruit = lane.fruits[index]
        worth += fruit.worth * (lane.stops[index].trip == NOBODY)
        key = -fruit.appeal * (1.5 + uniform(state)) if is_by_appeal else _key(state, fruit, order)
        while entry and keys[entry - 1] > key:
            keys[entry], pool[entry] = keys[entry - 1], pool[entry - 1]
            entry -= 1
        keys[entry], pool[entry] = key, index
    state.work += 15 * state.pool_size
    return worth


@inlined
def _key(state: State, fruit: Fruit, order: float) -> float:
    """At random; or the far, the near, the heavy, or those with a short window first."""
    if order < 0.5:
        return uniform(state)
    if order < 0.8:
        return -fruit.home_m if order < 0.7 else fruit.home_m
    if order < 0.9:
        return 1e-9 * uniform(state) - fruit.load
    return min(fruit.latest_s - fruit.earliest_s, 1e9) + uniform(state)
