"""One Pacman's part of a plan: its timed points, held as columns, and the legs between them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.frames import enu_vector
from pacroute.geometry.geodesic import Floats, along, distance
from pacroute.geometry.points import Point3D, Position
from pacroute.model.arrays import LazySequence
from pacroute.model.pieces import Pacman

NO_FRUIT = -1
_STILL_M = 0.01  # files hold rounded places


class Event(IntEnum):
    """What happens at a waypoint. Files hold the name, in lower case."""

    START = 0
    TURN = 1
    EAT = 2
    LEAVE = 3
    HOME = 4
    WAIT = 5
    END = 6


EVENT_NAMES = [event.name.lower() for event in Event]


class Waypoint(NamedTuple):
    """One row of a route. Time counts from the plan's start, and distance from the route's."""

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
            event=EVENT_NAMES[self.event[index]],
            fruit_index=None if fruit == NO_FRUIT else fruit,
        )

    def __len__(self) -> int:
        return len(self.lat)

    @classmethod
    def joined(cls, runs: Sequence["Waypoints"]) -> "Waypoints":
        """One run after another. Work on their columns then costs nothing for each run."""
        types = {"event": np.int8, "fruit_index": np.int64}
        return cls(
            **{
                name: np.concatenate(
                    [np.zeros(0, types.get(name)), *(vars(run)[name] for run in runs)]
                )
                for name in (each.name for each in fields(cls))
            }
        )

    def between(self, first: int, past: int) -> "Waypoints":
        """A run of them, which shares these arrays."""
        return Waypoints(**{name: column[first:past] for name, column in vars(self).items()})

    @property
    def stays_s(self) -> Floats:
        """How long it stands at each before the next: a wait, a dwell, or a rest at home."""
        return np.append(np.diff(self.elapsed_s) * (np.diff(self.distance_m) < _STILL_M), 0.0)


@dataclass(frozen=True, kw_only=True)
class Path:
    """One leg of a route. It begins at `start_s` and lasts `duration` seconds."""

    source: Position
    destination: Position
    start_s: float
    duration: float
    pacman: Pacman
    color: str

    @property
    def vector(self) -> Point3D:
        """From source to destination: east, north and up, in metres."""
        return enu_vector(self.source, self.destination)

    @property
    def distance_m(self) -> float:
        """The length along the geodesic."""
        return distance(self.source, self.destination)


@dataclass(frozen=True, kw_only=True)
class Trip:
    """A route's waypoints from one `start` up to the next. `number` counts from 1."""

    number: int
    waypoints: Waypoints

    @property
    def start_s(self) -> float:
        """When it sets off, from the plan's start."""
        return float(self.waypoints.elapsed_s[0])

    @property
    def end_s(self) -> float:
        """When it is home, at its end, or done with its last fruit."""
        return float(self.waypoints.elapsed_s[-1])

    @property
    def wait_s(self) -> float:
        """How long it waits in all for windows to open."""
        return float(self.waypoints.stays_s[self.waypoints.event == Event.WAIT].sum())

    @property
    def distance_m(self) -> float:
        """How far it goes."""
        return float(self.waypoints.distance_m[-1] - self.waypoints.distance_m[0])

    @property
    def fruit_indices(self) -> NDArray[np.int64]:
        """The fruits that it eats, in order, as indices into the game's."""
        return self.waypoints.fruit_index.compress(self.waypoints.event == Event.EAT)

    @property
    def is_idle(self) -> bool:
        """Whether it neither eats nor goes anywhere."""
        return not (self.distance_m or len(self.fruit_indices))

    @property
    def goal(self) -> Waypoint | None:
        """Its `home` or `end` row, unless it just stops at its last fruit."""
        return self.waypoints[-1] if self.waypoints.event[-1] in (Event.HOME, Event.END) else None


@dataclass(frozen=True, kw_only=True)
class Route:
    """Where one Pacman goes, and when. `color` is `#rrggbb`."""

    pacman: Pacman
    color: str
    waypoints: Waypoints

    @property
    def time_s(self) -> float:
        """When the Pacman is done."""
        return float(self.waypoints.elapsed_s[-1])

    @property
    def distance_m(self) -> float:
        """How far it goes in all."""
        return float(self.waypoints.distance_m[-1])

    @property
    def fruit_indices(self) -> NDArray[np.int64]:
        """The fruits that it eats, in order, as indices into the game's."""
        return self.waypoints.fruit_index.compress(self.waypoints.event == Event.EAT)

    @property
    def eat_times_s(self) -> Floats:
        """When it eats each of `fruit_indices`."""
        return self.waypoints.elapsed_s.compress(self.waypoints.event == Event.EAT)

    @cached_property
    def trips(self) -> tuple[Trip, ...]:
        """At least one. A Pacman that stays at home has one that goes nowhere."""
        later = np.flatnonzero(self.waypoints.event[1:] == Event.START) + 1
        runs = pairwise([0, *later.tolist(), len(self.waypoints)])
        return tuple(
            Trip(number=number, waypoints=self.waypoints.between(*run))
            for number, run in enumerate(runs, 1)
        )

    @property
    def end(self) -> Position | None:
        """Where a rule has it end."""
        return self.waypoints[-1].position if self.waypoints.event[-1] == Event.END else None

    @property
    def paths(self) -> Sequence[Path]:
        """The legs from each waypoint to the next; a dwell, a wait or a rest goes nowhere."""
        return Paths(self)

    def position_at(self, elapsed_s: float) -> Position:
        """Where the Pacman is at this time. It waits at both ends of its route."""
        elapsed_s = max(elapsed_s, self.waypoints.elapsed_s.item(0))
        reached = int(np.searchsorted(self.waypoints.elapsed_s, elapsed_s, side="right"))
        if reached == len(self.waypoints):
            return self.waypoints[-1].position
        leg = self.paths[reached - 1]
        return along(leg.source, leg.destination, (elapsed_s - leg.start_s) / leg.duration)


class Paths(LazySequence[Path]):
    """A route's legs."""

    def __init__(self, route: Route) -> None:
        self._route = route

    def _item(self, index: int) -> Path:
        source, destination = self._route.waypoints[index : index + 2]
        return Path(
            source=source.position,
            destination=destination.position,
            start_s=source.elapsed_s,
            duration=destination.elapsed_s - source.elapsed_s,
            pacman=self._route.pacman,
            color=self._route.color,
        )

    def __len__(self) -> int:
        return len(self._route.waypoints) - 1
