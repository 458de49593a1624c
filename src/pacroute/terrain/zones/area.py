"""All zones as one area in longitude and latitude."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.geometry.polygons import Shapes, polygons_of, shifted
from pacroute.terrain.zones.edges import (
    ALLOWED_DEPTH_DEG,
    PLANNED_DEPTH_DEG,
    TOUCHING_DEG,
    Edges,
    left_of_line,
)

_NOISE_DEG = 1e-12
DETAIL_DEG = 1e-8
_PLUG_DEG = 1e-7
_PLAIN_GAP_DEG = 5e-6


class Area:
    """`shape` is the zones merged, with every place plugged where they touch.

    If they come near the date line, a copy lies a lap to either side, so that it is no edge.
    """

    def __init__(self, shapes: Sequence[shapely.Geometry]) -> None:
        merged = shapely.union_all(shapes)
        west, south, east, north = merged.bounds
        poles = [pole for pole, reach in ((-90, -south), (90, north)) if reach > 90 - TOUCHING_DEG]
        self._is_lapped = bool(poles) or max(-west, east) > 180 - TOUCHING_DEG
        if self._is_lapped:
            merged = shapely.union_all([shifted(merged, lap) for lap in (-360, 0, 360)])
        self._zones = shapely.simplify(merged, DETAIL_DEG)
        self._gaps = narrow_gaps(self._zones, TOUCHING_DEG)
        plugs = plugs_for(self._gaps)
        caps = [shapely.box(-540, pole * (1 - 2 * TOUCHING_DEG / 90), 540, pole) for pole in poles]
        self.shape = shapely.simplify(shapely.union_all([self._zones, *plugs, *caps]), DETAIL_DEG)
        shapely.prepare(self.shape)
        self._plug_cores = shapely.STRtree(shapely.buffer(self._gaps, _PLUG_DEG / 2))

    @property
    def has_seams(self) -> bool:
        """Whether zones touch anywhere. A Pacman may stop there, and leave on either side."""
        return bool(len(self._gaps))

    @cached_property
    def inside(self) -> shapely.Geometry:
        """Where no plan goes."""
        return self._deeper_than(PLANNED_DEPTH_DEG)

    @cached_property
    def forbidden(self) -> shapely.Geometry:
        """Where no route may go: a little less than `inside`, to allow for rounding."""
        return self._deeper_than(ALLOWED_DEPTH_DEG)

    def _deeper_than(self, depth_deg: float) -> shapely.Geometry:
        core = self._zones.buffer(-depth_deg)
        _, south, _, north = self._zones.bounds
        # On the map a pole is an edge, and shrinking would free it.
        poles = [
            shapely.box(-540, lat, 540, lat + 2 * depth_deg) for lat in (-90, 90 - 2 * depth_deg)
        ]
        for pole, is_reached in zip(poles, (south == -90, north == 90), strict=True):
            if is_reached and self._zones.covers(pole):
                core |= pole
        shapely.prepare(core)
        return core

    def holds(self, lat: Floats | float, lon: Floats | float) -> NDArray[np.bool_]:
        """Which points are inside a zone, and not merely on its edge."""
        held: NDArray[np.bool_] = shapely.intersects_xy(self.inside, lon, lat)
        return held

    def forbids_places(self, lat: Floats, lon: Floats) -> NDArray[np.bool_]:
        """Which points no route may pass."""
        return np.asarray(shapely.intersects_xy(self.forbidden, lon, lat))

    def may_meet(self, lines: Shapes, margins_deg: Floats) -> NDArray[np.bool_]:
        """Which lines need a closer look. All the others are clear by their margins."""
        return np.asarray(shapely.dwithin(self.shape, lines, margins_deg))

    def is_far_from(self, lat: float, lon: float, to_lat: float, to_lon: float) -> bool:
        """Whether a leg is so plainly clear, however it is drawn, that no wall need be asked."""
        span_deg = math.hypot(to_lat - lat, to_lon - lon)
        steepness = math.tan(math.radians(max(abs(lat), abs(to_lat))))
        margin_deg = (span_deg * math.radians(span_deg) + _PLAIN_GAP_DEG) * (1 + steepness)
        line = shapely.linestrings(((lon, lat), (to_lon, to_lat)))
        return margin_deg < 1 and not shapely.dwithin(self.shape, line, margin_deg)

    def comes_near(self, hull: shapely.Geometry, margin_deg: float, ends: Floats) -> bool:
        """Whether a plan may not use all of a convex shape and its margin."""
        return shapely.dwithin(self.inside, hull, margin_deg) or self._is_squeezed(hull, ends)

    def forbids(self, drawing: shapely.Geometry, ends: Floats) -> bool:
        """Whether no route may take this line."""
        return self.forbidden.intersects(drawing) or self._is_squeezed(drawing, ends)

    def may_enclose(self, lat: Floats, lon: Floats) -> NDArray[np.bool_]:
        """Which points may be walled in. All the others can reach each other."""
        west, _, east, _ = shapely.bounds(shapely.get_parts(self.shape)).T
        if (east - west >= 360).any():
            return np.ones(len(lat), dtype=bool)
        enclosed: NDArray[np.bool_] = shapely.intersects_xy(
            shapely.union_all(self._yards), lon, lat
        )
        return enclosed

    def fence_between(self, a: Position, b: Position) -> Position:
        """A place at the wall that encloses only one of these two; else `a`."""
        here = shapely.Point(a.lon, a.lat)
        for yard in self._yards:
            if yard.intersects(here) != shapely.intersects_xy(yard, b.lon, b.lat):
                lon, lat = shapely.shortest_line(yard.boundary, here).coords[0]
                return Position(lat=min(max(lat, -90), 90), lon=math.remainder(lon, 360))
        return a

    @cached_property
    def _yards(self) -> list[shapely.Polygon]:
        """The holes, with the rim of zone on which a point still counts as outside."""
        holes = (ring for part in shapely.get_parts(self.shape) for ring in part.interiors)
        return [shapely.Polygon(ring).buffer(2 * PLANNED_DEPTH_DEG) for ring in holes]

    def _is_squeezed(self, drawing: shapely.Geometry, ends: Floats) -> bool:
        """Whether a leg passes between zones that touch. It may begin or end where they do."""
        met = self._plug_cores.query(drawing, predicate="intersects")
        return bool(len(met)) and not all(
            shapely.dwithin(self._gaps[met], shapely.multipoints(ends), PLANNED_DEPTH_DEG)
        )

    def trespass_of(self, drawing: shapely.Geometry) -> shapely.Geometry:
        """The part of a leg that is in a zone; or else the places on it where zones touch."""
        if self.forbidden.intersects(drawing):
            return self.forbidden & drawing
        met = self._plug_cores.query(drawing, predicate="intersects")
        return shapely.union_all(self._gaps[met])

    def edges(self) -> Edges:
        """The edges once round the globe, joined up where the map is cut open."""
        if not self._is_lapped:
            return Edges.of(self.shape)
        west = _quiet_longitude(self.shape)
        lap = self.shape & shapely.box(west, -90, west + 360, 90)
        starts, ends, following = Edges.of(shapely.MultiPolygon(polygons_of(lap)))
        is_real = (starts[:, 0] != ends[:, 0]) | ~np.isin(starts[:, 0], (west, west + 360))
        is_real &= np.minimum(np.abs(starts[:, 1]), np.abs(ends[:, 1])) < 90
        for side, other_side in ((west, west + 360), (west + 360, west)):
            leaving = np.flatnonzero(is_real & (ends[:, 0] == side))
            entering = np.flatnonzero(is_real & (starts[:, 0] == other_side))
            following[leaving[np.argsort(ends[leaving, 1])]] = entering[
                np.argsort(starts[entering, 1])
            ]
        return Edges(starts[is_real], ends[is_real], (np.cumsum(is_real) - 1)[following[is_real]])


def plugs_for(gaps: Shapes) -> Shapes:
    """The small polygons that close them."""
    plugs: Shapes = shapely.buffer(gaps, _PLUG_DEG, cap_style="square")
    return plugs


def narrow_gaps(area: shapely.Geometry, widest_deg: float) -> Shapes:
    """The shortest line across each place where a corner touches an edge, or all but does."""
    starts, ends, following = Edges.of(area)
    corners, lines = shapely.points(starts), shapely.linestrings(np.stack((starts, ends), axis=1))
    corner, edge = shapely.STRtree(lines).query(corners, "dwithin", widest_deg)
    faces = left_of_line(starts[edge], ends[edge], starts[corner]) < _NOISE_DEG
    is_gap = faces & (corner != edge) & (corner != following[edge])
    gaps: Shapes = shapely.convex_hull(
        shapely.shortest_line(corners[corner[is_gap]], lines[edge[is_gap]])
    )
    return gaps


def _quiet_longitude(area: shapely.Geometry) -> float:
    """A meridian from -360 to 0 that is as far as can be from every corner."""
    lons = np.unique(shapely.get_coordinates(area)[:, 0] % 360)
    gaps = np.diff(lons, append=lons[0] + 360)
    middle = lons[np.argmax(gaps)] + gaps.max() / 2
    return float(np.round(middle * 1024) / 1024 % 360 - 360)  # so that adding 360 is exact
