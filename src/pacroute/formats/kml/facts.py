"""What a plan's placemarks tell, as columns of text: data for programs, and facts for people.

The data have the names of the GeoJSON plan's properties, where it has one.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.files.stamping import Cells, decimal_texts, number_texts
from pacroute.formats.kml.balloons import Facts
from pacroute.geometry.geodesic import Floats
from pacroute.model.clock import time_stamps
from pacroute.model.pieces import Fruit, Pacman
from pacroute.model.plan import (
    METRE_DECIMALS,
    SECOND_DECIMALS,
    Plan,
    Stops,
    clock_of,
    load_of,
)
from pacroute.model.route import Route
from pacroute.model.rule_values import rule_cell, rules_of
from pacroute.records.columns import COLUMNS_BY_ROLE, RULE_COLUMNS, Column, numbers_of
from pacroute.records.fields import Field
from pacroute.records.flatten import extra_fields, fruit_facts, pacman_facts, with_extra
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


class Told(NamedTuple):
    """The columns of some placemarks."""

    data: Data
    facts: Facts


class PlanFacts:
    """Makes the columns for one plan."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._fruits, self._clock = plan, plan.game.fruits, clock_of(plan)
        self._eaters = _eaters(plan.routes)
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
            _add_numbers(told, column, Field.of_objects(each.get(column.role) for each in numbers))
        told.facts.append(("Fruits", totals["fruits"]))
        told.facts.append(("Distance", [length(trip.distance_m) for trip in trips]))
        told.facts.append(("Time", [duration(trip.end_s - trip.start_s) for trip in trips]))
        if clock.zone or self._plan.has_work_rules:
            told.facts.extend([("Start", clock.phrases(starts_s)), ("End", clock.phrases(ends_s))])
        if self._plan.has_work_rules:
            told.data["trip"] = [str(trip.number) if trip.number else None for trip in trips]
            totals["wait_s"] = [repr(round(trip.wait_s, SECOND_DECIMALS)) for trip in trips]
            loads = [load_of(self._plan, trip) for trip in trips]
            told.facts.append(("Load", [f"{load:.10g}" if load else None for load in loads]))
            told.facts.append(("Waiting", waits(np.array([trip.wait_s for trip in trips]))))
            rules = [route.pacman.rules for route in routes]
            self._add_rules(
                told, {role: [own.get(role) for own in rules] for role in rules_of(Pacman)}
            )
        for name in self._pacman_extra:
            self._add_extra(told, name, [route.pacman.extra.get(name) for route in routes])
        return totals, told

    def of_ends(self, routes: Sequence[Route]) -> Told:
        """Who gets to each of these routes' ends, and when."""
        ends_s = [route.time_s for route in routes]
        times = time_stamps(self._plan.start_time, ends_s)
        data = _eaters(routes) | {"time": times, "arrive": self._clock.texts(ends_s)}
        return Told(data, [("Arrive", self._clock.phrases(ends_s))])

    def of_stops(self, stops: Stops) -> Data:
        """The data of these stops, but for that of their fruits."""
        start_time, texts, begin_s = self._plan.start_time, self._clock.texts, stops.elapsed_s
        times, begins = time_stamps(start_time, begin_s), texts(begin_s)
        is_left_later = (stops.leave_s != begin_s).any()
        data: Data = {
            **{name: stops.of_routes(cells) for name, cells in self._eaters.items()},
            "stop": number_texts(stops.number),
            "time": times,
            "end_time": time_stamps(start_time, stops.leave_s) if is_left_later else times,
            "arrive": texts(begin_s - stops.wait_s) if stops.wait_s.any() else begins,
            "leave": texts(begin_s + stops.dwell_s) if stops.dwell_s.any() else begins,
            "elapsed_s": decimal_texts(begin_s, SECOND_DECIMALS, fewest=1),
            "dwell_s": number_texts(stops.dwell_s),
            "leg_m": decimal_texts(stops.leg_m, METRE_DECIMALS, fewest=1),
        }
        if self._plan.has_work_rules:
            data |= {"trip": number_texts(stops.trip), "wait_s": number_texts(stops.wait_s)}
        return data

    def of_fruits(self, indices: NDArray[np.int64]) -> Told:
        """What the game says of these fruits."""
        fruits = self._fruits
        ids = fruits.ids[indices].tolist()
        told = Told({"fruit_id": ids, "fruit_index": number_texts(indices)}, [])
        for role, field in fruit_facts(fruits, indices).items():
            _add_numbers(told, COLUMNS_BY_ROLE[role], field)
        self._add_rules(told, {role: own[indices].tolist() for role, own in fruits.rules.items()})
        for name, field in extra_fields(fruits, indices).items():
            self._add_extra(told, name, field.cells())
        return told

    def _add_rules(self, told: Told, values_by_role: Mapping[str, Sequence[Any]]) -> None:
        for column in RULE_COLUMNS:
            if values := values_by_role.get(column.role):
                told.data[column.header] = Field.of_objects(map(rule_cell, values)).texts()
                texts = [rule_text(column.role, value, self._clock) or None for value in values]
                told.facts.append((rule_label(column.role), texts))

    def _add_extra(self, told: Told, name: str, cells: Cells) -> None:
        told.data[self._data_names[name]] = cells
        told.facts.append((name, cells))


def dwells(dwell_s: Floats) -> Cells:
    """How long each stop lasts, if at all."""
    return Field(dwell_s, dwell_s != 0).texts(of_other="{:.10g} s".format)


def waits(wait_s: Floats) -> Cells:
    """How long each waits, if at all."""
    return Field(wait_s, wait_s != 0).texts(of_other=duration)


def _eaters(routes: Sequence[Route]) -> Data:
    return {
        "pacman_id": [route.pacman.id for route in routes],
        "color": [route.color for route in routes],
    }


def _add_numbers(told: Told, column: Column, numbers: Field) -> None:
    if not numbers.given.any():  # or it would hold a place for a user's column of its name
        return
    told.data[column.role] = numbers.texts()
    if column.role != "alt":  # which shows in where a thing is
        told.facts.append((column.label, numbers.texts(of_other=column.text)))


def _data_names(extra_names: Sequence[str], own: Sequence[str]) -> dict[str, str]:
    """Each of the user's columns has one name in the whole file. To GDAL, `End time` is taken."""
    read_as = {name: _UNDERSCORE_TO_GDAL.sub("_", name.lower()) for name in extra_names}
    taken = dict.fromkeys([*own, *(name for name, field in read_as.items() if field in own)])
    named = with_extra(taken, {name: name for name in read_as})
    return {name: data_name for data_name, name in named.items() if name is not None}
