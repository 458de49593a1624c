"""Why a fruit is left: nobody could ever eat it, or the plan has no room for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game
from pacroute.model.plan import Leftover, Plan
from pacroute.services import counted, duration
from pacroute.settings.table import SolveOptions, named
from pacroute.solvers.play import Play
from pacroute.solvers.terms import LOAD_SLACK, SLACK_S, Shift
from pacroute.solvers.timetable import best_timing
from pacroute.terrain.ground import Places, places_of

_REASON_OF_THE_POSSIBLE = "no-room"
_Fault = tuple[PacrouteError, str]  # the cause, and what would help


class _Hurdle(IntEnum):
    """In the order in which they are tried. A fruit's reason is the furthest that anybody gets."""

    WAY, SKILL, LOAD, DISTANCE, WINDOW, NONE = range(6)


def hopeless_fruits(play: Play, fruits: Sequence[int]) -> Iterator[PacrouteError]:
    """An error for each of these that nobody could eat even on a trip for it alone.

    Those that no way leads to are passed over: `reachability` tells of them.
    """
    faults = [each for each in _faults(play, fruits).values() if each[0].code != "unreachable"]
    which = "it" if len(faults) == 1 else f"all {len(faults):,} such fruits"
    for fault, remedies in faults:
        fault.message += f" {remedies}, or leave {which} out with {named('partial')}."
        yield fault


def require_all_eaten(plan: Plan, play: Play, options: SolveOptions) -> None:
    """Raise if the plan leaves a fruit that somebody could eat."""
    left = [each for each in plan.leftovers if each.reason == _REASON_OF_THE_POSSIBLE]
    if not left:
        return
    game, shifts = play.game, play.terms.shifts
    remedies = [
        f"search longer with a higher {named('effort')}"
        if options.optimize
        else f"search with {named('optimize')}",
        *[f"allow more trips with {named('trips', 'any')}"] * any(s.trips < np.inf for s in shifts),
        "add a Pacman",
    ]
    message = (
        f"No plan was found that eats every fruit: the best leaves {counted(len(left), 'fruit')}, "
        f"such as {quoted(game.fruits[left[0].fruit_index].shown_name)}. "
        f"Each could be eaten on its own. You could {', '.join(remedies)}, "
        f"or accept what is left with {named('partial')}."
    )
    raise PacrouteError("no-plan-found", message, game.source.file)


def with_leftovers(plan: Plan, play: Play) -> Plan:
    """The plan, with a reason for each fruit that it leaves."""
    return replace(plan, leftovers=tuple(_leftovers(plan, play)))


def game_of_leftovers(game: Game, plan: Plan) -> Game:
    """The game as it was given, with only the fruits that its plan leaves."""
    fruits = [game.fruits[index] for index in plan.skipped_fruits]
    lines = [game.source.fruit_line(index) or 0 for index in plan.skipped_fruits]
    return replace(game, fruits=Fruits.of(fruits), source=replace(game.source, fruit_lines=lines))


def _leftovers(plan: Plan, play: Play) -> Iterator[Leftover]:
    faults = _faults(play, plan.skipped_fruits)
    for fruit in plan.skipped_fruits:
        if fault := faults.get(fruit):
            yield Leftover(fruit, fault[0].code, fault[0].message)
        else:
            name = quoted(play.game.fruits[fruit].shown_name)
            message = f"Fruit {name} could be eaten, but this plan has no room for it."
            yield Leftover(fruit, _REASON_OF_THE_POSSIBLE, message)


def _faults(play: Play, indices: Sequence[int]) -> dict[int, _Fault]:
    if not indices:  # as in most plans, which need no copy of every place
        return {}
    fruits = np.array(indices, np.intp)
    furthest, least_s = np.zeros(len(fruits), int), np.full(len(fruits), np.inf)
    limit_s, places = np.zeros(len(fruits)), play.game.fruits.places[fruits]
    for shift in play.terms.shifts:
        if not len(open_ := np.flatnonzero(furthest < _Hurdle.NONE)):
            break
        hurdles, busy_s = _hurdles(play, shift, fruits[open_], places[open_])
        furthest[open_] = np.maximum(furthest[open_], hurdles)
        is_closer = hurdles == _Hurdle.DISTANCE
        is_closer[is_closer] = (
            busy_s[is_closer] - shift.max_time_s < (least_s - limit_s)[open_][is_closer]
        )
        least_s[open_[is_closer]], limit_s[open_[is_closer]] = busy_s[is_closer], shift.max_time_s
    return {
        indices[at]: _fault(play, indices[at], furthest[at], least_s[at], limit_s[at])
        for at in np.flatnonzero(furthest < _Hurdle.NONE).tolist()
    }


