"""What the two layouts of a plan share: the document, the lines, the pins and the obstacles."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import ClassVar, TypeVar

import numpy as np

from pacroute.formats.kml import looks
from pacroute.formats.kml.adapter import Cells, Coordinate, KmlWriter, stamp_placemarks, xml_of
from pacroute.formats.kml.balloons import Facts, balloons, summary_balloon
from pacroute.formats.kml.facts import Data, PlanFacts, RouteStop, visits
from pacroute.formats.kml.icons import IconAddress
from pacroute.geometry.geodesic import Floats
from pacroute.model.colors import FRUIT_COLOR
from pacroute.model.plan import DEGREE_DECIMALS, METRE_DECIMALS, Plan, clock_of, rounded
from pacroute.model.route import Event, Route
from pacroute.model.scenery import BOUNDS, Scenery
from pacroute.model.tracks import (
    dense_track,
    polygon_rings,
    split_at_date_line,
)
from pacroute.records.briefing import PinNames, left_out_reasons, leftover_codes, map_link, title_of
from pacroute.records.trips import Stretch
from pacroute.settings.table import WriteOptions

_PINS_AT_ONCE = 2000  # bounds the memory that their columns take
_BOUNDS_WIDTH_PX = 2

_Item = TypeVar("_Item")


class Layout(ABC):
    """Writes one plan. The reader knows a plan by the style ids `pacman-N` and `line-N`."""

    line_width_px: ClassVar[float]
    has_map_links: ClassVar[bool]

    def __init__(
        self, plan: Plan, kml: KmlWriter, options: WriteOptions, icon_address: IconAddress
    ) -> None:
        self.plan, self.kml, self.options, self.icon_address = plan, kml, options, icon_address
        self.clock = clock_of(plan)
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
        self.route_balloons = balloons(self.pacman_titles, self.pacmans_told.facts)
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
    def stamp_stops(self, some: Sequence[RouteStop], data: Data) -> Iterator[str]:
        """The pins of these stops."""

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

    def route_lines(self) -> Iterator[str]:
        """An untimed line for each stretch."""
        lines = [
            [coordinates(part.lat, part.lon, part.alt) for part in split_at_date_line(track)]
            for track in self.tracks
        ]
        return stamp_placemarks(
            [f"Route of {each.name}" for each in self.stretches],
            [xml_of(self.kml.lines(parts, self.altitude_mode)) for parts in lines],
            style_ids=self.style_ids("line"),
            balloons_html=self.route_balloons,
            data=self.route_data("route"),
        )

    def style_ids(self, stem: str) -> Cells:
        """One for each stretch."""
        return [f"{stem}-{each.route_index}" for each in self.stretches]

    def route_data(self, kind: str, with_totals: bool = True) -> Data:
        """The data of one placemark for each stretch."""
        totals = self.route_totals if with_totals else {}
        return {"kind": [kind] * len(self.stretches), **totals, **self.pacmans_told.data}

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
            balloons_html=balloons(names, told.facts, links),
            data={"kind": ["end"], **told.data},
        )

    def stop_pins(self) -> Iterator[str]:
        """Those of all routes in turn. They are made together, as a route may have only a few."""
        for some in _batches(() if self.options.no_fruit else visits(self.plan)):
            data = {"kind": ["fruit"] * len(some), **self._facts.of_stops(some)}
            yield from self.stamp_stops(some, data)

    def stop_names(self, some: Sequence[RouteStop]) -> Cells:
        """The names of their placemarks."""
        return [self.names.of_stop(v.stop.number, v.stop.fruit_index) for v in some]

    def eater_names(self, some: Sequence[RouteStop]) -> Cells:
        """Who makes each of these stops."""
        return [self.plan.routes[visit.route_index].pacman.shown_name for visit in some]

    def trip_numbers(self, some: Sequence[RouteStop]) -> Cells:
        """`2 of 5` for each of these stops, if its Pacman makes several."""
        counts = (len(self.plan.routes[visit.route_index].trips) for visit in some)
        return [f"{v.stop.trip} of {n}" if n > 1 else "" for v, n in zip(some, counts, strict=True)]

    def skipped_pins(self) -> Iterator[str]:
        """Those of the fruits that nobody eats."""
        reasons, codes = left_out_reasons(self.plan), leftover_codes(self.plan)
        for indices in _batches(self.skipped):
            count = len(indices)
            why = {"reason": [codes[at] for at in indices]} if codes else {}
            yield from self.fruit_pins(
                indices,
                self.names.plain[indices].tolist(),
                style_ids=["skipped"] * count,
                data={"kind": ["skipped"] * count, **why},
                facts=[("Left out", [reasons[at] for at in indices])],
            )

    def fruit_pins(
        self,
        indices: list[int],
        names: Cells,
        *,
        style_ids: Cells,
        data: Data,
        facts: Facts,
        titles: Cells | None = None,
        visible: tuple[Cells, Cells] | None = None,
    ) -> Iterator[str]:
        """Pins with these data and facts, and then the fruits' own."""
        fruits, own = self.plan.game.fruits, self._facts.of_fruits(indices)
        lat, lon, alt = fruits.lat[indices], fruits.lon[indices], fruits.alt[indices]
        titles = titles or [f"Fruit {name}" for name in self._shown_names[indices].tolist()]
        links = list(map(map_link, lat.tolist(), lon.tolist())) if self.has_map_links else None
        return stamp_placemarks(
            names,
            self.kml.points(coordinates(lat, lon, alt), self.altitude_mode),
            style_ids=style_ids,
            balloons_html=balloons(titles, facts + own.facts, links),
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


def coordinates(lat: Floats, lon: Floats, alt: Floats) -> Sequence[Coordinate]:
    """Places as they are written."""
    return list(
        zip(
            _texts(lon, DEGREE_DECIMALS),
            _texts(lat, DEGREE_DECIMALS),
            _texts(alt, METRE_DECIMALS) if alt.any() else ["0"] * len(alt),
            strict=True,
        )
    )


def _texts(values: Floats, decimals: int) -> list[str]:
    form = f"%.{decimals}f"
    return [(form % value).rstrip("0").rstrip(".") for value in rounded(values, decimals)]


def _on_ground(ring: Floats) -> Sequence[Coordinate]:
    return coordinates(ring[:, 1], ring[:, 0], np.zeros(len(ring)))


def _batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, _PINS_AT_ONCE)):
        yield batch
