"""What no plan can do: the fruits that nobody can eat, and a makespan that nobody can beat."""

import math
from dataclasses import replace

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.solvers.bound import lower_bound_s
from pacroute.solvers.roster.ways import bases_of
from pacroute.solvers.terms import LOAD_SLACK, SLACK_S, Shift, Terms
from pacroute.solvers.timetable import best_timing
from pacroute.terrain.ground import Terrain


def soonest_finishes_s(game: Game, terrain: Terrain, terms: Terms) -> Floats:
    """For each fruit, no Pacman that eats it is done before this. Infinite if none can eat it."""
    bases, homes, ends = bases_of(terms.shifts)
    places = game.fruits.places
    out_m = terrain.matrix_m(bases, places) / terrain.overstatement
    back_m = terrain.matrix_m(places, bases).T / terrain.overstatement
    soonest_s, seen = np.full(len(places), math.inf), set()
    for shift, home, end in zip(terms.shifts, homes, ends, strict=True):
        pacman = shift.pacman
        limits = {**vars(shift), "pacman": (pacman.speed, pacman.radius, home)}
        if (kind := tuple((limits | {"may_eat": shift.may_eat.tobytes()}).values())) in seen:
            continue
        seen.add(kind)
        last_m = back_m[end] if shift.end or shift.returns_home else np.zeros(len(places))
        if shift.trips > 1:
            last_m = np.minimum(last_m, back_m[home])
        _lower_to_own(soonest_s, shift, terms, out_m[home], last_m)
    return soonest_s


def _lower_to_own(
    soonest_s: Floats, shift: Shift, terms: Terms, out_m: Floats, back_m: Floats
) -> None:
    windows = shift.windows
    with np.errstate(over="ignore"):
        out_s, back_s = (
            np.maximum(0, way_m - shift.pacman.radius) / shift.pacman.speed + shift.climb_s
            for way_m in (out_m, back_m)
        )
        busy_s = out_s + terms.dwell_s + back_s
        begins_s = np.maximum(shift.start_s + out_s, windows.earliest_s)
        finish_s = begins_s + terms.dwell_s + back_s
    taken_s = finish_s - shift.start_s if shift.trips == 1 else busy_s
    is_sooner = shift.may_eat & (terms.load <= shift.capacity * (1 + LOAD_SLACK))
    is_sooner &= (taken_s <= shift.max_time_s + SLACK_S) & (begins_s <= windows.latest_s + SLACK_S)
    is_sooner &= finish_s < soonest_s
    for fruit in np.flatnonzero(is_sooner & (windows.is_daily | bool(shift.every_s))).tolist():
        timing = best_timing(shift, shift.start_s, [fruit], [out_s[fruit]], busy_s[fruit])
        finish_s[fruit] = timing.end_s if timing.keeps_rules else math.inf
    np.minimum(soonest_s, finish_s, out=soonest_s, where=is_sooner)


def least_makespan_s(plan: Plan, terrain: Terrain, terms: Terms, soonest_s: Floats) -> float:
    """No plan that eats the same fruits is done sooner."""
    shifts = terms.shifts
    all_return = all(shift.returns_home and not shift.end for shift in shifts)
    # Leave out the waits and the calls at home, and a plain plan remains: someone is this busy.
    plain = replace(plan, rules=replace(plan.rules, return_home=all_return))
    busy_s = lower_bound_s(plain, terrain)
    hardest_s = float(soonest_s.max(initial=0, where=np.isfinite(soonest_s)))
    shared_s = min(_done_s(shift, busy_s) for shift in shifts)
    least_s = max(hardest_s, shared_s, *(shift.start_s for shift in shifts))
    return min(least_s, plan.makespan)  # which it can pass only by rounding


def _done_s(shift: Shift, busy_s: float) -> float:
    """When it can have been busy for so long, with the pauses that its longest trip forces."""
    pauses = max(0, math.ceil(busy_s / (shift.max_time_s + SLACK_S)) - 1)
    idle_s = shift.every_s - float(np.ptp(shift.windows.clock.leads_s)) - shift.max_time_s
    return shift.start_s + busy_s + pauses * max(shift.turnaround_s, idle_s)
