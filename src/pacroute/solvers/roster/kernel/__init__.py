"""The compiled part of the search under rules. `anneal` spends some work on one lane.

Read `records` first. A move is a ruin of `rebuild` or one of the `exchanges`, made of `edits`.
Fruits are then dropped until the `schedule` keeps the rules, and put back by `insertion`.

Nothing here allocates, and all randomness comes from the lane's own generator, so lanes run side
by side on threads and give the same result in any order.
"""

import math

from pacroute.solvers.annealing.compiling import Kernel, compiled
from pacroute.solvers.annealing.records import NOBODY, Array, below, uniform

from .edits import add, mark_stale, may_eat, open_trip, undo
from .exchanges import cross, shove_in, swap_trips
from .rebuild import mend, offer_left_fruits, recreate, ruin
from .records import Lane, wide
from .schedule import measure, retime

SAME_SHARE = 1e-9
"""Makespans, or distances, that differ by less than this share are equal."""

_CROSS_SHARE, _SWAP_SHARE, _SHOVE_SHARE = 0.08, 0.03, 0.25  # of the moves; the rest ruin
_EATEN_SEED_CHANCE = 0.6


@Kernel
def anneal(lane: Lane, work: int) -> None:
    """Take up the lane's dials, and at the first call its script. Then make moves."""
    state = lane.state
    until = state.work + work
    if state.move == 0:
        _load(lane)
    if not _take_stock(lane):
        return
    state.kept_cost = state.cost
    _keep_if_best(lane)
    while state.work < until:
        _try_a_move(lane)
    retime(lane)
    state.script_size = _write_script(lane, lane.script)


@compiled
def _load(lane: Lane) -> None:
    """Fill an empty lane from its script, which is read backward."""
    state, start = lane.state, 0
    for entry in range(state.script_size - 1, -1, -1):
        token = lane.script[entry]
        if token < 0:
            worker = lane.workers[~token]
            is_final = worker.end != NOBODY and worker.trip_count == 0
            start = open_trip(lane, ~token, NOBODY, worker.end if is_final else worker.goal)
        elif may_eat(lane, lane.stops[start], token):
            add(lane, token, start)


@compiled
def _take_stock(lane: Lane) -> bool:
    """Add everything up afresh, since the dials have changed, and running sums drift."""
    state = lane.state
    for rank in range(state.trip_count):
        measure(lane, lane.trips[lane.slots[rank]])
    state.cost = 0.0
    for index in range(len(lane.workers)):
        lane.workers[index].cost = 0.0
        mark_stale(lane, index)
    state.move += 1
    state.journal_size = state.pool_size = 0
    return mend(lane)


@compiled
def _try_a_move(lane: Lane) -> None:
    state = lane.state
    state.move += 1
    state.work += 40
    state.journal_size = state.pool_size = 0
    worth, appeal = state.worth, state.appeal
    # Metropolis's rule, drawn first so that a hopeless move can be given up early.
    most_cost = state.kept_cost - state.temperature * math.log(uniform(state))
    seed = _disturb(lane)
    if seed == NOBODY:
        return
    keep = mend(lane)
    if keep:
        offer_left_fruits(lane, seed)
        keep = recreate(lane, worth if state.is_hurrying else -1, most_cost)
    if state.is_hurrying:
        keep &= state.worth > worth or (state.worth == worth and state.cost <= most_cost)
    else:
        keep &= state.cost - (state.appeal - appeal) <= most_cost or state.worth > state.best_worth
    if keep:
        state.kept_cost = state.cost
        if state.worth >= state.best_worth:
            _keep_if_best(lane)
    else:
        undo(lane)  # the next move times the trips again, with its own edits
        state.appeal = appeal


@compiled
def _disturb(lane: Lane) -> int:
    """Begin a move. Gives a fruit near which it happened, or NOBODY if nothing did."""
    state = lane.state
    seed = below(state, state.fruit_count)
    kind = uniform(state) if state.eaten_count and state.neighbour_count else 1.0
    if kind < _CROSS_SHARE:
        return cross(lane)
    if kind < _CROSS_SHARE + _SWAP_SHARE:
        swap_trips(lane)
    elif kind < _CROSS_SHARE + _SWAP_SHARE + _SHOVE_SHARE:
        shove_in(lane, seed)
    else:
        if state.eaten_count and uniform(state) < _EATEN_SEED_CHANCE:
            seed = wide(lane.roll[below(state, state.eaten_count)])
        ruin(lane, seed)
    return seed


@compiled
def _keep_if_best(lane: Lane) -> None:
    """Write down the trips if they are the lane's best so far."""
    state, makespan_s, length_m = lane.state, 0.0, 0.0
    for index in range(len(lane.workers)):
        makespan_s = max(makespan_s, lane.workers[index].finish_s)
        length_m += lane.workers[index].length_m
    state.work += 2 * len(lane.workers)
    if state.worth != state.best_worth:
        is_best = state.worth > state.best_worth
    elif abs(makespan_s - state.best_makespan_s) > SAME_SHARE * makespan_s:
        is_best = makespan_s < state.best_makespan_s
    else:
        is_best = length_m < state.best_length_m * (1 - SAME_SHARE)
    if is_best:
        state.best_worth, state.best_makespan_s = state.worth, makespan_s
        state.best_length_m, state.best_size = length_m, _write_script(lane, lane.best)


@compiled
def _write_script(lane: Lane, script: Array[int]) -> int:
    """Returns its size."""
    size = 0
    for index in range(len(lane.workers)):
        slot = lane.workers[index].first_trip
        while slot != NOBODY:
            trip = lane.trips[slot]
            fruit = lane.stops[trip.start].next
            for entry in range(size, size + trip.size):
                script[entry], fruit = fruit, lane.stops[fruit].next
            script[size + trip.size] = ~index
            slot, size = trip.next, size + trip.size + 1
    lane.state.work += 2 * size
    return size
