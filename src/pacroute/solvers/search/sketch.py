"""A coarse version of a game whose fruits lie in clumps.

The search's heat follows the usual leg, and its ruins take a few dozen fruits, so it cannot reorder
large clumps that lie far apart. In a sketch each clump is one fruit, which takes long to eat.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Indices
from pacroute.solvers.search.board import Board, walking_order
from pacroute.solvers.search.kernel.records import points_of

_FEWEST_FRUITS = 100
_JUMP = 3.0  # a leg of so many mean legs parts two clumps
_LEAST_JUMPED_SHARE = 0.35  # of the distance; among evenly spread fruits it is about 0.2
_PIECES_PER_ROUTE = 8  # at least, so that the sketch can balance the routes


def clumps_of(board: Board) -> list[list[Indices]] | None:
    """Each starting route, cut into clumps; None if the fruits are spread too evenly for that."""
    centres = points_of(board.sites)
    legs_m = [_legs_m(centres[chain]) for chain in board.chains]
    all_m = np.concatenate(legs_m)
    if len(all_m) < _FEWEST_FRUITS:
        return None
    jump_m = _JUMP * all_m.mean()
    if all_m[all_m > jump_m].sum() <= _LEAST_JUMPED_SHARE * all_m.sum():
        return None
    routes = []
    for chain, route_m in zip(board.chains, legs_m, strict=True):
        piece = np.arange(len(chain)) * _PIECES_PER_ROUTE // max(1, len(chain))
        cuts = np.flatnonzero((route_m > jump_m) | (np.diff(piece) > 0)) + 1
        routes.append(np.split(chain, cuts) if len(chain) else [])
    return routes


class Sketch:
    """`board` has one fruit for each clump: the one in its middle."""

    def __init__(self, full: Board, routes: list[list[Indices]]) -> None:
        self._full, self._clumps = full, [clump for route in routes for clump in route]
        middles = np.array([clump[len(clump) // 2] for clump in self._clumps])
        sites = np.concatenate((full.sites[middles], full.sites[len(full.fruits) :]))
        inner_m = np.array([_legs_m(full.touches[clump]).sum() for clump in self._clumps])
        dwell_s = np.array([full.sites["dwell_s"][clump].sum() for clump in self._clumps])
        tours = full.tours.copy()
        speeds = 1 / tours["pace_s_per_m"]
        # The walk within a clump counts as dwell, which a faster Pacman gets through sooner.
        usual_s = inner_m / speeds.mean() + dwell_s
        sites["dwell_s"][: len(middles)] = usual_s
        if usual_s.any():
            tours["dwell_factor"] = (inner_m.sum() / speeds + dwell_s.sum()) / usual_s.sum()
        firsts = np.cumsum([0, *map(len, routes)])
        self.board = replace(
            full,
            fruits=full.fruits[middles],
            sites=sites,
            tours=tours,
            chains=[np.arange(first, end) for first, end in pairwise(firsts)],
            touches=points_of(sites),
        )

    def filled_in(self, stops: Any) -> Board:
        """The full board, starting from these routes of the sketch."""
        order = walking_order(stops, len(self._clumps))
        order = order[order < len(self._clumps)]
        routes: list[list[Indices]] = [[np.zeros(0, np.int64)] for _ in self._full.chains]
        for clump in order:
            routes[stops["route"][clump]].append(self._clumps[clump])
        chains = [np.concatenate(route) for route in routes]
        return replace(self._full, chains=chains, touches=points_of(self._full.sites))


def _legs_m(points: Floats) -> Floats:
    lengths_m: Floats = np.linalg.norm(np.diff(points, axis=0), axis=1)
    return lengths_m
