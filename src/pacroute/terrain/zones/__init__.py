"""Shortest ways round no-go zones, anywhere on Earth.

Zones are merged where their edges are straight: in longitude and latitude (`area`). Ways are found
where legs are straight: in planes through the Earth's centre (`walls`, `view`, `graph`). A long leg
that a map would draw through a zone then gets turns (`legs`).
"""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import shapely

from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.model.obstacles import Zone, Zones
from pacroute.terrain.fruit_index import FruitIndex, Ruler
from pacroute.terrain.zones.area import Area
from pacroute.terrain.zones.clearance import all_grown
from pacroute.terrain.zones.edges import Indices, require_few_given_corners
from pacroute.terrain.zones.graph import NO_CORNER, CornerGraph, Detour, Sight
from pacroute.terrain.zones.legs import Spot, first_trespass, stays_out, turns_between
from pacroute.terrain.zones.sphere import direction
from pacroute.terrain.zones.view import View
from pacroute.terrain.zones.walls import INSET_M, Walls

IN_A_ZONE = -1
_REMEMBERED_POINTS = 50_000
_ANTIPODE_M = 1e-3


class ZonedGround:
    """The Terrain on which ways go round zones. At least one zone must have an area."""

    def __init__(self, zones: Zones, clearance_m: float = 0.0) -> None:
        require_few_given_corners(
            sum(len(ring) for zone in zones for ring in (zone.outline, *zone.holes))
        )
        self.zones, self.clearance_m = zones, clearance_m
        self._shapes = all_grown(zones, clearance_m)
        self.area = Area(self._shapes)
        self.walls = Walls(self.area.edges())
        self._spot = lru_cache(_REMEMBERED_POINTS)(self._new_spot)
        self.sight = lru_cache(_REMEMBERED_POINTS)(self._new_sight)
        self._view = lru_cache(16)(self._new_view)

    @cached_property
    def graph(self) -> CornerGraph:
        """Built at the first detour, so that bad input is refused without waiting for it."""
        return CornerGraph(self.walls)

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        start = self._spot(origin.lat, origin.lon)
        end = _off_antipode(start, self._spot(target.lat, target.lon))
        detour = self._detour(start, end)
        if detour.metres in (0, math.inf):
            return ()
        passed = [] if detour.first == NO_CORNER else self.graph.way(detour)
        way = [start]
        for a, b in pairwise([start, *map(self._corner, passed), end]):
            way += [*turns_between(self.area, a, b), b]
        walked_m = np.cumsum([_ground_m(a, b) for a, b in pairwise(way)])
        return [
            Position(lat=turn.lat, lon=turn.lon, alt=_between(origin, target, m / walked_m[-1]))
            for turn, m in zip(way[1:-1], walked_m, strict=False)
        ]

    def ruler(self, origin: Position) -> Ruler:
        start = self._spot(origin.lat, origin.lon)
        is_trapped = self.area.holds(origin.lat, origin.lon)

        def measure(lat: float, lon: float, alt: float) -> tuple[float, float]:
            if is_trapped or self.area.holds(lat, lon):
                return math.inf, 0.0
            way_m, last_leg_m = self._way_m(start, _off_antipode(start, self._spot(lat, lon)))
            metres = math.hypot(way_m, alt - origin.alt)
            return metres, metres * (1 - last_leg_m / way_m) if last_leg_m < way_m else 0.0

        return measure

    def is_clear(self, a: Position, b: Position) -> bool:
        return stays_out(self.area, _exact_spot(a), _exact_spot(b))

    def zone_in_the_way(self, a: Position, b: Position) -> Zone:
        """The first zone that blocks a leg that is not clear."""
        return self.nearest_zone(first_trespass(self.area, _exact_spot(a), _exact_spot(b)))

    def fruit_index(self, fruits: Fruits) -> FruitIndex:
        index = FruitIndex(fruits, self.ruler)
        for fruit in np.flatnonzero(self.area.holds(fruits.lat, fruits.lon)).tolist():
            index.remove(fruit)
        return index

    def regions(self, lat: Floats, lon: Floats) -> Indices:
        """A number for each point, shared by those that a way joins, or else IN_A_ZONE."""
        regions = np.where(self.area.holds(lat, lon), IN_A_ZONE, 0)
        is_doubtful = self.area.may_enclose(lat, lon) & (regions == 0)
        in_the_open = np.flatnonzero(~is_doubtful & (regions == 0))
        founders: list[Spot] = []
        for point in (*in_the_open[:1], *np.flatnonzero(is_doubtful)):
            spot = self._spot(float(lat[point]), float(lon[point]))
            joined = (n for n, f in enumerate(founders) if self._detour(f, spot).metres < math.inf)
            regions[point] = next(joined, len(founders))
            if regions[point] == len(founders):
                founders.append(spot)
        return regions

    def nearest_zone(self, place: Position) -> Zone:
        """The first zone that holds this place, with or else without its margin, or is nearest."""
        point = shapely.Point(place.lon, place.lat)
        own = shapely.distance([zone.shape for zone in self.zones], point)
        return self.zones[int(np.lexsort((own, shapely.distance(self._shapes, point)))[0])]

    def _new_spot(self, lat: float, lon: float) -> Spot:
        point = direction(lat, lon)
        eye = self.walls.outside(point)
        return Spot(lat, lon, eye, is_moved=eye is not point and math.dist(eye, point) > INSET_M)

    def _new_view(self, lat: float, lon: float) -> View:
        return View(self.walls, self._spot(lat, lon).eye)

    def _new_sight(self, lat: float, lon: float) -> Sight:
        """Behind `sight`: the corners by which ways leave a place."""
        return self.graph.sight(self._view(lat, lon), lat, lon)

    def _corner(self, index: int) -> Spot:
        graph = self.graph
        return Spot(float(graph.lat[index]), float(graph.lon[index]), graph.points[index])

    def _detour(self, start: Spot, end: Spot) -> Detour:
        if self._view(start.lat, start.lon).sees(end.eye):
            return Detour(_ground_m(start, end))
        sights = self.sight(start.lat, start.lon), self.sight(end.lat, end.lon)
        return self.graph.detour(*sights, end.lat, end.lon)

    def _way_m(self, start: Spot, end: Spot) -> tuple[float, float]:
        """The metres on the ground of the shortest way, and of its last leg."""
        way_m, _, last = self._detour(start, end)
        if way_m == math.inf:
            return way_m, way_m
        corner = start if last == NO_CORNER else self._corner(last)
        if turns := turns_between(self.area, corner, end):
            return way_m, _ground_m(turns[-1], end)
        return way_m, way_m if corner is start else _ground_m(corner, end)


def _exact_spot(place: Position) -> Spot:
    return Spot(place.lat, place.lon, direction(place.lat, place.lon))


def _ground_m(a: Spot, b: Spot) -> float:
    metres: float = WGS84.inv(a.lon, a.lat, b.lon, b.lat)[2]
    return metres


def _between(origin: Position, target: Position, share: float) -> float:
    return origin.alt + (target.alt - origin.alt) * share


def _off_antipode(start: Spot, end: Spot) -> Spot:
    """Every bearing leads to the opposite point of the globe, so this picks one."""
    if math.dist(start.eye, -end.eye) > _ANTIPODE_M:
        return end
    aside = np.eye(3)[np.argmin(np.abs(end.eye))]
    return end._replace(eye=end.eye + 10 * _ANTIPODE_M * aside)
