"""Valid KML out of simplekml. All the workarounds for that library live here.

Each feature is written as soon as it is made, on a line of its own: simplekml's whole-document
output holds every feature in memory, and puts a container's styles out of schema order. Styles,
lines, and placemarks in bulk are stamped from templates that simplekml made, which is far quicker.
"""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

import simplekml
from simplekml.base import Kmlable
from simplekml.featgeom import Placemark

from pacroute.files.escaping import xml_safe, xml_text
from pacroute.files.stamping import Cells, Part, escaped, filled, stamped, tagged

Geometry = Any  # simplekml has no type annotations

_HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"{}>\n'
_GX_NAMESPACE = ' xmlns:gx="http://www.google.com/kml/ext/2.2"'
# simplekml numbers every element, and a number is no valid xs:ID. Escaped text holds no quotes.
_NUMERIC_ID = re.compile(r' id="\d+"')
_ANY_PLACE = ("LON", "LAT", "ALT")
_PLACEMARKS_A_WRITE = 50
_SIMPLEKML_GLOBALS = threading.Lock()


class Places(NamedTuple):
    """Coordinates, as they are to be written."""

    lon: Sequence[str]
    lat: Sequence[str]
    alt: Sequence[str]

    def joined(self, within: str, between: str) -> str:
        """All of them as one text."""
        return between.join(map(within.join, zip(*self, strict=True)))


class Style(NamedTuple):
    """The style `build(*values)`. That function may only place its values, none a user's text."""

    build: Callable[..., simplekml.Style]
    values: tuple[str | float, ...] = ()


def kml_color(color: str, opacity: float = 1.0) -> str:
    """From `#rrggbb` to KML's `aabbggrr`."""
    return f"{round(opacity * 255):02x}{color[5:7]}{color[3:5]}{color[1:3]}"


def _escaped(text: str) -> str:
    """The one place where text becomes XML. Parsers would change a bare tab or line end."""
    text = xml_text(xml_safe(text)).replace('"', "&quot;")
    return text.replace("\t", "&#9;").replace("\n", "&#10;")


