"""From a raster of walls to merged polygons."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import translate

from pacroute.geometry.geodesic import Floats


def wall_shape(is_wall: NDArray[np.bool_], lat: Floats, lon: Floats) -> shapely.MultiPolygon:
    """The walls, given the degrees of the lines between the tiles. `lon` may pass ±180.

    Joining the borders takes a fraction of the time that a union of the tiles would.
    """
    borders = np.concatenate((_borders(is_wall), _borders(is_wall.T)[:, :, ::-1]))
    faces = shapely.get_parts(shapely.polygonize(shapely.linestrings(borders)))
    column, row = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
    walls = shapely.transform(
        shapely.multipolygons(faces[is_wall[row, column]]),
        lambda xy: np.column_stack((lon[xy[:, 0].astype(int)], lat[xy[:, 1].astype(int)])),
    )
    if lon[0] < -180 or lon[-1] > 180:
        walls = _cut_at_date_line(walls)
    return shapely.orient_polygons(walls)


def _borders(is_wall: NDArray[np.bool_]) -> Floats:
    """The level lines between wall and hallway, each from one corner to the next, as x and y."""
    wall_side = np.diff(np.pad(is_wall, 1).astype(np.int8), axis=0)
    changes = wall_side[:, 1:] != wall_side[:, :-1]
    starts = np.argwhere(changes & (wall_side[:, 1:] != 0))
    ends = np.argwhere(changes & (wall_side[:, :-1] != 0))
    return np.stack((starts, ends), axis=1)[:, :, ::-1].astype(float)


def _cut_at_date_line(walls: shapely.MultiPolygon) -> shapely.MultiPolygon:
    world = shapely.box(-180, -90, 180, 90)
    parts = shapely.get_parts([translate(walls, turn) & world for turn in (0, -360, 360)])
    return shapely.multipolygons(parts[shapely.area(parts) > 0])
