"""Find the cheapest place for a fruit that keeps every rule: on a leg, or on a trip of its own."""

import math
from typing import NamedTuple

import numpy as np

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .edits import add, open_trip
from .records import Fruit, Lane, Stop, Worker, neighbour, wide
from .schedule import coming_in, lateness_cost, ready_after_s, setting_off
from .spans import (
    Span,
    end_of_trip_s,
    head_of,
    joined,
    next_departure_s,
    tail_of,
    visit,
    window_from,
)

_BLINK = 0.01  # the chance to overlook a place
_MOST_SCANNED_LEGS = 120  # among more, only those near the fruit are tried
_NEAR = 20
_MOST_TRIP_ENDS = 16


class Opening(NamedTuple):
    """After this stop; or, if it names a worker, on a new trip after this one."""

    cost: float
    after: int
    worker: int


@compiled
def cheapest_opening(lane: Lane, fruit: int) -> Opening:
    """Its cost is infinite if there is none."""
    return _on_own_trip(lane, fruit, _on_a_leg(lane, fruit))


@inlined
def take(lane: Lane, fruit: int, opening: Opening) -> None:
    """Eat the fruit there."""
    after = opening.after
    if opening.worker != NOBODY:
        after = open_trip(lane, opening.worker, after, lane.workers[opening.worker].goal)
    add(lane, fruit, after)


@compiled
def list_legs(lane: Lane, fruit: int) -> int:
    """Put the stops after which to try the fruit in `lane.legs`, and count them."""
    state, legs, count = lane.state, lane.legs, 0
    is_small = state.eaten_count <= _MOST_SCANNED_LEGS
    if is_small:
        count = state.eaten_count
        for rank in range(count):
            legs[rank] = lane.roll[rank]
    else:
        for rank in range(state.neighbour_count):
            near = neighbour(lane, fruit, rank)
            if lane.stops[near].trip != NOBODY:
                legs[count], legs[count + 1] = near, lane.stops[near].previous
                count += 2
                if count == 2 * _NEAR:
                    break
    trip_count = state.trip_count
    first = below(state, trip_count) if trip_count > _MOST_TRIP_ENDS else 0
    for rank in range(first, first + min(trip_count, _MOST_TRIP_ENDS)):
        start = lane.trips[lane.slots[rank - trip_count * (rank >= trip_count)]].start
        legs[count], legs[count + 1] = start, lane.stops[start + 1].previous
        count += 1 if is_small else 2
    return count


@compiled
def _on_a_leg(lane: Lane, index: int) -> Opening:
    state, fruit, row = lane.state, lane.fruits[index], index * lane.state.width
    best_cost, best_after = math.inf, NOBODY
    count = list_legs(lane, index)
    for rank in range(count):
        after = lane.legs[rank]
        stop = lane.stops[after]
        trip = lane.trips[np.uint32(stop.trip)]
        to_m = lane.to_m[np.uint64(row + stop.column)]
        from_m = lane.from_m[np.uint64(row + stop.next_column)]
        detour_m = to_m + from_m - stop.leg_m
        longer_s = detour_m * trip.pace_s_per_m + fruit.dwell_s
        least_cost = state.metre_cost * detour_m + trip.second_cost * longer_s
        if (longer_s > trip.spare_s) | (least_cost >= best_cost):
            continue
        cost = state.metre_cost * detour_m + state.second_cost * longer_s
        cost += _cost_of_fitting(lane, index, stop, to_m, from_m, longer_s)
        if cost < best_cost and uniform(state) > _BLINK:
            best_cost, best_after = cost, wide(after)
    state.work += 10 + 2 * count
    return Opening(best_cost, best_after, NOBODY)


