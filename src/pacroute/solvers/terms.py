"""The rules of real work as plain numbers: a game's cells, over the flags, on the plan's clock.

Every solver, the timetable and the verifier work from these. Times count from the plan's start.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools
from pacroute.model.pieces import Pacman
from pacroute.model.wall_clock import DAY_S, WallClock

SLACK_S = 1e-6
"""By so much a sum of floats may pass a limit that the true sum meets."""

LOAD_SLACK = 1e-9
"""The same for a load, as a share of the capacity: 0.1 and 0.2 fit in 0.3."""


@dataclass(frozen=True, eq=False)
class Windows:
    """When eating each fruit may begin: from `earliest_s` to `latest_s`, which may be infinite;
    and on each day from `opens_s` to `closes_s` of the wall clock, which are 0 and DAY_S if any
    hour will do.
    """

    earliest_s: Floats
    latest_s: Floats
    opens_s: Floats
    closes_s: Floats
    clock: WallClock

    @cached_property
    def is_daily(self) -> Bools:
        """Which fruits have hours of the day."""
        return (self.opens_s > 0) | (self.closes_s < DAY_S)

    def first_chance_s(self, fruit: int, from_s: float) -> float:
        """The first time from this one at which it is open, leaving `latest_s` aside."""
        time_s = max(from_s, self.earliest_s.item(fruit))
        if not self.is_daily[fruit] or time_s == math.inf:
            return time_s
        day, hour_s = divmod(self.clock.wall_s(time_s), DAY_S)
        if self.opens_s[fruit] <= hour_s <= self.closes_s[fruit] + SLACK_S:
            return time_s
        day += hour_s > self.closes_s.item(fruit)
        return max(time_s, self.clock.elapsed_s(day * DAY_S + self.opens_s.item(fruit)))

    def closing_s(self, fruit: int, open_s: float) -> float:
        """When the window closes that is open at this time."""
        if not self.is_daily[fruit]:
            return self.latest_s.item(fruit)
        midnight_s = self.clock.wall_s(open_s) // DAY_S * DAY_S
        today_s = self.clock.elapsed_s(midnight_s + self.closes_s.item(fruit))
        return min(self.latest_s.item(fruit), max(today_s, open_s))


@dataclass(frozen=True, kw_only=True, eq=False)
class Shift:
    """One Pacman's limits. Those that it does not have are infinite.

    start_s: with one trip it sets off just then; with more, no sooner.
    every_s: if above 0, trips set off only at multiples of it from `start_s`.
    end: where its last trip ends, even if it eats nothing. That trip may be an empty one.
    returns_home: whether each trip ends at home, but for a last one that goes to `end`.
    lift_m, climb_s: a trip that goes anywhere begins and ends with so much straight up or down.
    may_eat: the fruits whose needs it meets. Pacmans that are alike in this share one array.
    """

    pacman: Pacman
    start_s: float
    max_time_s: float
    trips: float
    turnaround_s: float
    every_s: float
    capacity: float
    end: Position | None
    returns_home: bool
    lift_m: float
    climb_s: float
    may_eat: Bools
    windows: Windows

    def aloft(self, place: Position) -> Position:
        """Where travel begins and ends, for its home or its end."""
        return replace(place, alt=place.alt + self.lift_m) if self.lift_m else place

    def goal(self, is_last_trip: bool) -> Position | None:
        """Where a trip ends, unless it just stops at its last fruit."""
        if is_last_trip and self.end:
            return self.end
        return self.pacman.position if self.returns_home else None

    def next_departure_s(self, from_s: float) -> float:
        """The first time from this one at which a trip may set off."""
        if from_s <= self.start_s or not self.every_s or from_s == math.inf:
            return max(from_s, self.start_s)
        return self._departure_s(from_s - SLACK_S, math.ceil)

    def last_departure_s(self, by_s: float) -> float:
        """The last such time up to this one, which must not be before `start_s`."""
        return self._departure_s(by_s + SLACK_S, math.floor) if self.every_s else by_s

    def _departure_s(self, near_s: float, rounded: Callable[[float], int]) -> float:
        # Working days keep their hour when the clocks change.
        clock = self.windows.clock if self.every_s % DAY_S == 0 else WallClock()
        first_s = clock.wall_s(self.start_s)
        count = rounded((clock.wall_s(near_s) - first_s) / self.every_s)
        return clock.elapsed_s(first_s + count * self.every_s)


@dataclass(frozen=True, kw_only=True, eq=False)
class Terms:
    """A Shift for each Pacman, and what each fruit takes and is worth.

    worth: its weight, but above 0, so that a fruit that fits is never left for nothing.
    is_plain: nothing limits any Pacman, so the plain solvers and their timing do.
    """

    shifts: tuple[Shift, ...]
    dwell_s: Floats
    load: Floats
    worth: Floats
    is_plain: bool
