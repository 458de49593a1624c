"""A plan as the kernel's arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Indices
from pacroute.model.pieces import Pacman
from pacroute.model.plan import Plan
from pacroute.model.route import Event
from pacroute.solvers.annealing.records import NOBODY, records
from pacroute.solvers.search.barriers import lay_zones, no_zones, with_own_cache
from pacroute.solvers.search.kernel.records import (
    FRESH_LIMIT,
    NEIGHBOUR_COUNT,
    Lane,
    Milestone,
    Site,
    State,
    Stop,
    Tour,
    Zones,
    place,
    points_at,
    points_of,
)
from pacroute.terrain.ground import Barriers, places_of

_EXTREME = 1e15  # a speed or radius beyond this changes no choice, and would overflow the costs


@dataclass(frozen=True, kw_only=True)
class Board:
    """What all lanes share, and the routes that they start from.

    `fruits` gives the game's index of each of the kernel's fruits. `chains` holds each route's
    fruits in order, and `touches` the point from which each site is touched.
    """

    fruits: Indices
    sites: Any
    tours: Any
    zones: Zones
    returns_home: bool
    chains: list[Indices]
    touches: Floats

    def lanes(self, seeds: Iterable[int]) -> list[Lane]:
        """A fresh lane for each seed. Their legs are still unmeasured."""
        sites, tours, points = self.sites.copy(), self.tours.copy(), points_of(self.sites)
        neighbours = _neighbours(points, len(self.fruits))
        rim = points[neighbours[NEIGHBOUR_COUNT // 2 :: NEIGHBOUR_COUNT]]
        sites["neighbourhood_m"] = np.linalg.norm(rim - points, axis=1)
        tours["start"] = len(self.fruits) + np.arange(len(tours))
        tours["end"] = tours["start"] + len(tours)
        stops = self._stops(tours)
        return [new_lane(sites, neighbours, self.zones, stops, tours, seed) for seed in seeds]

    def _stops(self, tours: Any) -> Any:
        stops = records(Stop, len(self.sites))
        place(stops, self.touches)
        stops["index"] = stops["host"] = np.arange(len(stops))
        stops["rider"] = NOBODY
        stops["is_open_end"][tours["end"]] = not self.returns_home
        for route, (fruits, tour) in enumerate(zip(self.chains, tours, strict=True)):
            chain = np.concatenate(([tour["start"]], fruits, [tour["end"]]))
            stops["route"][chain] = route
            stops["next"][chain] = np.append(chain[1:], chain[-1])
            stops["previous"][chain] = np.append(chain[0], chain[:-1])
        return stops


def board_of(plan: Plan, barriers: Barriers | None) -> Board:
    """The board that starts from this plan, without the fruits that it skips."""
    game = plan.game
    places = game.fruits.places
    eaten = np.concatenate([route.fruit_indices for route in plan.routes])
    # In a k-d tree's order, what is near on the ground is near in memory.
    fruits = eaten[KDTree(points_at(*places[eaten].T)).indices]
    site_of = np.zeros(len(places), np.int64)
    site_of[fruits] = np.arange(len(fruits))
    homes = places_of(game.pacmans)
    places = np.concatenate((places[fruits], homes, homes))
    chains, touches = [site_of[route.fruit_indices] for route in plan.routes], places.copy()
    for chain, route in zip(chains, plan.routes, strict=True):
        way = route.waypoints
        touches[chain] = np.column_stack((way.lat, way.lon, way.alt))[way.event == Event.EAT]

    sites = records(Site, len(places))
    place(sites, _free_points(places, barriers))
    sites["dwell_s"][: len(fruits)] = game.fruits.dwell_s(plan.rules.dwell)[fruits]
    return Board(
        fruits=fruits,
        sites=sites,
        tours=_tours(game.pacmans),
        zones=lay_zones(barriers, sites, places[:, 0], places[:, 1]) if barriers else no_zones(),
        returns_home=plan.rules.return_home,
        chains=chains,
        touches=_free_points(touches, barriers),
    )


def walking_order(stops: Any, fruit_count: int) -> Indices:
    """All stops, route by route: each anchor, then the riders of its leg as the leg passes them."""
    following, anchors = stops["next"].tolist(), []
    for start in range(fruit_count, (fruit_count + len(stops)) // 2):
        anchors.append(start)
        while following[anchors[-1]] != anchors[-1]:
            anchors.append(following[anchors[-1]])
    ranks, hosts, points = np.zeros(len(stops), np.int64), stops["host"], points_of(stops)
    ranks[anchors] = np.arange(len(anchors))
    past_host_m = np.linalg.norm(points - points[hosts], axis=1)
    return np.lexsort((past_host_m, hosts != stops["index"], ranks[hosts]))


def _free_points(places: Floats, barriers: Barriers | None) -> Floats:
    lat, lon, alt = places.T
    if barriers:
        lat, lon = barriers.outside(lat, lon)
    return points_at(lat, lon, alt)


def _tours(pacmans: Sequence[Pacman]) -> Any:
    tours = records(Tour, len(pacmans))
    tours["weight"] = np.clip([pacman.speed for pacman in pacmans], 1 / _EXTREME, _EXTREME)
    tours["pace_s_per_m"], tours["dwell_factor"] = 1 / tours["weight"], 1.0
    tours["radius_m"] = np.minimum([pacman.radius for pacman in pacmans], _EXTREME)
    return tours


def new_lane(sites: Any, neighbours: Any, zones: Zones, stops: Any, tours: Any, seed: int) -> Lane:
    """A lane with its own copy of the routes, and its own scratch space."""
    count = len(sites)
    state = records(State, 1)[0]
    state["random"] = seed
    state["fruit_count"] = count - 2 * len(tours)
    state["has_radius"] = tours["radius_m"].any()
    state["has_dwell"] = sites["dwell_s"].any()
    state["has_zones"] = len(zones.walls) > 0
    state["softness_s"], state["best_score"] = 1.0, np.inf
    return Lane(
        sites=sites,
        neighbours=neighbours,
        zones=with_own_cache(zones, count),
        state=state,
        stops=stops.copy(),
        tours=tours.copy(),
        best=stops.copy(),
        journal=records(Stop, count),
        changed_tours=np.zeros(len(tours), np.uint32),
        pool=np.zeros(count, np.uint32),
        fresh=np.zeros(FRESH_LIMIT, np.uint32),
        legs=np.zeros(count + 2 * NEIGHBOUR_COUNT + FRESH_LIMIT, np.int32),
        scanned=np.zeros(count, np.int64),
        long_legs=np.zeros(count, np.uint32),
        sort_keys=np.zeros(count),
        milestones=records(Milestone, count),
    )


def _neighbours(points: Floats, fruit_count: int) -> NDArray[np.uint32]:
    """Each site's nearest fruits, in one flat array. In a tiny game they repeat."""
    count = min(fruit_count, NEIGHBOUR_COUNT + 1)
    near = KDTree(points[:fruit_count]).query(points, range(1, count + 1))[1]
    itself_last = np.argsort(near == np.arange(len(points))[:, None], axis=1, kind="stable")
    near = np.take_along_axis(near, itself_last, axis=1)
    return np.ascontiguousarray(near[:, np.arange(NEIGHBOUR_COUNT) % count], np.uint32).ravel()
