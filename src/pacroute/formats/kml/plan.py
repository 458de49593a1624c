"""A Plan as KML that plays."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from pacroute.errors import warn
from pacroute.formats.kml import looks as styles
from pacroute.formats.kml.adapter import Coordinate, KmlWriter
from pacroute.formats.kml.icons import IconAddress, embedded_address
from pacroute.formats.kml.looks import balloon, framing_view, labelled, route_balloon
from pacroute.geometry.geodesic import Floats
from pacroute.model.clock import milliseconds, time_stamps
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.obstacles import Outline
from pacroute.model.plan import DEGREE_DECIMALS, METRE_DECIMALS, Plan, rounded, stop_name, stops
from pacroute.model.route import Route
from pacroute.model.tracks import (
    Track,
    dense_track,
    drawn_fruits,
    drawn_points,
    polygon_rings,
    split_at_date_line,
    with_increasing_times,
)
from pacroute.records.flatten import fruit_facts
from pacroute.settings.table import WriteOptions, named

# What Google Earth on the web is reported to take.
_MOST_WEB_FEATURES, _MOST_WEB_VERTICES = 10_000, 250_000


def write_plan(
    plan: Plan,
    stream: BinaryIO,
    options: WriteOptions,
    icon_address: IconAddress = embedded_address,
) -> None:
    """Write a folder for each Pacman, one of fruits, and one of obstacles."""
    kml = KmlWriter(stream)
    _PlanDocument(plan, kml, options).write(icon_address)
    if kml.features > _MOST_WEB_FEATURES or kml.vertices > _MOST_WEB_VERTICES:
        warn(
            "large-kml",
            f"The KML has {kml.features:,} features and {kml.vertices:,} vertices; Google Earth on "
            f"the web takes {_MOST_WEB_FEATURES:,} and {_MOST_WEB_VERTICES:,}. Open it in Earth "
            f"Pro, or leave out the pins with {named('no_fruit')}, "
            f"or write a file a Pacman with {named('split')}.",
        )


class _PlanDocument:
    def __init__(self, plan: Plan, kml: KmlWriter, options: WriteOptions) -> None:
        self._plan, self._kml, self._options = plan, kml, options
        self._fruits, self._obstacles = plan.game.fruits, plan.game.obstacles
        self._outlines = self._obstacles.outlines() if self._obstacles else ()
        self._points = drawn_points(plan, self._outlines)
        self._altitude_mode = options.altitude_mode or (
            "relativeToGround" if self._points[2].any() else "clampToGround"
        )
        # A track needs two different times, even where nobody moves.
        self._end_s = plan.makespan if milliseconds(plan.makespan) else 1.0
        self._begin, self._end = time_stamps(plan.start_time, [0, self._end_s])

    def write(self, icon_address: IconAddress) -> None:
        kml, routes = self._kml, self._plan.routes
        lat, lon, alt = self._points
        title = f"Route of {routes[0].pacman.id}" if self._options.split else "Pacman routes"
        fruit_count = 0 if self._options.no_fruit else len(drawn_fruits(self._plan))
        with kml.document(title, framing_view(lat, lon, alt, (self._begin, self._end))):
            self._define_styles(icon_address, fruit_count)
            for number, route in enumerate(routes):
                with kml.folder(route.pacman.id):
                    self._write_route(number, route)
            if fruit_count:
                with kml.folder("Fruits"):
                    for number, route in enumerate(routes):
                        self._write_eaten_fruits(number, route)
                    self._write_skipped_fruits()
            if self._obstacles and self._outlines:
                with kml.folder(self._obstacles.title):
                    for outline in self._outlines:
                        self._write_outline(outline)

    def _define_styles(self, icon_address: IconAddress, fruit_count: int) -> None:
        kml, pacman_icon, fruit_icon = self._kml, icon_address("pacman"), icon_address("fruit")
        for number, route in enumerate(self._plan.routes):
            kml.style(f"pacman-{number}", styles.pacman_style(route.color, pacman_icon))
            kml.style(f"line-{number}", styles.line_style(route.color))
            if fruit_count and len(route.fruit_indices):
                kml.style(
                    f"fruit-{number}", styles.fruit_style(route.color, fruit_icon, fruit_count)
                )
        if fruit_count and self._plan.skipped_fruits:
            kml.style("skipped", styles.fruit_style(FRUIT_COLOR, fruit_icon, fruit_count))
        if self._obstacles:
            kml.style("obstacle", styles.obstacle_style(self._obstacles))

    def _write_route(self, number: int, route: Route) -> None:
        kml, pacman, track = self._kml, route.pacman, dense_track(route)
        timed = with_increasing_times(_waiting_until(track, self._end_s))
        times, facts = time_stamps(self._plan.start_time, timed.elapsed_s), route_balloon(route)
        kml.placemark(
            pacman.id,
            kml.track(times, _coordinates(timed.lat, timed.lon, timed.alt), self._altitude_mode),
            style_id=f"pacman-{number}",
            balloon_html=facts,
        )
        # Some viewers drop a gx:Track, so the line stands on its own.
        parts = [_coordinates(part.lat, part.lon, part.alt) for part in split_at_date_line(track)]
        kml.placemark(
            f"Route of {pacman.id}",
            kml.lines(parts, self._altitude_mode),
            style_id=f"line-{number}",
            balloon_html=facts,
        )

    def _write_eaten_fruits(self, number: int, route: Route) -> None:
        pins = self._pins(route.fruit_indices.tolist())
        for stop, (name, coordinate, facts) in zip(stops(self._plan, route), pins, strict=True):
            when = f"{stop.time} (after {stop.elapsed_s:.1f} s)"
            meal = [("Eaten by", route.pacman.id), ("At", when)]
            if stop.dwell_s:
                meal.append(("Dwell", f"{stop.dwell_s:.10g} s"))
            self._kml.placemark(
                stop_name(stop.number, name, self._options.split),
                self._kml.point(coordinate, self._altitude_mode),
                style_id=f"fruit-{number}",
                balloon_html=balloon(f"Fruit {name}", meal + facts),
                visible=(self._begin, stop.time),
            )

    def _write_skipped_fruits(self) -> None:
        for name, coordinate, facts in self._pins(list(self._plan.skipped_fruits)):
            self._kml.placemark(
                name,
                self._kml.point(coordinate, self._altitude_mode),
                style_id="skipped",
                balloon_html=balloon(f"Fruit {name}", [("Left out", "out of reach"), *facts]),
            )

    def _pins(self, indices: list[int]) -> Iterator[tuple[str, Coordinate, list[tuple[str, str]]]]:
        """Each fruit's id, place, and what else its row held."""
        fruits = self._fruits
        places = _coordinates(fruits.lat[indices], fruits.lon[indices], fruits.alt[indices])
        for index, place in zip(indices, places, strict=True):
            facts = [*labelled(fruit_facts(fruits, index)).items(), *fruits.extra_at(index).items()]
            yield fruits.ids[index], place, facts

    def _write_outline(self, outline: Outline) -> None:
        polygons = [
            [_coordinates(ring[:, 1], ring[:, 0], np.zeros(len(ring))) for ring in rings]
            for rings in polygon_rings(outline)
        ]
        self._kml.placemark(outline.name, self._kml.polygons(polygons), style_id="obstacle")


def _waiting_until(track: Track, end_s: float) -> Track:
    """Viewers hide a Pacman after its track's last time."""
    lat, lon, alt = (np.append(column, column[-1]) for column in track[:3])
    return Track(lat, lon, alt, np.append(track.elapsed_s, end_s))


def _coordinates(lat: Floats, lon: Floats, alt: Floats) -> Sequence[Coordinate]:
    return list(
        zip(
            _texts(lon, DEGREE_DECIMALS),
            _texts(lat, DEGREE_DECIMALS),
            _texts(alt, METRE_DECIMALS),
            strict=True,
        )
    )


def _texts(values: Floats, decimals: int) -> list[str]:
    return [f"{value:.{decimals}f}".rstrip("0").rstrip(".") for value in rounded(values, decimals)]
