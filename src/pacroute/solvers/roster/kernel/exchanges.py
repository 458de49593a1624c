"""Moves that ruin and recreate would rarely find. They may break rules, which `mend` restores."""

import math

from pacroute.solvers.annealing.compiling import compiled
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .edits import add, drop, may_eat, offer, open_trip
from .insertion import list_legs
from .records import Lane, neighbour, way_m, wide
from .schedule import is_final

_MOST_MOVED = 200
_TRIES = 10
_NEAR = 12
_MOST_SHOVED = 10
_DETOUR_NOISE = 2
_LEEWAY = 0.3  # in usual legs: by so much a crossing that is tried may lengthen the way
_NEW_TRIP_CHANCE = 0.3
_REVERSAL_CHANCE = 0.3
_FORWARD, _BACKWARD = 1, -1


@compiled
def shove_in(lane: Lane, seed: int) -> None:
    """Eat a fruit, and perhaps some left near it, whether or not there is time for them."""
    state = lane.state
    if lane.stops[seed].trip != NOBODY:
        drop(lane, seed)
    for rank in range(-1, min(below(state, _MOST_SHOVED), state.neighbour_count)):
        fruit = seed if rank < 0 else neighbour(lane, seed, rank)
        if lane.stops[fruit].trip == NOBODY:
            offer(lane, fruit)
            after = _short_detour(lane, fruit)
            if after != NOBODY:
                add(lane, fruit, after)


@compiled
def _short_detour(lane: Lane, index: int) -> int:
    """A stop after which the fruit is little out of the way, and not hopelessly late."""
    state, row = lane.state, index * lane.state.width
    best_after, least_m = NOBODY, math.inf
    for rank in range(list_legs(lane, index)):
        stop = lane.stops[lane.legs[rank]]
        detour_m = lane.to_m[row + stop.column] + lane.from_m[row + stop.next_column] - stop.leg_m
        detour_m *= 1 + _DETOUR_NOISE * uniform(state)
        state.work += 3
        if detour_m >= least_m or not may_eat(lane, stop, index):
            continue
        if not state.has_windows or (
            stop.head_done_s <= lane.fruits[index].latest_s
            and lane.stops[stop.next].tail_latest_s >= lane.fruits[index].earliest_s
        ):
            best_after, least_m = wide(lane.legs[rank]), detour_m
    return best_after


@compiled
def cross(lane: Lane) -> int:
    """Join two near fruits by reversing what lies between, or by trading parts of their trips.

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
        leeway_m = _LEEWAY * state.leg_m * uniform(state) + a.leg_m - way_m(lane, a, b)
        if a.trip != b.trip and uniform(state) < 0.5:
            before = stops[b.previous]
            if way_m(lane, before, stops[a.next]) - before.leg_m < leeway_m:
                _trade(lane, first, b.previous, _FORWARD)
                return first
            continue
        # A trip's end has the higher number, and only the way to it counts.
        origin, target = stops[min(a.next, b.next)], stops[max(a.next, b.next)]
        if way_m(lane, origin, target) - b.leg_m < leeway_m:
            if a.trip == b.trip:
                _reverse(lane, first, second)
            else:
                _trade(lane, first, b.next, _BACKWARD)
            return first
    return NOBODY


@compiled
def swap_trips(lane: Lane) -> None:
    """Give a trip's fruits to another trip, new or old, in return for its own; or reverse it."""
    state = lane.state
    start = lane.trips[lane.slots[below(state, state.trip_count)]].start
    slot = lane.slots[below(state, state.trip_count)]
    other, index = lane.trips[slot], below(state, len(lane.workers))
    worker, other_start = lane.workers[index], other.start
    if worker.trip_count < worker.most_trips and uniform(state) < _NEW_TRIP_CHANCE:
        may_follow = other.worker == index and not is_final(worker, other)
        other_start = open_trip(lane, index, wide(slot) if may_follow else NOBODY, worker.goal)
    if other_start == start:
        _reverse(lane, start, lane.stops[start + 1].previous)
    elif uniform(state) < _REVERSAL_CHANCE:
        _trade(lane, start, other_start + 1, _BACKWARD)
    else:
        _trade(lane, start, other_start, _FORWARD)


@compiled
def _reverse(lane: Lane, first: int, second: int) -> None:
    """Turn round the stretch after the earlier of two stops of a trip, up to the later."""
    stops, end = lane.stops, lane.trips[lane.stops[first].trip].start + 1
    from_first, from_second = first, second
    for count in range(1, _MOST_MOVED):
        from_first = from_first if from_first == end else stops[from_first].next
        from_second = from_second if from_second == end else stops[from_second].next
        lane.state.work += 2
        if from_first == second or from_second == first:
            after = first if from_first == second else second
            _paste(lane, 0, _cut(lane, after, _FORWARD, 0, count), after, _BACKWARD)
            return
        if from_first == from_second:
            return


@compiled
def _trade(lane: Lane, first: int, second: int, direction: int) -> None:
    """The fruits after one stop change places with those after another, or else before it."""
    middle = _cut(lane, first, _FORWARD, 0, _MOST_MOVED)
    end = _cut(lane, second, direction, middle, _MOST_MOVED)
    _paste(lane, middle, end, first, _FORWARD)
    after = second if direction == _FORWARD else lane.stops[second].previous
    _paste(lane, 0, middle, after, direction)


@compiled
def _cut(lane: Lane, beside: int, direction: int, end: int, most: int) -> int:
    """Drop the fruits after or before a stop, and append them to `lane.legs`. Returns its end."""
    stop = lane.stops[beside]
    for _ in range(most):
        fruit = stop.next if direction == _FORWARD else stop.previous
        if fruit >= lane.state.fruit_count:
            break
        drop(lane, fruit)
        lane.legs[end] = fruit
        end += 1
    return end


@compiled
def _paste(lane: Lane, begin: int, end: int, after: int, direction: int) -> None:
    """Eat these of `lane.legs` after a stop, where its worker may. The rest go to the pool."""
    for entry in range(begin, end):
        fruit = lane.legs[entry]
        if may_eat(lane, lane.stops[after], fruit):
            add(lane, fruit, after)
            after = fruit if direction == _FORWARD else after
        else:
            offer(lane, fruit)
