"""The answer: who goes where, and when."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteWarning
from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Bools
from pacroute.model.clock import Clock, milliseconds, time_stamps
from pacroute.model.game import Game, OnMap
from pacroute.model.route import EVENT_NAMES, NO_FRUIT, Event, Route, Trip, Waypoints
from pacroute.model.rules import DEFAULT_START_TIME, Rules

ROUTE_COLUMNS = (
    "pacman_id", "color", "step", "time", "elapsed_s", "lat", "lon", "alt",
    "event", "fruit_id", "fruit_index", "distance_m",
)  # fmt: skip
DEGREE_DECIMALS = 9
METRE_DECIMALS = SECOND_DECIMALS = 3

_Item = TypeVar("_Item")

_ROWS_AT_ONCE = 2000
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
        for columns in route_columns(self):
            lists = (each if isinstance(each, list) else each.tolist() for each in columns.values())
            yield from zip(*lists, strict=True)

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


def as_written(values: Floats, decimals: int) -> Floats:
    """Rounded values. Adding 0 turns -0.0 into 0.0."""
    return np.round(values, decimals) + 0.0


def rounded(values: Floats, decimals: int) -> list[float]:
    """The same as a list."""
    numbers: list[float] = as_written(values, decimals).tolist()
    return numbers


def route_columns(plan: Plan) -> Iterator[dict[str, Any]]:
    """The rows in batches, by ROUTE_COLUMNS: arrays of rounded measures, and lists."""
    counts = np.array([len(route.waypoints) for route in plan.routes], int)
    owners, firsts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    steps = np.arange(len(owners)) - firsts[owners]
    whole = Waypoints.joined([route.waypoints for route in plan.routes])
    for start in range(0, len(whole), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        points = whole.between(rows.start, rows.stop)
        routes = [plan.routes[index] for index in owners[rows].tolist()]
        has_fruit = points.fruit_index != NO_FRUIT
        ids, indices = np.full((2, len(points)), None)
        indices[has_fruit] = eaten = points.fruit_index[has_fruit]
        ids[has_fruit] = plan.game.fruits.ids[eaten]
        columns = (
            [route.pacman.id for route in routes],
            [route.color for route in routes],
            steps[rows].tolist(),
            time_stamps(plan.start_time, points.elapsed_s),
            milliseconds(points.elapsed_s) / 1000,
            as_written(points.lat, DEGREE_DECIMALS),
            as_written(points.lon, DEGREE_DECIMALS),
            as_written(points.alt, METRE_DECIMALS),
            [EVENT_NAMES[event] for event in points.event.tolist()],
            ids.tolist(),
            indices.tolist(),
            as_written(points.distance_m, METRE_DECIMALS),
        )
        yield dict(zip(ROUTE_COLUMNS, columns, strict=True))


@dataclass(frozen=True, eq=False)
class Stops:
    """Visits to fruits, as columns. Each route's are numbered from 1.

    Eating begins at `elapsed_s`, after `wait_s` on the spot, and with no dwell it ends then too.
    `leg_m` is the way from the stop before, or from the trip's start. Times and ways are rounded
    as they are written, but for `exact_s`, which is `elapsed_s` as it was planned.
    """

    route_index: NDArray[np.int64]
    number: NDArray[np.int64]
    fruit_index: NDArray[np.int64]
    trip: NDArray[np.int64]
    exact_s: Floats
    elapsed_s: Floats
    leave_s: Floats
    dwell_s: Floats
    wait_s: Floats
    leg_m: Floats

    @classmethod
    def of(cls, routes: Sequence[Route]) -> "Stops":
        """All of them, route by route."""
        points = Waypoints.joined([route.waypoints for route in routes])
        event, at_s = points.event, points.elapsed_s
        firsts = np.cumsum([0, *(len(route.waypoints) for route in routes)])
        is_eat, is_start = event == Event.EAT, event == Event.START
        eats = np.flatnonzero(is_eat)
        route_index = np.searchsorted(firsts, eats, side="right") - 1
        leaves = eats + (np.append(event, Event.HOME)[eats + 1] == Event.LEAVE)
        marks = np.flatnonzero(is_start | is_eat)
        legs_m = np.diff(points.distance_m[marks], prepend=0)[is_eat[marks]]
        waits_s = points.stays_s[eats - 1] * (event[eats - 1] == Event.WAIT)

        def counted(is_counted: Bools) -> NDArray[np.int64]:
            before = np.append(0, np.cumsum(is_counted))
            counts: NDArray[np.int64] = before[eats + 1] - before[firsts][route_index]
            return counts

        return cls(
            route_index=route_index,
            number=counted(is_eat),
            fruit_index=points.fruit_index[eats],
            trip=counted(is_start),
            exact_s=at_s[eats],
            elapsed_s=milliseconds(at_s[eats]) / 1000,
            leave_s=milliseconds(at_s[leaves]) / 1000,
            dwell_s=milliseconds(at_s[leaves] - at_s[eats]) / 1000,
            wait_s=milliseconds(waits_s) / 1000,
            leg_m=as_written(legs_m, METRE_DECIMALS),
        )

    def __len__(self) -> int:
        return len(self.number)

    def __getitem__(self, rows: slice | NDArray[np.int64]) -> "Stops":
        return Stops(*(column[rows] for column in vars(self).values()))

    def of_routes(self, of_each_route: Sequence[_Item]) -> list[_Item]:
        """For each stop, what its route has."""
        return [of_each_route[index] for index in self.route_index.tolist()]


def last_leg_m(trip: Trip) -> float:
    """The way to its goal from its last stop, or from its start if it has none."""
    gone_m = trip.waypoints.distance_m
    return float(gone_m[-1] - gone_m[trip.waypoints.event == Event.EAT].max(initial=gone_m[0]))


def clock_of(plan: Plan) -> Clock:
    """The clock that people read this plan by."""
    is_timed = plan.start_time != DEFAULT_START_TIME
    return Clock(plan.start_time, plan.time_zone or (UTC if is_timed else None))
