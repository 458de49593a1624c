"""What a plan's placemarks tell, as columns of text: data for programs, and facts for people.

The data have the names of the GeoJSON plan's properties, where it has one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, tee
from typing import Any, NamedTuple

import numpy as np

from pacroute.formats.kml.adapter import Cells
from pacroute.formats.kml.balloons import Facts
from pacroute.model.clock import time_stamps
from pacroute.model.pieces import Fruit, Pacman
from pacroute.model.plan import (
    METRE_DECIMALS,
    SECOND_DECIMALS,
    Plan,
    Stop,
    clock_of,
    load_of,
    stops,
)
from pacroute.model.route import Route, Trip
from pacroute.model.rule_values import rule_cell
from pacroute.records.columns import RULE_COLUMNS, Column, numbers_of
from pacroute.records.flatten import pacman_facts, with_extra
from pacroute.records.rule_words import rule_label, rule_text
from pacroute.records.trips import Stretch
from pacroute.services import duration, length

Data = dict[str, Cells]

_GDAL_FIELDS = (
    "name", "description", "timestamp", "begin", "end", "altitudemode", "tessellate", "extrude",
    "visibility", "draworder", "icon", "snippet",
)  # fmt: skip
# Those of every kind of placemark, since one layer holds several kinds.
_OWN_FIELDS = (
    "kind", "pacman_id", "color", "stop", "fruit_id", "fruit_index", "time", "end_time", "arrive",
    "leave", "elapsed_s", "dwell_s", "leg_m", "fruits", "time_s", "distance_m",
    *(column.role for column in numbers_of(Pacman, Fruit) if column.is_in_plans),
)  # fmt: skip
_WORK_FIELDS = ("trip", "wait_s", "reason", *(column.header for column in RULE_COLUMNS))
_UNDERSCORE_TO_GDAL = re.compile("[^0-9a-z]")


class RouteStop(NamedTuple):
    """A stop, the one after it, and the index of their route."""

    route_index: int
    stop: Stop
    following: Stop | None


class Told(NamedTuple):
    """The columns of some placemarks."""

    data: Data
    facts: Facts


def visits(plan: Plan) -> Iterator[RouteStop]:
    """All stops, route by route."""
    for index, route in enumerate(plan.routes):
        if len(route.fruit_indices):
            own, later = tee(stops(plan, route))
            yield from map(RouteStop, repeat(index), own, chain(islice(later, 1, None), [None]))


class PlanFacts:
    """Makes the columns for one plan."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._fruits, self._clock = plan, plan.game.fruits, clock_of(plan)
        of_pacmans = (name for route in plan.routes for name in route.pacman.extra)
        self._pacman_extra = list(dict.fromkeys(of_pacmans))
        own = (*_GDAL_FIELDS, *_OWN_FIELDS, *(_WORK_FIELDS if plan.has_work_rules else ()))
        self._data_names = _data_names([*self._fruits.extra, *self._pacman_extra], own)

    def of_lines(self, stretches: Sequence[Stretch]) -> tuple[Data, Told]:
        """The data that only a whole line has, and what it shares with its start."""
        routes, trips = [each.route for each in stretches], [each.trip for each in stretches]
        starts_s, ends_s = [trip.start_s for trip in trips], [trip.end_s for trip in trips]
        start_time, clock = self._plan.start_time, self._clock
        totals: Data = {
            "end_time": time_stamps(start_time, ends_s),
            "arrive": clock.texts(ends_s),
            "fruits": [str(len(trip.fruit_indices)) for trip in trips],
            "time_s": [repr(round(time_s, SECOND_DECIMALS)) for time_s in ends_s],
            "distance_m": [repr(round(trip.distance_m, METRE_DECIMALS)) for trip in trips],
        }
        departures = {"time": time_stamps(start_time, starts_s), "leave": clock.texts(starts_s)}
        told = Told(_eaters(routes) | departures, [])
        numbers = [pacman_facts(route.pacman) for route in routes]
        for column in numbers_of(Pacman):
            _add_numbers(told, column, [each.get(column.role) for each in numbers])
        told.facts.append(("Fruits", totals["fruits"]))
        told.facts.append(("Distance", [length(trip.distance_m) for trip in trips]))
        told.facts.append(("Time", [duration(trip.end_s - trip.start_s) for trip in trips]))
        if clock.zone or self._plan.has_work_rules:
            told.facts.extend([("Start", clock.phrases(starts_s)), ("End", clock.phrases(ends_s))])
        if self._plan.has_work_rules:
            told.data["trip"] = [str(trip.number or "") for trip in trips]
            totals["wait_s"] = [repr(round(trip.wait_s, SECOND_DECIMALS)) for trip in trips]
            loads = [load_of(self._plan, trip) for trip in trips]
            told.facts.append(("Load", [f"{load:.10g}" if load else "" for load in loads]))
            told.facts.append(("Waiting", waits(trips)))
            self._add_rules(told, [route.pacman.rules for route in routes])
        for name in self._pacman_extra:
            self._add_extra(told, name, [route.pacman.extra.get(name, "") for route in routes])
        return totals, told

    def of_ends(self, routes: Sequence[Route]) -> Told:
        """Who gets to each of these routes' ends, and when."""
        ends_s = [route.time_s for route in routes]
        times = time_stamps(self._plan.start_time, ends_s)
        data = _eaters(routes) | {"time": times, "arrive": self._clock.texts(ends_s)}
        return Told(data, [("Arrive", self._clock.phrases(ends_s))])

    def of_stops(self, some: Sequence[RouteStop]) -> Data:
        """The data of these stops, but for that of their fruits."""
        numbers, _, times, end_times, elapsed_s, dwell_s, legs_m, trips, waits_s = zip(
            *(visit.stop for visit in some), strict=True
        )
        begin = self._clock.texts(elapsed_s)
        data = {
            **_eaters([self._plan.routes[visit.route_index] for visit in some]),
            "stop": list(map(str, numbers)),
            "time": times,
            "end_time": end_times,
            "arrive": self._clock.texts(np.subtract(elapsed_s, waits_s)) if any(waits_s) else begin,
            "leave": self._clock.texts(np.add(elapsed_s, dwell_s)) if any(dwell_s) else begin,
            "elapsed_s": list(map(repr, elapsed_s)),
            "dwell_s": list(map(repr, dwell_s)),
            "leg_m": list(map(repr, legs_m)),
        }
        if self._plan.has_work_rules:
            data |= {"trip": list(map(str, trips)), "wait_s": list(map(repr, waits_s))}
        return data

    def of_fruits(self, indices: list[int]) -> Told:
        """What the game says of these fruits."""
        fruits, rows = self._fruits, np.array(indices)
        ids = fruits.ids[rows].tolist()
        told = Told({"fruit_id": ids, "fruit_index": list(map(str, indices))}, [])
        for column in numbers_of(Fruit):
            if column.is_in_plans:
                numbers = fruits.numbers(column.role)[rows]
                cells = zip(numbers.tolist(), column.is_written(numbers).tolist(), strict=True)
                _add_numbers(told, column, [n if is_written else None for n, is_written in cells])
        if fruits.rules:
            self._add_rules(told, list(map(fruits.rules_at, indices)))
        for name, texts in fruits.extra.items():
            self._add_extra(told, name, texts[rows].tolist())
        return told

    def _add_rules(self, told: Told, of_each: Sequence[dict[str, Any]]) -> None:
        for column in RULE_COLUMNS:
            if any(column.role in rules for rules in of_each):
                values = [rules.get(column.role) for rules in of_each]
                told.data[column.header] = ["" if v is None else str(rule_cell(v)) for v in values]
                texts = [rule_text(column.role, value, self._clock) for value in values]
                told.facts.append((rule_label(column.role), texts))

    def _add_extra(self, told: Told, name: str, cells: Cells) -> None:
        if any(cells):
            told.data[self._data_names[name]] = cells
            told.facts.append((name, cells))


