"""The kernel's data. Each plain class gives the fields of a numpy record.

A *worker* is a Pacman with its limits. It holds a linked list of trips, and a trip a linked list
of stops. The stops are numbered: the fruits, and then a start and an end for each trip's slot.
The places are the fruits, and then the homes, the ends, and one to which every way is free.
"""

from typing import Any, NamedTuple

import numpy as np

from pacroute.solvers.annealing.compiling import inlined
from pacroute.solvers.annealing.records import Array, Counters, Index, Link

wide: Any = np.int64
"""Makes an Index or a Link an int: numba's own `int` keeps the width, and its tuples must agree."""


class Fruit:
    """What a fruit takes and gives. Its hours are those of `Windows`."""

    dwell_s: float
    load: float
    worth: int  # in whole units, so that sums are exact
    appeal: float  # the worth that steers the search, about 1
    earliest_s: float
    latest_s: float
    opens_s: float
    closes_s: float
    home_m: float
    is_daily: bool


class Stop:
    """A visit. Its head and its tail are the Spans of its trip up to it and from it, with it."""

    leg_m: float
    next: Index
    previous: Index
    trip: Link  # NOBODY for a fruit that is left
    column: Index  # its place, in the block of the matrix for its worker's radius
    next_column: Index
    place: Index
    rank: Index  # where it is in the roll
    pooled_at: int  # the last move that put it in the pool
    head_busy_s: float
    head_done_s: float
    head_latest_s: float
    tail_busy_s: float
    tail_done_s: float
    tail_latest_s: float
    opens_s: float  # of a fruit with hours on each day, this is the window of one day
    closes_s: float


class Trip:
    """A trip's totals, and the room that its worker's other trips leave it."""

    start: Index
    worker: Link  # NOBODY for a free slot
    next: Link
    previous: Link
    size: int
    length_m: float
    dwell_s: float
    load: float
    busy_s: float  # travel, dwell and climbs
    ready_s: float  # the first time at which it may set off
    last_departure_s: float  # the last, for the sake of its own fruits and of later trips
    rest_s: float  # from setting off to its worker's finish, if no fruit made it wait
    spare_s: float  # no more travel and dwell than this can be added
    second_cost: float  # the least that each second of those would cost
    end_s: float
    pace_s_per_m: float
    is_stale: bool


class Worker:
    """A Shift, and the totals of its trips."""

    pace_s_per_m: float
    start_s: float
    last_start_s: float
    max_time_s: float
    turnaround_s: float
    every_s: float
    capacity: float
    climbs_s: float
    climbs_m: float
    most_trips: int
    home: Index
    goal: Index  # where its trips end
    end: Link  # where its last trip ends instead; it always has that one
    first_column: Index
    first_permit: Index
    keeps_hour: bool
    first_trip: Link
    last_trip: Link
    trip_count: int
    finish_s: float
    length_m: float
    busy_s: float
    cost: float
    urgency: float  # what a second costs at `pressed_s` plus the softness
    pressed_s: float  # finishing later than this costs
    is_stale: bool


class Edit:
    """An entry of the journal, from which a move is undone."""

    kind: int
    item: int  # a fruit or a trip
    after: int  # the stop or the trip that it followed
    worker: int


class State(Counters):
    """A lane's dials and counters."""

    move: int
    fruit_count: int
    width: int  # of the matrix
    neighbour_count: int
    has_windows: bool
    has_daily: bool
    is_hurrying: bool  # worth may not be given up, and the cost is all about time
    temperature: float
    metre_cost: float
    second_cost: float  # of travel and dwell
    softness_s: float
    leg_m: float  # a usual one
    cost: float  # of all workers
    kept_cost: float  # the same after the last move that was kept
    worth: int
    appeal: float
    eaten_count: int
    trip_count: int
    journal_size: int
    pool_size: int
    stale_count: int
    best_worth: int
    best_makespan_s: float
    best_length_m: float
    best_size: int
    script_size: int


class ClockPeriod:
    """A stretch of time in which the clocks do not change."""

    until_s: float
    lead_s: float


class Lane(NamedTuple):
    """One independent run of the search. Lanes share their first fields, and only read those.

    A *script* lists trips in order: for each, its fruits and then `~worker`.
    """

    fruits: Array[Fruit]
    from_m: Array[float]  # for each place, the way from it to each column
    to_m: Array[float]  # and to it from each
    neighbours: Array[int]  # for each fruit in turn, the nearest others
    permits: Array[bool]  # for each kind of worker in turn, the fruits that it may eat
    clock: Array[ClockPeriod]
    state: State
    stops: Array[Stop]
    trips: Array[Trip]
    workers: Array[Worker]
    roll: Array[int]  # the fruits, the eaten ones first
    slots: Array[int]  # the trips, those in use first
    journal: Array[Edit]
    stale: Array[int]  # the workers that must be timed again
    pool: Array[int]  # the fruits that the move in hand tries to place
    sort_keys: Array[float]
    legs: Array[int]  # scratch: stops
    best: Array[int]  # a script
    script: Array[int]  # at first the trips to begin with, and after each call the present ones


@inlined
def way_m(lane: Lane, origin: Stop, target: Stop) -> float:
    """From one stop to another, for the worker of the second."""
    return lane.from_m[np.uint64(origin.place * lane.state.width + target.column)]


@inlined
def neighbour(lane: Lane, fruit: int, rank: int) -> int:
    """The other fruit that is so near to this one; 0 is the nearest."""
    return lane.neighbours[np.uint64(fruit * lane.state.neighbour_count + rank)]