def _hurdles(
    play: Play, shift: Shift, fruits: NDArray[np.intp], places: Places
) -> tuple[NDArray[np.int_], Floats]:
    """What stops one Pacman at each fruit, and the least that a trip to it takes.

    Its radius counts in full both ways, so what is called impossible surely is.
    """
    pacman, terms, matrix_m = shift.pacman, play.terms, play.terrain.matrix_m

    def aloft(*goals: Position | None) -> Places:
        return places_of([shift.aloft(goal) for goal in goals if goal])

    def seconds(way_m: Floats) -> Floats:
        return np.maximum(way_m - pacman.radius, 0) / pacman.speed + shift.climb_s

    out_s = seconds(matrix_m(aloft(pacman.position), places)[0])
    busy_s = out_s + terms.dwell_s[fruits]
    if len(goals := aloft(shift.goal(is_last_trip=True), shift.goal(shift.trips == 1))):
        busy_s += seconds(matrix_m(places, np.unique(goals, axis=0)).min(axis=1))
    windows = shift.windows
    stops = (
        busy_s == np.inf,
        ~shift.may_eat[fruits],
        terms.load[fruits] > shift.capacity * (1 + LOAD_SLACK),
        busy_s > shift.max_time_s + SLACK_S,
        shift.start_s + out_s > windows.latest_s[fruits] + SLACK_S,
    )
    hurdles = np.select(stops, list(_Hurdle)[:-1], _Hurdle.NONE)
    may_wait = (windows.earliest_s[fruits] > 0) | windows.is_daily[fruits]
    for at in np.flatnonzero(may_wait & (hurdles == _Hurdle.NONE)):
        if not best_timing(shift, shift.start_s, [fruits[at]], [out_s[at]], busy_s[at]).keeps_rules:
            hurdles[at] = _Hurdle.WINDOW
    return hurdles, busy_s


def _fault(play: Play, fruit: int, hurdle: int, least_s: float, limit_s: float) -> _Fault:
    game = play.game

    def never(code: str, cause: str) -> PacrouteError:
        message = f"Nobody can ever eat fruit {quoted(game.fruits[fruit].shown_name)}: {cause}."
        return PacrouteError(code, message, game.source.file, game.source.fruit_line(fruit))

    match hurdle:
        case _Hurdle.WAY:
            return never("unreachable", "no way leads to it"), ""
        case _Hurdle.SKILL:
            needs = quoted(";".join(game.fruits[fruit].needs))
            cause = f"no Pacman that can get there has all of {needs} as its skills or id"
            return never("no-skill", cause), "Mend its rule:needs, add to a Pacman's rule:skills"
        case _Hurdle.LOAD:
            cause = f"its load of {play.terms.load[fruit]:.10g} is over the capacity of all who may"
            return never(
                "too-heavy", cause
            ), f"Split it, raise rule:capacity or {named('capacity')}"
        case _Hurdle.DISTANCE:
            cause = (
                f"a trip for it alone takes {duration(least_s)}, and may take {duration(limit_s)}"
            )
            return never(
                "too-far", cause
            ), f"Start nearer, raise rule:max_time or {named('max_time')}"
    if all(shift.windows.latest_s[fruit] < 0 for shift in play.terms.shifts):
        cause = "its window closes before the plan starts"
        return never(
            "window-missed", cause
        ), f"Move the window, give an earlier {named('start_time')}"
    cause = "no trip can be there within its window and end in time"
    return never(
        "window-missed", cause
    ), f"Widen the window, move a rule:start, raise {named('trips')}"
