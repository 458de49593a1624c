"""The layout that plays: a folder for each Pacman, and one of fruits that vanish when eaten."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import stamp_placemarks
from pacroute.formats.kml.facts import dwells, waits
from pacroute.formats.kml.layout import Layout, coordinates
from pacroute.model.clock import milliseconds, time_stamps
from pacroute.model.route import Route
from pacroute.model.tracks import Track, from_time_zero, with_increasing_times
from pacroute.records.trips import Stretch, each_route

# A fruit that is eaten at the very start shows for this long, as no time span may be empty.
_SHORTEST_SPAN_S = 0.001


class AnimatedLayout(Layout):
    """Each Pacman has a track, and a line for the viewers that drop a track."""

    line_width_px = 2.5  # thinner than the trail that the moving Pacman draws over it
    has_map_links = False

    @cached_property
    def _end_s(self) -> float:
        """A track needs two different times, even where nobody moves."""
        return self.plan.makespan if milliseconds(self.plan.makespan) else 1.0

    def cut_into_lines(self) -> Iterator[Stretch]:
        return each_route(self.plan)

    def time_span(self) -> tuple[str, str]:
        begin, end = time_stamps(self.plan.start_time, [0, self._end_s])
        return begin, end

    def define_stop_styles(self, index: int, route: Route) -> None:
        style = looks.fruit_style(route.color, self.icon_address, self.fruit_count)
        self.kml.style(f"fruit-{index}", style)

    def write_folders(self) -> None:
        movers = stamp_placemarks(
            [each.name for each in self.stretches],
            [list(map(self._track_xml, self.tracks))],
            style_ids=self.style_ids("pacman"),
            balloon_html=self.route_balloons,
            data=self.route_data("track"),
        )
        for each, mover, line in zip(self.stretches, movers, self.route_lines(), strict=True):
            with self.kml.folder(each.name):
                self.kml.write_stamped((mover, line, *self.end_pins(each)))
        if self.fruit_count:
            with self.kml.folder("Fruits"):
                self.kml.write_stamped(self.stop_pins())
                self.kml.write_stamped(self.skipped_pins())

    def stamp_stops(self, rows: slice) -> list[str]:
        data = self.stop_data(stops := self.stops[rows])
        begin, first_end = time_stamps(self.plan.start_time, [0, _SHORTEST_SPAN_S])
        return self.fruit_pins(
            stops.fruit_index,
            self.names.of_stops(stops),
            style_ids=stops.of_routes([f"fruit-{at}" for at in range(len(self.plan.routes))]),
            data=data,
            facts=[
                ("Eaten by", self.eater_names(stops)),
                ("At", self.clock.phrases(stops.elapsed_s)),
                ("Trip", self.trip_numbers(stops)),
                ("Stop", data["stop"]),
                ("Waited", waits(stops.wait_s)),
                ("Dwell", dwells(stops.dwell_s)),
            ],
            visible=(
                begin,
                [time if time and time != begin else first_end for time in data["time"]],
            ),
        )

    def _track_xml(self, track: Track) -> str:
        # Viewers hide a Pacman outside its track's times, so it waits at both ends.
        track = from_time_zero(track)
        lat, lon, alt = (np.append(column, column[-1]) for column in track[:3])
        timed = with_increasing_times(Track(lat, lon, alt, np.append(track.elapsed_s, self._end_s)))
        times = time_stamps(self.plan.start_time, timed.elapsed_s)
        places = coordinates(timed.lat, timed.lon, timed.alt)
        return self.kml.track(times, places, self.altitude_mode)
