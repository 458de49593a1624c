"""Ground with nothing in the way."""

from collections.abc import Sequence

from pacroute.geometry.geodesic import distance_to
from pacroute.geometry.position import Position
from pacroute.model.fruits import Fruits
from pacroute.terrain.fruit_index import FruitIndex, Ruler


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
