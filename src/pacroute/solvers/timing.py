"""From what a solver decides, each Pacman's stops, to their times and a Plan."""

from array import array
from collections.abc import Iterable, Sequence
from datetime import UTC

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.geodesic import Floats, along, odometer_m
from pacroute.geometry.points import Position
from pacroute.model.arrays import frozen
from pacroute.model.clock import LAST_TIME
from pacroute.model.colors import pacman_colors
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.model.plan import Plan
from pacroute.model.route import NO_FRUIT, Event, Route, Waypoints
from pacroute.settings.table import PlanOptions, named
from pacroute.terrain.ground import Terrain


def walk_m(pacman: Pacman, way_m: float, last_corner_m: float) -> float:
    """It stops one radius short of a fruit, but never before the way's last corner."""
    short_m = way_m - pacman.radius
    return last_corner_m if last_corner_m > short_m else short_m


class Itinerary:
    """Grows stop by stop. Every solver's times come from `timed`, so from the game's distance."""

    def __init__(self, pacman: Pacman) -> None:
        self.pacman = pacman
        self._coordinates = array("d")
        self._events = array("b")
        self._fruits = array("q")
        self._add(pacman.position, Event.START)

    def turn_at(self, corners: Iterable[Position]) -> None:
        """Go through these positions."""
        for corner in corners:
            self._add(corner, Event.TURN)

    def eat_from(self, position: Position, fruit: int) -> None:
        """Go straight to `position`, and eat the fruit with this index from there."""
        self._add(position, Event.EAT, fruit)

    def approach(
        self, terrain: Terrain, fruits: Fruits, fruit: int, way_m: float, last_corner_m: float
    ) -> None:
        """Go only as far along the way to a fruit as `walk_m` says, and eat it from there."""
        stop = self.here
        if (walked_m := walk_m(self.pacman, way_m, last_corner_m)) > 0:
            target = fruits.position(fruit)
            corners, past_corner_m = terrain.corners(stop, target), walked_m - last_corner_m
            if corners:
                self.turn_at(corners if past_corner_m > 0 else corners[:-1])
                stop = corners[-1]
            if past_corner_m > 0:
                stop = along(stop, target, past_corner_m / (way_m - last_corner_m))
        self.eat_from(stop, fruit)

    def end_at_home(self) -> None:
        """Go straight back to the start."""
        self._add(self.pacman.position, Event.HOME)

    def end_at(self, end: Position) -> None:
        """Go straight to where its work ends."""
        self._add(end, Event.END)

    @property
    def eats(self) -> bool:
        """Whether it has a fruit yet."""
        return Event.EAT in self._events

    def _add(self, position: Position, event: Event, fruit: int = NO_FRUIT) -> None:
        self.here = position
        self._coordinates.fromlist([position.lat, position.lon, position.alt])
        self._events.append(event)
        self._fruits.append(fruit)

    def timed(self, dwell_s: Floats) -> Waypoints:
        """The stops with their times, and a `leave` after each fruit with a `dwell_s` above 0."""
        fruits = np.array(self._fruits)
        stay_s = np.zeros(len(fruits))
        stay_s[fruits != NO_FRUIT] = dwell_s[fruits[fruits != NO_FRUIT]]
        stop = np.repeat(np.arange(len(fruits)), np.where(stay_s > 0, 2, 1))
        is_leave = np.diff(stop, prepend=-1) == 0
        lat, lon, alt = np.reshape(self._coordinates, (-1, 3))[stop].T
        with np.errstate(over="ignore"):  # an endless route is refused later, with its reason
            distance_m = odometer_m(lat, lon, alt)
            elapsed_s = distance_m / self.pacman.speed + np.cumsum(stay_s[stop] * is_leave)
        return Waypoints(
            lat=frozen(lat),
            lon=frozen(lon),
            alt=frozen(alt),
            elapsed_s=frozen(elapsed_s),
            distance_m=frozen(distance_m),
            event=frozen(np.where(is_leave, Event.LEAVE, np.array(self._events)[stop]), np.int8),
            fruit_index=frozen(fruits[stop], np.int64),
        )


def assemble_plan(
    game: Game, terrain: Terrain, itineraries: Sequence[Itinerary], options: PlanOptions
) -> Plan:
    """Time and colour the itineraries, after adding the way home to each if that is asked for."""
    if options.rules.return_home:
        for itinerary in itineraries:
            itinerary.turn_at(terrain.corners(itinerary.here, itinerary.pacman.position))
            itinerary.end_at_home()
    dwell_s = game.fruits.dwell_s(options.rules.dwell)
    return plan_of(game, [itinerary.timed(dwell_s) for itinerary in itineraries], options)


def plan_of(game: Game, ways: Sequence[Waypoints], options: PlanOptions) -> Plan:
    """The plan in which each Pacman goes its timed way."""
    routes = tuple(
        Route(pacman=pacman, color=color, waypoints=way)
        for pacman, color, way in zip(game.pacmans, _route_colors(game, options), ways, strict=True)
    )
    is_left = np.ones(len(game.fruits), dtype=bool)
    for route in routes:
        is_left[route.fruit_indices] = False
    start_time, time_zone = options.start()
    plan = Plan(
        game=game,
        routes=routes,
        start_time=start_time,
        time_zone=time_zone,
        rules=options.rules,
        skipped_fruits=tuple(np.flatnonzero(is_left).tolist()),
    )
    _require_writable_times(plan)
    return plan


def _route_colors(game: Game, options: PlanOptions) -> list[str]:
    """Each Pacman's: the one chosen for it, or else that of its place in the game."""
    ids = [pacman.id for pacman in game.pacmans]
    for unknown in sorted(options.colors.keys() - ids):
        message = (
            f"{named('colors')} names {quoted(unknown)}, who is no Pacman of this game. "
            f"Give an id such as {quoted(ids[0])}."
        )
        raise PacrouteError("unknown-pacman", message, game.source.file)
    return list(map(options.colors.get, ids, pacman_colors(len(ids))))


def _require_writable_times(plan: Plan) -> None:
    last_times = LAST_TIME, LAST_TIME.replace(tzinfo=plan.time_zone or UTC)
    longest_s = (min(last_times) - plan.start_time).total_seconds()
    for index, route in enumerate(plan.routes):
        if not route.time_s <= longest_s:
            raise PacrouteError(
                "too-long",
                f"Pacman {quoted(route.pacman.shown_name)} needs {route.time_s:.3g} s, which ends "
                "after the year 9999. Check its speed, the altitudes, the dwell and the start "
                "time.",
                plan.game.source.file,
                plan.game.source.pacman_line(index),
            )
