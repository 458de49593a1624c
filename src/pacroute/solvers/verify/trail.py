"""The rules that every trail obeys: its pace, its reach, its dwell and the ground."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import Floats, distance, distances_m, leg_lengths_m
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.model.route import Event, Waypoints
from pacroute.terrain.ground import Places, Terrain

# Files hold millimetres and milliseconds, so a difference of two values may be off by one of them.
SLACK_M = SLACK_S = 0.002

Steps = NDArray[np.intp]


class Trail(NamedTuple):
    """What one Pacman is said to do, and what else its file says, if it came from one."""

    waypoints: Waypoints
    lines: Sequence[int] = ()
    color: str | None = None
    start_time: datetime | None = None
    has_steps: bool = True  # a list of visits has none that a message could name


class Judge:
    """The rules for one trail. Each yields one error at most, however often it is broken."""

    def __init__(self, game: Game, fruit_places: Places, pacman: Pacman, trail: Trail) -> None:
        self._fruits, self._pacman = game.fruits, pacman
        self._points = points = trail.waypoints
        self._lines, self._has_steps = trail.lines, trail.has_steps
        self._leg_m = np.append(0.0, leg_lengths_m(points.lat, points.lon, points.alt))
        self._meals = np.flatnonzero(points.event == Event.EAT)
        self._eaten = points.fruit_index[self._meals]
        self._places = np.column_stack((points.lat, points.lon, points.alt))
        self._away_m = distances_m(self._places[self._meals], fruit_places[self._eaten])
        self._fruit_places = fruit_places

    def start(self, due_s: float, may_be_later: bool) -> Iterator[PacrouteError]:
        first = self._points[0]
        if (away_m := distance(first.position, self._pacman.position)) > SLACK_M:
            fault = f"starts {away_m:,.3f} m from its place in the game"
            yield self._breach("wrong-start", [0], fault)
        elif first.event != "start" or not (
            -SLACK_S <= first.elapsed_s - due_s <= (np.inf if may_be_later else SLACK_S)
        ):
            fault = f"does not begin with a start at {due_s:.10g} s{' or later' * may_be_later}"
            yield self._breach("wrong-start", [0], fault)

    def pace(self) -> Iterator[PacrouteError]:
        """The clock's lead over the walking may only grow; so rounding cannot add up either."""
        with np.errstate(over="ignore", invalid="ignore"):
            walk_s = np.maximum(self._leg_m - SLACK_M, 0) / self._pacman.speed
            lead_s = self._points.elapsed_s - np.cumsum(walk_s)
            early_s = np.maximum.accumulate(lead_s) - lead_s
            steps = np.flatnonzero(np.diff(lead_s, prepend=lead_s[0]) < -SLACK_S)
        if not len(steps):
            steps = np.flatnonzero(~(early_s <= SLACK_S))[:1]
        if len(steps):
            fault = (
                f"arrives {early_s[steps[0]]:,.3f} s sooner "
                f"than its {self._pacman.speed:g} m/s allow"
            )
            yield self._breach("too-fast", steps, fault)

    def odometer(self) -> Iterator[PacrouteError]:
        stated_m = np.diff(self._points.distance_m, prepend=0.0)
        steps = np.flatnonzero(~(np.abs(stated_m - self._leg_m) <= 2 * SLACK_M))
        if len(steps):
            fault = (
                f"goes {self._leg_m[steps[0]]:,.3f} m, "
                f"while distance_m grows by {stated_m[steps[0]]:,.3f}"
            )
            yield self._breach("wrong-distance", steps, fault)

    def reach(self) -> Iterator[PacrouteError]:
        meals, away_m = self._meals, self._away_m
        is_far = ~(away_m <= self._pacman.radius + SLACK_M)
        if len(steps := meals[is_far]):
            fault = (
                f"eats {self._fruit_at(steps[0])} from {away_m[is_far][0]:,.3f} m away, "
                f"beyond its radius of {self._pacman.radius:g} m"
            )
            yield self._breach("out-of-reach", steps, fault)

    def first_bites(self, is_eaten: NDArray[np.bool_]) -> Iterator[PacrouteError]:
        """`is_eaten` marks the earlier trails' fruits, and gets this one's."""
        is_repeat = np.ones(len(self._eaten), dtype=bool)
        is_repeat[np.unique(self._eaten, return_index=True)[1]] = False
        steps = self._meals[is_repeat | is_eaten[self._eaten]]
        is_eaten[self._eaten] = True
        if len(steps):
            fault = f"eats {self._fruit_at(steps[0])}, which another row eats too"
            yield self._breach("eaten-twice", steps, fault)

    def dwell(self, dwell_s: Floats) -> Iterator[PacrouteError]:
        points, meals = self._points, self._meals
        after = np.minimum(meals + 1, len(points) - 1)
        stands = (points.event[after] == Event.LEAVE) & (self._leg_m[after] <= SLACK_M)
        stay_s = (points.elapsed_s[after] - points.elapsed_s[meals]) * stands
        is_short = stay_s < dwell_s[self._eaten] - SLACK_S
        if len(steps := meals[is_short]):
            fault = (
                f"stands at {self._fruit_at(steps[0])} for {stay_s[is_short][0]:,.3f} s from eat "
                f"to leave, short of the dwell of {dwell_s[self._eaten][is_short][0]:g} s"
            )
            yield self._breach("short-dwell", steps, fault)

    def obstacles(self, terrain: Terrain) -> Iterator[PacrouteError]:
        points, places = self._points, self._places
        moves = np.flatnonzero(self._leg_m > 0)
        if len(steps := moves[~terrain.are_clear(places[moves - 1], places[moves])]):
            code, fault = terrain.leg_fault(
                points[steps[0] - 1].position, points[steps[0]].position
            )
            yield self._breach(code, steps, f"{fault} on the way to this point")
        meals = self._meals[self._away_m > SLACK_M]
        fruits = self._fruit_places[points.fruit_index[meals]]
        if len(steps := meals[~terrain.are_in_sight(places[meals], fruits)]):
            fruit = self._fruits.position(points.fruit_index[steps[0]])
            obstacle = terrain.obstacle_between(points[steps[0]].position, fruit)
            fault = f"eats {self._fruit_at(steps[0])} through {obstacle}"
            yield self._breach("through-zone", steps, fault)

    def homecoming(self) -> Iterator[PacrouteError]:
        if (away_m := distance(self._points[-1].position, self._pacman.position)) > SLACK_M:
            fault = f"ends {away_m:,.3f} m from home"
            yield self._breach("not-home", [len(self._points) - 1], fault)

    def _fruit_at(self, step: int) -> str:
        return f"fruit {self._fruits[self._points.fruit_index.item(step)].mention}"

    def _breach(self, code: str, steps: Sequence[int] | Steps, fault: str) -> PacrouteError:
        step = int(steps[0])
        others = f" (and likewise at {len(steps) - 1:,} more)" if len(steps) > 1 else ""
        message = (
            f"{f'At step {step}, ' * self._has_steps}Pacman {self._pacman.mention} {fault}{others}."
        )
        return PacrouteError(
            code, message, line=(self._lines[step] or None) if self._lines else None
        )
