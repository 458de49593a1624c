"""The kernel's way in: spend some work on one lane at one temperature."""

import math

from .chains import measure, rewire
from .chance import below, uniform
from .compiling import entry_point, pasted
from .exchanges import exchange
from .long_legs import list_long_legs
from .loops import trade_routes
from .objective import level_costs
from .records import Lane
from .reference import reference_to
from .ruin import ruin
from .settle import keep_if_best, settle
from .ways import way_m

_WINDOW = 256  # moves in a row start among so many sites, which keeps them in the processor's cache
_WORK_PER_WINDOW = 50_000


@entry_point
def anneal(arrays: Lane, rounds: int, ruin_work: int, exchange_work: int) -> None:
    """In each round, spend work on ruining and recreating, and then on exchanges."""
    lane: Lane = reference_to(arrays)
    if not lane.state.is_measured:
        _measure_legs(lane)
    for half in range(2 * rounds):
        exchanging = half % 2 == 1
        _make_moves(lane, exchanging, exchange_work if exchanging else ruin_work)
        keep_if_best(lane)


@pasted
def _make_moves(lane: Lane, exchanging: bool, work: int) -> None:
    state, route_count = lane.state, len(lane.tours)
    if exchanging:  # only exchanges keep the milestones up to date
        for route in range(route_count):
            measure(lane, route)
        list_long_legs(lane)
    site_count = len(lane.stops) if exchanging else state.fruit_count
    until, level_at, window, is_first = state.work + work, 0, 0, True
    while state.work < until:
        if state.work >= level_at:
            level_costs(state, lane.tours)
            level_at = state.work + _WORK_PER_WINDOW + 500 * route_count
            window = below(state, site_count)
        # Metropolis's rule, drawn first so that a hopeless move can be given up early.
        state.allowance = -state.temperature_m * math.log(uniform(state))
        site = (window + below(state, _WINDOW)) % site_count
        if not exchanging:
            ruin(lane, site)
        elif is_first:
            trade_routes(lane, below(state, route_count), below(state, route_count))
        else:
            exchange(lane, site)
        if state.chain_size > 0:
            rewire(lane)
        if state.journal_size > 0:
            settle(lane, exchanging)
        is_first = False


@pasted
def _measure_legs(lane: Lane) -> None:
    """Take up routes that were put into the lane from outside."""
    for index in range(len(lane.stops)):
        stop = lane.stops[index]
        if stop.host == index:
            stop.leg_m = way_m(lane, stop, lane.stops[stop.next])
    for route in range(len(lane.tours)):
        measure(lane, route)
    lane.state.is_measured = True
    keep_if_best(lane)
