"""What outputs show of the ground: a few zones whole, but of a coast or a town what is near."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.window import Window
from pacroute.model.game import Game, zones_of
from pacroute.model.obstacles import Outline, Zone, Zones, bounds_of, outlines_near
from pacroute.model.plan import Plan
from pacroute.model.tracks import drawn_points, game_points, outline_points

if TYPE_CHECKING:
    from shapely import Geometry


class Ink(NamedTuple):
    """What a legend calls a layer, and its `#rrggbb` in every format."""

    title: str
    color: str


STREETS, BOUNDS = Ink("Streets", "#7d8aa0"), Ink("Bounds", "#3fae7c")

CLOSE, WIDE = 1.5, 3.0
"""How far the scenery goes, as a multiple of the frame. A wide screen shows more at its sides."""

_MOST_WHOLE_CORNERS = 5_000
_MOST_DRAWN_CORNERS = 60_000
_FINEST_DETAIL = 3e-5  # as a share of the window's height
_CUT_MARGIN_DEG = 1e-6
_WORLD = Window(-180, -90, 180, 90)
_FARTHEST_FRAMED_BOUNDS = 4.0  # beyond, the routes would be too small to read


def is_vast(zones: Sequence[Zone]) -> bool:
    """Whether they are a map's worth, such as a coast, and no part of the game to be framed."""
    return sum(len(ring) for z in zones for ring in (z.outline, *z.holes)) > _MOST_WHOLE_CORNERS


class Scenery:
    """A game's obstacles, bounds and streets in a window. `frame` is as `drawn_points` gives it."""

    def __init__(self, game: Game, frame: Floats, window: Window) -> None:
        self.game, self.frame, self.window = game, frame, window
        self.has_vast_zones = is_vast(zones_of(game))
        self._has_vast_bounds = isinstance(game.obstacles, Zones) and is_vast(game.obstacles.within)

    @classmethod
    def of(cls, subject: Game | Plan, zoom_out: float = CLOSE) -> "Scenery":
        """Round its pieces and routes, a few zones, and bounds that are not far larger."""
        game = subject.game if isinstance(subject, Plan) else subject
        is_framed = not (is_vast(zones_of(game)) and (game.pacmans or game.fruits))
        framed = game.obstacles.outlines() if game.obstacles and is_framed else ()
        if isinstance(subject, Plan):
            frame = drawn_points(subject, framed)
        else:
            frame = game_points(game, framed)
        if not frame.size:
            return cls(game, frame, _WORLD)
        near = Window.around(frame[0], frame[1], _FARTHEST_FRAMED_BOUNDS)
        edges = outline_points(bounds_of(game.obstacles))
        frame = np.hstack([frame, *(edge for edge in edges if near.holds(edge[0], edge[1]))])
        return cls(game, frame, Window.around(frame[0], frame[1], zoom_out))

    @cached_property
    def outlines(self) -> Sequence[Outline]:
        """Those of the obstacles, with every digit."""
        whole = self.game.obstacles.outlines() if self.game.obstacles else ()
        return outlines_near(whole, *self.window) if self.has_vast_zones else whole

    def drawn_outlines(self) -> Sequence[Outline]:
        """The same, with no more corners than a viewer draws with ease."""
        return self._simplified(self.outlines) if self.has_vast_zones else self.outlines

    @cached_property
    def bounds(self) -> Sequence[Outline]:
        """The area that routes must stay in, as one outline."""
        near = bounds_of(self.game.obstacles)
        if self._has_vast_bounds:
            near = outlines_near(near, *self.window)
        if not near:
            return ()
        from shapely import make_valid, union_all

        return _reshaped(near[:1], [union_all(make_valid([each.shape for each in near]))])

    def drawn_bounds(self) -> Sequence[Outline]:
        """The same for a viewer."""
        return self._simplified(self.bounds)

    def edges_of(self, bounds: Sequence[Outline]) -> list[Floats]:
        """Their lines as rows of longitude and latitude, without cuts by the window or at ±180°."""
        if not bounds:
            return []
        from shapely import box, get_coordinates, get_parts, line_merge

        from pacroute.geometry.polygons import part_in_box

        window = self.window if self._has_vast_bounds else _WORLD
        inside = part_in_box(box(*_WORLD), *window).buffer(-_CUT_MARGIN_DEG)
        edges = line_merge([inside & each.shape.boundary for each in bounds])
        return [get_coordinates(line) for line in get_parts(edges) if line.length]

    def streets(self, most_edges: int) -> Floats:
        """Rows of latitude and longitude, with a row of NaN after each line.

        Of too many edges, those are kept that are nearest to what is framed.
        """
        if not (streets := self.game.streets):
            return np.empty((0, 2))
        lat, lon = streets.lat, streets.lon
        is_edge = streets.line_of[:-1] == streets.line_of[1:]
        edges = np.flatnonzero(is_edge & self.window.nears(lat[:-1], lon[:-1], lat[1:], lon[1:]))
        if len(edges) > most_edges:
            away_m = self._away_m(lat[edges], lon[edges])
            edges = np.sort(edges[np.argsort(away_m, kind="stable")[:most_edges]])
        leads_on = np.bincount(edges, minlength=len(lat)) > 0
        vertices = np.flatnonzero(leads_on | np.roll(leads_on, 1))
        ends = np.flatnonzero(~leads_on[vertices])
        return np.insert(np.column_stack((lat[vertices], lon[vertices])), ends + 1, np.nan, axis=0)

    def _away_m(self, lat: Floats, lon: Floats) -> Floats:
        from scipy.spatial import KDTree

        tree = KDTree(np.unique(ground_ecef(self.frame[0], self.frame[1]), axis=0))
        away_m: Floats = tree.query(ground_ecef(lat, lon))[0]
        return away_m

    def _simplified(self, outlines: Sequence[Outline]) -> Sequence[Outline]:
        if not outlines:
            return ()
        from shapely import get_num_coordinates, simplify

        shapes = np.array([each.shape for each in outlines])
        tolerance_deg = _FINEST_DETAIL * (self.window.north - self.window.south)
        while get_num_coordinates(shapes).sum() > _MOST_DRAWN_CORNERS:
            shapes = simplify(shapes, tolerance_deg, preserve_topology=False)
            tolerance_deg *= 2
        return _reshaped(outlines, shapes)


def _reshaped(outlines: Sequence[Outline], shapes: "Iterable[Geometry]") -> list[Outline]:
    """Each with the polygons of its new shape, if there are any."""
    from shapely import MultiPolygon

    from pacroute.geometry.polygons import polygons_of

    return [
        Outline(outline.name, MultiPolygon(polygons))
        for outline, shape in zip(outlines, shapes, strict=True)
        if (polygons := polygons_of(shape))
    ]
