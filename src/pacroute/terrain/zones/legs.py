"""Legs that stay out of the zones however a map draws them: as a geodesic, or straight."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
import shapely

from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.geometry.points import Position
from pacroute.geometry.polygons import Shapes
from pacroute.geometry.sphere import RADIUS_M, lat_lon, unit
from pacroute.model.arrays import Bools
from pacroute.terrain.zones.edges import (
    ALLOWED_DEPTH_DEG,
    PLANNED_DEPTH_DEG,
    WALL_SAG_DEG,
    left_of_line,
)

_HARMLESS_SAG_DEG = 0.8 * (PLANNED_DEPTH_DEG - WALL_SAG_DEG)
_FINEST_SAG_DEG = (ALLOWED_DEPTH_DEG - PLANNED_DEPTH_DEG) / 4
_SHORTEST_LEG_M = 0.01
_WIDEST_STEP_DEG = 1.0


class Spot(NamedTuple):
    """A place, and the direction that it looks from. `is_moved` if that is off a wall's back."""

    lat: float
    lon: float
    eye: Floats
    is_moved: bool = False


class Keepout(Protocol):
    """Closed ground, in degrees. A plan keeps a little further out than any route must."""

    def holds(self, lat: Floats | float, lon: Floats | float) -> Bools:
        """Which points are inside, and not merely on the edge."""

    def forbids_places(self, lat: Floats, lon: Floats) -> Bools:
        """Which points no route may pass."""

    def may_meet(self, lines: Shapes, margins_deg: Floats) -> Bools:
        """Which lines need a closer look. All the others are clear by their margins."""

    def comes_near(self, hull: shapely.Geometry, margin_deg: float, ends: Floats) -> bool:
        """Whether a plan may not use all of a convex shape and its margin."""

    def forbids(self, drawing: shapely.Geometry, ends: Floats) -> bool:
        """Whether no route may take this line."""

    def trespass_of(self, drawing: shapely.Geometry) -> shapely.Geometry:
        """Where a line is forbidden."""


def turns_between(area: Keepout, a: Spot, b: Spot) -> list[Spot]:
    """The points that keep a leg between two spots that see each other out of the zones.

    Any part of a resulting leg stays out too, so a Pacman may stop on it and eat from there.
    """
    if not (a.is_moved or b.is_moved) and _sag_bound_deg(a, b) < _HARMLESS_SAG_DEG:
        return []
    if math.dist(a.eye, b.eye) < _SHORTEST_LEG_M:
        return []
    points, sag_deg = _geodesic_points(a, b, steps=16)
    # The hull holds the straight drawing of every part of the geodesic.
    if not any(
        area.comes_near(shapely.linestrings(lap).convex_hull, 2 * sag_deg, lap[[0, -1]])
        for lap in _laps(points)
    ):
        return []
    eye = unit(a.eye + b.eye) * RADIUS_M
    lat, lon = lat_lon(eye)
    middle = Spot(float(lat), float(lon), eye)
    return [*turns_between(area, a, middle), middle, *turns_between(area, middle, b)]


def stays_out(area: Keepout, a: Spot, b: Spot) -> bool:
    """Whether both drawings of the leg keep the rules."""
    return not any(area.forbids(line, ends) for line, ends in _drawings(a, b))


def first_trespass(area: Keepout, a: Spot, b: Spot) -> Position:
    """Where a leg that does not stay out first enters a zone, or squeezes between two."""
    parts = ((line, area.trespass_of(line)) for line, _ in _drawings(a, b))
    line, part = next((line, part) for line, part in parts if not part.is_empty)
    corners = shapely.get_coordinates(part)
    lon, lat = corners[np.argmin(shapely.line_locate_point(line, shapely.points(corners)))]
    return Position(lat=float(lat), lon=math.remainder(lon, 360))


def _drawings(a: Spot, b: Spot) -> Iterator[tuple[shapely.LineString, Floats]]:
    """The leg as a geodesic and straight, each with its two ends."""
    points, sag_deg = _geodesic_points(a, b, steps=16)
    if sag_deg > _FINEST_SAG_DEG:
        points, _ = _geodesic_points(a, b, math.ceil(16 * math.sqrt(sag_deg / _FINEST_SAG_DEG)))
    for lap in _laps(points):
        ends = lap[[0, -1]]
        yield shapely.linestrings(lap), ends
        yield shapely.linestrings(ends), ends


def _sag_bound_deg(a: Spot, b: Spot) -> float:
    """How far the drawings of a short leg can be from each other and from the line of sight."""
    east = abs(math.radians(math.remainder(b.lon - a.lon, 360)))
    north = abs(math.radians(b.lat - a.lat))
    slope = math.tan(math.radians(max(abs(a.lat), abs(b.lat))))
    bend = east * east / 2 + 2 * slope * east * north + WGS84.es * (east * east + north * north)
    return math.degrees(bend / 8)


def _geodesic_points(a: Spot, b: Spot, steps: int) -> tuple[Floats, float]:
    """Unwrapped rows of (lon, lat) along the geodesic, and how far it may stray from their line."""
    azimuth_deg, _, length_m = WGS84.inv(a.lon, a.lat, b.lon, b.lat)

    def points_at(metres: Floats) -> Floats:
        ones = np.ones(len(metres))
        lon, lat, _ = WGS84.fwd(a.lon * ones, a.lat * ones, azimuth_deg * ones, metres)
        return np.column_stack((a.lon + wrapped_deg(lon - a.lon), lat))

    metres = np.linspace(0, length_m, steps + 1)
    while True:  # near a pole, most of the bend is in a small part of the leg
        points, halfway_m = points_at(metres), (metres[:-1] + metres[1:]) / 2
        is_wide = np.abs(np.diff(points[:, 0])) > _WIDEST_STEP_DEG
        is_wide &= np.diff(metres) > _SHORTEST_LEG_M
        if not is_wide.any():
            break
        metres = np.union1d(metres, halfway_m[is_wide])
    sag_deg = np.abs(left_of_line(points[:-1], points[1:], points_at(halfway_m))).max()
    return points, float(sag_deg)


def _laps(points: Floats) -> list[Floats]:
    """A line, and its copy on the map's other side if it runs over the date line."""
    last_lon = points[-1, 0]
    if abs(last_lon) <= 180:
        return [points]
    return [points, points - np.array((math.copysign(360, last_lon), 0))]
