"""The layout that stands still: a flat folder for each Pacman, with its numbered stops."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from pacroute.errors import note
from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import stamp_placemarks
from pacroute.formats.kml.balloons import balloons
from pacroute.formats.kml.facts import Data, RouteStop, dwells
from pacroute.formats.kml.layout import Layout, coordinates
from pacroute.model.plan import way_home_m
from pacroute.model.route import Event, Route
from pacroute.records.briefing import are_named_apart, map_link
from pacroute.services import duration, length
from pacroute.settings.table import named

_HIGHEST_DRAWN_NUMBER = 99

# What My Maps is reported to take. It makes a layer of each folder.
_MOST_LAYERS, _MOST_LAYER_FEATURES = 10, 2000


class ItineraryLayout(Layout):
    """It has no times and no extension of Google's, which simpler viewers drop or refuse."""

    line_width_px = 4
    has_map_links = True

    def time_span(self) -> None:
        return None

    def define_stop_styles(self, index: int, route: Route) -> None:
        for number in range(1, min(self.stop_counts[index], _HIGHEST_DRAWN_NUMBER + 1) + 1):
            drawn = number if number <= _HIGHEST_DRAWN_NUMBER else None
            style = looks.stop_style(route.color, drawn, self.icon_address, self.fruit_count)
            self.kml.style(_stop_style_id(index, number), style)

    def write_folders(self) -> None:
        kml, pins = self.kml, self.stop_pins()
        parts = self.plan.routes, self.route_lines(), self._starts(), self.stop_counts
        for route, line, start, stop_count in zip(*parts, strict=True):
            with kml.folder(route.pacman.shown_name):
                kml.write_stamped((line, start))
                kml.write_stamped(islice(pins, stop_count))
        if self.skipped:
            with kml.folder("Left out"):
                kml.write_stamped(self.skipped_pins())
        self._note_limits()

    def stamp_stops(self, some: Sequence[RouteStop], data: Data) -> Iterator[str]:
        names, fruits = self.stop_names(some), self.plan.game.fruits
        indices = [visit.stop.fruit_index for visit in some]
        arrivals = departures = self.clock.phrases([visit.stop.elapsed_s for visit in some])
        if any(stays := dwells(some)):
            departures = self.clock.phrases([v.stop.elapsed_s + v.stop.dwell_s for v in some])
        return self.fruit_pins(
            indices,
            names,
            style_ids=[_stop_style_id(visit.route_index, visit.stop.number) for visit in some],
            data=data,
            titles=names,
            facts=[
                ("Pacman", self.eater_names(some)),
                (
                    "Id",
                    fruits.ids[indices].tolist() if are_named_apart(fruits) else [""] * len(some),
                ),
                ("Arrive", arrivals),
                ("Leave", departures),
                ("Dwell", stays),
                ("Next", list(map(self._next_leg, some))),
            ],
        )

    def _starts(self) -> Iterator[str]:
        routes = self.plan.routes
        places = [(route.pacman.lat, route.pacman.lon, route.pacman.alt) for route in routes]
        facts = [("Next", list(map(self._first_leg, routes))), *self.pacmans_told.facts]
        links = [map_link(lat, lon) for lat, lon, _ in places]
        return stamp_placemarks(
            [f"Start of {route.pacman.shown_name}" for route in routes],
            self.kml.points(coordinates(*np.reshape(places, (-1, 3)).T), self.altitude_mode),
            style_ids=self.style_ids("pacman"),
            balloons_html=balloons(self.pacman_titles, facts, links),
            data=self.route_data("start", with_totals=False),
        )

    def _first_leg(self, route: Route) -> str:
        points = route.waypoints
        first = np.argmax(points.event == Event.EAT)
        if points.event[first] != Event.EAT:
            return ""
        goal = self.names.of_stop(1, points.fruit_index.item(first))
        return _leg(goal, points.distance_m.item(first), points.elapsed_s.item(first))

    def _next_leg(self, visit: RouteStop) -> str:
        index, stop, following = visit
        left_s = stop.elapsed_s + stop.dwell_s
        if following:
            goal = self.names.of_stop(following.number, following.fruit_index)
            return _leg(goal, following.leg_m, following.elapsed_s - left_s)
        route = self.plan.routes[index]
        if (home_m := way_home_m(route)) is None:
            return "none, this is the last stop"
        return _leg("home", home_m, route.time_s - left_s)

    def _note_limits(self) -> None:
        line_and_start = 2
        sizes = [count + line_and_start for count in self.stop_counts]
        sizes += filter(None, (len(self.skipped), len(self.outlines)))
        if len(sizes) > _MOST_LAYERS:
            note(
                f"The itinerary has {len(sizes):,} folders, and My Maps takes {_MOST_LAYERS} "
                f"layers. For that, write a file a Pacman with {named('split')}."
            )
        if max(sizes, default=0) > _MOST_LAYER_FEATURES:
            note(
                f"A folder of the itinerary has {max(sizes):,} features, and My Maps takes "
                f"{_MOST_LAYER_FEATURES:,} in a layer. For that, share the fruits among more "
                f"Pacmans, or leave out the pins with {named('no_fruit')}."
            )


def _stop_style_id(route_index: int, number: int) -> str:
    return f"stop-{route_index}-{number if number <= _HIGHEST_DRAWN_NUMBER else 'plain'}"


def _leg(goal: str, distance_m: float, time_s: float) -> str:
    # The difference of two rounded times can fall just below 0.
    return f"{goal} ({length(distance_m)}, {duration(max(time_s, 0))})"
