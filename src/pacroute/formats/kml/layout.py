"""What the two layouts of a plan share: the document, the lines, the pins and the obstacles."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from pacroute.files.stamping import Cells, Part, decimal_texts
from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import KmlWriter, Places, stamp_placemarks
from pacroute.formats.kml.balloons import Facts, balloons, summary_balloon
from pacroute.formats.kml.facts import Data, PlanFacts
from pacroute.formats.kml.icons import IconAddress
from pacroute.geometry.geodesic import Floats
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.plan import DEGREE_DECIMALS, METRE_DECIMALS, Plan, Stops, clock_of
from pacroute.model.route import Event, Route
from pacroute.model.scenery import BOUNDS, Scenery
from pacroute.model.tracks import (
    dense_track,
    polygon_rings,
    split_at_date_line,
)
from pacroute.records.briefing import PinNames, left_out_reasons, leftover_codes, map_link, title_of
from pacroute.records.flatten import fruit_batches
from pacroute.records.trips import Stretch
from pacroute.settings.table import WriteOptions

_BOUNDS_WIDTH_PX = 2


class Layout(ABC):
    """Writes one plan. The reader knows a plan by the style ids `pacman-N` and `line-N`."""

    line_width_px: ClassVar[float]
    has_map_links: ClassVar[bool]

    def __init__(
        self, plan: Plan, kml: KmlWriter, options: WriteOptions, icon_address: IconAddress
    ) -> None:
        self.plan, self.kml, self.options, self.icon_address = plan, kml, options, icon_address
        self.clock, self.stops = clock_of(plan), Stops.of(plan.routes)
        self.names = PinNames.of(plan.game.fruits, options)
        self._facts, self._shown_names = PlanFacts(plan), plan.game.fruits.shown_names
        scenery = Scenery.of(plan)
        self._points, self.outlines = scenery.frame, scenery.drawn_outlines()
        self.bounds = scenery.edges_of(scenery.drawn_bounds())
        self.altitude_mode = options.altitude_mode or (
            "relativeToGround" if self._points[2].any() else "clampToGround"
        )
        self.stretches = list(self.cut_into_lines())
        self.tracks = [dense_track(each.trip) for each in self.stretches]
        self.route_totals, self.pacmans_told = self._facts.of_lines(self.stretches)
        self.pacman_titles = [f"Pacman {each.name}" for each in self.stretches]
        self.route_balloons = balloons([self.pacman_titles], self.pacmans_told.facts)
        # Of the fruits, only those that get a pin.
        self.stop_counts = [0 if options.no_fruit else len(r.fruit_indices) for r in plan.routes]
        self.skipped = () if options.no_fruit else plan.skipped_fruits
        self.fruit_count = sum(self.stop_counts) + len(self.skipped)

    @abstractmethod
    def cut_into_lines(self) -> Iterator[Stretch]:
        """The routes or trips that each get a line, and a folder."""

    @abstractmethod
    def time_span(self) -> tuple[str, str] | None:
        """The first and the last time of a layout that plays."""

    @abstractmethod
    def define_stop_styles(self, index: int, route: Route) -> None:
        """Those of a route that has pins."""

    @abstractmethod
    def write_folders(self) -> None:
        """All but those of the obstacles and the bounds."""

    @abstractmethod
    def stamp_stops(self, rows: slice) -> list[str]:
        """The pins of these rows of `stops`."""

    def write(self) -> None:
        """The whole document."""
        lat, lon, alt = self._points
        times = self.time_span()
        with self.kml.document(
            title_of(self.plan, self.options),
            looks.framing_view(lat, lon, alt, times),
            balloon_html=summary_balloon(self.plan),
            style_id="summary",
            uses_gx=times is not None,
        ):
            self._define_styles()
            self.write_folders()
            self._write_obstacles()
            self._write_bounds()

    def route_lines(self) -> list[str]:
        """An untimed line for each stretch."""
        lines = (
            [coordinates(part.lat, part.lon, part.alt) for part in split_at_date_line(track)]
            for track in self.tracks
        )
        return stamp_placemarks(
            [f"Route of {each.name}" for each in self.stretches],
            [[self.kml.lines(parts, self.altitude_mode) for parts in lines]],
            style_ids=self.style_ids("line"),
            balloon_html=self.route_balloons,
            data=self.route_data("route"),
        )

    def style_ids(self, stem: str) -> list[str]:
        """One for each stretch."""
        return [f"{stem}-{each.route_index}" for each in self.stretches]

    def route_data(self, kind: str, with_totals: bool = True) -> Data:
        """The data of one placemark for each stretch."""
        totals = self.route_totals if with_totals else {}
        return {"kind": kind, **totals, **self.pacmans_told.data}

    def end_pins(self, stretch: Stretch) -> Iterable[str]:
        """One if this stretch leads to its Pacman's end, and else none."""
        index, route, trip = stretch
        if not (end := route.end) or trip.waypoints.event[-1] != Event.END:
            return ()
        names, told = [f"End of {route.pacman.shown_name}"], self._facts.of_ends([route])
        place = coordinates(*np.array([[end.lat], [end.lon], [end.alt]]))
        links = [map_link(end.lat, end.lon)] if self.has_map_links else None
        return stamp_placemarks(
            names,
            self.kml.points(place, self.altitude_mode),
            style_ids=[f"end-{index}"],
            balloon_html=balloons([names], told.facts, links),
            data={"kind": "end", **told.data},
        )

    def stop_pins(self) -> Iterator[str]:
        """Those of all routes in turn. They are made together, as a route may have only a few."""
        runs = fruit_batches(self.plan.game.fruits, sum(self.stop_counts))
        return chain.from_iterable(map(self.stamp_stops, runs))

    def stop_data(self, stops: Stops) -> Data:
        """The data of their placemarks, but for that of their fruits."""
        return {"kind": "fruit", **self._facts.of_stops(stops)}

    def eater_names(self, stops: Stops) -> Cells:
        """Who makes each of these stops."""
        return stops.of_routes([route.pacman.shown_name for route in self.plan.routes])

    def trip_numbers(self, stops: Stops) -> Cells:
        """`2 of 5` for each of these stops, if its Pacman makes several."""
        counts = stops.of_routes([len(route.trips) for route in self.plan.routes])
        trips = zip(stops.trip.tolist(), counts, strict=True)
        return [f"{trip} of {count}" if count > 1 else None for trip, count in trips]

    def skipped_pins(self) -> Iterator[str]:
        """Those of the fruits that nobody eats."""
        reasons, codes = left_out_reasons(self.plan), leftover_codes(self.plan)
        for rows in fruit_batches(self.plan.game.fruits, len(self.skipped)):
            indices = np.array(some := self.skipped[rows])
            why = {"reason": [codes[at] for at in some]} if codes else {}
            yield from self.fruit_pins(
                indices,
                self.names.plain[indices].tolist(),
                style_ids="skipped",
                data={"kind": "skipped", **why},
                facts=[("Left out", [reasons[at] for at in some])],
            )

    def fruit_pins(
        self,
        indices: NDArray[np.int64],
        names: Sequence[str],
        *,
        style_ids: Part,
        data: Data,
        facts: Facts,
        titles: Sequence[str] | None = None,
        visible: tuple[Part, Part] | None = None,
    ) -> list[str]:
        """Pins with these data and facts, and then the fruits' own."""
        fruits, own = self.plan.game.fruits, self._facts.of_fruits(indices)
        lat, lon, alt = fruits.lat[indices], fruits.lon[indices], fruits.alt[indices]
        title = [titles] if titles else ["Fruit ", self._shown_names[indices].tolist()]
        links = list(map(map_link, lat.tolist(), lon.tolist())) if self.has_map_links else None
        return stamp_placemarks(
            names,
            self.kml.points(coordinates(lat, lon, alt), self.altitude_mode),
            style_ids=style_ids,
            balloon_html=balloons(title, facts + own.facts, links),
            data=data | own.data,
            visible=visible,
        )

    def _define_styles(self) -> None:
        kml, address = self.kml, self.icon_address
        kml.style("summary", looks.summary_style())
        for index, route in enumerate(self.plan.routes):
            kml.style(f"pacman-{index}", looks.pacman_style(route.color, address))
            kml.style(f"line-{index}", looks.line_style(route.color, self.line_width_px))
            if route.end:
                kml.style(f"end-{index}", looks.end_style(route.color, address))
            if self.stop_counts[index]:
                self.define_stop_styles(index, route)
        if self.skipped:
            kml.style("skipped", looks.fruit_style(FRUIT_COLOR, address, self.fruit_count))
        if obstacles := self.plan.game.obstacles:
            kml.style("obstacle", looks.obstacle_style(obstacles))
        if self.bounds:
            kml.style("bounds", looks.line_style(BOUNDS.color, _BOUNDS_WIDTH_PX))

    def _write_obstacles(self) -> None:
        if (obstacles := self.plan.game.obstacles) and self.outlines:
            with self.kml.folder(obstacles.title):
                for outline in self.outlines:
                    polygons = [list(map(_on_ground, rings)) for rings in polygon_rings(outline)]
                    shape = self.kml.polygons(polygons)
                    self.kml.placemark(outline.name, shape, style_id="obstacle")

    def _write_bounds(self) -> None:
        if self.bounds:
            with self.kml.folder(BOUNDS.title):
                edges = self.kml.lines(list(map(_on_ground, self.bounds)), "clampToGround")
                told = "Routes stay inside this line."
                self.kml.placemark(BOUNDS.title, edges, style_id="bounds", balloon_html=told)


def coordinates(lat: Floats, lon: Floats, alt: Floats) -> Places:
    """Places as they are written."""
    heights = decimal_texts(alt, METRE_DECIMALS) if alt.any() else ["0"] * len(alt)
    degrees = decimal_texts(np.append(lon, lat), DEGREE_DECIMALS)
    return Places(degrees[: len(lon)], degrees[len(lon) :], heights)


def _on_ground(ring: Floats) -> Places:
    return coordinates(ring[:, 1], ring[:, 0], np.zeros(len(ring)))
