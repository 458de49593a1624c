"""Shortest ways among whole coastlines, and within bounds.

A `window` round the places is drawn as a `chart`, with its idle `bays` filled in and its `margins`
added. It is widened until the ways in its `passages` stay inside. Places and legs are judged by
the `shore` as it was given.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
import shapely

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.geometry.polygons import all_but
from pacroute.geometry.sphere import direction, lat_lon, unit
from pacroute.model.arrays import Bools, Indices
from pacroute.model.obstacles import Zones
from pacroute.settings.table import named
from pacroute.terrain.ground import Barriers, Places, one_by_one, with_climbs_m
from pacroute.terrain.zones.coast.chart import Chart
from pacroute.terrain.zones.coast.flaws import Flaws
from pacroute.terrain.zones.coast.passages import Passages
from pacroute.terrain.zones.coast.shore import Shore
from pacroute.terrain.zones.coast.window import Window
from pacroute.terrain.zones.edges import MOST_CORNERS, Edges, TooManyCorners
from pacroute.terrain.zones.graph import NO_CORNER, Sight
from pacroute.terrain.zones.ground import IN_A_ZONE, GroundWithZones
from pacroute.terrain.zones.legs import Spot

_MOST_SURVEYED_ORIGINS = 200


class CoastalGround(GroundWithZones):
    """It is charted at the first question about a way, and anew for a place that is not served.

    `expected` are the places that questions will be about.
    """

    def __init__(
        self,
        zones: Zones,
        clearance_m: float = 0.0,
        game_file: str | None = None,
        expected: Places | None = None,
    ) -> None:
        super().__init__(zones, clearance_m, game_file)
        self._shapes = [zone.shape for zone in zones]
        if zones.within:
            self._shapes.append(all_but([bound.shape for bound in zones.within]))
        self._area = Shore(self._shapes, clearance_m)
        self._flaws = Flaws([*zones, *zones.within], clearance_m)
        self._expected = np.empty((0, 3)) if expected is None else expected
        self._flaws.require_far_from(shapely.points(self._expected[:, 1::-1]))
        self._places = np.empty((0, 2))
        self._served: set[tuple[float, float]] = set()
        self._chart: Chart

    def is_clear(self, a: Position, b: Position) -> bool:
        self._flaws.require_far_from_way([a, b])
        return super().is_clear(a, b)

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        if self.holds(np.array([origin.lat, target.lat]), np.array([origin.lon, target.lon])).any():
            return ()
        corners = super().corners(origin, target)
        self._flaws.require_far_from_way([origin, *corners, target])
        return corners

    def matrix_m(self, origins: Places, targets: Places) -> Floats:
        metres = np.full((len(origins), len(targets)), np.inf)
        rows, columns = (np.flatnonzero(~self.holds(*at[:, :2].T)) for at in (origins, targets))
        if len(rows) and len(columns):
            metres[np.ix_(rows, columns)] = self._ways(origins[rows, :2], targets[columns, :2])[0]
        return with_climbs_m(metres, origins, targets)

    def regions(self, lat: Floats, lon: Floats) -> Indices:
        regions = np.full(len(lat), IN_A_ZONE)
        if (is_free := ~self.holds(lat, lon)).any():
            places = np.column_stack((lat, lon))[is_free]
            self._serve(places)
            regions[is_free] = self._chart.waters_of(self._flat(places))
        return regions

    def barriers(self) -> Barriers | None:
        """Only with the corners by which the expected places are reached from each other."""
        places = self._free_expected
        if not len(places):
            return None
        origins = places[:: math.ceil(len(places) / _MOST_SURVEYED_ORIGINS)]
        _, lasts = self._ways(origins, places)
        chart, passages, window = self._chart, self._passages, self._chart.window
        corners, uses = np.unique(lasts[lasts != NO_CORNER], return_counts=True)
        if chart.core.is_empty:
            return None
        corners = np.sort(corners[np.argsort(-uses, kind="stable")[:MOST_CORNERS]])
        passed = {
            corner
            for origin, row in zip(origins.tolist(), lasts.tolist(), strict=True)
            for last in set(row) - {NO_CORNER}
            for corner in passages.tree(*origin).way_to(last)
        }

        def sight(lat: float, lon: float) -> Sight:
            seen, metres = passages.sight(lat, lon)
            is_kept = np.isin(seen, corners)
            return Sight(np.searchsorted(corners, seen[is_kept]), metres[is_kept])

        def outside(lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
            return lat_lon(window.directions(chart.afloat(window.flat(direction(lat, lon)))))

        return Barriers(
            edges=np.stack([unit(window.directions(at)) for at in Edges.of(chart.core)[:2]], 1),
            corners=np.column_stack((passages.lat[corners], passages.lon[corners], 0 * corners)),
            between_m=passages.between_m(corners, np.array(sorted(passed), dtype=np.intp)),
            sights=one_by_one(sight),
            outside=outside,
        )

    def _way(self, origin: Position, target: Position) -> list[Spot]:
        metres, last = self._way_between(origin, target.lat, target.lon)
        if metres in (0, math.inf):
            return []
        passages = self._passages
        passed = [] if last == NO_CORNER else passages.tree(origin.lat, origin.lon).way_to(last)
        start, end = passages.spot(origin.lat, origin.lon), passages.spot(target.lat, target.lon)
        return [start, *map(passages.corner, passed), end]

    def _last_leg(self, origin: Position, lat: float, lon: float) -> tuple[float, Spot, Spot, bool]:
        metres, last = self._way_between(origin, lat, lon)
        passages, is_direct = self._passages, last == NO_CORNER
        corner = passages.spot(origin.lat, origin.lon) if is_direct else passages.corner(last)
        return metres, corner, passages.spot(lat, lon), is_direct

    def _fence_between(self, place: Position, origin: Position) -> Position:
        places = np.array([(place.lat, place.lon), (origin.lat, origin.lon)])
        if self.holds(*places.T).any():
            return place
        self._serve(places)
        fence = self._chart.fence_between(self._flat(places))
        lat, lon = lat_lon(self._chart.window.directions(fence)[0])
        return Position(lat=float(lat), lon=float(lon))

    def _way_between(self, origin: Position, lat: float, lon: float) -> tuple[float, int]:
        metres, lasts = self._ways(np.array([(origin.lat, origin.lon)]), np.array([(lat, lon)]))
        return float(metres[0, 0]), int(lasts[0, 0])

    def _ways(self, origins: Floats, targets: Floats) -> tuple[Floats, Indices]:
        """The metres and the last corner, from each free (lat, lon) to each."""
        places = np.vstack((origins, targets))
        while True:
            self._serve(places)
            ends = self._passages.moorings(*targets.T)
            ways = [self._passages.ways(lat, lon, ends) for lat, lon in origins.tolist()]
            metres, lasts, sides = map(np.array, zip(*ways, strict=True))
            if not sides.any():
                return metres, lasts
            self._draw(self._chart.window.widened(sides.max(axis=0)))

    @cached_property
    def _free_expected(self) -> Floats:
        places = np.unique(self._expected[:, :2], axis=0)
        return places[~self.holds(*places.T)]

    @cached_property
    def _passages(self) -> Passages:
        with self._explained():
            return Passages(self._chart)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TooManyCorners as error:
            if self._clearance_m:
                error.message += f" A lower {named('clearance')} takes fewer to round each corner."
            file = (*self._zones.within, *self._zones)[-1].file
            raise error.at(file=file or self._game_file) from None

    def _serve(self, places: Floats) -> None:
        """See to it that the chart is right for these free places."""
        keys = [(lat, lon) for lat, lon in places.tolist()]
        new = places[[key not in self._served for key in keys]]
        if not len(new):
            return
        is_first, points = not len(self._places), direction(*new.T)
        known = self._free_expected if is_first else self._places
        self._places = np.vstack((known, new))
        if is_first or not self._chart.window.shows(points).all():
            self._draw(Window.around(direction(*self._places.T), self._clearance_m))
        elif not self._chart.serves(points).all() or self._sides_in_doubt(new).any():
            self._draw(self._chart.window)
        self._served.update(keys, map(tuple, known.tolist() if is_first else ()))

    def _draw(self, window: Window) -> None:
        """Chart this window, or as much more as it takes to tell which places are joined."""
        vars(self).pop("_passages", None)
        while True:
            places = direction(*self._places.T)
            with self._explained():
                self._chart = Chart(self._shapes, self._clearance_m, window, places)
            flat = window.flat(places)
            if not (sides := self._chart.sides_in_doubt(flat)).any():
                break
            window = window.widened(sides)
        _, firsts = np.unique(self._chart.waters_of(flat), return_index=True)
        self._founders = self._places[firsts]

    def _sides_in_doubt(self, new: Floats) -> Bools:
        return self._chart.sides_in_doubt(self._flat(np.vstack((self._founders, new))))

    def _flat(self, places: Floats) -> Floats:
        return self._chart.window.flat(direction(*places.T))
