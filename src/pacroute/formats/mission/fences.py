"""Zones and bounds as an autopilot's fences, which are plain rings."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from pacroute.geometry.points import Position
from pacroute.geometry.polygons import polygons_of
from pacroute.model.plan import DEGREE_DECIMALS, rounded
from pacroute.model.scenery import Scenery


class Fence(NamedTuple):
    """Corners as latitude and longitude, clockwise, without a closing repeat of the first."""

    inclusion: bool
    polygon: list[list[float]]


def fences_of(scenery: Scenery, launch: Position) -> list[Fence]:
    """Those that keep an aircraft out cover just what the obstacles and the bounds' holes do.

    Only the part of the bounds round its launch keeps it in: it would have to be inside them all.
    A part that is cut at the date line makes no fence, as a flight may cross that cut.
    """
    parts = [polygon for outline in scenery.bounds for polygon in polygons_of(outline.shape)]
    own = sorted(parts, key=shapely.Point(launch.lon, launch.lat).distance)[:1]
    own = [part for part in own if max(map(abs, part.bounds[::2])) < 180]
    closed = [polygon for outline in scenery.outlines for polygon in polygons_of(outline.shape)]
    closed += [shapely.Polygon(hole) for polygon in own for hole in polygon.interiors]
    return [
        *(Fence(True, _corners(shapely.Polygon(polygon.exterior))) for polygon in own),
        *(Fence(False, _corners(piece)) for polygon in closed for piece in _without_holes(polygon)),
    ]


def _corners(polygon: shapely.Polygon) -> list[list[float]]:
    clockwise = shapely.orient_polygons(shapely.remove_repeated_points(polygon), exterior_cw=True)
    corners = shapely.get_coordinates(clockwise)[:-1, ::-1]
    return [rounded(corner, DEGREE_DECIMALS) for corner in corners]


def _without_holes(polygon: shapely.Polygon) -> Iterator[shapely.Polygon]:
    """Cut it along a meridian through each hole. Filling a hole would fence in who flies there."""
    if not polygon.interiors:
        yield polygon
        return
    middles = sorted((hole.bounds[0] + hole.bounds[2]) / 2 for hole in polygon.interiors)
    cut_lon = middles[len(middles) // 2]
    for side in (shapely.box(-181, -91, cut_lon, 91), shapely.box(cut_lon, -91, 181, 91)):
        for piece in polygons_of(polygon & side):
            yield from _without_holes(piece)
