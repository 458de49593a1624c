"""What any ground answers about distance, and the ground with nothing in the way."""

from collections.abc import Sequence
from typing import Protocol

from pacroute.geometry.geodesic import distance_to
from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.terrain.fruit_index import FruitIndex, Ruler


class Terrain(Protocol):
    """Open ground, zoned ground or a grid."""

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        """Where the shortest way turns, without its ends. The altitude changes evenly along it."""

    def ruler(self, origin: Position) -> Ruler:
        """Measures the shortest ways from `origin`."""

    def is_clear(self, a: Position, b: Position) -> bool:
        """Whether the leg from a to b stays out of every obstacle."""

    def fruit_index(self, fruits: Fruits) -> FruitIndex:
        """A fresh index of these fruits, for one solve to empty."""


class OpenGround:
    """The Terrain on which every way is one geodesic."""

    def corners(self, origin: Position, target: Position) -> Sequence[Position]:
        return ()

    def ruler(self, origin: Position) -> Ruler:
        return lambda lat, lon, alt: (distance_to(origin, lat, lon, alt), 0.0)

    def is_clear(self, a: Position, b: Position) -> bool:
        return True

    def fruit_index(self, fruits: Fruits) -> FruitIndex:
        return FruitIndex(fruits, self.ruler)
