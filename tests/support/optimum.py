"""Exact answers to tiny games, by trying everything. No code is shared with the solvers."""

import math
from functools import cache
from itertools import combinations, pairwise, permutations, product

import numpy as np
from pyproj import Geod
from scipy.optimize import minimize

from pacroute import Fruit, Game, Pacman
from tests.support.games import reference_distance

WGS84 = Geod(ellps="WGS84")


def scattered(seed, pacmans, fruits, *, radii=(0,), side_m=300, at=(32, 35), top_m=0, dwell_s=0):
    """A game with mixed speeds. The Pacmans take the `radii` in turn; some fruits have a dwell."""
    rng = np.random.default_rng(seed)

    def place():
        lon, lat, _ = WGS84.fwd(at[1], at[0], rng.uniform(0, 360), side_m * rng.random() ** 0.5)
        return {"lat": lat, "lon": lon, "alt": rng.uniform(0, top_m)}

    return Game(
        pacmans=[
            Pacman(**place(), speed=rng.uniform(1, 3), radius=radii[n % len(radii)])
            for n in range(pacmans)
        ],
        fruits=[Fruit(**place(), dwell=dwell_s * rng.integers(3)) for _ in range(fruits)],
    )


def best_makespan_s(game, route_m):
    """Tries every share-out. `route_m(pacman, fruits)` is the shortest route, by their indices."""

    @cache
    def time_s(pacman, fruits):
        dwell_s = sum(game.fruits[fruit].dwell or 0 for fruit in fruits)
        return route_m(pacman, fruits) / game.pacmans[pacman].speed + dwell_s if fruits else 0

    team = range(len(game.pacmans))
    return min(
        max(time_s(p, tuple(f for f, owner in enumerate(owners) if owner == p)) for p in team)
        for owners in product(team, repeat=len(game.fruits))
    )


def exact_routes(game, return_home, metres=None):
    """For no radius. `metres` is between all pieces, the Pacmans first; by default open ground."""
    pieces, first_fruit = [*game.pacmans, *game.fruits], len(game.pacmans)
    if metres is None:
        metres = np.zeros((len(pieces), len(pieces)))
        for a, b in combinations(range(len(pieces)), 2):
            metres[a, b] = metres[b, a] = reference_distance(pieces[a], pieces[b])
    rows = metres.tolist()

    def route_m(pacman, fruits):
        orders = permutations(first_fruit + fruit for fruit in fruits)
        ways = ((pacman, *order, *[pacman] * return_home) for order in orders)
        return min(sum(rows[a][b] for a, b in pairwise(way)) for way in ways)

    return route_m


def touching_routes(game, return_home):
    """For a small game with radii: each order's touch points come from scipy's SLSQP."""
    origin = game.pacmans[0]

    def flat(piece):
        azimuth, _, metres = WGS84.inv(origin.lon, origin.lat, piece.lon, piece.lat)
        angle = math.radians(azimuth)
        return np.array((metres * math.sin(angle), metres * math.cos(angle), piece.alt))

    def route_m(pacman, fruits):
        home, radius_m = flat(game.pacmans[pacman]), game.pacmans[pacman].radius
        orders = (np.array([flat(game.fruits[f]) for f in o]) for o in permutations(fruits))
        return min(_taut_m(home, centres, radius_m, return_home) for centres in orders)

    return route_m


def _taut_m(home, centres, radius_m, return_home):
    def length_and_slope(offsets):
        way = np.vstack((home, centres + radius_m * offsets.reshape(-1, 3), *[home] * return_home))
        legs = np.diff(way, axis=0)
        lengths = np.sqrt((legs**2).sum(axis=1) + 1e-8)
        pulls = np.vstack((legs / lengths[:, None], np.zeros(3)))
        return lengths.sum(), radius_m * (pulls[:-1] - pulls[1:])[: len(centres)].ravel()

    within = {"type": "ineq", "fun": lambda offsets: 1 - (offsets.reshape(-1, 3) ** 2).sum(axis=1)}
    start, options = np.zeros(centres.size), {"ftol": 1e-10, "maxiter": 500}
    return minimize(length_and_slope, start, jac=True, constraints=within, options=options).fun
