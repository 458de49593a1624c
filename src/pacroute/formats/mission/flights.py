"""From a plan's trips to what a multicopter flies: straight up, from point to point, and down."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pacroute.errors import PacrouteError, note, quoted, warn
from pacroute.geometry.geodesic import distance
from pacroute.geometry.points import Position
from pacroute.model.game import Game
from pacroute.model.plan import METRE_DECIMALS, Plan
from pacroute.model.route import Event, Trip
from pacroute.model.rules import Rules
from pacroute.services import duration
from pacroute.settings.table import named
from pacroute.solvers.terms_of_game import terms_of
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import Terrain

_LEAST_HEIGHT_M = 1.0
_LONGEST_HOLD_S = 2**16 - 1  # ArduPilot keeps whole seconds in 16 bits
_MOST_WAYPOINTS = 700  # reported of ArduPilot's boards
_LEAST_CLEARANCE_M, _CORNER_CUT_M = 1.0, 10.0
# Routes from a file are rounded.
_SAME_PLACE_M = _SAME_TIME_S = 0.01


class Point(NamedTuple):
    """A place in the air, whose `alt` is above the launch, and the first fruit eaten there."""

    place: Position
    stay_s: float = 0.0
    fruit_index: int | None = None

    @property
    def hold_s(self) -> int:
        """The stay in whole seconds, and never less."""
        return math.ceil(self.stay_s - _SAME_TIME_S)

    def raised_to(self, height_m: float) -> "Point":
        """The same, but at least so high."""
        return self._replace(place=replace(self.place, alt=max(self.place.alt, height_m)))


@dataclass(frozen=True, kw_only=True)
class Flight:
    """One trip of a plan. Its first point is above the launch, and its last above the landing."""

    plan: Plan
    pacman_index: int
    trip: Trip
    points: list[Point]

    @property
    def speed(self) -> float:
        """Metres a second."""
        return self.plan.game.pacmans[self.pacman_index].speed

    @property
    def title(self) -> str:
        """What begins a message about it."""
        pacman = self.plan.game.pacmans[self.pacman_index]
        return f"Trip {self.trip.number} of Pacman {quoted(pacman.shown_name)}"


def flights_of(plan: Plan) -> list[Flight]:
    """One for each trip that eats a fruit. Refuses what cannot be flown, and warns of risks."""
    flights = list(_Pilot(plan).flights())
    for flight in flights:
        _require_flyable(flight)
    if not flights:
        note("No trip eats a fruit, so there is no mission to write.", plan.game.source.file)
    _warn_of_many_waypoints(flights)
    _warn_of_tight_corners(plan, flights)
    if flights and not plan.rules.fly_at:
        _warn_of_uncounted_time(plan, flights)
    return flights


def refuse_ground_level(game: Game, rules: Rules) -> None:
    """Raise before solving if no fruit is in the air, so that no search is wasted."""
    if game.pacmans and game.fruits and not rules.fly_at:
        highest_m = game.fruits.alt.max() - min(pacman.alt for pacman in game.pacmans)
        if round(highest_m, METRE_DECIMALS) < _LEAST_HEIGHT_M:
            message = (
                "No fruit is above the launch, so a mission would fly along the ground. "
                f"Give the height to fly at, such as {named('fly_at', '40')}."
            )
            raise PacrouteError("ground-level", message, game.source.file)


class _Pilot:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @cached_property
    def _terrain(self) -> Terrain:
        return terrain_for(self._plan.game, self._plan.rules.clearance)

    def flights(self) -> Iterator[Flight]:
        for index, route in enumerate(self._plan.routes):
            for trip in route.trips:
                if len(trip.fruit_indices):
                    points = self._points(trip)
                    yield Flight(plan=self._plan, pacman_index=index, trip=trip, points=points)

    def _points(self, trip: Trip) -> list[Point]:
        rows, launch = trip.waypoints, trip.waypoints[0].position
        points = [
            Point(_above(launch, row.position), stay_s, row.fruit_index)
            for row, stay_s in zip(rows, rows.stays_s.tolist(), strict=True)
        ][1:]
        if rows.event[-1] in (Event.HOME, Event.END):
            landing = points.pop().place
        else:  # left to itself, an autopilot would go home straight through the zones
            landing, last = launch, points[-1].place
            points += map(Point, self._terrain.corners(last, replace(launch, alt=last.alt)))
        if not self._plan.rules.fly_at:
            points = _levelled([self._up_to_its_fruit(point, launch) for point in points])
        top = Point(replace(launch, alt=points[0].place.alt))
        return _merged([top, *points, Point(replace(landing, alt=points[-1].place.alt))])

    def _up_to_its_fruit(self, point: Point, launch: Position) -> Point:
        """A radius lets a plan eat from far below, where nobody asked the drone to fly."""
        if point.fruit_index is None:
            return point
        return point.raised_to(
            _above(launch, self._plan.game.fruits.position(point.fruit_index)).alt
        )


def _above(launch: Position, place: Position) -> Position:
    return replace(place, alt=round(place.alt - launch.alt, METRE_DECIMALS))


def _levelled(points: list[Point]) -> list[Point]:
    """Such a plan slopes from the ground to its first fruit, and from its last to the ground."""
    eats = [index for index, point in enumerate(points) if point.fruit_index is not None]
    first, last = eats[0], eats[-1]
    return [
        *(point.raised_to(points[first].place.alt) for point in points[:first]),
        *points[first:last],
        *(point.raised_to(points[last].place.alt) for point in points[last:]),
    ]


def _merged(points: Iterable[Point]) -> list[Point]:
    """One point for all the waiting and eating that is done at one place."""
    merged: list[Point] = []
    for point in points:
        if merged and distance(merged[-1].place, point.place) < _SAME_PLACE_M:
            place, stay_s, fruit = merged[-1]
            fruit = point.fruit_index if fruit is None else fruit
            merged[-1] = Point(place, stay_s + point.stay_s, fruit)
        else:
            merged.append(point)
    return merged


def _require_flyable(flight: Flight) -> None:
    # A corner is low because a fruit is, so the fruits are named first.
    for point in sorted(flight.points, key=lambda point: point.fruit_index is None):
        if point.place.alt < _LEAST_HEIGHT_M:
            remedy = (
                f"Raise it, or give it the altitude 0, which {named('fly_at')} raises."
                if flight.plan.rules.fly_at
                else f"Raise it, or give {named('fly_at')}, which raises fruits at altitude 0."
            )
            fault = f"is {point.place.alt:g} m above its launch, so along or into the ground,"
            raise _refusal("ground-level", flight, point, fault, remedy)
        if point.hold_s > _LONGEST_HOLD_S:
            remedy = (
                f"A mission can hold for {duration(_LONGEST_HOLD_S)}. Shorten the dwell, or set "
                "off nearer to the window with rule:start."
            )
            raise _refusal("long-hold", flight, point, f"hovers {duration(point.hold_s)}", remedy)


def _refusal(code: str, flight: Flight, point: Point, fault: str, remedy: str) -> PacrouteError:
    game, fruit = flight.plan.game, point.fruit_index
    if fruit is None:
        where = f"{point.place.lat:.6f}, {point.place.lon:.6f}"
        line = game.source.pacman_line(flight.pacman_index)
    else:
        where, line = (
            f"fruit {quoted(game.fruits[fruit].shown_name)}",
            game.source.fruit_line(fruit),
        )
    message = f"{flight.title} {fault} at {where}. {remedy}"
    return PacrouteError(code, message, game.source.file, line)


def _warn_of_many_waypoints(flights: list[Flight]) -> None:
    longest = max(flights, key=lambda flight: len(flight.points), default=None)
    if longest and len(longest.points) > _MOST_WAYPOINTS:
        message = (
            f"{longest.title} has {len(longest.points):,} waypoints, and many autopilots take at "
            f"most {_MOST_WAYPOINTS}. Make shorter trips with {named('max_time')} and "
            f"{named('trips')}."
        )
        warn("many-waypoints", message, longest.plan.game.source.file)


def _warn_of_tight_corners(plan: Plan, flights: list[Flight]) -> None:
    clearance_m = plan.rules.clearance
    between = (point for flight in flights for point in flight.points[1:-1])
    turns = plan.game.obstacles and any(point.fruit_index is None for point in between)
    if not turns or clearance_m >= _CORNER_CUT_M:
        return
    message = (
        f"The missions pass zones at {clearance_m:g} m, and an autopilot may cut a corner by "
        f"{_CORNER_CUT_M:g} m or more. Give a wider margin, such as {named('clearance', '20')}."
    )
    if clearance_m < _LEAST_CLEARANCE_M:
        warn("no-clearance", message, plan.game.source.file)
    else:
        note(message, plan.game.source.file)


def _warn_of_uncounted_time(plan: Plan, flights: list[Flight]) -> None:
    """The climb, the descent and perhaps the way home are flown, and were not planned."""
    remedy = f"Give {named('fly_at')}, which plans the climb, the way home and the descent."
    shifts = terms_of(plan.game, plan.rules, plan.start_time, plan.time_zone).shifts
    for flight in flights:
        places = [point.place for point in flight.points]
        flown_s = (
            sum(distance(*leg) for leg in pairwise(places)) / flight.speed
            + (places[0].alt + places[-1].alt) / min(flight.speed, plan.rules.climb_rate)
            + sum(point.stay_s for point in flight.points)
        )
        if flown_s > (limit_s := shifts[flight.pacman_index].max_time_s):
            message = (
                f"{flight.title} takes {duration(flown_s)} as a mission, but may last only "
                f"{duration(limit_s)}. {remedy}"
            )
            warn("long-flight", message, plan.game.source.file)
            return
    note(f"The missions take longer than the plan says. {remedy}")
