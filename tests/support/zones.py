"""Zones laid out in metres, and a brute-force judge that shares no code with the terrain."""

import math
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import shapely
from pyproj import Geod

from pacroute import Position
from pacroute.model.obstacles import Zone, Zones

WGS84 = Geod(ellps="WGS84")
SLACK_DEG = 4.5e-7  # 5 cm


class Field:
    """A patch of ground on which (x, y) are about metres east and north, and linear in degrees."""

    def __init__(self, lat=32.0, lon=35.0):
        self.lat, self.lon = lat, lon

    def at(self, x, y, alt=0.0):
        lon = self.lon + x / (111_320 * math.cos(math.radians(self.lat)))
        return Position(lat=self.lat + y / 111_000, lon=math.remainder(lon, 360), alt=alt)

    def place(self, x, y):
        """The keywords for a Pacman or a fruit."""
        return {"lat": self.at(x, y).lat, "lon": self.at(x, y).lon}

    def box(self, west, south, east, north, **keywords):
        return Zone.from_box(corner=self.at(west, south), opposite=self.at(east, north), **keywords)

    def polygon(self, outline, *holes, **keywords):
        outline, *holes = ([self.at(*xy) for xy in ring] for ring in (outline, *holes))
        return Zone(outline=outline, holes=holes, **keywords)

    def random_zones(self, rng, count, side_m=300):
        """Star-shaped polygons, mostly concave, some overlapping and some with a hole."""
        zones = []
        for _ in range(count):
            middle, corners = rng.uniform(0, side_m, 2), rng.integers(5, 9)
            angles = (np.arange(corners) + rng.uniform(0, 0.8, corners)) * math.tau / corners
            spokes = np.column_stack((np.cos(angles), np.sin(angles)))
            spokes *= rng.uniform(0.04, 0.3, (corners, 1)) * side_m
            holes = [middle + 0.7 * spokes] if rng.random() < 0.3 else []
            zones.append(self.polygon(middle + spokes, *holes))
        return Zones(zones)


def polygon(*lat_lons, **keywords):
    return Zone(outline=[Position(lat=lat, lon=lon) for lat, lon in lat_lons], **keywords)


def length_m(way):
    return WGS84.line_length([at.lon for at in way], [at.lat for at in way])


class Judge:
    """Works in degrees, unwrapped round `middle_lon`."""

    def __init__(self, zones, middle_lon):
        self._middle_lon = middle_lon
        self.area = shapely.union_all(
            [
                shapely.Polygon(self._flat(zone.outline), [self._flat(hole) for hole in zone.holes])
                for zone in zones
            ]
        )
        self._solid, self._forbidden = self.area.buffer(-1e-11), self.area.buffer(-SLACK_DEG)
        shapely.prepare([self._solid, self._forbidden])

    def _flat(self, places):
        middle = self._middle_lon
        return [(middle + math.remainder(at.lon - middle, 360), at.lat) for at in places]

    def is_free(self, place):
        return not self.area.intersects(shapely.Point(self._flat([place])))

    def is_kept_out(self, way):
        """Whether every leg stays out of the zones, drawn straight and drawn as a geodesic."""
        for a, b in pairwise(way):
            count = 1 + min(int(length_m((a, b)) / 50), 2000)
            curve = [
                Position(lat=lat, lon=lon)
                for lon, lat in WGS84.npts(a.lon, a.lat, b.lon, b.lat, count)
            ]
            lines = (np.array(self._flat(line)) for line in ((a, b), (a, *curve, b)))
            drawings = [shapely.LineString(np.unwrap(line, period=360, axis=0)) for line in lines]
            if shapely.intersects(self._forbidden, drawings).any():
                return False
        return True

    def shortest_m(self, places):
        """Between each two places."""
        graph, _ = self._every_open_leg(places)
        found = [nx.single_source_dijkstra_path_length(graph, a) for a in range(len(places))]
        return np.array([[row.get(b, math.inf) for b in range(len(places))] for row in found])

    def shortest_ways(self, origin, targets):
        """The way to each of a dict's targets that has one."""
        graph, points = self._every_open_leg([origin, *targets.values()])
        found = nx.single_source_dijkstra_path(graph, 0)
        places = [Position(lat=lat, lon=math.remainder(lon, 360)) for lon, lat in points]
        return {
            key: [places[point] for point in found[end]]
            for end, key in enumerate(targets, start=1)
            if end in found
        }

    def _every_open_leg(self, places):
        """Tries the straight leg between every two corners or places."""
        corners = dict.fromkeys(map(tuple, shapely.get_coordinates(self.area)))
        points = [*self._flat(places), *corners]
        pairs = np.array(list(combinations(range(len(points)), 2)))
        legs = np.array(points)[pairs]
        is_open = ~shapely.intersects(self._solid, shapely.linestrings(legs))
        metres = WGS84.inv(*legs.reshape(-1, 4).T)[2] + 1e-6  # no corner is named in passing
        graph = nx.empty_graph(len(points))
        graph.add_weighted_edges_from(zip(*pairs[is_open].T.tolist(), metres[is_open], strict=True))
        return graph, points