class KmlWriter:
    """Writes features into the open container, and counts them and their vertices."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.features = self.vertices = 0

    @contextmanager
    def document(
        self,
        name: str,
        view: simplekml.LookAt | None = None,
        *,
        balloon_html: str | None = None,
        style_id: str | None = None,
        uses_gx: bool = True,
    ) -> Iterator[None]:
        """The whole file. Its styles must come before its features."""
        if view:
            _move_to_end(view, "range", "altitudeMode")
            view._kml.move_to_end("gx:TimeSpan_", last=False)
        self._stream.write(_HEADER.format(_GX_NAMESPACE if uses_gx else "").encode())
        with _text_parsing_off():
            description = balloon_html and _escaped(balloon_html)
            root = simplekml.Document(
                name=_escaped(name), open=1, description=description, lookat=view
            )
            root.styleurl = style_id and f"#{style_id}"
            with self._container(root):
                yield
        self._stream.write(b"</kml>\n")

    @contextmanager
    def folder(self, name: str) -> Iterator[None]:
        """The features written in the block go into this folder."""
        with self._container(simplekml.Folder(name=_escaped(name))):
            yield

    def style(self, style_id: str, style: Style) -> None:
        """Define a shared style."""
        template = _style_template(style.build, len(style.values))
        self._stream.write(template.format(*style.values, id=style_id).encode())

    def placemark(
        self,
        name: str,
        geometry: Geometry,
        *,
        style_id: str,
        balloon_html: str | None = None,
        data: Mapping[str, str] | None = None,
    ) -> None:
        """One feature."""
        cells = "".join(_data(*item) for item in (data or {}).items())
        self.features += 1
        self._write(_placemark(name, balloon_html, style_id, cells, geometry, None))

    def write_stamped(self, placemarks: Iterable[str]) -> None:
        """Features from `stamp_placemarks`."""
        coming = iter(placemarks)
        while some := list(islice(coming, _PLACEMARKS_A_WRITE)):
            self.features += len(some)
            self._stream.write("".join(some).encode())

    def points(self, places: Places, altitude_mode: Part) -> list[Part]:
        """A Point for each."""
        self.vertices += len(places.lon)
        return filled(_point_template(), *([part] for part in (*places, altitude_mode)))

    def lines(self, parts: Sequence[Places], altitude_mode: str) -> str:
        """A LineString, or several as one."""
        self.vertices += sum(len(part.lon) for part in parts)
        template = _lines_template(len(parts), altitude_mode)
        return template.format(*(part.joined(",", " ") for part in parts))

    def polygons(self, parts: Sequence[Sequence[Places]]) -> Geometry:
        """A Polygon on the ground, or several as one: each an outer ring, then its holes."""
        self.vertices += sum(len(ring.lon) for rings in parts for ring in rings)
        return _as_one([_polygon([list(zip(*r, strict=True)) for r in rings]) for rings in parts])

    def track(self, times: Sequence[str], places: Places, altitude_mode: str) -> str:
        """A gx:Track."""
        self.vertices += len(times)
        whens, coords = "</when>\n<when>".join(times), places.joined(" ", "</gx:coord>\n<gx:coord>")
        return _track_template(altitude_mode).format(whens, coords)

    @contextmanager
    def _container(self, container: simplekml.Container) -> Iterator[None]:
        closing = f"</{type(container).__name__}>"
        self.features += 1
        self._write(str(container).removesuffix(closing))
        yield
        self._write(closing)

    def _write(self, xml: str) -> None:
        self._stream.write(f"{_xml_of(xml)}\n".encode())


def _xml_of(element: Geometry) -> str:
    """A geometry, or any other element, as it is written."""
    return _NUMERIC_ID.sub("", str(element))


def stamp_placemarks(
    names: Sequence[str],
    geometry_xml: Iterable[Part],
    *,
    style_ids: Part,
    balloon_html: Iterable[Part],
    data: Mapping[str, Cells],
    visible: tuple[Part, Part] | None = None,
) -> list[str]:
    """What simplekml writes, for whole columns. `visible` holds the first and last time to show."""
    data_xml: list[Part] = []
    for name, cells in data.items():
        before, _, after = _data(name, "{}").rpartition("{}")
        data_xml += tagged(before, cells, after, _escaped)
    parts = filled(
        _placemark_template(is_timed=visible is not None),
        [escaped(names, _escaped)],
        [escaped(part, _escaped) for part in balloon_html],
        [style_ids],
        data_xml,
        geometry_xml,
        *([time] for time in visible or ()),
    )
    return stamped(parts, len(names))


@cache
def _placemark_template(is_timed: bool) -> str:
    visible = ("{5}", "{6}") if is_timed else None
    return _xml_of(_placemark("{0}", "{1}", "{2}", "{3}", "{4}", visible)) + "\n"


@cache
def _point_template() -> str:
    point = simplekml.Point(coords=[("{0}", "{1}", "{2}")], altitudemode="{3}")
    _move_to_end(point, "coordinates")
    return _xml_of(point)


@cache
def _lines_template(count: int, altitude_mode: str) -> str:
    line = partial(
        simplekml.LineString, coords=[_ANY_PLACE], tessellate=1, altitudemode=altitude_mode
    )
    return _xml_of(_as_one([line() for _ in range(count)])).replace(",".join(_ANY_PLACE), "{}")


@cache
def _track_template(altitude_mode: str) -> str:
    track = simplekml.GxTrack()
    track.newdata([_ANY_PLACE], ["{}"])
    # simplekml would put the altitude mode last; the schema wants it first.
    opening = f"<gx:Track><altitudeMode>{altitude_mode}</altitudeMode>"
    xml = _xml_of(str(track).replace("<gx:Track>", opening, 1)).replace(" ".join(_ANY_PLACE), "{}")
    return re.sub("(?=<when>|<gx:coord>)", "\n", xml)


@cache
def _style_template(build: Callable[..., simplekml.Style], value_count: int) -> str:
    style = build(*(f"{{{index}}}" for index in range(value_count)))
    style._id = "{id}"
    return _xml_of(style) + "\n"


def _placemark(
    name: str,
    balloon_html: str | None,
    style_id: str,
    data_xml: str,
    geometry: Geometry,
    visible: tuple[str, str] | None,
) -> str:
    placemark = Placemark(
        geometry,
        name=_escaped(name),
        description=balloon_html and _escaped(balloon_html),
        timespan=visible and simplekml.TimeSpan(*visible),
        extendeddata=data_xml or None,
    )
    placemark.styleurl = f"#{style_id}"
    return str(placemark)


def _data(name: str, value: str) -> str:
    """simplekml.Data escapes names wrongly and values not at all."""
    return f'<Data name="{_escaped(name)}"><value>{_escaped(value)}</value></Data>'


def _polygon(rings: Sequence[Sequence[tuple[str, ...]]]) -> simplekml.Polygon:
    polygon = simplekml.Polygon(outerboundaryis=rings[0], tessellate=1)
    # simplekml would put all holes into one innerBoundaryIs, which may hold only one.
    holes = (str(simplekml.LinearRing(ring)) for ring in rings[1:])
    polygon._kml["innerBoundaryIs"] = "</innerBoundaryIs><innerBoundaryIs>".join(holes) or None
    return polygon


def _as_one(geometries: Sequence[Geometry]) -> Geometry:
    return geometries[0] if len(geometries) == 1 else simplekml.MultiGeometry(geometries)


def _move_to_end(element: Kmlable, *children: str) -> None:
    for child in children:
        element._kml.move_to_end(child)


@contextmanager
def _text_parsing_off() -> Iterator[None]:
    """simplekml's escaping lets `<![CDATA[` through. The switch is global, hence the lock."""
    with _SIMPLEKML_GLOBALS:
        before = Kmlable._currentroot, Kmlable._compiling
        Kmlable._currentroot, Kmlable._compiling = simplekml.Kml(), True
        Kmlable._currentroot.parsetext(False)
        try:
            yield
        finally:
            Kmlable._currentroot, Kmlable._compiling = before
