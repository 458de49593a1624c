"""Shortest ways round no-go zones, anywhere on Earth.

Zones are merged where their edges are straight: in longitude and latitude (`area`). Ways are found
where legs are straight: in planes through the Earth's centre (`walls`, `view`, `graph`). A long leg
that a map would draw through a zone then gets turns (`legs`). That is for few zones, wherever they
lie. Many corners, and bounds, are the work of `coast`.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from pacroute.geometry.frames import ground_matrix_m
from pacroute.geometry.geodesic import Floats, distance_to
from pacroute.geometry.points import Position
from pacroute.geometry.sphere import direction, lat_lon, unit
from pacroute.model.arrays import Indices
from pacroute.model.game import Game
from pacroute.model.obstacles import Zones
from pacroute.terrain.fruit_index import Ruler
from pacroute.terrain.ground import Barriers, Detours, Places, one_by_one, places_of, with_climbs_m
from pacroute.terrain.zones.area import Area
from pacroute.terrain.zones.clearance import all_grown
from pacroute.terrain.zones.crossings import fewest_crossings
from pacroute.terrain.zones.edges import (
    MOST_CORNERS,
    MOST_WALLS,
    TooManyCorners,
    require_few_corners,
)
from pacroute.terrain.zones.graph import NO_CORNER, CornerGraph, Detour, Sight
from pacroute.terrain.zones.ground import IN_A_ZONE, GroundWithZones, leg_m
from pacroute.terrain.zones.legs import Spot
from pacroute.terrain.zones.shadows import MOST_SHADING_WALLS, Shadows
from pacroute.terrain.zones.view import View
from pacroute.terrain.zones.walls import INSET_M, Walls

_REMEMBERED_POINTS = 50_000
_REMEMBERED_LEGS = 2_000
_FEWEST_IN_BULK = 20  # for fewer, finding every way from a corner is not worth it
_ANTIPODE_M = 1e-3


def zoned_ground(game: Game, clearance_m: float = 0.0) -> GroundWithZones | None:
    """The ground among the game's zones and within its bounds, if they close any.

    Asking only `holds`, `are_clear`, `trespass` and `obstacle_between` searches for no way.
    """
    zones, fruits, file = game.obstacles, game.fruits, game.source.file
    if not (isinstance(zones, Zones) and zones.blocks):
        return None
    if not (zones.within or any(zone.flaw for zone in zones)):
        with suppress(TooManyCorners):
            return ZonedGround(zones, clearance_m, file)
    from pacroute.terrain.zones.coast import CoastalGround  # it loads much more of SciPy

    fruit_places = np.column_stack((fruits.lat, fruits.lon, fruits.alt))
    return CoastalGround(
        zones, clearance_m, file, np.vstack((places_of(game.pacmans), fruit_places))
    )


class ZonedGround(GroundWithZones):
    """All zones are worked on at once. At least one must have an area."""

    _area: Area

    def __init__(
        self, zones: Zones, clearance_m: float = 0.0, game_file: str | None = None
    ) -> None:
        super().__init__(zones, clearance_m, game_file)
        given = sum(len(ring) for zone in zones for ring in (zone.outline, *zone.holes))
        require_few_corners(given, MOST_CORNERS)
        crossings = fewest_crossings([zone.shape for zone in zones], clearance_m)
        require_few_corners(crossings, MOST_WALLS)
        self._shapes = all_grown(zones, clearance_m)
        self._area = Area(self._shapes)
        self._walls = Walls(self._area.edges())
        self._spot = lru_cache(_REMEMBERED_POINTS)(self._new_spot)
        self._sight = lru_cache(_REMEMBERED_POINTS)(self._new_sight)
        self._is_in_the_open = lru_cache(_REMEMBERED_LEGS)(self._area.is_far_from)
        self._view = lru_cache(16)(self._new_view)

    @cached_property
    def _graph(self) -> CornerGraph:
        """Built at the first detour, so that bad input is refused without waiting for it."""
        return CornerGraph(self._walls)

    @cached_property
    def _shadows(self) -> Shadows | None:
        is_few = len(self._walls.points) <= MOST_SHADING_WALLS
        return Shadows(self._walls, self._graph) if is_few else None

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        if self._is_in_the_open(origin.lat, origin.lon, target.lat, target.lon):
            return ()
        return super().corners(origin, target)

    def ruler(self, origin: Position) -> Ruler:
        among_zones = super().ruler(origin)

        def measure(lat: float, lon: float, alt: float) -> tuple[float, float]:
            if self._is_in_the_open(origin.lat, origin.lon, lat, lon):
                return distance_to(origin, lat, lon, alt), 0.0
            return among_zones(lat, lon, alt)

        return measure

    def detours_from(self, origins: Places) -> Detours | None:
        if self._area.has_seams or not self._shadows:
            return None
        return self._shadows.detours_from(origins)

    def matrix_m(self, origins: Places, targets: Places) -> Floats:
        if min(len(origins), len(targets)) < _FEWEST_IN_BULK:
            return super().matrix_m(origins, targets)
        ground_m, ends = ground_matrix_m(origins, targets), targets[:, :2].tolist()
        eyes = np.array([self._spot(*end).eye for end in ends])
        sights = [self._sight(*end) for end in ends]
        sizes = np.array([len(sight.corners) for sight in sights])
        corners, last_legs_m = map(np.concatenate, zip(*sights, strict=True))
        firsts, round_m = (np.cumsum(sizes) - sizes)[sizes > 0], np.full(len(ends), math.inf)
        for row_m, start in zip(ground_m, origins[:, :2].tolist(), strict=True):
            if (is_hidden := ~self._view(*start).sees_each(eyes)).any():
                ways_m = self._graph.to_corners_m(self._sight(*start)).take(corners) + last_legs_m
                round_m[sizes > 0] = np.minimum.reduceat(ways_m, firsts)
                row_m[is_hidden] = round_m[is_hidden]
        ground_m[self._area.holds(origins[:, 0], origins[:, 1])] = math.inf
        ground_m[:, self._area.holds(targets[:, 0], targets[:, 1])] = math.inf
        return with_climbs_m(ground_m, origins, targets)

    def barriers(self) -> Barriers:
        walls, graph = self._walls, self._graph

        def outside(lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
            return lat_lon(walls.each_outside(direction(lat, lon)))

        starts = unit(walls.inset_points)
        return Barriers(
            edges=np.stack((starts, starts[walls.following]), axis=1),
            corners=np.column_stack((graph.lat, graph.lon, np.zeros(len(graph.lat)))),
            between_m=graph.metres,
            sights=self._shadows.sights if self._shadows else one_by_one(self._sight),
            outside=outside,
        )

    def regions(self, lat: Floats, lon: Floats) -> Indices:
        regions = np.where(self._area.holds(lat, lon), IN_A_ZONE, 0)
        is_doubtful = self._area.may_enclose(lat, lon) & (regions == 0)
        in_the_open = np.flatnonzero(~is_doubtful & (regions == 0))
        founders: list[Spot] = []
        for point in (*in_the_open[:1], *np.flatnonzero(is_doubtful)):
            spot = self._spot(float(lat[point]), float(lon[point]))
            joined = (n for n, f in enumerate(founders) if self._detour(f, spot).metres < math.inf)
            regions[point] = next(joined, len(founders))
            if regions[point] == len(founders):
                founders.append(spot)
        return regions

    def _way(self, origin: Position, target: Position) -> list[Spot]:
        start, end = self._ends(origin, target.lat, target.lon)
        detour = self._detour(start, end)
        if detour.metres in (0, math.inf):
            return []
        passed = [] if detour.first == NO_CORNER else self._graph.way(detour)
        return [start, *map(self._corner, passed), end]

    def _last_leg(self, origin: Position, lat: float, lon: float) -> tuple[float, Spot, Spot, bool]:
        start, end = self._ends(origin, lat, lon)
        way_m, _, last = self._detour(start, end)
        return way_m, start if last == NO_CORNER else self._corner(last), end, last == NO_CORNER

    def _fence_between(self, place: Position, origin: Position) -> Position:
        return self._area.fence_between(place, origin)

    def _ends(self, origin: Position, lat: float, lon: float) -> tuple[Spot, Spot]:
        start = self._spot(origin.lat, origin.lon)
        return start, _off_antipode(start, self._spot(lat, lon))

    def _new_spot(self, lat: float, lon: float) -> Spot:
        point = direction(lat, lon)
        eye = self._walls.outside(point)
        return Spot(lat, lon, eye, is_moved=eye is not point and math.dist(eye, point) > INSET_M)

    def _new_view(self, lat: float, lon: float) -> View:
        return View(self._walls, self._spot(lat, lon).eye)

    def _new_sight(self, lat: float, lon: float) -> Sight:
        """The corners by which ways leave a place."""
        return self._graph.sight(self._view(lat, lon), lat, lon)

    def _corner(self, index: int) -> Spot:
        graph = self._graph
        return Spot(float(graph.lat[index]), float(graph.lon[index]), graph.points[index])

    def _detour(self, start: Spot, end: Spot) -> Detour:
        if self._view(start.lat, start.lon).sees(end.eye):
            return Detour(leg_m(start, end))
        sights = self._sight(start.lat, start.lon), self._sight(end.lat, end.lon)
        return self._graph.detour(*sights, end.lat, end.lon)


def _off_antipode(start: Spot, end: Spot) -> Spot:
    """Every bearing leads to the opposite point of the globe, so this picks one."""
    if math.dist(start.eye, -end.eye) > _ANTIPODE_M:
        return end
    aside = np.eye(3)[np.argmin(np.abs(end.eye))]
    return end._replace(eye=end.eye + 10 * _ANTIPODE_M * aside)
