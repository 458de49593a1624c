"""Ground on which ways keep to streets.

`network` makes edges of the lines, less the `closures` of zones. Each place has an anchor on its
nearest edge, so the graph is the same for every place. `ways` finds the shortest between anchors,
in `trees` that grow on demand, and `legs` judges routes by their geometry alone.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game
from pacroute.model.streets import Streets
from pacroute.services import length
from pacroute.settings.table import named
from pacroute.terrain.fruit_index import FruitIndex, Ruler
from pacroute.terrain.ground import Places, Terrain, places_of
from pacroute.terrain.streets.anchors import ON_STREET_M, Anchor, Spot, anchors_of
from pacroute.terrain.streets.closures import Closures, closures_of
from pacroute.terrain.streets.edges import EdgeIndex, courses, moved
from pacroute.terrain.streets.legs import Pavement
from pacroute.terrain.streets.network import joined_edges, largest_piece
from pacroute.terrain.streets.ways import Ways


class StreetGround(Terrain):
    """The Terrain of a game's streets. `end` is where the rules send every Pacman, if anywhere."""

    ways_run_straight = False

    def __init__(
        self, game: Game, streets: Streets, clearance_m: float = 0.0, end: Position | None = None
    ) -> None:
        self._max_spur_m = streets.max_spur_m
        self._closures: Closures | None = closures_of(game, clearance_m)
        edges = joined_edges(streets)
        edges = self._closures.open_parts(edges) if self._closures else edges
        self._edges = largest_piece(edges, streets)
        self._may_have_gaps = len(self._edges) < len(edges) and not streets.credit
        self._index = EdgeIndex(self._edges)
        self._anchors: dict[Spot, Anchor] = {}
        self._cut_off: set[Spot] = set()

        ends = [(p.end_lat, p.end_lon, 0.0) for p in game.pacmans if p.end_lat is not None]
        goals = np.vstack((places_of((*game.pacmans, *filter(None, [end]))), *np.array(ends)))
        self._places = self._anchored(np.vstack((goals, game.fruits.places)))
        self._require_near(streets.file)
        self._ways = Ways(self._edges, set(self._anchors), set(_spots(goals)))

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        start, end = self._anchor(origin.lat, origin.lon), self._anchor(target.lat, target.lon)
        if start.spot in self._cut_off or end.spot in self._cut_off:
            return ()
        if not (corners := self._ways.corners(start, end)):
            return ()
        way = np.array([start.spot, *corners, end.spot])
        gone_m = np.cumsum(courses(way[:-1], way[1:])[1])
        alts = origin.alt + (target.alt - origin.alt) * gone_m[:-1] / gone_m[-1]
        return [
            Position(lat=lat, lon=lon, alt=alt)
            for (lat, lon), alt in zip(corners, alts.tolist(), strict=True)
        ]

    def ruler(self, origin: Position) -> Ruler:
        start = self._anchor(origin.lat, origin.lon)

        def measure(lat: float, lon: float, alt: float) -> tuple[float, float]:
            end = self._anchor(lat, lon)
            if start.spot in self._cut_off or end.spot in self._cut_off:
                return math.inf, 0.0
            way_m, last_stretch_m = self._ways.lengths_m(start, end)
            metres = math.hypot(way_m, alt - origin.alt)
            return metres, metres * (1 - last_stretch_m / way_m) if last_stretch_m < way_m else 0.0

        return measure

    def matrix_m(self, origins: Places, targets: Places) -> Floats:
        metres = np.full((len(origins), len(targets)), math.inf)
        rows, columns = (np.flatnonzero(self._are_joined(side)) for side in (origins, targets))
        if len(rows) and len(columns):
            ends = self._anchored(origins[rows]), self._anchored(targets[columns])
            climb_m = targets[columns, 2] - origins[rows, 2, None]
            metres[np.ix_(rows, columns)] = np.hypot(self._ways.matrix_m(*ends), climb_m)
        return metres

    def can_reach(self, origins: Places, targets: Places) -> Bools:
        """From the one piece, every place that joins it. No target takes an origin's blame."""
        return self._are_joined(targets)

    def fruit_index(self, fruits: Fruits) -> FruitIndex:
        index = super().fruit_index(fruits)
        for fruit in np.flatnonzero(~self._are_joined(fruits.places)).tolist():
            index.remove(fruit)
        return index

    def fixed_touches(self, fruits: Places, radius_m: float) -> Places:
        """Every way to a fruit ends on its spur."""
        feet = np.reshape([anchor.foot for anchor in self._anchored(fruits)], (-1, 2))
        azimuth_deg, spur_m = courses(fruits[:, :2], feet)
        short_m = np.minimum(spur_m, radius_m) * self._are_joined(fruits)
        return np.column_stack((moved(fruits[:, :2], azimuth_deg, short_m), fruits[:, 2]))

    def is_clear(self, a: Position, b: Position) -> bool:
        return bool(self.are_clear(places_of([a]), places_of([b]))[0])

    def are_clear(self, starts: Places, ends: Places) -> Bools:
        return self._pavement.carries(starts[:, :2], ends[:, :2])

    def are_in_sight(self, starts: Places, ends: Places) -> Bools:
        if not self._closures:
            return np.ones(len(starts), bool)
        return self._closures.are_open(starts[:, :2], ends[:, :2])

    def trespass(self, place: Position) -> str | None:
        return self._closures.ground.trespass(place) if self._closures else None

    def isolation(self, place: Position) -> str | None:
        anchor = self._anchor(place.lat, place.lon)
        if anchor.spot not in self._cut_off:
            return None
        if self._is_too_far(anchor):
            return (
                f"is {length(anchor.spur_m)} from the nearest street that counts, and a spur may "
                f"be only {self._max_spur_m:g} m long. Move it, raise {named('max_spur')}"
            ) + f", join the lines that were left out with {named('snap')}" * self._may_have_gaps
        obstacle = self.obstacle_between(place, Position(lat=anchor.foot[0], lon=anchor.foot[1]))
        return f"is cut off from its nearest street by {obstacle}. Move it, open a way"

    def obstacle_between(self, a: Position, b: Position) -> str:
        assert self._closures, "only a zone is in the way of a spur or of sight"
        return self._closures.ground.obstacle_between(a, b)

    def leg_fault(self, a: Position, b: Position) -> tuple[str, str]:
        start, end = places_of([a]), places_of([b])
        if not self.are_in_sight(start, end)[0]:
            return "enters-zone", f"enters {self.obstacle_between(a, b)}"
        if self._pavement.carries(start[:, :2], end[:, :2], either_way=True)[0]:
            return "wrong-way", "goes the wrong way down a one-way street"
        return "leaves-streets", "leaves the streets"

    @cached_property
    def _pavement(self) -> Pavement:
        spurs = [(a.spot, a.foot) for a in self._places if a.spot not in self._cut_off]
        tips = len(self._edges.nodes) + 2 * np.arange(len(spurs))
        nodes = np.reshape(spurs, (-1, 2))
        return Pavement(self._edges.plus(nodes, tips, tips + 1, np.zeros(len(spurs), bool)))

    def _anchor(self, lat: float, lon: float) -> Anchor:
        return self._anchors.get((lat, lon)) or self._anchored(np.array([(lat, lon)]))[0]

    def _anchored(self, places: Places) -> list[Anchor]:
        spots = _spots(places)
        if new := [spot for spot in dict.fromkeys(spots) if spot not in self._anchors]:
            anchors = anchors_of(np.array(new), self._edges, self._index, self._max_spur_m)
            self._anchors.update(zip(new, anchors, strict=True))
            self._cut_off.update(anchor.spot for anchor in anchors if self._is_too_far(anchor))
            near = [(a.spot, a.foot) for a in anchors if a.spot not in self._cut_off]
            if self._closures and near:
                tips, feet = np.swapaxes(near, 0, 1)
                self._cut_off.update(_spots(tips[~self._closures.are_open(tips, feet)]))
        return [self._anchors[spot] for spot in spots]

    def _are_joined(self, places: Places) -> Bools:
        return np.array([a.spot not in self._cut_off for a in self._anchored(places)], bool)

    def _is_too_far(self, anchor: Anchor) -> bool:
        return anchor.spur_m > max(self._max_spur_m, ON_STREET_M)

    def _require_near(self, file: str | None) -> None:
        if self._places and all(map(self._is_too_far, self._places)):
            message = (
                f"No Pacman or fruit is within {self._max_spur_m:g} m of these streets: the "
                f"nearest is {length(min(place.spur_m for place in self._places))} away. Give the "
                f"streets of the game's own area, or raise {named('max_spur')}."
            )
            raise PacrouteError("far-streets", message, file)


def _spots(places: Places) -> list[Spot]:
    return list(zip(places[:, 0].tolist(), places[:, 1].tolist(), strict=True))
