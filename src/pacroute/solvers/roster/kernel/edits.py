"""The four edits that every move is made of, and their undoing. They leave the times stale."""

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import NOBODY

from .records import Lane, Stop, Trip, way_m

_ADDED, _DROPPED, _OPENED, _CLOSED = range(4)


@compiled
def add(lane: Lane, fruit: int, after: int) -> None:
    """Eat a fruit after this stop."""
    stop, before = lane.stops[fruit], lane.stops[after]
    trip, following = lane.trips[before.trip], before.next
    stop.trip, stop.column = before.trip, lane.workers[trip.worker].first_column + fruit
    trip.length_m -= before.leg_m
    _link(lane, after, fruit)
    _link(lane, fruit, following)
    trip.length_m += before.leg_m + stop.leg_m
    _call_roll(lane, fruit, lane.state.eaten_count)
    _count(lane, trip, fruit, 1)
    _note(lane, _ADDED, fruit, after, trip.worker)


@compiled
def drop(lane: Lane, fruit: int) -> None:
    """Leave a fruit out."""
    stop = lane.stops[fruit]
    trip, before = lane.trips[stop.trip], lane.stops[stop.previous]
    trip.length_m -= before.leg_m + stop.leg_m
    _link(lane, stop.previous, stop.next)
    trip.length_m += before.leg_m
    stop.trip = NOBODY
    _count(lane, trip, fruit, -1)
    _call_roll(lane, fruit, lane.state.eaten_count)
    _note(lane, _DROPPED, fruit, stop.previous, trip.worker)


@compiled
def open_trip(lane: Lane, index: int, after: int, goal: int) -> int:
    """Give a worker an empty trip to this place, after another or else first. Returns its start."""
    state, worker = lane.state, lane.workers[index]
    slot = lane.slots[state.trip_count]
    state.trip_count += 1
    worker.trip_count += 1
    trip = lane.trips[slot]
    trip.worker, trip.pace_s_per_m, trip.is_stale = index, worker.pace_s_per_m, True
    following = worker.first_trip if after == NOBODY else lane.trips[after].next
    _link_trips(lane, index, after, slot)
    _link_trips(lane, index, slot, following)
    start, end = lane.stops[trip.start], lane.stops[trip.start + 1]
    start.place, start.column = worker.home, worker.first_column + worker.home
    end.place, end.column = goal, worker.first_column + goal
    _link(lane, trip.start, trip.start + 1)
    trip.length_m, trip.dwell_s, trip.load = start.leg_m, 0.0, 0.0
    _note(lane, _OPENED, slot, after, index)
    return trip.start


@compiled
def close_trip(lane: Lane, slot: int) -> None:
    """Do away with an empty trip. Its slot is the next to be used, which `undo` relies on."""
    state, trip = lane.state, lane.trips[slot]
    _link_trips(lane, trip.worker, trip.previous, trip.next)
    lane.workers[trip.worker].trip_count -= 1
    state.trip_count -= 1
    rank = state.trip_count
    while lane.slots[rank] != slot:
        rank -= 1
    lane.slots[rank], lane.slots[state.trip_count] = lane.slots[state.trip_count], slot
    _note(lane, _CLOSED, slot, trip.previous, trip.worker)
    trip.worker = NOBODY


@compiled
def undo(lane: Lane) -> None:
    """Take back the journal's edits."""
    state = lane.state
    for entry in range(state.journal_size - 1, -1, -1):
        edit = lane.journal[entry]
        state.journal_size = entry  # the reverse is noted in its place
        if edit.kind == _ADDED:
            drop(lane, edit.item)
        elif edit.kind == _DROPPED:
            add(lane, edit.item, edit.after)
        elif edit.kind == _OPENED:
            close_trip(lane, edit.item)
        else:
            open_trip(lane, edit.worker, edit.after, lane.workers[edit.worker].goal)
    state.journal_size = 0


@inlined
def offer(lane: Lane, fruit: int) -> None:
    """Put a fruit in the pool, once in a move."""
    state, stop = lane.state, lane.stops[fruit]
    if not is_pooled(lane, stop):
        stop.pooled_at, lane.pool[state.pool_size] = state.move, fruit
        state.pool_size += 1


@inlined
def is_pooled(lane: Lane, stop: Stop) -> bool:
    """Whether the move in hand has put it in the pool."""
    return stop.pooled_at == lane.state.move


@inlined
def may_eat(lane: Lane, stop: Stop, fruit: int) -> bool:
    """Whether the worker who makes this stop may eat a fruit."""
    return lane.permits[lane.workers[lane.trips[stop.trip].worker].first_permit + fruit]


@inlined
def mark_stale(lane: Lane, index: int) -> None:
    """Have a worker timed again."""
    state, worker = lane.state, lane.workers[index]
    if not worker.is_stale:
        worker.is_stale, lane.stale[state.stale_count] = True, index
        state.stale_count += 1


@inlined
def _link(lane: Lane, first: int, second: int) -> None:
    origin, target = lane.stops[first], lane.stops[second]
    origin.next, origin.next_column, target.previous = second, target.column, first
    origin.leg_m = way_m(lane, origin, target)


@inlined
def _link_trips(lane: Lane, index: int, first: int, second: int) -> None:
    if first == NOBODY:
        lane.workers[index].first_trip = second
    else:
        lane.trips[first].next = second
    if second == NOBODY:
        lane.workers[index].last_trip = first
    else:
        lane.trips[second].previous = first


@inlined
def _count(lane: Lane, trip: Trip, index: int, sign: int) -> None:
    state, fruit = lane.state, lane.fruits[index]
    trip.size += sign
    trip.dwell_s += sign * fruit.dwell_s
    trip.load += sign * fruit.load
    trip.is_stale = True
    state.eaten_count += sign
    state.worth += sign * fruit.worth
    state.appeal += sign * fruit.appeal


@inlined
def _call_roll(lane: Lane, fruit: int, rank: int) -> None:
    stop, other = lane.stops[fruit], lane.roll[rank]
    lane.roll[stop.rank], lane.stops[other].rank = other, stop.rank
    lane.roll[rank], stop.rank = fruit, rank


@inlined
def _note(lane: Lane, kind: int, item: int, after: int, worker: int) -> None:
    state = lane.state
    edit = lane.journal[state.journal_size]
    edit.kind, edit.item, edit.after, edit.worker = kind, item, after, worker
    state.journal_size += 1
    state.work += 12
    mark_stale(lane, worker)
