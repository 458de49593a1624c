"""Streets drawn in metres east and north of an origin, and their ways by plain geometry."""

import json
import math
import random
from collections import defaultdict
from itertools import pairwise

import numpy as np
import shapely
from pyproj import Proj

from pacroute import Fruit, Game, Pacman


class Town:
    """`lines` are lists of (east, north); those in `one_way` may be followed only forwards."""

    def __init__(self, lines=(), one_way=(), origin=(48.0, 11.0)):
        self.lines, self.one_way = [*lines, *one_way], list(one_way)
        self.plane = Proj(proj="aeqd", lat_0=origin[0], lon_0=origin[1], ellps="WGS84")

    def lon_lat(self, point):
        return list(self.plane(*point, inverse=True))

    def place(self, point):
        return dict(zip(("lon", "lat"), self.lon_lat(point), strict=True))

    def game(self, homes, fruits, **traits):
        return Game(
            pacmans=[Pacman(**self.place(home), **{"speed": 1, **traits}) for home in homes],
            fruits=[Fruit(**self.place(fruit)) for fruit in fruits],
        )

    def geojson(self):
        features = [
            {
                "type": "Feature",
                "properties": {"oneway": "yes" if line in self.one_way else None},
                "geometry": {"type": "LineString", "coordinates": list(map(self.lon_lat, line))},
            }
            for line in self.lines
        ]
        return json.dumps({"type": "FeatureCollection", "features": features})

    def saved(self, folder):
        (path := folder / "streets.geojson").write_text(self.geojson())
        return path

    def box(self, west, south, east, north):
        corners = shapely.box(west, south, east, north).exterior.coords
        return shapely.Polygon(map(self.lon_lat, corners))

    def drawn(self, route):
        """A route's points, to the decimetre."""
        points = (self.plane(row.position.lon, row.position.lat) for row in route.waypoints)
        return [(round(east, 1), round(north, 1)) for east, north in points]

    def matrix_m(self, points):
        """By Floyd and Warshall, on a graph with the foot of every spur in it."""
        edges = [(*ends, line in self.one_way) for line in self.lines for ends in pairwise(line)]
        shapes = shapely.linestrings([edge[:2] for edge in edges])
        nearest = [shapely.distance(shapely.Point(point), shapes).argmin() for point in points]
        spurs = shapely.shortest_line(shapely.points(points), shapes[nearest])
        feet = [spur.coords[1] for spur in spurs]
        numbers, arcs = defaultdict(lambda: len(numbers)), {}
        for index, (tail, head, is_one_way) in enumerate(edges):
            own = {foot for foot, edge in zip(feet, nearest, strict=True) if edge == index}
            for a, b in pairwise(sorted({tail, head} | own, key=lambda at: math.dist(tail, at))):
                for arc in [(numbers[a], numbers[b]), (numbers[b], numbers[a])][: 2 - is_one_way]:
                    arcs[arc] = math.dist(a, b)
        metres = np.where(np.eye(len(numbers)), 0, np.inf)
        metres[tuple(zip(*arcs, strict=True))] = list(arcs.values())
        for via in range(len(numbers)):
            metres = np.minimum(metres, metres[:, [via]] + metres[via])
        stops, spur_m = [numbers[foot] for foot in feet], shapely.length(spurs)
        return (metres[np.ix_(stops, stops)] + spur_m + spur_m[:, None]) * (1 - np.eye(len(stops)))


def random_town(seed, side=6, places=14, origin=(48.0, 11.0)):
    """Uneven blocks of 100 m with one-way streets inside a two-way ring, and places among them."""
    draw = random.Random(seed).uniform
    rows = [
        [(100 * x + draw(-30, 30), 100 * y + draw(-30, 30)) for x in range(side)]
        for y in range(side)
    ]
    streets = [*rows, *map(list, zip(*rows, strict=True))]
    ring = [streets[at] for at in (0, side - 1, side, -1)]
    inner = [line[:: 1 if draw(0, 1) < 0.5 else -1] for line in streets if line not in ring]
    points = [(draw(-60, 100 * side), draw(-60, 100 * side)) for _ in range(places)]
    return Town([*ring, *inner[::3]], [*inner[1::3], *inner[2::3]], origin), points
