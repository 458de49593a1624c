"""Valid KML out of simplekml. All the workarounds for that library live here.

Each feature is written as soon as it is made, on a line of its own: simplekml's whole-document
output holds every feature in memory, and puts a container's styles out of schema order.
"""

import html
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import simplekml
from simplekml.base import Kmlable
from simplekml.featgeom import Placemark

from pacroute.files.escaping import xml_safe

Coordinate = tuple[str, str, str]
"""Longitude, latitude and altitude, as they are to be written."""

Geometry = Any  # simplekml has no type annotations

_HEADER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">\n'
)
# simplekml numbers every element, and a number is no valid xs:ID. Escaped text holds no quotes.
_NUMERIC_ID = re.compile(r' id="\d+"')
_SIMPLEKML_GLOBALS = threading.Lock()


def kml_color(color: str, opacity: float = 1.0) -> str:
    """From `#rrggbb` to KML's `aabbggrr`."""
    return f"{round(opacity * 255):02x}{color[5:7]}{color[3:5]}{color[1:3]}"


def _escaped(text: str) -> str:
    """The one place where text becomes XML. Parsers would change a bare tab or line end."""
    escaped = html.escape(xml_safe(text), quote=False).replace('"', "&quot;")
    return escaped.replace("\t", "&#9;").replace("\n", "&#10;").replace("\r", "&#13;")


class KmlWriter:
    """Writes features into the open container, and counts them and their vertices."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.features = self.vertices = 0

    @contextmanager
    def document(self, name: str, view: simplekml.LookAt | None = None) -> Iterator[None]:
        """The whole file. Its styles must come before its features."""
        if view:
            _move_to_end(view, "range", "altitudeMode")
            view._kml.move_to_end("gx:TimeSpan_", last=False)
        self._stream.write(_HEADER.encode())
        with _text_parsing_off():
            root = simplekml.Document(name=_escaped(name), open=1, lookat=view)
            with self._container(root):
                yield
        self._stream.write(b"</kml>\n")

    @contextmanager
    def folder(self, name: str) -> Iterator[None]:
        """The features written in the block go into this folder."""
        with self._container(simplekml.Folder(name=_escaped(name))):
            yield

    def style(self, style_id: str, style: simplekml.Style) -> None:
        """Define a shared style."""
        style._id = style_id
        self._write(str(style))

    def placemark(
        self,
        name: str,
        geometry: Geometry,
        *,
        style_id: str,
        balloon_html: str | None = None,
        visible: tuple[str, str] | None = None,
        data: Mapping[str, str] | None = None,
    ) -> None:
        """One feature. `visible` holds the first and last time at which it shows."""
        placemark = Placemark(
            geometry,
            name=_escaped(name),
            description=balloon_html and _escaped(balloon_html),
            timespan=visible and simplekml.TimeSpan(*visible),
            # simplekml.Data escapes names wrongly and values not at all.
            extendeddata="".join(_data(*item) for item in data.items()) if data else None,
        )
        placemark.styleurl = f"#{style_id}"
        self.features += 1
        self._write(str(placemark))

    def point(self, coordinate: Coordinate, altitude_mode: str) -> Geometry:
        """A Point."""
        self.vertices += 1
        point = simplekml.Point(coords=[coordinate], altitudemode=altitude_mode)
        _move_to_end(point, "coordinates")
        return point

    def lines(self, parts: Sequence[Sequence[Coordinate]], altitude_mode: str) -> Geometry:
        """A LineString, or several as one."""
        self.vertices += sum(map(len, parts))
        return _as_one(
            [
                simplekml.LineString(coords=p, tessellate=1, altitudemode=altitude_mode)
                for p in parts
            ]
        )

    def polygons(self, parts: Sequence[Sequence[Sequence[Coordinate]]]) -> Geometry:
        """A Polygon on the ground, or several as one: each an outer ring, then its holes."""
        self.vertices += sum(len(ring) for rings in parts for ring in rings)
        return _as_one([_polygon(rings) for rings in parts])

    def track(
        self, times: Sequence[str], coordinates: Sequence[Coordinate], altitude_mode: str
    ) -> Geometry:
        """A gx:Track."""
        self.vertices += len(coordinates)
        track = simplekml.GxTrack()
        track.newdata(list(coordinates), list(times))
        # simplekml would put the altitude mode last; the schema wants it first.
        opening = f"<gx:Track><altitudeMode>{altitude_mode}</altitudeMode>"
        return re.sub("(?=<when>|<gx:coord>)", "\n", str(track).replace("<gx:Track>", opening, 1))

    @contextmanager
    def _container(self, container: simplekml.Container) -> Iterator[None]:
        closing = f"</{type(container).__name__}>"
        self.features += 1
        self._write(str(container).removesuffix(closing))
        yield
        self._write(closing)

    def _write(self, xml: str) -> None:
        self._stream.write(f"{_NUMERIC_ID.sub('', xml)}\n".encode())


def _data(name: str, value: str) -> str:
    return f'<Data name="{_escaped(name)}"><value>{_escaped(value)}</value></Data>'


def _polygon(rings: Sequence[Sequence[Coordinate]]) -> simplekml.Polygon:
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
