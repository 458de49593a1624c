"""Zones as an autopilot's fences, which are plain rings."""

from collections.abc import Iterator

import shapely

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.polygons import polygons_of
from pacroute.model.obstacles import Obstacles
from pacroute.model.plan import DEGREE_DECIMALS, rounded

Fence = list[list[float]]
"""Corners as latitude and longitude, clockwise, without a closing repeat of the first."""


def fences_of(obstacles: Obstacles | None) -> list[Fence]:
    """Together they cover just what the obstacles do."""
    return [
        [rounded(corner, DEGREE_DECIMALS) for corner in _corners(piece)]
        for outline in (obstacles.outlines() if obstacles else ())
        for polygon in polygons_of(outline.shape)
        for piece in _without_holes(polygon)
    ]


def _corners(polygon: shapely.Polygon) -> Floats:
    clockwise = shapely.orient_polygons(shapely.remove_repeated_points(polygon), exterior_cw=True)
    corners: Floats = shapely.get_coordinates(clockwise)[:-1, ::-1]
    return corners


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
