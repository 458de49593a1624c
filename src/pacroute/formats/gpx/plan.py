"""A Plan as GPX: fruits as waypoints, and a route for each trip, and a timed track for each Pacman.

Altitudes are extensions, since GPX's `ele` is a height above sea level.
"""

from collections.abc import Iterator, Mapping
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from pacroute.files.stamping import Cells, batches, number_texts, stamped, tagged
from pacroute.formats.gpx.elements import decimal, line, metadata, points, write_document
from pacroute.model.clock import time_stamps
from pacroute.model.fruits import Fruits
from pacroute.model.plan import (
    DEGREE_DECIMALS,
    METRE_DECIMALS,
    Plan,
    Stops,
    as_written,
    clock_of,
    credit_of,
)
from pacroute.model.route import EVENT_NAMES, Event, Route, Trip, Waypoints
from pacroute.model.tracks import Track, dense_track, split_at_date_line, with_increasing_times
from pacroute.records.briefing import PinNames, left_out_reasons, title_of
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.records.fields import Field, Fields, with_extra_fields
from pacroute.records.flatten import Rows, extra_fields, fruit_batches, fruit_facts, rule_fields
from pacroute.records.trips import each_trip, in_trips, trip_summary
from pacroute.services import counted, duration
from pacroute.settings.table import WriteOptions


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the plan. GPX has no polygons, so obstacles show only as the routes' turns."""
    write_document(_elements(plan, options), stream)


def _elements(plan: Plan, options: WriteOptions) -> Iterator[str]:
    names, stops = PinNames.of(plan.game.fruits, options), Stops.of(plan.routes)
    if (credit := credit_of(plan.game)) or options.title:
        yield metadata(title_of(plan, options), credit)
    if not options.no_fruit:
        for rows in fruit_batches(plan.game.fruits, len(stops)):
            yield _eaten_fruits(plan, stops[rows], names)
        yield from _skipped_fruits(plan, names)
    coming = _stop_fields(stops, names)
    for each in each_trip(plan):
        summary = trip_summary(plan, each.trip) if plan.has_work_rules else _summary(each.route)
        name = each.name if plan.has_work_rules else each.route.pacman.shown_name
        yield from line("rte", name, summary, each.route.color, _turns(plan, each.trip, coming))
    for route in plan.routes:
        name = route.pacman.shown_name
        yield from line("trk", name, _summary(route), route.color, _segments(plan, route))


def _eaten_fruits(plan: Plan, stops: Stops, names: PinNames) -> str:
    numbers, trips, clock = number_texts(stops.number), number_texts(stops.trip), clock_of(plan)
    has_trips = stops.of_routes([len(route.trips) > 1 for route in plan.routes])
    told = [
        *("Stop ", numbers, " of ", stops.of_routes([r.pacman.shown_name for r in plan.routes])),
        *tagged(", trip ", Field(trips, np.array(has_trips)).texts()),
        *(tagged(", at ", clock.phrases(stops.exact_s)) if clock.zone else ()),
        _stays(stops),
    ]
    fields = {
        "name": names.of_stops(stops),
        "time": time_stamps(plan.start_time, stops.elapsed_s),
        "desc": stamped(told, len(stops)),
    }
    cells = {
        "pacman_id": stops.of_routes([route.pacman.id for route in plan.routes]),
        "stop": numbers,
        "dwell_s": number_texts(stops.dwell_s),
    }
    if plan.has_work_rules:
        cells |= {"trip": trips, "wait_s": number_texts(stops.wait_s)}
    own = {name: Field.full(texts) for name, texts in cells.items()}
    return _fruits(plan.game.fruits, stops.fruit_index, fields, own)


