"""From a raster of walls to merged polygons.

Following the walls' borders takes a small part of the time and memory that a union would.
"""

from array import array

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import label
from shapely.affinity import translate

from pacroute.geometry.geodesic import Floats

Integers = NDArray[np.int64]


def wall_shape(is_wall: NDArray[np.bool_], lat: Floats, lon: Floats) -> shapely.MultiPolygon:
    """The walls, given the degrees of the lines between the tiles. `lon` may pass ±180."""
    pieces, _ = label(np.pad(is_wall, 1))
    piece, start, end, heading = _borders(pieces)
    following = _following(piece, start, end, heading)
    # A piece's first border in reading order is on its shell, which must come before its holes.
    order, ring = _rings(np.lexsort((start, piece)), following)
    row, column = np.divmod(start[order], len(lon))
    rings = shapely.linearrings(lon[column], lat[row], indices=ring)
    piece_of_ring = piece[order][np.diff(ring, prepend=-1) > 0]
    walls = shapely.multipolygons(shapely.polygons(rings, indices=piece_of_ring - 1))
    if lon[0] < -180 or lon[-1] > 180:
        walls = _cut_at_date_line(walls)
    return shapely.orient_polygons(walls)


def _borders(pieces: Integers) -> Integers:
    """Each straight border's piece of wall, first and last corner, and heading from 0 to 3.

    The wall is on its right. Corners are numbered in reading order.
    """
    corners = np.arange((len(pieces) - 1) * (len(pieces.T) - 1)).reshape(len(pieces) - 1, -1)
    borders = []
    for heading in range(4):  # turned so that this heading points along the rows
        tiles, numbers = np.rot90(pieces, heading), np.rot90(corners, heading)
        is_border = (tiles[1:] > 0) & (tiles[:-1] == 0)
        begins, ends = is_border[:, 1:] > is_border[:, :-1], is_border[:, 1:] < is_border[:, :-1]
        piece = tiles[1:, 1:][begins]
        borders.append((piece, numbers[begins], numbers[ends], np.full(len(piece), heading)))
    return np.hstack(borders)


def _following(piece: Integers, start: Integers, end: Integers, heading: Integers) -> Integers:
    """The border that carries each one on.

    Where a piece touches itself at a corner, both turns are there. Turning left then closes a hole,
    so that no ring touches itself.
    """
    keys = 4 * start + heading
    by_key = np.argsort(keys)
    left, right = (
        by_key.take(np.searchsorted(keys[by_key], 4 * end + (heading + turn) % 4), mode="clip")
        for turn in (3, 1)
    )
    can_turn_left = (keys[left] == 4 * end + (heading + 3) % 4) & (piece[left] == piece)
    return np.where(can_turn_left, left, right)


def _rings(firsts: Integers, following: Integers) -> tuple[Integers, Integers]:
    """The borders ring after ring, and the ring of each."""
    order, rings, ring = array("q"), array("q"), 0
    is_done, next_of = bytearray(len(following)), following.data
    for border in firsts.data:
        if is_done[border]:
            continue
        while not is_done[border]:
            is_done[border] = True
            order.append(border)
            rings.append(ring)
            border = next_of[border]
        ring += 1
    return np.array(order), np.array(rings)


def _cut_at_date_line(walls: shapely.MultiPolygon) -> shapely.MultiPolygon:
    world = shapely.box(-180, -90, 180, 90)
    parts = shapely.get_parts([translate(walls, turn) & world for turn in (0, -360, 360)])
    return shapely.multipolygons(parts[shapely.area(parts) > 0])
