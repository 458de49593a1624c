"""A plan as the kernel's arrays."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from pacroute.geometry.geodesic import Floats
from pacroute.model.plan import Plan
from pacroute.model.waypoints import Event
from pacroute.solvers.options import SolveOptions
from pacroute.solvers.search.kernel.records import (
    FRESH_LIMIT,
    NEIGHBOUR_COUNT,
    NOBODY,
    Lane,
    Milestone,
    Site,
    State,
    Stop,
    Tour,
    Zones,
    records,
)
from pacroute.solvers.search.points import AXES, place, points_at
from pacroute.solvers.search.zones import lay_zones, no_zones, out_of_walls, with_own_cache

if TYPE_CHECKING:
    from pacroute.terrain.zones.ground import ZonedGround


class Board:
    """What all lanes share, and the routes that they start from.

    `fruits` gives the game's index of each of the kernel's fruits. They are numbered in the order
    of a k-d tree, so that what is near on the ground is near in memory.
    """

    def __init__(self, plan: Plan, ground: "ZonedGround | None", options: SolveOptions) -> None:
        self._ground, fruits = ground, plan.game.fruits
        places = np.column_stack((fruits.lat, fruits.lon, fruits.alt))
        eaten = np.concatenate([route.fruit_indices for route in plan.routes])
        self.fruits: NDArray[np.int64] = eaten[KDTree(points_at(*places[eaten].T)).indices]
        homes = np.array([(p.lat, p.lon, p.alt) for p in plan.game.pacmans])
        lat, lon, alt = np.concatenate((places[self.fruits], homes, homes)).T
        points = self._points_at(lat, lon, alt)

        self.sites = records(Site, len(points))
        place(self.sites, np.arange(len(points)), points)
        self.sites["dwell_s"][: len(eaten)] = fruits.dwell_s(options.dwell)[self.fruits]
        self._neighbours = _neighbours(points, len(eaten))
        self._zones = lay_zones(ground, self.sites, lat, lon) if ground else no_zones()
        self.tours = self._lay_tours(plan)
        self._stops = self._lay_stops(plan, options.return_home)

    def _points_at(self, lat: Floats, lon: Floats, alt: Floats) -> Floats:
        if self._ground:
            lat, lon = out_of_walls(self._ground, lat, lon)
        return points_at(lat, lon, alt)

    def _lay_tours(self, plan: Plan) -> Any:
        pacmans = plan.game.pacmans
        tours = records(Tour, len(pacmans))
        tours["start"] = len(self.fruits) + np.arange(len(pacmans))
        tours["end"] = tours["start"] + len(pacmans)
        tours["weight"] = [pacman.speed for pacman in pacmans]
        tours["pace_s_per_m"] = 1 / tours["weight"]
        tours["radius_m"] = [pacman.radius for pacman in pacmans]
        return tours

    def _lay_stops(self, plan: Plan, return_home: bool) -> Any:
        stops = records(Stop, len(self.sites))
        stops["index"] = stops["host"] = np.arange(len(stops))
        stops["rider"] = NOBODY
        stops["is_open_end"][self.tours["end"]] = not return_home
        for axis in AXES:
            stops[axis] = self.sites[axis]
        site_of = np.zeros(len(plan.game.fruits), np.int64)
        site_of[self.fruits] = np.arange(len(self.fruits))
        for number, (route, tour) in enumerate(zip(plan.routes, self.tours, strict=True)):
            way, sites = route.waypoints, site_of[route.fruit_indices]
            eats = way.event == Event.EAT
            place(stops, sites, self._points_at(way.lat[eats], way.lon[eats], way.alt[eats]))
            chain = np.concatenate(([tour["start"]], sites, [tour["end"]]))
            stops["route"][chain] = number
            stops["next"][chain] = np.append(chain[1:], chain[-1])
            stops["previous"][chain] = np.append(chain[0], chain[:-1])
        return stops

    def lane(self, seed: int) -> Lane:
        """A fresh lane. Its legs are still unmeasured."""
        return new_lane(self.sites, self._neighbours, self._zones, self._stops, self.tours, seed)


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
