"""The rules of real work, for one trail: its trips' times and loads, and its fruits' needs."""

from collections.abc import Iterator

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import Floats, distances_m
from pacroute.geometry.points import Position
from pacroute.model.arrays import Bools
from pacroute.model.game import Game
from pacroute.model.route import Event
from pacroute.settings.table import named
from pacroute.solvers.terms import LOAD_SLACK, Shift
from pacroute.solvers.verify.trail import SLACK_M, SLACK_S, Judge, Steps, Trail
from pacroute.terrain.ground import Places


class ShiftJudge(Judge):
    """Each trip runs from a `start` row to the row before the next."""

    def __init__(self, game: Game, fruit_places: Places, shift: Shift, trail: Trail) -> None:
        super().__init__(game, fruit_places, shift.pacman, trail)
        self._shift, points = shift, trail.waypoints
        self._starts = np.union1d([0], np.flatnonzero(points.event == Event.START))
        self._ends = np.append(self._starts[1:], len(points)) - 1
        self._set_off_s, self._ended_s = (
            points.elapsed_s[self._starts],
            points.elapsed_s[self._ends],
        )

    def trips(self) -> Iterator[PacrouteError]:
        shift, starts = self._shift, self._starts
        if len(starts) > shift.trips:
            fault = (
                f"begins trip {shift.trips + 1:g}, but may make only {shift.trips:g}. "
                f"Raise its rule:trips or {named('trips')}"
            )
            yield self._breach("too-many-trips", starts[int(shift.trips) :][:1], fault)
        if len(steps := starts[1:][self._away_from_m(shift.pacman.position, starts[1:]) > SLACK_M]):
            yield self._breach("wrong-start", steps, "begins a trip away from home")

    def departures(self) -> Iterator[PacrouteError]:
        shift, rest_s = self._shift, self._set_off_s[1:] - self._ended_s[:-1]
        if (is_short := rest_s < shift.turnaround_s - SLACK_S).any():
            fault = (
                f"sets off after {rest_s[is_short][0]:,.3f} s at home, "
                f"short of its turnaround of {shift.turnaround_s:g} s"
            )
            yield self._breach("short-turnaround", self._starts[1:][is_short], fault)
        due_s = np.array([shift.next_departure_s(each - SLACK_S) for each in self._set_off_s])
        if (is_off := (due_s > self._set_off_s + SLACK_S) & (due_s > shift.start_s)).any():
            fault = (
                f"sets off at {self._set_off_s[is_off][0]:,.3f} s, but may do so only every "
                f"{shift.every_s:g} s: next at {due_s[is_off][0]:,.3f} s"
            )
            yield self._breach("wrong-departure", self._starts[is_off], fault)

    def durations(self) -> Iterator[PacrouteError]:
        lasts_s, most_s = self._ended_s - self._set_off_s, self._shift.max_time_s
        if (is_long := lasts_s > most_s + SLACK_S).any():
            fault = (
                f"ends trip {is_long.argmax() + 1} after {lasts_s[is_long][0]:,.3f} s, "
                f"past its limit of {most_s:g} s"
            )
            yield self._breach("trip-too-long", self._ends[is_long], fault)

    def loads(self, load: Floats) -> Iterator[PacrouteError]:
        trips = np.searchsorted(self._starts, self._meals, side="right") - 1
        carried = np.bincount(trips, load[self._eaten], len(self._starts))
        if (is_heavy := carried > self._shift.capacity * (1 + LOAD_SLACK)).any():
            fault = (
                f"ends trip {is_heavy.argmax() + 1} with a load of {carried[is_heavy][0]:.10g}, "
                f"past its capacity of {self._shift.capacity:.10g}"
            )
            yield self._breach("overloaded", self._ends[is_heavy], fault)

    def skills(self) -> Iterator[PacrouteError]:
        if len(steps := self._meals[~self._shift.may_eat[self._eaten]]):
            fault = f"eats {self._fruit_at(steps[0])}, whose rule:needs it does not meet"
            yield self._breach("lacks-skill", steps, fault)

    def windows(self) -> Iterator[PacrouteError]:
        windows, at_s = self._shift.windows, self._points.elapsed_s[self._meals]
        opens_s = windows.earliest_s[self._eaten]
        for meal in np.flatnonzero(windows.is_daily[self._eaten]):
            opens_s[meal] = windows.first_chance_s(self._eaten[meal], at_s[meal] - SLACK_S)
        late_s = at_s - windows.latest_s[self._eaten]
        if (is_late := late_s > SLACK_S).any():
            steps = self._meals[is_late]
            fault = f"eats {self._fruit_at(steps[0])} {late_s[is_late][0]:,.3f} s too late"
            yield self._breach("too-late", steps, fault)
        if (is_early := (opens_s > at_s + SLACK_S) & ~is_late).any():
            steps, early_s = self._meals[is_early], (opens_s - at_s)[is_early][0]
            fault = f"eats {self._fruit_at(steps[0])} {early_s:,.3f} s before its window next opens"
            yield self._breach("too-early", steps, fault)

    def goals(self) -> Iterator[PacrouteError]:
        shift, ends = self._shift, self._ends
        if shift.end:
            if (away_m := self._away_from_m(shift.end, ends[-1:])[0]) > SLACK_M:
                yield self._breach("not-at-end", ends[-1:], f"stops {away_m:,.3f} m from its end")
            ends = ends[:-1]
        away_m = self._away_from_m(shift.pacman.position, ends)
        if shift.returns_home and (is_away := away_m > SLACK_M).any():
            yield self._breach(
                "not-home", ends[is_away], f"ends {away_m[is_away][0]:,.3f} m from home"
            )

    def climbs(self) -> Iterator[PacrouteError]:
        """A trip that moves at all goes straight up first, and straight down last."""
        if not (shift := self._shift).lift_m:
            return
        moves = np.flatnonzero(self._leg_m > SLACK_M)
        first = np.searchsorted(moves, self._starts, side="right")
        last = np.searchsorted(moves, self._ends, side="right") - 1
        ups, downs = moves[first[first <= last]], moves[last[first <= last]]
        is_right = self._is_climb(ups, ups - 1), self._is_climb(downs - 1, downs)
        if len(steps := np.union1d(ups[~is_right[0]], downs[~is_right[1]])):
            fault = (
                f"does not take {shift.climb_s:.3f} s to go {shift.lift_m:g} m straight up or "
                f"down, as {named('fly_at')} has each trip begin and end"
            )
            yield self._breach("wrong-climb", steps, fault)

    def _is_climb(self, above: Steps, below: Steps) -> Bools:
        lifted = self._places[below] + (0, 0, self._shift.lift_m)
        took_s = np.abs(self._points.elapsed_s[above] - self._points.elapsed_s[below])
        is_straight = distances_m(lifted, self._places[above]) <= 2 * SLACK_M
        return np.asarray(is_straight & (took_s >= self._shift.climb_s - SLACK_S))

    def _away_from_m(self, place: Position, steps: Steps) -> Floats:
        there = np.tile((place.lat, place.lon, place.alt), (len(steps), 1))
        return distances_m(self._places[steps], there)
