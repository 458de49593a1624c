"""Plans that somebody else chose: just the order of the visits, or whole timed routes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pacroute.errors import PacrouteError, note, quoted, recorded_warnings, warn
from pacroute.geometry.geodesic import odometer_m
from pacroute.model.arrays import frozen
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.rules import DEFAULT_START_TIME, Rules
from pacroute.settings.table import PlanOptions, named
from pacroute.solvers.solve import playable_terrain
from pacroute.solvers.timing import Itinerary, assemble_plan, plan_of
from pacroute.solvers.verify import Trail, broken_rules, leftovers
from pacroute.terrain.ground import Terrain


class Visit(NamedTuple):
    """Who goes to which fruit, and the line that says so."""

    pacman_id: str
    fruit_id: str
    line: int | None = None


def plan_of_visits(game: Game, visits: Iterable[Visit], options: PlanOptions) -> Plan:
    """Each Pacman makes its visits in order, and stops short of each fruit as the greedy does."""
    with recorded_warnings() as warnings:
        terrain = playable_terrain(game, options.rules)
    orders = _Orders(game, terrain)
    for visit in visits:
        try:
            orders.add(visit)
        except PacrouteError as error:
            raise error.at(line=visit.line) from None
    plan = assemble_plan(game, terrain, list(orders.itineraries.values()), options)
    for problem in leftovers(game, plan.skipped_fruits, terrain, options.rules):
        raise problem
    return replace(plan, warnings=tuple(warnings))


def plan_of_trails(game: Game, trails: Sequence[Trail], options: PlanOptions, file: str) -> Plan:
    """The trails as they are, if they keep the rules. Options outrank their colours and clock."""
    with recorded_warnings() as warnings:
        terrain = playable_terrain(game, options.rules)
        for fault in trail_errors(game, trails, terrain, options.rules, file):
            raise fault
    ways = [trail.waypoints for trail in trails]
    if any(warning.code == "wrong-distance" for warning in warnings):
        ways = [
            replace(way, distance_m=frozen(odometer_m(way.lat, way.lon, way.alt))) for way in ways
        ]
    colors = {p.id: t.color for p, t in zip(game.pacmans, trails, strict=True) if t.color}
    start_time = options.start_time or _shared_start_time(trails, options)
    options = replace(options, colors={**colors, **options.colors}, start_time=start_time)
    return replace(plan_of(game, ways, options), warnings=tuple(warnings))


def _shared_start_time(trails: Sequence[Trail], options: PlanOptions) -> datetime | None:
    stated = [trail for trail in trails if trail.start_time]
    start_time = stated[0].start_time if stated else None
    for trail in stated:
        if trail.start_time != start_time:
            message = (
                f"This route starts at {trail.start_time}, and another at {start_time}. Start all "
                "at one time; one that sets off later waits at its start until a 'turn' row."
            )
            raise PacrouteError("wrong-start", message, line=trail.lines[0], column="time")
    if start_time in (None, DEFAULT_START_TIME):
        return None
    if start_time and start_time.tzinfo == UTC and not options.time_zone:
        note(f"These routes are timed in UTC. For local times, give {named('time_zone')}.")
    return start_time


def trail_errors(
    game: Game, trails: Sequence[Trail], terrain: Terrain, rules: Rules, file: str
) -> Iterator[PacrouteError]:
    """The rules that a file's routes break. With a wrong distance they still solve the game."""
    for fault in broken_rules(game, trails, terrain, rules):
        fault.at(file=fault.file or file)
        if fault.code == "wrong-distance":
            warn(**fault.to_dict())
        else:
            yield fault


def not_in_game(
    kind: Literal["Pacman", "fruit"], name: str, column: str | None = None
) -> PacrouteError:
    """The error for an unknown id in a plan."""
    fault = f"The game has no {kind} {quoted(name)}" if name else f"No {kind} is named here"
    message = f"{fault}. Give its id as the game has it, and check that this is that game's plan."
    code = "unknown-pacman" if kind == "Pacman" else "unknown-fruit"
    return PacrouteError(code, message, column=column)


class _Orders:
    def __init__(self, game: Game, terrain: Terrain) -> None:
        self.itineraries = {pacman.id: Itinerary(pacman) for pacman in game.pacmans}
        self._fruits, self._terrain = game.fruits, terrain
        self._indices = {name: index for index, name in enumerate(game.fruits.ids.tolist())}
        self._made: dict[str, Visit] = {}

    def add(self, visit: Visit) -> None:
        pacman_id, fruit_id, _ = visit
        if pacman_id not in self.itineraries:
            raise not_in_game("Pacman", pacman_id)
        if fruit_id not in self._indices:
            raise not_in_game("fruit", fruit_id)
        itinerary, fruit = self.itineraries[pacman_id], self._indices[fruit_id]
        if first := self._made.get(fruit_id):
            eater = self.itineraries[first.pacman_id].pacman
            where = f" in line {first.line}" if first.line else ""
            message = (
                f"Fruit {self._fruits[fruit].mention} is given to Pacman {eater.mention}{where} "
                "already. Keep one of the two visits."
            )
            raise PacrouteError("eaten-twice", message)
        self._made[fruit_id] = visit
        place = self._fruits.position(fruit)
        way_m, last_corner_m = self._terrain.ruler(itinerary.here)(place.lat, place.lon, place.alt)
        if way_m == math.inf:
            message = (
                f"No way leads Pacman {itinerary.pacman.mention} to fruit "
                f"{self._fruits[fruit].mention}. Give it to another, or leave it out."
            )
            raise PacrouteError("unreachable", message)
        itinerary.approach(self._terrain, self._fruits, fruit, way_m, last_corner_m)
