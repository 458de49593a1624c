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

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.geometry.points import Position
from pacroute.geometry.sphere import direction, lat_lon, unit
from pacroute.model.arrays import Bools
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone, Zones
from pacroute.settings.table import named
from pacroute.terrain.fruit_index import FruitIndex, Ruler
from pacroute.terrain.ground import Barriers, Places, Terrain
from pacroute.terrain.zones.area import Area
from pacroute.terrain.zones.clearance import all_grown
from pacroute.terrain.zones.crossings import fewest_crossings
from pacroute.terrain.zones.edges import (
    MOST_WALLS,
    Indices,
    TooManyMadeCorners,
    require_few_given_corners,
    require_few_made_corners,
)
from pacroute.terrain.zones.graph import NO_CORNER, CornerGraph, Detour, Sight
from pacroute.terrain.zones.legs import Spot, first_trespass, stays_out, turns_between
from pacroute.terrain.zones.view import View
from pacroute.terrain.zones.walls import INSET_M, Walls

IN_A_ZONE = -1
_REMEMBERED_POINTS = 50_000
_ANTIPODE_M = 1e-3


def zoned_ground(game: Game, clearance_m: float = 0.0) -> "ZonedGround | None":
    """The ground among the game's zones and within its bounds, if they close any.

    Asking only `holds`, `are_clear`, `trespass` and `obstacle_between` searches for no way.
    """
    zones = game.obstacles
    if not (isinstance(zones, Zones) and zones.blocks):
        return None
    try:
        return ZonedGround(zones, clearance_m, game.source.file)
    except PacrouteError as error:
        raise error.at(file=error.file or zones[-1].file or game.source.file) from None