@inlined
def _cost_of_fitting(
    lane: Lane, index: int, stop: Stop, to_m: float, from_m: float, longer_s: float
) -> float:
    """What the delay costs that a fruit causes after this stop; inf if it breaks a rule."""
    state, fruit, trip = lane.state, lane.fruits[index], lane.trips[np.uint32(stop.trip)]
    head, tail = head_of(stop), tail_of(lane.stops[stop.next])
    to_s, from_s = to_m * trip.pace_s_per_m, from_m * trip.pace_s_per_m
    state.work += 3
    if state.has_windows and (
        (head.done_s + to_s > fruit.latest_s)
        | (fruit.earliest_s + fruit.dwell_s + from_s > tail.latest_s)
    ):
        return math.inf
    worker, end_s = lane.workers[np.uint32(trip.worker)], trip.end_s + longer_s
    if trip.load + fruit.load > worker.capacity or not lane.permits[worker.first_permit + index]:
        return math.inf
    if state.has_windows:
        end_s = _end_with_s(lane, worker, trip.ready_s, head, to_s, fruit, from_s, tail)
    state.work += 8
    return _delay_cost(lane, worker, end_s, trip.next)


@compiled
def _on_own_trip(lane: Lane, index: int, best: Opening) -> Opening:
    state, fruit, row = lane.state, lane.fruits[index], index * lane.state.width
    for number in range(len(lane.workers)):
        worker = lane.workers[number]
        state.work += 2
        if worker.trip_count == worker.most_trips or not lane.permits[worker.first_permit + index]:
            continue
        to_m = lane.to_m[row + worker.first_column + worker.home]
        from_m = lane.from_m[row + worker.first_column + worker.goal]
        to_s, from_s = to_m * worker.pace_s_per_m, from_m * worker.pace_s_per_m
        least_cost = state.metre_cost * (to_m + from_m + worker.climbs_m)
        least_cost += state.second_cost * (to_s + from_s + fruit.dwell_s + worker.climbs_s)
        after, following = worker.last_trip, NOBODY
        if worker.end != NOBODY:
            after, following = lane.trips[after].previous, after
        while least_cost < best.cost:
            ready_s = ready_after_s(lane, worker, after)
            head, tail = setting_off(worker), coming_in(worker)
            end_s = _end_with_s(lane, worker, ready_s, head, to_s, fruit, from_s, tail)
            cost = least_cost + _delay_cost(lane, worker, end_s, following)
            if cost < best.cost and uniform(state) > _BLINK:
                best = Opening(cost, wide(after), number)
            state.work += 12
            if after == NOBODY or not state.has_windows or ready_s < fruit.earliest_s:
                break  # no earlier turn would be better
            after, following = lane.trips[after].previous, after
    return best


@inlined
def _end_with_s(
    lane: Lane,
    worker: Worker,
    ready_s: float,
    head: Span,
    to_s: float,
    fruit: Fruit,
    from_s: float,
    tail: Span,
) -> float:
    """When a trip ends that eats the fruit between this head and tail, or inf if it cannot."""
    opens_s, closes_s = fruit.earliest_s, fruit.latest_s
    if fruit.is_daily:
        set_off_s = max(ready_s, tail.done_s - worker.max_time_s)
        arrival_s = max(set_off_s + head.busy_s, head.done_s) + to_s
        opens_s, closes_s = window_from(lane, fruit, arrival_s)
    eaten = joined(head, to_s, visit(opens_s, closes_s, fruit.dwell_s))
    return end_of_trip_s(lane, worker, joined(eaten, from_s, tail), ready_s)


@inlined
def _delay_cost(lane: Lane, worker: Worker, end_s: float, following: int) -> float:
    """What it costs that a trip, which this one follows, ends only then; inf if too late."""
    state, finish_s = lane.state, end_s
    if following != NOBODY:
        if end_s + worker.turnaround_s > lane.trips[following].last_departure_s:
            return math.inf
        again_s = next_departure_s(lane, worker, end_s + worker.turnaround_s)
        finish_s = again_s + lane.trips[following].rest_s
    if not finish_s < math.inf:
        return math.inf
    if not worker.urgency or finish_s <= worker.finish_s:
        return 0.0
    return lateness_cost(state, worker, finish_s) - lateness_cost(state, worker, worker.finish_s)
