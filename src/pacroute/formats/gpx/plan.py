"""A Plan as GPX: fruits as waypoints, and a route for each trip, and a timed track for each Pacman.

Altitudes are extensions, since GPX's `ele` is a height above sea level.
"""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element

from pacroute.formats.gpx.elements import (
    decimal,
    line,
    metadata,
    point,
    with_children,
    write_document,
)
from pacroute.geometry.geodesic import Floats
from pacroute.model.clock import time_stamps
from pacroute.model.fruits import Fruits
from pacroute.model.plan import (
    DEGREE_DECIMALS,
    METRE_DECIMALS,
    Plan,
    Stop,
    clock_of,
    credit_of,
    rounded,
    stops,
)
from pacroute.model.route import Event, Route, Trip, Waypoints
from pacroute.model.tracks import Track, dense_track, split_at_date_line, with_increasing_times
from pacroute.records.briefing import PinNames, left_out_reasons, title_of
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.records.flatten import fruit_facts, with_extra
from pacroute.records.rule_words import rule_cells
from pacroute.records.trips import Stretch, each_trip, in_trips, trip_summary
from pacroute.services import counted, duration
from pacroute.settings.table import WriteOptions


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the plan. GPX has no polygons, so obstacles show only as the routes' turns."""
    write_document(_elements(plan, options), stream)


def _elements(plan: Plan, options: WriteOptions) -> Iterator[Element]:
    fruits = plan.game.fruits
    names = PinNames.of(fruits, options)
    if (credit := credit_of(plan.game)) or options.title:
        yield metadata(title_of(plan, options), credit)
    if not options.no_fruit:
        for route in plan.routes:
            for stop, when in zip(stops(plan, route), _arrivals(plan, route), strict=True):
                yield _eaten_fruit(plan, stop, when, route, names)
        for index, reason in left_out_reasons(plan).items():
            fields = {"name": names.plain[index], "desc": f"Left out: {reason}"}
            yield _fruit(fruits, index, fields, {})
    coming = (stop for route in plan.routes for stop in stops(plan, route))
    for each in each_trip(plan):
        points = _route_points(plan, each.trip, coming, names)
        yield line("rte", _trip_heading(plan, each), each.route.color, points)
    for route in plan.routes:
        tracks = (with_increasing_times(dense_track(trip)) for trip in route.trips)
        segments = [_segment(plan, part) for track in tracks for part in split_at_date_line(track)]
        yield line("trk", _heading(route), route.color, segments)


def _eaten_fruit(plan: Plan, stop: Stop, when: str, route: Route, names: PinNames) -> Element:
    trip = f", trip {stop.trip}" if len(route.trips) > 1 else ""
    fields = {
        "name": names.of_stop(stop.number, stop.fruit_index),
        "time": stop.time,
        "desc": f"Stop {stop.number} of {route.pacman.shown_name}{trip}{when}{_stay(stop)}",
    }
    cells = {"pacman_id": route.pacman.id, "stop": str(stop.number), "dwell_s": str(stop.dwell_s)}
    if plan.has_work_rules:
        cells |= {"trip": str(stop.trip), "wait_s": str(stop.wait_s)}
    return _fruit(plan.game.fruits, stop.fruit_index, fields, cells)


def _arrivals(plan: Plan, route: Route) -> list[str]:
    """On the user's clock, if there is one."""
    if (clock := clock_of(plan)).zone is None:
        return [""] * len(route.fruit_indices)
    return [f", at {phrase}" for phrase in clock.phrases(route.eat_times_s)]


def _stay(stop: Stop) -> str:
    wait = f", after a wait of {duration(stop.wait_s)}" if stop.wait_s else ""
    return wait + (f", stay {stop.dwell_s:.10g} s" if stop.dwell_s else "")


def _fruit(fruits: Fruits, index: int, fields: dict[str, str], cells: dict[str, str]) -> Element:
    for role, number in fruit_facts(fruits, index).items():
        # A device has no use for a weight, nor for a number that is just the default.
        if role != "weight" and number != COLUMNS_BY_ROLE[role].quantity.default:
            cells[role] = decimal(number)
    cells |= {name: str(cell) for name, cell in rule_cells(fruits.rules_at(index)).items()}
    cells = with_extra(cells, fruits.extra_at(index))
    if fruits.label_at(index):  # its name no longer gives its id
        cells = with_extra(cells, {"fruit_id": fruits.ids[index]})
    lat, lon = fruits.lat.item(index), fruits.lon.item(index)
    return point("wpt", lat, lon, {**fields, "type": "fruit"}, cells)


def _heading(route: Route) -> dict[str, str]:
    made = counted(len(route.fruit_indices), "stop") + in_trips(route)
    facts = f"{made}, {route.distance_m:.1f} m, {route.time_s:.1f} s"
    return {"name": route.pacman.shown_name, "desc": facts}


def _trip_heading(plan: Plan, stretch: Stretch) -> dict[str, str]:
    if not plan.has_work_rules:
        return _heading(stretch.route)
    return {"name": stretch.name, "desc": trip_summary(plan, stretch.trip)}


def _route_points(
    plan: Plan, trip: Trip, coming: Iterator[Stop], names: PinNames
) -> Iterator[Element]:
    """The turns are there too: a device that led straight on would lead through a zone."""
    points = trip.waypoints
    for event, (lat, lon, time, cells) in zip(
        map(Event, points.event.tolist()), _timed_places(plan, points), strict=True
    ):
        fields = {"time": time, "name": event.name.title(), "type": event.name.lower()}
        if event == Event.EAT:
            stop = next(coming)
            fields["name"] = names.of_stop(stop.number, stop.fruit_index)
            fields["desc"] = f"Stop {stop.number}{_stay(stop)}"
        if event not in (Event.WAIT, Event.LEAVE):  # the stop tells of both
            yield point("rtept", lat, lon, fields, cells)


def _segment(plan: Plan, track: Track) -> Element:
    places = _timed_places(plan, track)
    return with_children(
        Element("trkseg"),
        (point("trkpt", lat, lon, {"time": time}, cells) for lat, lon, time, cells in places),
    )


def _timed_places(
    plan: Plan, points: Track | Waypoints
) -> Iterator[tuple[float, float, str, dict[str, str]]]:
    return zip(
        rounded(points.lat, DEGREE_DECIMALS),
        rounded(points.lon, DEGREE_DECIMALS),
        time_stamps(plan.start_time, points.elapsed_s),
        _altitude_cells(points.alt),
        strict=True,
    )


def _altitude_cells(alt: Floats) -> Iterator[dict[str, str]]:
    return ({"alt": decimal(metres)} if metres else {} for metres in rounded(alt, METRE_DECIMALS))
