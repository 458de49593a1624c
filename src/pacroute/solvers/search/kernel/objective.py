"""What the search minimises: a smooth stand-in for the makespan, plus a little distance.

The makespan alone is flat, since only the longest route counts. Here every route pays the eighth
power of its time above a floor. The *softness* is the time over which that price grows by about a
factor of e: as it shrinks, the longest route comes to dominate. Costs are in metres.
"""

import math

from pacroute.solvers.annealing.compiling import compiled, inlined
from pacroute.solvers.annealing.records import Array

from .records import State, Tour

_POWER = 8


@inlined
def time_s(tour: Tour) -> float:
    return tour.length_m * tour.pace_s_per_m + tour.dwell_s * tour.dwell_factor


@inlined
def _strain(state: State, seconds: float) -> float:
    return max(0.0, seconds - state.floor_s) * (1 / (_POWER * state.softness_s))


@inlined
def cost_with(state: State, tour: Tour, added_m: float, added_s: float) -> float:
    """The cost of a route, were it longer by so many metres and seconds of dwell."""
    length_m, dwell_s = tour.length_m + added_m, (tour.dwell_s + added_s) * tour.dwell_factor
    strain = _strain(state, length_m * tour.pace_s_per_m + dwell_s)
    strain *= strain
    strain *= strain
    return state.distance_weight * length_m + tour.weight * state.softness_s * strain * strain


@inlined
def price(state: State, tour: Tour, added_m: float, added_s: float) -> float:
    """By how much so many more metres and seconds of dwell would raise the cost."""
    return cost_with(state, tour, added_m, added_s) - tour.cost


@compiled
def _makespan_s(tours: Array[Tour]) -> float:
    longest_s = 0.0
    for route in range(len(tours)):
        longest_s = max(longest_s, time_s(tours[route]))
    return longest_s


@compiled
def score(state: State, tours: Array[Tour]) -> float:
    """What makes routes the best so far: the makespan, or while tidying the distance."""
    makespan_s = _makespan_s(tours)
    if not state.is_tidying:
        return makespan_s
    total_m = 0.0 if makespan_s <= state.floor_s * (1 + 1e-10) else math.inf
    for route in range(len(tours)):
        total_m += tours[route].length_m
    return total_m


@compiled
def level_costs(state: State, tours: Array[Tour]) -> None:
    """Move the floor until a metre costs 1 on average, which gives the temperature its meaning."""
    if not state.is_tidying:
        state.floor_s = _makespan_s(tours) - _POWER * state.softness_s
        for _ in range(3):  # Newton's method on the root of the mean slope, which is nearly linear
            total = slope = curvature = 0.0
            for route in range(len(tours)):
                strain, weight = _strain(state, time_s(tours[route])), tours[route].weight
                bend = weight * strain ** (_POWER - 2)
                total += 1 / tours[route].pace_s_per_m
                slope += bend * strain
                curvature += bend
            excess = 1 - (total / slope) ** (1 / (_POWER - 1))
            state.floor_s += _POWER * state.softness_s * excess * slope / curvature
    for route in range(len(tours)):
        tours[route].cost = cost_with(state, tours[route], 0.0, 0.0)
    state.work += 150 + 20 * len(tours)
