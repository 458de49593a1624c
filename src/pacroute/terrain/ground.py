"""What any ground answers about distance, and the ground with nothing in the way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.frames import ground_matrix_m
from pacroute.geometry.geodesic import Floats, distance_to
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools
from pacroute.model.fruits import Fruits
from pacroute.model.pieces import Piece
from pacroute.terrain.fruit_index import FruitIndex, Ruler

Places = Floats
"""A row of latitude, longitude and altitude for each of many."""


Detours = Callable[[Places], Floats]
"""A row for each target: metres that the way from each origin is no shorter than, if only 0."""


Seen = tuple[NDArray[np.intp], Floats]
"""The corners that a place sees, and the metres to each."""


class Barriers(NamedTuple):
    """Walls between which ways run straight, from corner to corner.

    edges: each wall's two ends, as unit vectors from the Earth's centre.
    between_m: the shortest way from each of the `corners` to each.
    sights: from latitudes and longitudes to what each of those places sees.
    outside: the same latitudes and longitudes, but for those that rounding put behind a wall.
    """

    edges: Floats
    corners: Places
    between_m: Floats
    sights: Callable[[Floats, Floats], Iterable[Seen]]
    outside: Callable[[Floats, Floats], tuple[Floats, Floats]]


class Terrain(ABC):
    """A new kind of ground gives the three abstract methods. It may answer the rest faster.

    Ways are directed: the one back may be another.
    """

    overstatement = 1.0
    """The most by which a ruler's metres may exceed those walked, as a factor."""

    ways_run_straight = True
    """Whether straight lines between `barriers` are a fair guide to ways, and to the ways back.
    Where they are not, a search must go by `matrix_m`."""

    @abstractmethod
    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        """Where the shortest way turns, without its ends. The altitude changes evenly along it."""

    @abstractmethod
    def ruler(self, origin: Position) -> Ruler:
        """Measures the shortest ways from `origin`."""

    @abstractmethod
    def is_clear(self, a: Position, b: Position) -> bool:
        """Whether the leg from a to b stays out of every obstacle."""

    def matrix_m(self, origins: Places, targets: Places) -> Floats:
        """The way from each origin, by row, to each target. Infinite where there is none."""
        rulers, ends = map(self.ruler, _positions(origins)), targets.tolist()
        ways_m = [[ruler(*end)[0] for end in ends] for ruler in rulers]
        return np.reshape(ways_m, (len(origins), len(targets)))

    def detours_from(self, origins: Places) -> Detours | None:
        """Only ground that quickly knows better than straight lines has an answer."""
        return None

    def can_reach(self, origins: Places, targets: Places) -> Bools:
        """Which targets a way leads to, from any of the origins."""
        return np.asarray(np.isfinite(self.matrix_m(origins, targets)).any(axis=0))

    def are_clear(self, starts: Places, ends: Places) -> Bools:
        """`is_clear` for many legs."""
        return np.fromiter(map(self.is_clear, _positions(starts), _positions(ends)), bool)

    def are_in_sight(self, starts: Places, ends: Places) -> Bools:
        """Whether a fruit at each end can be eaten from its start, given the radius for it."""
        return self.are_clear(starts, ends)

    def fixed_touches(self, fruits: Places, radius_m: float) -> Places | None:
        """From where each fruit is eaten, if that is the same whichever way one comes."""
        return None

    def fruit_index(self, fruits: Fruits) -> FruitIndex:
        """A fresh index of these fruits, for one solve to empty."""
        return FruitIndex(fruits, self.ruler)

    def barriers(self) -> Barriers | None:
        """The walls, for a search that thinks in straight lines. With none, it guesses by those."""
        return None

    def trespass(self, place: Position) -> str | None:
        """Why nobody may be here, if so, and the remedy: the rest of a sentence."""
        return None

    def isolation(self, place: Position) -> str | None:
        """The same if no way at all leads to or from here. An "or" will follow the remedies."""
        return None

    def separation(self, place: Position, origin: Position) -> str:
        """The same for a place that no way from `origin` leads to."""
        return "is walled off from every Pacman. Move it"

    def obstacle_between(self, a: Position, b: Position) -> str:
        """What a message calls the first thing on a leg that is not clear."""
        return "a wall"

    def leg_fault(self, a: Position, b: Position) -> tuple[str, str]:
        """The code for a leg that is not clear, and what a Pacman does on it."""
        return "enters-zone", f"enters {self.obstacle_between(a, b)}"


class OpenGround(Terrain):
    """Every way is one geodesic."""

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        return ()

    def ruler(self, origin: Position) -> Ruler:
        return lambda lat, lon, alt: (distance_to(origin, lat, lon, alt), 0.0)

    def is_clear(self, a: Position, b: Position) -> bool:
        return True

    def matrix_m(self, origins: Places, targets: Places) -> Floats:
        return with_climbs_m(ground_matrix_m(origins, targets), origins, targets)

    def can_reach(self, origins: Places, targets: Places) -> Bools:
        return np.ones(len(targets), bool)

    def are_clear(self, starts: Places, ends: Places) -> Bools:
        return np.ones(len(starts), bool)


def one_by_one(sight: Callable[[float, float], Seen]) -> Callable[[Floats, Floats], Iterable[Seen]]:
    """`Barriers.sights`, from what one latitude and longitude sees."""
    return lambda lat, lon: map(sight, lat.tolist(), lon.tolist())


def with_climbs_m(ground_m: Floats, origins: Places, targets: Places) -> Floats:
    """A matrix of ways, from that of their lengths on the ground."""
    climbs_m = origins[:, 2, None] - targets[:, 2]
    return np.hypot(ground_m, climbs_m) if climbs_m.any() else ground_m


def places_of(pieces: Iterable[Piece | Position]) -> Places:
    """Where they are at the start."""
    return np.reshape([(piece.lat, piece.lon, piece.alt) for piece in pieces], (-1, 3))


def _positions(places: Places) -> list[Position]:
    return [Position(lat=lat, lon=lon, alt=alt) for lat, lon, alt in places.tolist()]
