"""A makespan that no plan can beat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import Floats
from pacroute.model.plan import Plan
from pacroute.terrain.ground import Terrain, places_of

_ROUNDING = 1 - 1e-6  # rulers round, and add a micrometre at each corner to break ties
_MEASURED_WAYS = 300
_SAMPLE_SIZES = (2, 4, 12, 48)
_EDGES_PER_TREE = 20_000
_FEWEST_NEAR = 8
_EDGES_IN_ALL = 1_000_000
_MOST_TREES = 60


def lower_bound_s(plan: Plan, terrain: Terrain) -> float:
    """The bound for the fruits that `plan` eats. The plan's length only steers the effort."""
    eaten = np.sort(np.concatenate([route.fruit_indices for route in plan.routes]))
    if not len(eaten):
        return 0.0
    pacmans = plan.game.pacmans
    homes, fruits = places_of(pacmans), plan.game.fruits.places[eaten]
    speeds, radii_m = np.array([(pacman.speed, pacman.radius) for pacman in pacmans]).T
    team = _Team(_points(*homes.T), speeds, radii_m, plan.rules.return_home)
    points = _points(*fruits.T)
    dwell_s = plan.game.fruits.dwell_s(plan.rules.dwell)[eaten]

    reach_s = _chord_reach_s(team, points) + dwell_s
    far = np.argsort(-reach_s)[: max(1, _MEASURED_WAYS // len(pacmans))]
    out_m = terrain.matrix_m(homes, fruits[far]).T / terrain.overstatement
    back_m = (
        terrain.matrix_m(fruits[far], homes) / terrain.overstatement if team.returns_home else out_m
    )
    reach_s[far] = team.reach_s(out_m, back_m) + dwell_s[far]

    # Any subset of the fruits gives a bound too. Few, far apart, lose least to the radius.
    spread = _spread_out(points, team.homes, min(len(points), _SAMPLE_SIZES[-1]))
    samples = [points[spread[:size]] for size in _SAMPLE_SIZES if size < len(points)]
    walked_m = max(_least_total_m(team, sample, plan.distance_m) for sample in (*samples, points))
    return _ROUNDING * max(float(reach_s.max()), _shared_s(speeds, walked_m, float(dwell_s.sum())))


@dataclass(frozen=True)
class _Team:
    homes: Floats
    speeds: Floats
    radii_m: Floats
    returns_home: bool

    def reach_s(self, out_m: Floats, back_m: Floats) -> Floats:
        """How soon any Pacman can be done with a fruit that is so far from and to each home."""
        ways_m = (out_m, back_m) if self.returns_home else (out_m,)
        with np.errstate(over="ignore"):  # a Pacman that takes for ever is simply not the soonest
            seconds = sum(np.maximum(0, way_m - self.radii_m) for way_m in ways_m) / self.speeds
        soonest_s: Floats = seconds.min(axis=-1)
        return soonest_s


def _points(lat: Floats, lon: Floats, alt: Floats) -> Floats:
    """Points whose straight distance is never longer than the way between their positions."""
    return np.column_stack((ground_ecef(lat, lon), alt))


def _chord_reach_s(team: _Team, points: Floats) -> Floats:
    blocks = np.array_split(points, 1 + len(points) * len(team.homes) // 1_000_000)
    chords_m = (cdist(block, team.homes) for block in blocks)
    return np.concatenate([team.reach_s(chord_m, chord_m) for chord_m in chords_m])


def _spread_out(points: Floats, homes: Floats, count: int) -> list[int]:
    """Indices of points, each the farthest from the homes and from those before it."""
    away_m = KDTree(homes).query(points)[0]
    chosen = []
    for _ in range(count):
        chosen.append(int(away_m.argmax()))
        away_m = np.minimum(away_m, cdist(points[chosen[-1:]], points)[0])
    return chosen


def _shared_s(speeds: Floats, walked_m: float, dwell_s: float) -> float:
    """The least makespan in which the team can walk so far and dwell so long.

    Weigh each route's time by the larger of its speed and some pace: the sum is at least
    `walked_m + pace * dwell_s`, and at most the makespan times the weights.
    """
    return max(
        float((walked_m + pace * dwell_s) / np.maximum(speeds, pace).sum())
        for pace in np.unique(speeds)
    )


def _least_total_m(team: _Team, points: Floats, known_total_m: float) -> float:
    """Held and Karp's bound on the summed length of the routes.

    Without their ways home, the routes are a spanning tree rooted at the homes, in which each
    fruit has two legs or ends a route. Tolls on the fruits push the shortest tree toward that
    shape, and any tolls at all give a true bound.
    """
    forest = _Forest(team, points)
    tolls, step, best_m = np.zeros(len(points) + 1), 1.0, 0.0
    for _ in range(int(np.clip(_EDGES_IN_ALL // len(forest.lengths_m), 1, _MOST_TREES))):
        bound_m, surplus = forest.bound(tolls)
        if not tolls.any():
            known_total_m = min(known_total_m, 1.25 * bound_m + forest.home_m.max())
        step *= 1.0 if bound_m > best_m else 0.75
        best_m = max(best_m, bound_m)
        if not surplus.any():
            break
        tolls += step * max(0.0, known_total_m - bound_m) / np.square(surplus).sum() * surplus
        tolls[-1] = max(0.0, tolls[-1])
    return best_m


class _Forest:
    """The fruits' near pairs, each shortened by the largest radius at both ends."""

    def __init__(self, team: _Team, points: Floats) -> None:
        count, radius_m = len(points), float(team.radii_m.max())  # it may overflow, quietly
        near_count = min(count, max(_FEWEST_NEAR, _EDGES_PER_TREE // count))
        near_m, near = KDTree(points).query(points, range(1, near_count + 1))
        near_m = np.maximum(0, near_m - 2 * radius_m)
        own = np.repeat(np.arange(count), near_count)
        low, high = np.minimum(own, near.ravel()), np.maximum(own, near.ravel())
        pairs = np.unique(low * count + high, return_index=True)[1]
        pairs = pairs[low[pairs] != high[pairs]]
        self._team, self._first, self._second = team, low[pairs], high[pairs]
        self._beyond_m = near_m[:, -1] if near_count < count else np.full(count, np.inf)
        self.home_m = np.maximum(0, KDTree(team.homes).query(points)[0] - radius_m)
        self.lengths_m = np.concatenate((near_m.ravel()[pairs], self.home_m))

    def bound(self, tolls: Floats) -> tuple[float, Floats]:
        """The bound under these tolls (the last is for leaving home), and the surplus legs."""
        count, team_size = len(self.home_m), len(self._team.homes)
        fruit_tolls, home_toll = tolls[:-1], tolls[-1]
        first = np.concatenate((self._first, np.arange(count)))
        second = np.concatenate((self._second, np.full(count, count)))
        costs = self.lengths_m + tolls[first] + tolls[second]
        # A leg to a fruit beyond the near ones costs at least this, so let it lead to the root.
        stray_costs = self._beyond_m + fruit_tolls + fruit_tolls.min()
        is_stray = stray_costs < costs[-count:]
        costs[-count:] = np.minimum(costs[-count:], stray_costs)
        tree_cost, a, b = _shortest_tree(first, second, costs, count + 1)

        end_costs = fruit_tolls + (self.home_m if self._team.returns_home else 0)
        ends = np.argsort(end_costs, kind="stable")[:team_size]
        ends = ends[: max(1, np.count_nonzero(end_costs[ends] < 0))]
        legs = np.bincount(np.concatenate((a, b, ends)), minlength=count + 1)
        strays = np.count_nonzero(is_stray[np.minimum(a, b)[np.maximum(a, b) == count]])
        surplus = np.append(legs[:-1] - 2.0, legs[-1] - strays - team_size)
        if home_toll == 0:
            surplus[-1] = max(0.0, surplus[-1])
        refund = 2 * fruit_tolls.sum() + team_size * home_toll
        return float(tree_cost + end_costs[ends].sum() - refund), surplus


def _shortest_tree(
    first: NDArray[np.intp], second: NDArray[np.intp], costs: Floats, count: int
) -> tuple[float, NDArray[np.intp], NDArray[np.intp]]:
    """The cost and the edges of a minimum spanning tree."""
    shift = 1 - costs.min()  # scipy takes a cost of 0 for no edge
    ends = first.astype(np.int32), second.astype(np.int32)
    tree = minimum_spanning_tree(coo_array((costs + shift, ends), shape=(count, count))).tocoo()
    return float((tree.data - shift).sum()), tree.row, tree.col