def dwells(some: Sequence[RouteStop]) -> Cells:
    """How long each stop lasts, if at all."""
    return [f"{visit.stop.dwell_s:.10g} s" if visit.stop.dwell_s else "" for visit in some]


def waits(some: Iterable[Stop | Trip]) -> Cells:
    """How long each waits, if at all."""
    return [duration(each.wait_s) if each.wait_s else "" for each in some]


def _eaters(routes: Sequence[Route]) -> Data:
    return {
        "pacman_id": [route.pacman.id for route in routes],
        "color": [route.color for route in routes],
    }


def _add_numbers(told: Told, column: Column, numbers: Sequence[float | None]) -> None:
    if distinct := {number for number in numbers if number is not None}:
        exact = {number: repr(number) for number in distinct}
        told.data[column.role] = _looked_up(exact, numbers)
        if column.role != "alt":  # which shows in where a thing is
            texts = {number: column.text(number) for number in distinct}
            told.facts.append((column.label, _looked_up(texts, numbers)))


def _looked_up(texts: dict[float, str], numbers: Sequence[float | None]) -> Cells:
    return ["" if number is None else texts[number] for number in numbers]


def _data_names(extra_names: Sequence[str], own: Sequence[str]) -> dict[str, str]:
    """Each of the user's columns has one name in the whole file. To GDAL, `End time` is taken."""
    read_as = {name: _UNDERSCORE_TO_GDAL.sub("_", name.lower()) for name in extra_names}
    taken = dict.fromkeys([*own, *(name for name, field in read_as.items() if field in own)])
    named = with_extra(taken, {name: name for name in read_as})
    return {name: data_name for data_name, name in named.items() if name is not None}