def _skipped_fruits(plan: Plan, names: PinNames) -> Iterator[str]:
    reasons = left_out_reasons(plan)
    for rows in fruit_batches(plan.game.fruits, len(plan.skipped_fruits)):
        indices = np.array(plan.skipped_fruits[rows])
        told = [f"Left out: {reasons[index]}" for index in plan.skipped_fruits[rows]]
        fields = {"name": names.plain[indices].tolist(), "desc": told}
        yield _fruits(plan.game.fruits, indices, fields, {})


def _stays(stops: Stops) -> list[str]:
    waits = number_texts(stops.wait_s, lambda s: f", after a wait of {duration(s)}" if s else "")
    dwells = number_texts(stops.dwell_s, lambda s: f", stay {s:.10g} s" if s else "")
    return stamped([waits, dwells], len(stops))


def _fruits(
    fruits: Fruits, indices: NDArray[np.int64], fields: Mapping[str, Cells], own: Fields
) -> str:
    for role, field in fruit_facts(fruits, indices).items():
        # A device has no use for a weight, nor for a number that is just the default.
        if role != "weight":
            numbers = np.asarray(field.values)
            is_told = field.given & (numbers != COLUMNS_BY_ROLE[role].quantity.default)
            own[role] = Field(number_texts(numbers, decimal), is_told)
    extra = list(extra_fields(fruits, indices).items())
    if fruits.labels is not None:  # a name that is a label no longer gives the id
        ids = Field.of_texts(fruits.ids[indices])
        extra.append(("fruit_id", ids.where(fruits.labels[indices] != "")))
    merged = with_extra_fields(own | rule_fields(fruits, indices), extra)
    cells = ((name, field.texts()) for name, field in merged)
    return points(
        "wpt", fruits.lat[indices], fruits.lon[indices], {**fields, "type": "fruit"}, cells
    )


def _summary(route: Route) -> str:
    made = counted(len(route.fruit_indices), "stop") + in_trips(route)
    return f"{made}, {route.distance_m:.1f} m, {route.time_s:.1f} s"


def _stop_fields(stops: Stops, names: PinNames) -> Iterator[tuple[str, str]]:
    """The name and the description of each stop as a point of its route."""
    for some in (stops[rows] for rows in batches(len(stops))):
        told = stamped(["Stop ", number_texts(some.number), _stays(some)], len(some))
        yield from zip(names.of_stops(some), told, strict=True)


def _turns(plan: Plan, trip: Trip, coming: Iterator[tuple[str, str]]) -> Iterator[str]:
    """Not only the stops: a device that led straight on would lead through a zone."""
    way = trip.waypoints
    shown = np.flatnonzero((way.event != Event.WAIT) & (way.event != Event.LEAVE))  # a stop tells
    for rows in (shown[some] for some in batches(len(shown))):
        kinds = [EVENT_NAMES[event] for event in way.event[rows].tolist()]
        told = (next(coming) if kind == "eat" else (kind.title(), None) for kind in kinds)
        names, summaries = zip(*told, strict=True)
        fields = {"name": names, "desc": summaries, "type": kinds}
        yield _timed_points("rtept", plan, way, rows, fields)


def _segments(plan: Plan, route: Route) -> Iterator[str]:
    for trip in route.trips:
        for part in split_at_date_line(with_increasing_times(dense_track(trip))):
            yield "<trkseg>"
            yield from (
                _timed_points("trkpt", plan, part, rows, {}) for rows in batches(len(part.lat))
            )
            yield "</trkseg>\n"


def _timed_points(
    tag: str, plan: Plan, way: Track | Waypoints, rows: Rows, fields: Mapping[str, Cells]
) -> str:
    lat, lon = (as_written(degrees[rows], DEGREE_DECIMALS) for degrees in (way.lat, way.lon))
    alt = as_written(way.alt[rows], METRE_DECIMALS)
    cells = [("alt", Field(alt, alt != 0).texts(of_other=decimal))] if alt.any() else []
    times = time_stamps(plan.start_time, way.elapsed_s[rows])
    return points(tag, lat, lon, {**fields, "time": times}, cells)
