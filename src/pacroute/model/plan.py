"""The answer: who goes where, and when."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pacroute.errors import PacrouteWarning
from pacroute.geometry.geodesic import Floats
from pacroute.model.clock import Clock, milliseconds, time_stamps
from pacroute.model.game import Game, OnMap
from pacroute.model.route import NO_FRUIT, Event, Route, Trip
from pacroute.model.rules import DEFAULT_START_TIME, Rules

ROUTE_COLUMNS = (
    "pacman_id", "color", "step", "time", "elapsed_s", "lat", "lon", "alt",
    "event", "fruit_id", "fruit_index", "distance_m",
)  # fmt: skip
DEGREE_DECIMALS = 9
METRE_DECIMALS = SECOND_DECIMALS = 3

_EVENT_NAMES = [event.name.lower() for event in Event]
_RULES_OF_WORK = ("max_time", "trips", "turnaround", "every", "end", "capacity", "fly_at")


class Leftover(NamedTuple):
    """A fruit that nobody eats. `reason` is a code, and `message` says it in words."""

    fruit_index: int
    reason: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Plan(OnMap):
    """One Route for each Pacman of the game, in the game's order, and the Rules they obey.

    `start_time` is in UTC; `time_zone` is that of text for people, if a start time was given.
    `skipped_fruits` are the indices of those that nobody eats, and `leftovers` tell why. Only an
    optimised plan has `greedy_makespan` and `lower_bound`, in seconds.
    """

    game: Game
    routes: tuple[Route, ...]
    start_time: datetime = DEFAULT_START_TIME
    time_zone: tzinfo | None = field(default=None, compare=False)
    rules: Rules = field(default_factory=Rules, compare=False)
    skipped_fruits: tuple[int, ...] = ()
    leftovers: tuple[Leftover, ...] = field(default=(), compare=False, repr=False)
    greedy_makespan: float | None = None
    lower_bound: float | None = None
    warnings: tuple[PacrouteWarning, ...] = field(default=(), compare=False, repr=False)

    @property
    def makespan(self) -> float:
        """Seconds until the last Pacman is done."""
        return max((route.time_s for route in self.routes), default=0.0)

    @property
    def distance_m(self) -> float:
        """How far all Pacmans go together."""
        return sum(route.distance_m for route in self.routes)

    @cached_property
    def has_work_rules(self) -> bool:
        """Whether a flag or a column gives a rule of real work. Only then do outputs show trips."""
        plain = Rules()
        return (
            bool(self.game.fruits.rules)
            or any(pacman.rules for pacman in self.game.pacmans)
            or any(getattr(self.rules, name) != getattr(plain, name) for name in _RULES_OF_WORK)
        )

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The FeatureCollection that its GeoJSON file holds."""
        return {**super().__geo_interface__, **attribution_of(self.game)}

    def _repr_html_(self) -> str:
        """Its picture and summary, in a notebook."""
        from pacroute.formats.notebook import plan_html

        return plan_html(self)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The routes CSV's rows as tuples of ROUTE_COLUMNS, rounded as in the file."""
        for route in self.routes:
            points = route.waypoints
            fruits = [None if index == NO_FRUIT else index for index in points.fruit_index.tolist()]
            yield from zip(
                [route.pacman.id] * len(points),
                [route.color] * len(points),
                range(len(points)),
                time_stamps(self.start_time, points.elapsed_s),
                (milliseconds(points.elapsed_s) / 1000).tolist(),
                rounded(points.lat, DEGREE_DECIMALS),
                rounded(points.lon, DEGREE_DECIMALS),
                rounded(points.alt, METRE_DECIMALS),
                [_EVENT_NAMES[event] for event in points.event.tolist()],
                [None if index is None else self.game.fruits.ids[index] for index in fruits],
                fruits,
                rounded(points.distance_m, METRE_DECIMALS),
                strict=True,
            )

    def to_records(self) -> list[dict[str, Any]]:
        """The routes CSV's rows, for `pandas.DataFrame`: numbers as numbers, None for empty."""
        return [dict(zip(ROUTE_COLUMNS, row, strict=True)) for row in self.rows()]

    def summary(self) -> dict[str, Any]:
        """The object that `pacroute solve --json` prints."""
        seconds = {
            "makespan_s": self.makespan,
            "greedy_makespan_s": self.greedy_makespan,
            "lower_bound_s": self.lower_bound,
        }
        skipped = [self.game.fruits.ids[index] for index in self.skipped_fruits]
        return {
            "pacmans": len(self.game.pacmans),
            "fruits": len(self.game.fruits),
            **{key: round(s, SECOND_DECIMALS) for key, s in seconds.items() if s is not None},
            "distance_m": round(self.distance_m, METRE_DECIMALS),
            "routes": [_route_summary(self, route) for route in self.routes],
            **({"skipped_fruits": skipped} if skipped else {}),
            **(self._partial_summary() if self.rules.partial else {}),
            **attribution_of(self.game),
            "warnings": [w.to_dict() for w in (*self.game.source.warnings, *self.warnings)],
        }

    def _partial_summary(self) -> dict[str, Any]:
        fruits = self.game.fruits
        return {
            "eaten_weight": math.fsum(np.delete(fruits.weight, list(self.skipped_fruits))),
            "leftovers": [
                {"fruit_id": fruits.ids[index], "reason": reason, "message": message}
                for index, reason, message in self.leftovers
            ],
        }


