"""The compiled part of the search. `anneal` spends some work on one lane at one temperature.

Read `records` first. A move is the ruin of `rebuild` or one of the `exchanges`, made of edits to
`routes`. `settle` then places the fruits that it dropped, and keeps it or undoes it by the
`objective`. Lengths come from `space` on open ground, and from `ways` among zones.

Nothing here allocates, and all randomness comes from the lane's own generator, so lanes run side
by side on threads and give the same result in any order.
"""

import math

from pacroute.solvers.annealing.compiling import Kernel, compiled
from pacroute.solvers.annealing.records import below, uniform

from .exchanges import exchange, trade_routes
from .objective import level_costs, score
from .rebuild import recreate, ruin
from .records import Lane
from .routes import (
    close_move,
    cost_change,
    drop_anchor,
    link,
    list_long_legs,
    measure,
    note_fresh,
    rewire,
)
from .space import move_to, point_of
from .ways import visit, way_m

_WINDOW = 256  # moves in a row start among so many sites, which keeps them in the processor's cache
_WORK_PER_WINDOW = 50_000

_MOST_TURNS = 3


@Kernel
def anneal(lane: Lane, rounds: int, ruin_work: int, exchange_work: int) -> None:
    """In each round, spend work on ruining and recreating, and then on exchanges."""
    if not lane.state.is_measured:
        _measure_legs(lane)
    for half in range(2 * rounds):
        exchanging = half % 2 == 1
        _make_moves(lane, exchanging, exchange_work if exchanging else ruin_work)
        keep_if_best(lane)


@compiled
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


@compiled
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


@compiled
def settle(lane: Lane, renew_milestones: bool) -> None:
    """Complete the move in hand, and keep it if it is within the allowance."""
    state = lane.state
    turns = _MOST_TURNS if state.has_radius else 0
    keep = False
    # Tightening uncovers riders, and placing those slackens legs, so the two take turns.
    while recreate(lane, math.inf if turns else state.allowance):
        slack_change = cost_change(lane)
        if turns == 0:
            keep = slack_change <= state.allowance
            break
        _tighten(lane)
        gain = slack_change - cost_change(lane)
        if cost_change(lane) - 2 * gain > state.allowance:  # further turns would gain less
            break
        turns = turns - 1 if gain > 0.01 * state.temperature_m else 0
    change = cost_change(lane)
    if keep and renew_milestones:
        for entry in range(state.changed_tour_count):
            measure(lane, lane.changed_tours[entry])
    close_move(lane, keep)
    # Copying the routes takes as long as many moves do, so it is rationed.
    if keep and change < -1e-9 and state.work - state.best_kept_at_work > 100 * len(lane.stops):
        keep_if_best(lane)


@compiled
def keep_if_best(lane: Lane) -> None:
    """Remember the routes if they are the lane's best so far."""
    state = lane.state
    current = score(lane.state, lane.tours)
    state.work += 2 * len(lane.tours)
    if current < state.best_score:
        state.best_score, state.best_kept_at_work = current, state.work
        for index in range(len(lane.stops)):
            lane.best[index] = lane.stops[index]
        state.work += 3 * len(lane.stops)


@compiled
def _tighten(lane: Lane) -> None:
    """Move each edited anchor to its best touch point. One that no longer bends becomes a rider."""
    state, stops = lane.state, lane.stops
    for entry in range(state.journal_size):
        fruit = lane.journal[entry].index
        stop = stops[fruit]
        if stop.host != fruit or fruit >= state.fruit_count:
            continue
        before, after, radius_m = stop.previous, stop.next, lane.tours[stop.route].radius_m
        former = point_of(stop)
        through_m, is_free = visit(lane, stops[before], stop, stops[after], radius_m)
        if is_free and radius_m > 0:
            drop_anchor(lane, fruit)
            link(lane, before, after)
            stop.former_host = before
            note_fresh(lane, before)
        elif stops[before].leg_m + stop.leg_m - through_m > 1e-3 * state.temperature_m:
            link(lane, before, fruit)
            link(lane, fruit, after)
        else:
            move_to(stop, former)
        state.work += 30
