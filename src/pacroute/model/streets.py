"""The lines that routes keep to. Each of their edges is a geodesic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import UsageError
from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Bools, frozen

_ARRAYS = {"lat": np.float64, "lon": np.float64, "line_of": np.intp, "is_one_way": np.bool_}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Streets:
    """Lines that join where they share a vertex.

    lat, lon: the vertices of all lines, one line after another.
    line_of: for each vertex, the index of its line.
    is_one_way: for each line, whether it may be followed only in the order of its vertices.
    mode: whom they were chosen for: `walk`, `bike` or `drive`.
    snap_m: how near a line's end must be to another line to join it.
    max_spur_m: how far from the nearest line a place may be.
    credit: what a work made from them must say of their source, if anything.
    file: for messages.
    """

    lat: Floats
    lon: Floats
    line_of: NDArray[np.intp]
    is_one_way: Bools
    mode: str = "walk"
    snap_m: float = 0.0
    max_spur_m: float = 500.0
    credit: str = ""
    file: str | None = None

    def __post_init__(self) -> None:
        for name, dtype in _ARRAYS.items():
            object.__setattr__(self, name, frozen(getattr(self, name), dtype))

    def shapes(self) -> NDArray[Any]:
        """A Shapely LineString for each line: x is longitude and y latitude."""
        from shapely import linestrings

        return np.asarray(linestrings(self.lon, self.lat, indices=self.line_of))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Streets) and all(
            np.array_equal(getattr(self, name), getattr(other, name))
            for name in (*_ARRAYS, "mode", "snap_m", "max_spur_m", "credit")
        )

    def __hash__(self) -> int:
        return len(self.lat)

    def __repr__(self) -> str:
        return f"<{len(self.is_one_way)} streets>"


def checked_streets(given: object) -> Streets | None:
    """What a Game may hold."""
    if given is None or isinstance(given, Streets):
        return given
    raise UsageError(
        f"`streets=` takes only those of another Game, and no {type(given).__name__}. "
        "Give a file as you solve: solve(game, streets=...)."
    )
