"""Time under the rules, as `terms` and `timetable` define it, in a form that adds up in O(1)."""

import math
from typing import NamedTuple

from pacroute.model.wall_clock import DAY_S
from pacroute.solvers import terms
from pacroute.solvers.annealing.compiling import compiled, inlined

from .records import Fruit, Lane, Stop, Worker

SLACK_S = terms.SLACK_S / 2
"""Less than the timetable's, whose sums round in another way."""


class Span(NamedTuple):
    """Some stops in a row. Begun at t, up to `latest_s`, they end at max(t + busy_s, done_s)."""

    busy_s: float
    done_s: float
    latest_s: float


@inlined
def visit(opens_s: float, closes_s: float, dwell_s: float) -> Span:
    """The span of one stop."""
    return Span(dwell_s, opens_s + dwell_s, closes_s)


@inlined
def joined(first: Span, travel_s: float, second: Span) -> Span:
    """One span and then another. If that is too late whenever it begins, `latest_s` is -inf."""
    reach_s, arrival_s = first.busy_s + travel_s, first.done_s + travel_s
    latest_s = min(first.latest_s, second.latest_s - reach_s)
    return Span(
        reach_s + second.busy_s,
        max(arrival_s + second.busy_s, second.done_s),
        latest_s if arrival_s <= second.latest_s else -math.inf,
    )


@inlined
def head_of(stop: Stop) -> Span:
    """Its trip until it is left."""
    return Span(stop.head_busy_s, stop.head_done_s, stop.head_latest_s)


@inlined
def tail_of(stop: Stop) -> Span:
    """Its trip from when it is reached."""
    return Span(stop.tail_busy_s, stop.tail_done_s, stop.tail_latest_s)


@inlined
def end_of_trip_s(lane: Lane, worker: Worker, trip: Span, ready_s: float) -> float:
    """The soonest that a whole trip can end within its windows and its longest time, or inf."""
    departure_s = ready_s
    if trip.done_s - worker.max_time_s > ready_s:
        departure_s = next_departure_s(lane, worker, trip.done_s - worker.max_time_s)
    if departure_s > trip.latest_s or trip.busy_s > worker.max_time_s:
        return math.inf
    return max(departure_s + trip.busy_s, trip.done_s)


@inlined
def next_departure_s(lane: Lane, worker: Worker, from_s: float) -> float:
    """The first time from this one at which a trip may set off."""
    return _on_the_hour_s(lane, worker, from_s, 1) if worker.every_s else from_s


@inlined
def last_departure_s(lane: Lane, worker: Worker, by_s: float) -> float:
    """The last such time up to this one."""
    return _on_the_hour_s(lane, worker, by_s, -1) if worker.every_s else by_s


@compiled
def _on_the_hour_s(lane: Lane, worker: Worker, near_s: float, direction: int) -> float:
    if not abs(near_s) < math.inf:
        return near_s
    first_s, near_s = worker.start_s, near_s - direction * SLACK_S
    if worker.keeps_hour:
        first_s, near_s = _wall_s(lane, first_s), _wall_s(lane, near_s)
    count = -direction * (direction * (first_s - near_s) / worker.every_s // 1)
    departure_s = first_s + count * worker.every_s
    return _elapsed_s(lane, departure_s) if worker.keeps_hour else departure_s


@compiled
def window_from(lane: Lane, fruit: Fruit, from_s: float) -> tuple[float, float]:
    """When a fruit with daily hours opens and closes: the first window not over by this time."""
    wall_s = _wall_s(lane, max(from_s, fruit.earliest_s))
    midnight_s = wall_s // DAY_S * DAY_S
    if wall_s - midnight_s > fruit.closes_s + SLACK_S:
        midnight_s += DAY_S
    opens_s = max(fruit.earliest_s, _elapsed_s(lane, midnight_s + fruit.opens_s))
    closes_s = min(fruit.latest_s, _elapsed_s(lane, midnight_s + fruit.closes_s) + SLACK_S)
    lane.state.work += 10
    return opens_s, closes_s if opens_s <= closes_s else -math.inf


@inlined
def _wall_s(lane: Lane, elapsed_s: float) -> float:
    period = 0
    while elapsed_s >= lane.clock[period].until_s and period + 1 < len(lane.clock):
        period += 1
    return elapsed_s + lane.clock[period].lead_s


@inlined
def _elapsed_s(lane: Lane, wall_s: float) -> float:
    period, since_s = 0, -math.inf
    while period + 1 < len(lane.clock):
        if wall_s - lane.clock[period].lead_s < lane.clock[period].until_s:
            break
        period, since_s = period + 1, lane.clock[period].until_s
    return max(wall_s - lane.clock[period].lead_s, since_s)
