"""Find the cheapest place for a fruit that keeps every rule: on a leg, or on a trip of its own."""

import math
from typing import NamedTuple

import numpy as np

from pacroute.solvers.annealing.compiling import compiled, inlined, pasted
from pacroute.solvers.annealing.records import NOBODY, below, uniform

from .edits import add, open_trip
from .records import Fruit, Lane, Worker, neighbour
from .schedule import coming_in, lateness_cost, setting_off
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

_BLINK = 0.02  # the chance to overlook a place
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


@pasted
def _list_legs(lane: Lane, fruit: int) -> int:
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


@pasted
def _on_a_leg(lane: Lane, index: int) -> Opening:
    state, fruit, row = lane.state, lane.fruits[index], index * lane.state.width
    best_cost, best_after = math.inf, NOBODY
    count = _list_legs(lane, index)
    has_windows, dwell_s = state.has_windows, fruit.dwell_s
    metre_cost, second_cost = state.metre_cost, state.second_cost
    for rank in range(count):
        after = lane.legs[rank]
        stop = lane.stops[after]
        trip = lane.trips[np.uint32(stop.trip)]
        to_m = lane.to_m[np.uint64(row + stop.column)]
        from_m = lane.from_m[np.uint64(row + stop.next_column)]
        detour_m = to_m + from_m - stop.leg_m
        longer_s = detour_m * trip.pace_s_per_m + dwell_s
        cost = metre_cost * detour_m + second_cost * longer_s
        if (longer_s > trip.spare_s) | (cost >= best_cost):
            continue
        state.work += 3
        to_s, from_s = to_m * trip.pace_s_per_m, from_m * trip.pace_s_per_m
        head = tail = Span(0.0, 0.0, 0.0)
        if has_windows:
            head, tail = head_of(stop), tail_of(lane.stops[stop.next])
            if (head.done_s + to_s > fruit.latest_s) | (
                fruit.earliest_s + dwell_s + from_s > tail.latest_s
            ):
                continue
        worker = lane.workers[trip.worker]
        if (
            trip.load + fruit.load > worker.capacity
            or not lane.permits[worker.first_permit + index]
        ):
            continue
        end_s = trip.end_s + longer_s
        if has_windows:
            end_s = _end_with_s(lane, worker, trip.ready_s, head, to_s, fruit, from_s, tail)
        state.work += 8
        if end_s > trip.due_s or end_s == math.inf:
            continue
        cost += _delay_cost(lane, worker, end_s, trip.next)
        if cost < best_cost and uniform(state) > lane.P[0]:
            best_cost, best_after = cost, np.int64(after)
    state.work += 10 + 2 * count
    return Opening(best_cost, best_after, NOBODY)


@pasted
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
        after, following = worker.last_trip, np.int32(NOBODY)
        if worker.end != NOBODY:
            after, following = lane.trips[after].previous, after
        while least_cost < best.cost:
            ready_s = worker.start_s
            if after != NOBODY:
                ready_s = next_departure_s(
                    lane, worker, lane.trips[after].end_s + worker.turnaround_s
                )
            head, tail = setting_off(worker), coming_in(worker)
            end_s = _end_with_s(lane, worker, ready_s, head, to_s, fruit, from_s, tail)
            is_due = following != NOBODY and (
                end_s + worker.turnaround_s > lane.trips[following].last_departure_s
            )
            state.work += 12
            if end_s < math.inf and not is_due:
                cost = least_cost + _delay_cost(lane, worker, end_s, following)
                if cost < best.cost and uniform(state) > lane.P[0]:
                    best = Opening(cost, np.int64(after), number)
            if after == NOBODY or not state.has_windows or ready_s < fruit.earliest_s:
                break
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
    """What it costs that a trip, which this one follows, ends only then."""
    state, finish_s = lane.state, end_s
    if not worker.urgency:
        return 0.0
    if following != NOBODY:
        again_s = next_departure_s(lane, worker, end_s + worker.turnaround_s)
        finish_s = again_s + lane.trips[following].rest_s
    now = lateness_cost(state, worker, worker.finish_s)
    return max(0.0, lateness_cost(state, worker, finish_s) - now)