def credit_of(game: Game) -> str:
    """What every output with routes or streets must say of the streets' source, if anything."""
    return game.streets.credit if game.streets else ""


def attribution_of(game: Game) -> dict[str, str]:
    """The credit as a member of a JSON object."""
    return {"attribution": credit} if (credit := credit_of(game)) else {}


def _route_summary(plan: Plan, route: Route) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "pacman_id": route.pacman.id,
        "color": route.color,
        "fruits": len(route.fruit_indices),
        "time_s": round(route.time_s, SECOND_DECIMALS),
        "distance_m": round(route.distance_m, METRE_DECIMALS),
    }
    if plan.has_work_rules:
        summary["trips"] = [trip_figures(plan, trip) for trip in route.trips]
    return summary


def trip_figures(plan: Plan, trip: Trip) -> dict[str, float]:
    """A trip for programs, rounded as it is written."""
    return {
        "trip": trip.number,
        "start_s": round(trip.start_s, SECOND_DECIMALS),
        "end_s": round(trip.end_s, SECOND_DECIMALS),
        "fruits": len(trip.fruit_indices),
        "distance_m": round(trip.distance_m, METRE_DECIMALS),
        "load": load_of(plan, trip),
        "wait_s": round(trip.wait_s, SECOND_DECIMALS),
    }


def load_of(plan: Plan, trip: Trip) -> float:
    """What its fruits add up to, without the noise of floats: 0.1 and 0.2 make 0.3."""
    if (loads := plan.game.fruits.rules.get("load")) is None:
        return 0.0
    return float(f"{math.fsum(filter(None, loads[trip.fruit_indices])):.15g}")


def rounded(values: Floats, decimals: int) -> list[float]:
    """Values as they are written. Adding 0 turns -0.0 into 0.0."""
    numbers: list[float] = (np.round(values, decimals) + 0.0).tolist()
    return numbers


class Stop(NamedTuple):
    """One fruit of a route, numbered from 1. Times are rounded as they are written.

    Eating begins at `time`, after `wait_s` on the spot. `leg_m` is the way to it from the stop
    before, or from the trip's start.
    """

    number: int
    fruit_index: int
    time: str
    leave_time: str
    elapsed_s: float
    dwell_s: float
    leg_m: float
    trip: int
    wait_s: float


def stops(plan: Plan, route: Route) -> Iterator[Stop]:
    """The route's stops in order. With no dwell, a stop is left when it is reached."""
    points = route.waypoints
    eats = np.flatnonzero(points.event == Event.EAT)
    leaves = eats + (np.append(points.event, Event.HOME)[eats + 1] == Event.LEAVE)
    eat_s, leave_s = points.elapsed_s[eats], points.elapsed_s[leaves]
    is_start = points.event == Event.START
    marks = np.flatnonzero(is_start | (points.event == Event.EAT))
    legs_m = np.diff(points.distance_m[marks], prepend=0)[~is_start[marks]]
    waits_s = (points.stays_s * (points.event == Event.WAIT))[eats - 1]
    return map(
        Stop,
        range(1, len(eats) + 1),
        points.fruit_index[eats].tolist(),
        time_stamps(plan.start_time, eat_s),
        time_stamps(plan.start_time, leave_s),
        (milliseconds(eat_s) / 1000).tolist(),
        (milliseconds(leave_s - eat_s) / 1000).tolist(),
        rounded(legs_m, METRE_DECIMALS),
        np.cumsum(is_start)[eats].tolist(),
        (milliseconds(waits_s) / 1000).tolist(),
    )


def last_leg_m(trip: Trip) -> float:
    """The way to its goal from its last stop, or from its start if it has none."""
    gone_m = trip.waypoints.distance_m
    return float(gone_m[-1] - gone_m[trip.waypoints.event == Event.EAT].max(initial=gone_m[0]))


def clock_of(plan: Plan) -> Clock:
    """The clock that people read this plan by."""
    is_timed = plan.start_time != DEFAULT_START_TIME
    return Clock(plan.start_time, plan.time_zone or (UTC if is_timed else None))
