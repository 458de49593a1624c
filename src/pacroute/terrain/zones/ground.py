"""What holds among zones, however the ways round them are found."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.geometry.points import Position
from pacroute.geometry.sphere import direction
from pacroute.model.arrays import Bools, Indices
from pacroute.model.fruits import Fruits
from pacroute.model.obstacles import Zone, Zones
from pacroute.settings.table import named
from pacroute.terrain.fruit_index import FruitIndex, Ruler
from pacroute.terrain.ground import Places, Terrain
from pacroute.terrain.zones.edges import TOUCHING_DEG
from pacroute.terrain.zones.legs import Keepout, Spot, first_trespass, stays_out, turns_between

IN_A_ZONE = -1


class GroundWithZones(Terrain):
    """`_shapes` has one for each zone, and last all that is outside the bounds, if any."""

    _area: Keepout
    _shapes: list[shapely.Geometry]

    def __init__(self, zones: Zones, clearance_m: float, game_file: str | None) -> None:
        self._zones, self._clearance_m, self._game_file = zones, clearance_m, game_file

    @abstractmethod
    def regions(self, lat: Floats, lon: Floats) -> Indices:
        """A number for each point, shared by those that a way joins, or else IN_A_ZONE."""

    @abstractmethod
    def _way(self, origin: Position, target: Position) -> list[Spot]:
        """The shortest way with its ends, unless there is none or it has no length."""

    @abstractmethod
    def _last_leg(self, origin: Position, lat: float, lon: float) -> tuple[float, Spot, Spot, bool]:
        """A way's metres on the ground, its last leg's ends, and whether that is its only one."""

    @abstractmethod
    def _fence_between(self, place: Position, origin: Position) -> Position:
        """A place at the wall that encloses only one of these two."""

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        passed = self._way(origin, target)
        way = passed[:1]
        for a, b in pairwise(passed):
            way += [*turns_between(self._area, a, b), b]
        walked_m = np.cumsum([leg_m(a, b) for a, b in pairwise(way)])
        return [
            Position(lat=turn.lat, lon=turn.lon, alt=_between(origin, target, m / walked_m[-1]))
            for turn, m in zip(way[1:-1], walked_m, strict=False)
        ]

    def ruler(self, origin: Position) -> Ruler:
        is_trapped = self._area.holds(origin.lat, origin.lon)

        def measure(lat: float, lon: float, alt: float) -> tuple[float, float]:
            if is_trapped or self._area.holds(lat, lon):
                return math.inf, 0.0
            way_m, last_leg_m = self._way_m(origin, lat, lon)
            metres = math.hypot(way_m, alt - origin.alt)
            return metres, metres * (1 - last_leg_m / way_m) if last_leg_m < way_m else 0.0

        return measure

    def holds(self, lat: Floats, lon: Floats) -> Bools:
        """Which places are closed: by a zone, by the bounds, or by the clearance."""
        return self._area.holds(lat, lon)

    def is_clear(self, a: Position, b: Position) -> bool:
        return stays_out(self._area, _exact_spot(a), _exact_spot(b))

    def are_clear(self, starts: Places, ends: Places) -> Bools:
        """Only the legs that come near an edge are looked at one by one."""
        a, b = starts[:, 1::-1], ends[:, 1::-1]
        span_deg = np.hypot(*(b - a).T)
        steepness = np.tan(np.radians(np.maximum(np.abs(a[:, 1]), np.abs(b[:, 1]))))
        # Twice as far as the geodesic can be from the straight drawing. It may cross the date line.
        sag_deg = np.minimum(span_deg * np.radians(span_deg) * (1 + steepness) / 4, 360)
        sag_deg[np.abs(wrapped_deg(b[:, 0] - a[:, 0])) > 10] = 360
        lines = shapely.linestrings(np.stack((a, b), axis=1))
        doubtful = np.flatnonzero(self._area.may_meet(lines, sag_deg + TOUCHING_DEG))
        are_clear = np.ones(len(starts), dtype=bool)
        for lon, lat in (a[doubtful].T, b[doubtful].T):
            are_clear[doubtful[self._area.forbids_places(lat, lon)]] = False
        doubtful = doubtful[are_clear[doubtful]]
        are_clear[doubtful] = super().are_clear(starts[doubtful], ends[doubtful])
        return are_clear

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

    def trespass(self, place: Position) -> str | None:
        if not self._area.holds(place.lat, place.lon):
            return None
        zone, clearance = self._nearest_zone(place), f"the clearance of {self._clearance_m:g} m"
        lower = f"Move it or lower {named('clearance')}"
        if zone is None:
            if any(bound.covers(place) for bound in self._zones.within):
                return f"is within {clearance} from {self._bounds}. {lower}"
            return f"is outside {self._bounds}. Move it or widen them"
        if self._clearance_m and not zone.covers(place):
            return f"is within {clearance} round {self._mention(zone)}. {lower}"
        fault = f"is inside {self._mention(zone)}. Move it or the zone"
        if zone.file and zone.file == self._game_file and not zone.box:
            return f"{fault} (if that only outlines the area, use {named('ignore_polygons')})"
        return fault

    def separation(self, place: Position, origin: Position) -> str:
        nearest = self._nearest_zone(self._fence_between(place, origin))
        zone = self._mention(nearest)
        if nearest and self._zones.within:
            zone += f", with {self._bounds}"
        margin = f" and the clearance of {self._clearance_m:g} m" if self._clearance_m else ""
        return (
            f"is walled off from every Pacman by {zone}{margin}. Open a way, start a Pacman there"
        )

    def obstacle_between(self, a: Position, b: Position) -> str:
        zone = self._nearest_zone(first_trespass(self._area, _exact_spot(a), _exact_spot(b)))
        margin = f" or its clearance of {self._clearance_m:g} m" if self._clearance_m else ""
        if zone is None:
            return f"the ground outside {self._bounds}{margin}"
        return zone.mention(zone.file or self._game_file) + margin

    @property
    def _bounds(self) -> str:
        file = self._zones.within[0].file
        return f"the bounds of {named('within')}" + (f" ({file})" if file else "")

    def _nearest_zone(self, place: Position) -> Zone | None:
        """The first zone that holds this place, with or else without its margin, or is nearest.

        None stands for the ground outside the bounds.
        """
        point, count = shapely.Point(place.lon, place.lat), len(self._zones)
        own = shapely.distance([zone.shape for zone in self._zones] + self._shapes[count:], point)
        nearest = int(np.lexsort((own, shapely.distance(self._shapes, point)))[0])
        return self._zones[nearest] if nearest < count else None

    def _mention(self, zone: Zone | None) -> str:
        """For a message about a row of the game, which names that file already."""
        if zone is None:
            return self._bounds
        return zone.mention(zone.file if zone.file != self._game_file else None)

    def _way_m(self, origin: Position, lat: float, lon: float) -> tuple[float, float]:
        """The metres on the ground of the shortest way, and of its last leg."""
        way_m, corner, end, is_direct = self._last_leg(origin, lat, lon)
        if way_m == math.inf:
            return way_m, way_m
        if turns := turns_between(self._area, corner, end):
            return way_m, leg_m(turns[-1], end)
        return way_m, way_m if is_direct else leg_m(corner, end)


def leg_m(a: Spot, b: Spot) -> float:
    """The geodesic's length."""
    metres: float = WGS84.inv(a.lon, a.lat, b.lon, b.lat)[2]
    return metres


def _exact_spot(place: Position) -> Spot:
    return Spot(place.lat, place.lon, direction(place.lat, place.lon))


def _between(origin: Position, target: Position, share: float) -> float:
    return origin.alt + (target.alt - origin.alt) * share
