"""Time the workers that were edited: whether they keep the rules, their room, and their cost."""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY

from .edits import close_trip
from .records import Lane, State, Trip, Worker
from .spans import (
    Span,
    end_of_trip_s,
    head_of,
    joined,
    last_departure_s,
    next_departure_s,
    tail_of,
    visit,
    window_from,
)

_MOST_DEPARTURES_TRIED = 16


@inlined
def lateness_cost(state: State, worker: Worker, finish_s: float) -> float:
    """The makespan, as a sum over the workers: the later one is, the more its seconds cost."""
    late_s = max(0.0, finish_s - worker.pressed_s)
    return worker.urgency * late_s * late_s / (2 * state.softness_s)


@compiled
def retime(lane: Lane) -> int:
    """Time the stale workers. Stops at a trip that breaks a rule and returns it, or else NOBODY."""
    state = lane.state
    while state.stale_count:
        worker = lane.workers[lane.stale[state.stale_count - 1]]
        broken = _time_forward(lane, worker)
        if broken != NOBODY:
            return broken
        _find_room(lane, worker)
        cost = state.metre_cost * worker.length_m + state.second_cost * worker.busy_s
        cost += lateness_cost(state, worker, worker.finish_s)
        state.cost += cost - worker.cost
        worker.cost, worker.is_stale = cost, False
        state.stale_count -= 1
    return NOBODY


@inlined
def is_final(worker: Worker, trip: Trip) -> bool:
    """Whether this is the trip to the worker's end, which it makes even with no fruit."""
    return worker.end != NOBODY and trip.next == NOBODY


@inlined
def ready_after_s(lane: Lane, worker: Worker, slot: int) -> float:
    """The first time at which a worker may set off after this trip, or else at all."""
    if slot == NOBODY:
        return worker.start_s
    return next_departure_s(lane, worker, lane.trips[slot].end_s + worker.turnaround_s)


@compiled
def _time_forward(lane: Lane, worker: Worker) -> int:
    state, slot, ready_s = lane.state, worker.first_trip, worker.start_s
    worker.finish_s, worker.length_m, worker.busy_s = ready_s, 0.0, 0.0
    while slot != NOBODY:
        trip = lane.trips[slot]
        if trip.size == 0 and not is_final(worker, trip):
            close_trip(lane, slot)
            slot = trip.next
            continue
        if trip.is_stale or (state.has_daily and trip.ready_s != ready_s):
            trip.ready_s = ready_s
            _sum_up(lane, worker, trip)
        trip.ready_s = ready_s
        trip.end_s = end_of_trip_s(lane, worker, tail_of(lane.stops[trip.start]), ready_s)
        if not trip.end_s < math.inf or trip.load > worker.capacity:
            return slot
        worker.finish_s = trip.end_s
        worker.length_m += trip.length_m + worker.climbs_m
        worker.busy_s += trip.busy_s
        slot, ready_s = trip.next, ready_after_s(lane, worker, slot)
        state.work += 12
    return NOBODY


@compiled
def _find_room(lane: Lane, worker: Worker) -> None:
    """From the last trip back, each of which must end by `due_s` for the sake of the later ones."""
    state, slot, due_s, later_s = lane.state, worker.last_trip, math.inf, 0.0
    second_cost = state.second_cost
    if not (state.has_windows or worker.every_s):  # no wait can take up a delay
        late_s = max(0.0, worker.finish_s - worker.pressed_s)
        second_cost += worker.urgency * late_s / state.softness_s
    while slot != NOBODY:
        trip = lane.trips[slot]
        latest_s = min(lane.stops[trip.start].tail_latest_s, due_s - trip.busy_s)
        trip.last_departure_s = last_departure_s(lane, worker, latest_s)
        trip.spare_s = min(worker.max_time_s, due_s - trip.ready_s) - trip.busy_s
        trip.rest_s, trip.second_cost = trip.busy_s, second_cost
        if trip.next != NOBODY:
            again_s = trip.ready_s + trip.busy_s + worker.turnaround_s
            trip.rest_s = next_departure_s(lane, worker, again_s) - trip.ready_s + later_s
        slot, later_s = trip.previous, trip.rest_s
        due_s = trip.last_departure_s - worker.turnaround_s


