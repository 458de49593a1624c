"""Lines as a file has them, gathered into Streets."""

from array import array
from collections.abc import Iterable, Mapping
from enum import IntEnum
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteError, quoted
from pacroute.files.limits import Limit
from pacroute.geometry.geodesic import Floats
from pacroute.model.streets import Streets
from pacroute.records.projection import Projection
from pacroute.settings.table import ReadOptions

VERTICES = Limit(10_000_000, "vertices of streets", "Cut out the area that you need.")


class Direction(IntEnum):
    """How a line may be followed, as a step through its vertices."""

    BOTH = 0
    FORWARD = 1
    BACKWARD = -1


# OpenStreetMap's words, and the letters of Geofabrik's Shapefiles.
ONE_WAY_WORDS = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "f", "ft"), Direction.FORWARD),
    **dict.fromkeys(("-1", "-1.0", "reverse", "t", "tf"), Direction.BACKWARD),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "b", "", "none", "nan"), Direction.BOTH),
    **dict.fromkeys(("alternating", "reversible"), Direction.BOTH),
}


class Lines:
    """Lines, in arrays of plain numbers: there may be millions."""

    def __init__(self, file: str, options: ReadOptions) -> None:
        self._file, self._options = file, options
        self._numbers = array("d")
        self._lengths, self._file_lines = array("q"), array("q")
        self._is_one_way = bytearray()
        self.has_unheeded_one_ways = False

    def __len__(self) -> int:
        return len(self._lengths)

    def add_feature(
        self, points: Iterable[tuple[float, float]], cells: Mapping[str, object], line: int
    ) -> None:
        """Add a line of a layer."""
        self.add(points, self._direction(cells, line), line)

    def _direction(self, cells: Mapping[str, object], line: int) -> Direction:
        """What a layer's field `oneway` says. Walkers do not heed it."""
        word = next((cell for name, cell in cells.items() if is_one_way_field(name)), "")
        direction = ONE_WAY_WORDS.get(str(word).strip().lower())
        if self._options.mode == "walk":
            self.has_unheeded_one_ways |= bool(direction)
            return Direction.BOTH
        if direction is None:
            message = f"The oneway {quoted(word)} is unknown. Give yes, no, or -1 for backwards."
            raise PacrouteError("bad-oneway", message, line=line)
        return direction

    def add(
        self, points: Iterable[tuple[float, float]], direction: Direction, line: int = 0
    ) -> None:
        """Add a line of (x, y), unless it is too short to be one."""
        ordered = list(points)[:: direction or 1]
        if len(ordered) > 1:
            VERTICES.check(len(self._numbers) // 2 + len(ordered), line)
            self._numbers.extend(chain.from_iterable(ordered))
            self._lengths.append(len(ordered))
            self._file_lines.append(line)
            self._is_one_way.append(direction != Direction.BOTH)

    def as_streets(self, crs: str | None = None, credit: str = "") -> Streets:
        """All of them, in degrees."""
        x, y = np.reshape(self._numbers, (-1, 2)).T
        line_of = np.repeat(np.arange(len(self)), self._lengths)
        lat, lon = self._projected(x, y, crs, line_of) if crs else (y, x)
        for vertex in np.flatnonzero(~((np.abs(lat) <= 90) & (np.abs(lon) <= 180)))[:1]:
            message = (
                f"The vertex {x[vertex]:.10g}, {y[vertex]:.10g} is no place on Earth. Export the "
                "lines in EPSG:4326, longitude first, or in a file that names their system."
            )
            raise PacrouteError("bad-geometry", message, line=self._file_lines[line_of[vertex]])
        return Streets(
            lat=lat,
            lon=lon,
            line_of=line_of,
            is_one_way=np.frombuffer(self._is_one_way, bool),
            mode=self._options.mode,
            snap_m=self._options.snap,
            max_spur_m=self._options.max_spur,
            credit=credit,
            file=self._file,
        )

    def _projected(
        self, x: Floats, y: Floats, crs: str, line_of: NDArray[np.intp]
    ) -> tuple[Floats, Floats]:
        projection, lines = Projection(crs), np.array(self._file_lines)[line_of]
        projection.warn_of_guesses(north=y, east=x, file=self._file, lines=lines)
        return projection.to_lat_lon(north=y, east=x)


def is_one_way_field(name: str) -> bool:
    """Whether a layer's field has this meaning."""
    return name.lower() in ("oneway", "one_way", "one-way", "one way")