class ZonedGround(Terrain):
    """The Terrain on which ways go round zones. At least one zone must have an area."""

    def __init__(
        self, zones: Zones, clearance_m: float = 0.0, game_file: str | None = None
    ) -> None:
        require_few_given_corners(
            sum(len(ring) for zone in zones for ring in (zone.outline, *zone.holes))
        )
        self._zones, self._clearance_m, self._game_file = zones, clearance_m, game_file
        try:
            require_few_made_corners(fewest_crossings(zones, clearance_m), MOST_WALLS)
            self._shapes = all_grown(zones, clearance_m)
            self._area = Area(self._shapes)
            self._walls = Walls(self._area.edges())
        except TooManyMadeCorners as error:
            if clearance_m:
                error.message += f" A lower {named('clearance')} takes fewer to round each corner."
            raise
        self._spot = lru_cache(_REMEMBERED_POINTS)(self._new_spot)
        self._sight = lru_cache(_REMEMBERED_POINTS)(self._new_sight)
        self._view = lru_cache(16)(self._new_view)

    @cached_property
    def _graph(self) -> CornerGraph:
        """Built at the first detour, so that bad input is refused without waiting for it."""
        return CornerGraph(self._walls)

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        start = self._spot(origin.lat, origin.lon)
        end = _off_antipode(start, self._spot(target.lat, target.lon))
        detour = self._detour(start, end)
        if detour.metres in (0, math.inf):
            return ()
        passed = [] if detour.first == NO_CORNER else self._graph.way(detour)
        way = [start]
        for a, b in pairwise([start, *map(self._corner, passed), end]):
            way += [*turns_between(self._area, a, b), b]
        walked_m = np.cumsum([_ground_m(a, b) for a, b in pairwise(way)])
        return [
            Position(lat=turn.lat, lon=turn.lon, alt=_between(origin, target, m / walked_m[-1]))
            for turn, m in zip(way[1:-1], walked_m, strict=False)
        ]

    def ruler(self, origin: Position) -> Ruler:
        start = self._spot(origin.lat, origin.lon)
        is_trapped = self._area.holds(origin.lat, origin.lon)

        def measure(lat: float, lon: float, alt: float) -> tuple[float, float]:
            if is_trapped or self._area.holds(lat, lon):
                return math.inf, 0.0
            way_m, last_leg_m = self._way_m(start, _off_antipode(start, self._spot(lat, lon)))
            metres = math.hypot(way_m, alt - origin.alt)
            return metres, metres * (1 - last_leg_m / way_m) if last_leg_m < way_m else 0.0

        return measure

    def holds(self, lat: Floats, lon: Floats) -> Bools:
        """Which places are closed: by a zone, by the bounds, or by the clearance."""
        return self._area.holds(lat, lon)

    def is_clear(self, a: Position, b: Position) -> bool:
        return stays_out(self._area, _exact_spot(a), _exact_spot(b))

    def fruit_index(self, fruits: Fruits) -> FruitIndex:
        index = super().fruit_index(fruits)
        for fruit in np.flatnonzero(self._area.holds(fruits.lat, fruits.lon)).tolist():
            index.remove(fruit)
        return index

    def can_reach(self, origins: Places, targets: Places) -> Bools:
        origins = origins[~self._area.holds(origins[:, 0], origins[:, 1])]
        if not len(origins):  # otherwise every target would be blamed for the origins' fault
            return ~self._area.holds(targets[:, 0], targets[:, 1])
        lat, lon, _ = np.vstack((origins, targets)).T
        regions = self.regions(lat, lon)
        return np.isin(regions[len(origins) :], regions[: len(origins)])

    def barriers(self) -> Barriers:
        walls, graph = self._walls, self._graph

        def outside(lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
            return lat_lon(np.reshape([walls.outside(eye) for eye in direction(lat, lon)], (-1, 3)))

        starts = unit(walls.inset_points)
        return Barriers(
            edges=np.stack((starts, starts[walls.following]), axis=1),
            corners=np.column_stack((graph.lat, graph.lon, np.zeros(len(graph.lat)))),
            between_m=graph.metres,
            sight=self._sight,
            outside=outside,
        )

    def trespass(self, place: Position) -> str | None:
        if not self._area.holds(place.lat, place.lon):
            return None
        zone = self._nearest_zone(place)
        if self._clearance_m and not zone.covers(place):
            return (
                f"is within the clearance of {self._clearance_m:g} m round {self._mention(zone)}. "
                f"Move it or lower {named('clearance')}"
            )
        fault = f"is inside {self._mention(zone)}. Move it or the zone"
        if zone.file and zone.file == self._game_file and not zone.box:
            return f"{fault} (if that only outlines the area, use {named('ignore_polygons')})"
        return fault

    def separation(self, place: Position, origin: Position) -> str:
        zone = self._mention(self._nearest_zone(self._area.fence_between(place, origin)))
        margin = f" and the clearance of {self._clearance_m:g} m" if self._clearance_m else ""
        return (
            f"is walled off from every Pacman by {zone}{margin}. Open a way, start a Pacman there"
        )

    def obstacle_between(self, a: Position, b: Position) -> str:
        zone = self._nearest_zone(first_trespass(self._area, _exact_spot(a), _exact_spot(b)))
        margin = f" or its clearance of {self._clearance_m:g} m" if self._clearance_m else ""
        return zone.mention(zone.file or self._game_file) + margin

    def regions(self, lat: Floats, lon: Floats) -> Indices:
        """A number for each point, shared by those that a way joins, or else IN_A_ZONE."""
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

    def _nearest_zone(self, place: Position) -> Zone:
        """The first zone that holds this place, with or else without its margin, or is nearest."""
        point = shapely.Point(place.lon, place.lat)
        own = shapely.distance([zone.shape for zone in self._zones], point)
        return self._zones[int(np.lexsort((own, shapely.distance(self._shapes, point)))[0])]

    def _mention(self, zone: Zone) -> str:
        """For a message about a row of the game, which names that file already."""
        return zone.mention(zone.file if zone.file != self._game_file else None)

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
            return Detour(_ground_m(start, end))
        sights = self._sight(start.lat, start.lon), self._sight(end.lat, end.lon)
        return self._graph.detour(*sights, end.lat, end.lon)

    def _way_m(self, start: Spot, end: Spot) -> tuple[float, float]:
        """The metres on the ground of the shortest way, and of its last leg."""
        way_m, _, last = self._detour(start, end)
        if way_m == math.inf:
            return way_m, way_m
        corner = start if last == NO_CORNER else self._corner(last)
        if turns := turns_between(self._area, corner, end):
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
