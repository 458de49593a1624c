"""Moves edit the routes in place; the journal keeps what it takes to undo one."""

from .compiling import compiled, inlined
from .objective import cost_with
from .records import Lane, Stop


@inlined
def edit(lane: Lane, index: int) -> Stop:
    """A stop that may be changed."""
    stop = lane.stops[index]
    if not stop.is_saved:
        lane.journal[lane.state.journal_size] = stop
        lane.state.journal_size += 1
        stop.is_saved = True
    return stop


@inlined
def charge(lane: Lane, route: int, added_m: float, added_s: float) -> None:
    """Add metres and seconds of dwell to a route's totals."""
    state, tour = lane.state, lane.tours[route]
    if not tour.is_saved:
        tour.saved_length_m = tour.length_m
        tour.saved_dwell_s = tour.dwell_s
        tour.saved_cost = tour.cost
        tour.is_saved = True
        lane.changed_tours[state.changed_tour_count] = route
        state.changed_tour_count += 1
    tour.cost = cost_with(state, tour, added_m, added_s)
    tour.length_m += added_m
    tour.dwell_s += added_s


@inlined
def cost_change(lane: Lane) -> float:
    """By how much the move in hand has raised the cost so far."""
    change = 0.0
    for entry in range(lane.state.changed_tour_count):
        tour = lane.tours[lane.changed_tours[entry]]
        change += tour.cost - tour.saved_cost
    return change


@compiled
def close_move(lane: Lane, keep: bool) -> None:
    """Keep or undo the move in hand."""
    state = lane.state
    for entry in range(state.journal_size):
        saved = lane.journal[entry]
        if keep:
            lane.stops[saved.index].is_saved = False
        else:
            lane.stops[saved.index] = saved
    for entry in range(state.changed_tour_count):
        tour = lane.tours[lane.changed_tours[entry]]
        tour.is_saved = False
        if not keep:
            tour.length_m = tour.saved_length_m
            tour.dwell_s = tour.saved_dwell_s
            tour.cost = tour.saved_cost
    state.work += 100 + 20 * state.journal_size
    state.journal_size = state.changed_tour_count = 0
    state.pool_head = state.pool_size = state.gap_count = state.fresh_count = 0
