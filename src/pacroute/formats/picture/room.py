"""Which parts of the map are taken, on a grid, so that asking costs the same in any game."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from pacroute.geometry.geodesic import Floats


class Box(NamedTuple):
    """A rectangle on the map, in points."""

    left: float
    bottom: float
    right: float
    top: float

    def padded(self, pad_pt: float) -> "Box":
        """The box, grown on every side."""
        return Box(self.left - pad_pt, self.bottom - pad_pt, self.right + pad_pt, self.top + pad_pt)

    def within(self, other: "Box") -> "Box":
        """The part that both boxes share."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    @classmethod
    def round(cls, x_pt: float, y_pt: float, half_pt: float) -> "Box":
        """The square with this middle."""
        return cls(x_pt - half_pt, y_pt - half_pt, x_pt + half_pt, y_pt + half_pt)


class Room:
    """The map's cells. Whatever touches a cell takes all of it."""

    def __init__(self, size_pt: Floats) -> None:
        self._width_pt, self._height_pt = map(int, size_pt)
        self._taken = np.zeros((self._height_pt + 1, self._width_pt + 1), bool)

    def holds(self, box: Box) -> bool:
        """Whether the box is all on the map."""
        left, bottom, right, top = box
        return left > 1 and bottom > 1 and right < self._width_pt - 1 and top < self._height_pt - 1

    def taken_in(self, box: Box) -> int:
        """How many of the box's cells are taken."""
        return int(np.count_nonzero(self._taken[_cells(box)]))

    def taken_near(self, x_pt: float, y_pt: float, half_pt: float) -> int:
        """The same, for a square round a point."""
        return self.taken_in(Box.round(x_pt, y_pt, half_pt))

    def take(self, box: Box) -> None:
        """Take the box's cells."""
        self._taken[_cells(box)] = True

    def take_marks(self, points_pt: Floats, side_pt: float) -> None:
        """Take a square round each point."""
        for x_pt, y_pt in points_pt.tolist():
            self.take(Box.round(x_pt, y_pt, side_pt / 2))

    def take_lines(self, lines_pt: Iterable[Floats]) -> None:
        """Take the cells under lines, which may have gaps."""
        image = Image.new("1", self._taken.shape[::-1])
        pen = ImageDraw.Draw(image)
        for line_pt in lines_pt:
            for part_pt in np.split(line_pt, np.flatnonzero(np.isnan(line_pt[:, 0]))):
                pen.line(part_pt[np.isfinite(part_pt)].tolist(), fill=1, width=2)
        self._taken |= np.asarray(image)


def _cells(box: Box) -> tuple[slice, slice]:
    left, bottom, right, top = box
    return slice(max(int(bottom), 0), math.ceil(top)), slice(max(int(left), 0), math.ceil(right))
