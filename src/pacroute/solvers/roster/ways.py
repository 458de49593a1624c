"""The matrix that the search works on: the ways between the points from which fruits are eaten."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Indices
from pacroute.services import Progress
from pacroute.solvers.terms import Shift
from pacroute.terrain.ground import Places, Terrain

Orders = list[list[list[int]]]
"""For each Pacman, its trips, each a list of fruits. With an end, the last trip goes there."""

_WAYS_PER_CALL = 250_000  # so that progress shows, and Ctrl-C gets through
_SAME_M = 1e-8


@dataclass(frozen=True, eq=False)
class Ways:
    """The places are `fruits`, then homes and ends, then `anywhere`, to which every way is free.

    A row is a place. The columns are the places once for each *reach*: Pacmans of one reach eat
    each fruit from the same point, which is in `touches`, by the game's numbering.
    """

    fruits: Indices
    touches: Sequence[Places]
    reaches: Indices
    homes: Indices
    ends: Indices
    from_m: Floats
    to_m: Floats

    @property
    def anywhere(self) -> int:
        """The end of a trip that just stops at its last fruit."""
        return len(self.from_m) - 1

    @property
    def first_columns(self) -> Indices:
        """Where each Pacman's block of the matrix begins."""
        return self.reaches * len(self.from_m)


def bases_of(shifts: Sequence[Shift]) -> tuple[Places, Indices, Indices]:
    """The places where travel begins or ends, and each shift's home and end among them."""
    homes = [shift.aloft(shift.pacman.position) for shift in shifts]
    ends = [shift.aloft(shift.end or shift.pacman.position) for shift in shifts]
    rows = [(place.lat, place.lon, place.alt) for place in (*homes, *ends)]
    places, which = np.unique(rows, axis=0, return_inverse=True)
    return places, which[: len(shifts)], which[len(shifts) :]


def measure_ways(
    terrain: Terrain,
    shifts: Sequence[Shift],
    fruits: Indices,
    touches: Sequence[Places],
    reaches: Indices,
    progress: Progress,
) -> Ways:
    """Ask the terrain for every way."""
    bases, homes, ends = bases_of(shifts)
    size = len(fruits) + len(bases) + 1
    from_m = np.zeros((size, len(touches), size))
    blocks = np.array_split(np.arange(size - 1), 1 + size * size // _WAYS_PER_CALL)
    for reach, points in enumerate(touches):
        places = np.vstack((points[fruits], bases))
        for rows in blocks:
            progress("Measuring the ways", (reach + rows[0] / size) / len(touches))
            from_m[rows, reach, :-1] = terrain.matrix_m(places[rows], places)
    to_m = from_m.transpose(2, 1, 0)
    # Where both directions agree, one matrix serves for both, in half the memory.
    halves = (np.s_[rows[0] : rows[-1] + 1, :, rows[0] :] for rows in blocks)
    is_symmetric = all(np.allclose(from_m[half], to_m[half], 0, _SAME_M) for half in halves)
    first = len(fruits)
    return Ways(
        fruits,
        touches,
        reaches,
        first + homes,
        first + ends,
        from_m.reshape(size, -1),
        np.ascontiguousarray(from_m if is_symmetric else to_m).reshape(size, -1),
    )