@compiled
def _sum_up(lane: Lane, worker: Worker, trip: Trip) -> None:
    """Renew a trip's spans. Without windows, the whole trip's is all that is needed."""
    if not trip.length_m < math.inf:  # a running sum does not recover from a missing way
        measure(lane, trip)
    trip.busy_s = trip.length_m * worker.pace_s_per_m + trip.dwell_s + worker.climbs_s
    trip.is_stale = False
    if lane.state.has_windows:
        if lane.state.has_daily:
            _choose_days(lane, worker, trip)
        _sum_spans(lane, worker, trip)
    else:
        start = lane.stops[trip.start]
        start.tail_busy_s, start.tail_done_s = trip.busy_s, -math.inf
        start.tail_latest_s = math.inf


@compiled
def measure(lane: Lane, trip: Trip) -> None:
    """Add up a trip's totals afresh."""
    start = lane.stops[trip.start]
    trip.length_m, trip.dwell_s, trip.load, trip.is_stale = start.leg_m, 0.0, 0.0, True
    fruit = start.next
    for _ in range(trip.size):
        trip.length_m += lane.stops[fruit].leg_m
        trip.dwell_s += lane.fruits[fruit].dwell_s
        trip.load += lane.fruits[fruit].load
        fruit = lane.stops[fruit].next
    lane.state.work += 2 * trip.size


@inlined
def setting_off(worker: Worker) -> Span:
    """The span of a trip's start."""
    return Span(worker.climbs_s / 2, -math.inf, worker.last_start_s)


@inlined
def coming_in(worker: Worker) -> Span:
    """The span of a trip's end."""
    return Span(worker.climbs_s / 2, -math.inf, math.inf)


@compiled
def _sum_spans(lane: Lane, worker: Worker, trip: Trip) -> None:
    stops, pace = lane.stops, worker.pace_s_per_m
    early, head = stops[trip.start], setting_off(worker)
    late, tail = stops[trip.start + 1], coming_in(worker)
    for step in range(trip.size + 1):  # both ways at once, which the processor overlaps
        if step:
            travel_s, fruit = early.leg_m * pace, lane.fruits[early.next]
            early = stops[early.next]
            head = joined(head, travel_s, visit(early.opens_s, early.closes_s, fruit.dwell_s))
            fruit, late = lane.fruits[late.previous], stops[late.previous]
            own = visit(late.opens_s, late.closes_s, fruit.dwell_s)
            tail = joined(own, late.leg_m * pace, tail)
        early.head_busy_s, early.head_done_s, early.head_latest_s = head
        late.tail_busy_s, late.tail_done_s, late.tail_latest_s = tail
    start = stops[trip.start]
    whole = joined(head_of(start), start.leg_m * pace, tail)
    start.tail_busy_s, start.tail_done_s, start.tail_latest_s = whole
    lane.state.work += 7 * trip.size


@compiled
def _choose_days(lane: Lane, worker: Worker, trip: Trip) -> None:
    """Hold each fruit with daily hours to the window in which `best_timing` would eat it."""
    departure_s, max_time_s = trip.ready_s, worker.max_time_s
    for _ in range(_MOST_DEPARTURES_TRIED):
        stop, now_s = lane.stops[trip.start], departure_s + worker.climbs_s / 2
        for _ in range(trip.size):
            now_s += stop.leg_m * worker.pace_s_per_m
            fruit, stop = lane.fruits[stop.next], lane.stops[stop.next]
            if fruit.is_daily:
                stop.opens_s, stop.closes_s = window_from(lane, fruit, now_s)
            now_s = max(now_s, stop.opens_s) + fruit.dwell_s
        lane.state.work += 3 * trip.size
        end_s = now_s + stop.leg_m * worker.pace_s_per_m + worker.climbs_s / 2
        if end_s - max_time_s <= departure_s or worker.most_trips == 1 or trip.busy_s > max_time_s:
            return
        departure_s = next_departure_s(lane, worker, end_s - max_time_s)
