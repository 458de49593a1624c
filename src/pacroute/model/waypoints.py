"""The timed points of one route, held as columns."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.position import Position
from pacroute.model.columns import LazySequence

NO_FRUIT = -1


class Event(IntEnum):
    """What happens at a waypoint. Files hold the name, in lower case."""

    START = 0
    TURN = 1
    EAT = 2
    LEAVE = 3
    HOME = 4


class Waypoint(NamedTuple):
    """One row of a route. Time and distance count from the route's start."""

    position: Position
    elapsed_s: float
    distance_m: float
    event: str
    fruit_index: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Waypoints(LazySequence[Waypoint]):
    """A sequence of Waypoint over read-only arrays."""

    lat: Floats
    lon: Floats
    alt: Floats
    elapsed_s: Floats
    distance_m: Floats
    event: NDArray[np.int8]
    fruit_index: NDArray[np.int64]

    def _item(self, index: int) -> Waypoint:
        fruit = int(self.fruit_index[index])
        return Waypoint(
            position=Position(lat=self.lat[index], lon=self.lon[index], alt=self.alt[index]),
            elapsed_s=float(self.elapsed_s[index]),
            distance_m=float(self.distance_m[index]),
            event=Event(self.event[index]).name.lower(),
            fruit_index=None if fruit == NO_FRUIT else fruit,
        )

    def __len__(self) -> int:
        return len(self.lat)
