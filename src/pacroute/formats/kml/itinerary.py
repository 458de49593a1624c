"""The layout that stands still: a flat folder for each trip, with its numbered stops."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from pacroute.errors import note
from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import stamp_placemarks
from pacroute.formats.kml.balloons import balloons
from pacroute.formats.kml.facts import dwells, waits
from pacroute.formats.kml.layout import Layout, coordinates
from pacroute.model.plan import last_leg_m
from pacroute.model.route import Event, Route, Trip
from pacroute.records.briefing import are_named_apart, map_link
from pacroute.records.trips import Stretch, each_trip
from pacroute.services import duration, length
from pacroute.settings.table import named

_HIGHEST_DRAWN_NUMBER = 99

# What My Maps is reported to take. It makes a layer of each folder.
_MOST_LAYERS, _MOST_LAYER_FEATURES = 10, 2000


class ItineraryLayout(Layout):
    """It has no times and no extension of Google's, which simpler viewers drop or refuse."""

    line_width_px = 4
    has_map_links = True

    def cut_into_lines(self) -> Iterator[Stretch]:
        return each_trip(self.plan)

    def time_span(self) -> None:
        return None

    def define_stop_styles(self, index: int, route: Route) -> None:
        for number in range(1, min(self.stop_counts[index], _HIGHEST_DRAWN_NUMBER + 1) + 1):
            drawn = number if number <= _HIGHEST_DRAWN_NUMBER else None
            style = looks.stop_style(route.color, drawn, self.icon_address, self.fruit_count)
            self.kml.style(_stop_style_id(index, number), style)

    def write_folders(self) -> None:
        kml, pins, sizes = self.kml, self.stop_pins(), []
        for each, *own in zip(self.stretches, self.route_lines(), self._starts(), strict=True):
            with kml.folder(each.name):
                before = kml.features
                kml.write_stamped(own)
                kml.write_stamped(islice(pins, len(each.trip.fruit_indices)))
                kml.write_stamped(self.end_pins(each))
                sizes.append(kml.features - before)
        if self.skipped:
            with kml.folder("Left out"):
                kml.write_stamped(self.skipped_pins())
        sizes += filter(None, (len(self.skipped), len(self.outlines), bool(self.bounds)))
        _note_limits(sizes, len(self.plan.routes))

    def stamp_stops(self, rows: slice) -> list[str]:
        stops, fruits, phrases = self.stops[rows], self.plan.game.fruits, self.clock.phrases
        names, indices = self.names.of_stops(stops), stops.fruit_index
        arrivals = begins = departures = phrases(stops.elapsed_s)
        if any(waited := waits(stops.wait_s)):
            arrivals = phrases(stops.elapsed_s - stops.wait_s)
        if any(stays := dwells(stops.dwell_s)):
            departures = phrases(stops.elapsed_s + stops.dwell_s)
        return self.fruit_pins(
            indices,
            names,
            style_ids=list(map(_stop_style_id, stops.route_index.tolist(), stops.number.tolist())),
            data=self.stop_data(stops),
            titles=names,
            facts=[
                ("Pacman", self.eater_names(stops)),
                *([("Id", fruits.ids[indices].tolist())] if are_named_apart(fruits) else []),
                ("Trip", self.trip_numbers(stops)),
                ("Arrive", arrivals),
                ("Wait", [w and f"{w}, until {b}" for w, b in zip(waited, begins, strict=True)]),
                ("Leave", departures),
                ("Dwell", stays),
                ("Next", self._next_legs(rows)),
            ],
        )

    def _starts(self) -> list[str]:
        pacmans = (each.route.pacman for each in self.stretches)
        places = [(pacman.lat, pacman.lon, pacman.alt) for pacman in pacmans]
        facts = [("Next", [leg or None for leg in self._first_legs()]), *self.pacmans_told.facts]
        links = [map_link(lat, lon) for lat, lon, _ in places]
        return stamp_placemarks(
            [f"Start of {each.name}" for each in self.stretches],
            self.kml.points(coordinates(*np.reshape(places, (-1, 3)).T), self.altitude_mode),
            style_ids=self.style_ids("pacman"),
            balloon_html=balloons([self.pacman_titles], facts, links),
            data=self.route_data("start", with_totals=False),
        )

    def _first_legs(self) -> Iterator[str]:
        for route in self.plan.routes:
            number = 1
            for trip in route.trips:
                yield self._first_leg(trip, number)
                number += len(trip.fruit_indices)

    def _first_leg(self, trip: Trip, stop_number: int) -> str:
        if not len(fruits := trip.fruit_indices):
            return "" if trip.is_idle else _last_leg(trip, trip.start_s)
        points = trip.waypoints
        arrival = points[int(np.argmax((points.event == Event.EAT) | (points.event == Event.WAIT)))]
        goal = self.names.of_stop(stop_number, fruits.item(0))
        way_m = arrival.distance_m - points.distance_m.item(0)
        return _leg(goal, way_m, arrival.elapsed_s - trip.start_s)

    def _next_legs(self, rows: slice) -> list[str]:
        stops = self.stops[rows]
        following = self.stops[np.arange(rows.start + 1, rows.stop + 1) % len(self.stops)]
        left_s = stops.elapsed_s + stops.dwell_s
        times_s = following.elapsed_s - following.wait_s - left_s
        goals = self.names.of_stops(following)
        legs = list(map(_leg, goals, following.leg_m.tolist(), times_s.tolist()))
        for row in np.flatnonzero((following.number == 1) | (following.trip != stops.trip)):
            trip = self.plan.routes[stops.route_index[row]].trips[stops.trip[row] - 1]
            legs[row] = _last_leg(trip, left_s.item(row))
        return legs


def _note_limits(folder_sizes: Sequence[int], pacman_count: int) -> None:
    if len(folder_sizes) > _MOST_LAYERS:
        remedy = f" For that, write a file a Pacman with {named('split')}." * (pacman_count > 1)
        note(
            f"The itinerary has {len(folder_sizes):,} folders, and My Maps takes {_MOST_LAYERS} "
            f"layers.{remedy}"
        )
    if max(folder_sizes, default=0) > _MOST_LAYER_FEATURES:
        note(
            f"A folder of the itinerary has {max(folder_sizes):,} features, and My Maps takes "
            f"{_MOST_LAYER_FEATURES:,} in a layer. For that, share the fruits among more "
            f"Pacmans, or leave out the pins with {named('no_fruit')}."
        )


def _last_leg(trip: Trip, left_s: float) -> str:
    if not (goal := trip.goal):
        return "none, this is the last stop"
    return _leg(goal.event, last_leg_m(trip), trip.end_s - left_s)


def _stop_style_id(route_index: int, number: int) -> str:
    return f"stop-{route_index}-{number if number <= _HIGHEST_DRAWN_NUMBER else 'plain'}"


def _leg(goal: str, distance_m: float, time_s: float) -> str:
    # The difference of two rounded times can fall just below 0.
    return f"{goal} ({length(distance_m)}, {duration(max(time_s, 0))})"
