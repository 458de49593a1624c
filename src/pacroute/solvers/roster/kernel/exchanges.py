"""Moves that ruin and recreate would rarely find. They may break rules, which `mend` restores."""

import math

from pacroute.solvers.annealing.compiling import compiled, pasted
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .edits import add, drop, may_eat, offer, open_trip
from .records import Lane, neighbour, way_m

_MOST_MOVED = 200
_TRIES = 10
_NEAR = 12


@pasted
def shove_in(lane: Lane, fruit: int) -> None:
    """Eat a fruit where its detour is short, whether or not there is time for it."""
    state, stops = lane.state, lane.stops
    if stops[fruit].trip != NOBODY:
        drop(lane, fruit)
    offer(lane, fruit)
    trip = lane.trips[lane.slots[below(state, state.trip_count)]]
    near = stops[neighbour(lane, fruit, below(state, min(_NEAR, state.neighbour_count)))]
    if near.trip != NOBODY:
        trip = lane.trips[near.trip]
    row, after = fruit * state.width, trip.start
    best_after, least_m = after, math.inf
    for _ in range(min(trip.size + 1, _MOST_MOVED)):
        stop = stops[after]
        detour_m = lane.to_m[row + stop.column] + lane.from_m[row + stop.next_column] - stop.leg_m
        detour_m *= 1 + uniform(state)
        is_timely = not state.has_windows or stop.head_done_s <= lane.fruits[fruit].latest_s
        if state.has_windows and stops[stop.next].tail_latest_s < lane.fruits[fruit].earliest_s:
            detour_m += 1e9
        if detour_m < least_m and is_timely:
            best_after, least_m = after, detour_m
        after = stop.next
        state.work += 4
    if may_eat(lane, stops[best_after], fruit):
        add(lane, fruit, best_after)


@pasted
def cross(lane: Lane) -> int:
    """Join two near fruits by reversing what lies between, or by trading the rest of their trips.

    Returns one of them, or NOBODY if no pair that was tried looks promising.
    """
    state, stops = lane.state, lane.stops
    for _ in range(_TRIES):
        first = lane.roll[below(state, state.eaten_count)]
        second = neighbour(lane, first, below(state, min(_NEAR, state.neighbour_count)))
        a, b = stops[first], stops[second]
        state.work += 12
        if b.trip == NOBODY or a.next == second or b.next == first:
            continue
        leeway_m = lane.P[13] * state.leg_m * uniform(state) + a.leg_m - way_m(lane, a, b)
        if a.trip != b.trip and uniform(state) < 0.5:
            before = stops[b.previous]
            if way_m(lane, before, stops[a.next]) - before.leg_m < leeway_m:
                _trade(lane, first, b.previous, 1)
                return first
        elif (
            way_m(lane, stops[min(a.next, b.next)], stops[max(a.next, b.next)]) - b.leg_m < leeway_m
        ):
            if a.trip == b.trip:
                _reverse(lane, first, second)
            else:
                _trade(lane, first, b.next, -1)
            return first
    return NOBODY


@pasted
def swap_trips(lane: Lane) -> None:
    """Give a trip's fruits to another trip, new or old, in return for its own; perhaps reversed."""
    state = lane.state
    start = lane.trips[lane.slots[below(state, state.trip_count)]].start
    other = lane.trips[lane.slots[below(state, state.trip_count)]]
    index = below(state, len(lane.workers))
    worker, other_start = lane.workers[index], other.start
    if worker.trip_count < worker.most_trips and uniform(state) < 0.3:
        after = (
            lane.slots[below(state, state.trip_count)]
            if other.worker != index
            else lane.stops[other_start].trip
        )
        if lane.trips[after].worker != index or (
            worker.end != NOBODY and after == worker.last_trip
        ):
            after = NOBODY
        other_start = open_trip(lane, index, after, worker.goal)
    if other_start == start:
        _reverse(lane, start, lane.stops[start + 1].previous)
    elif uniform(state) < 0.7:
        _trade(lane, start, other_start, 1)
    else:
        _trade(lane, start, other_start + 1, -1)


@compiled
def _reverse(lane: Lane, first: int, second: int) -> None:
    """Turn round the stretch after the earlier of two stops of a trip, up to the later."""
    stops, fruit_count = lane.stops, lane.state.fruit_count
    from_first, from_second = first, second
    for count in range(1, _MOST_MOVED):
        from_first, from_second = stops[from_first].next, stops[from_second].next
        if from_first == second or from_second == first:
            after = first if from_first == second else second
            _cut(lane, after, 1, 0, count)
            _paste(lane, 0, count, after, -1)
            return
        from_first = stops[from_first].previous if from_first >= fruit_count else from_first
        from_second = stops[from_second].previous if from_second >= fruit_count else from_second
        lane.state.work += 3


@compiled
def _trade(lane: Lane, first: int, second: int, direction: int) -> None:
    """The fruits after one stop change places with those after another, or else before it."""
    middle = _cut(lane, first, 1, 0, _MOST_MOVED)
    end = _cut(lane, second, direction, middle, _MOST_MOVED)
    _paste(lane, middle, end, first, 1)
    _paste(lane, 0, middle, second if direction > 0 else lane.stops[second].previous, direction)


@compiled
def _cut(lane: Lane, beside: int, direction: int, end: int, most: int) -> int:
    """Drop the fruits after or before a stop, and append them to `lane.legs`. Returns its end."""
    stop = lane.stops[beside]
    for _ in range(most):
        fruit = stop.next if direction > 0 else stop.previous
        if fruit >= lane.state.fruit_count:
            break
        drop(lane, fruit)
        lane.legs[end] = fruit
        end += 1
    return end


@compiled
def _paste(lane: Lane, begin: int, end: int, after: int, direction: int) -> None:
    """Eat these of `lane.legs` after a stop, forward or backward, where the worker may."""
    for entry in range(begin, end):
        fruit = lane.legs[entry]
        if may_eat(lane, lane.stops[after], fruit):
            add(lane, fruit, after)
            after = fruit if direction > 0 else after
        else:
            offer(lane, fruit)
