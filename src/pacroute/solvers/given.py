"""Plans that somebody else made as whole timed routes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from pacroute.errors import PacrouteError, note, quoted, recorded_warnings, warn
from pacroute.geometry.geodesic import odometer_m
from pacroute.model.arrays import frozen
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.rules import DEFAULT_START_TIME
from pacroute.settings.table import PlanOptions, named
from pacroute.solvers.leftovers import with_leftovers
from pacroute.solvers.play import Play, playable
from pacroute.solvers.timetable import way_of_trips
from pacroute.solvers.timing import Itinerary, plan_of
from pacroute.solvers.verify import broken_rules
from pacroute.solvers.verify.trail import Trail


def plan_of_trails(
    game: Game, trails: Sequence[Trail | None], options: PlanOptions, file: str
) -> Plan:
    """The trails as they are, if they keep the rules. Options outrank their colours and clock."""
    start_time = options.start_time or _shared_start_time(list(filter(None, trails)), options)
    if options.time_zone:  # without it, rules on the user's clock would be put in UTC
        options = replace(options, start_time=start_time)
    with recorded_warnings() as warnings:
        play = playable(game, options)
        whole = with_idlers(play, trails)
        for fault in trail_errors(play, whole, file):
            raise fault
    ways = [trail.waypoints for trail in whole]
    if any(warning.code == "wrong-distance" for warning in warnings):
        ways = [
            replace(way, distance_m=frozen(odometer_m(way.lat, way.lon, way.alt))) for way in ways
        ]
    colors = {p.id: t.color for p, t in zip(game.pacmans, whole, strict=True) if t.color}
    options = replace(options, colors={**colors, **options.colors}, start_time=start_time)
    return with_leftovers(
        replace(plan_of(play.game, ways, options), warnings=tuple(warnings)), play
    )


def with_idlers(play: Play, trails: Sequence[Trail | None]) -> list[Trail]:
    """A Pacman that a file leaves out does the least that its rules allow."""
    _, _, terrain, terms = play
    return [
        trail
        or Trail(
            Itinerary(shift.pacman).timed(terms.dwell_s)
            if terms.is_plain
            else way_of_trips(shift, (), terrain, terms)
        )
        for shift, trail in zip(terms.shifts, trails, strict=True)
    ]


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


def trail_errors(play: Play, trails: Sequence[Trail], file: str) -> Iterator[PacrouteError]:
    """The rules that a file's routes break. With a wrong distance they still solve the game."""
    for fault in broken_rules(play, trails):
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
