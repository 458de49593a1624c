"""Finish a move: place the pool, pull the changed legs taut, and keep or undo it all."""

import math

from .chains import measure
from .compiling import compiled, pasted
from .journal import close_move, cost_change
from .links import drop_anchor, link, note_fresh
from .objective import score
from .records import Lane
from .recreate import recreate
from .space import move_to, point_of
from .ways import visit

_MOST_TURNS = 3


@pasted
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


@pasted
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
