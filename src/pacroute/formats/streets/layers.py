"""The lines of a GeoJSON, KML, KMZ or GPX file. Whatever else it holds is passed over."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pacroute.errors import PacrouteError
from pacroute.files.json_objects import JsonScanner
from pacroute.files.limits import NESTING
from pacroute.files.text import decode_document
from pacroute.files.xml_nodes import Node, read_nodes
from pacroute.formats import geojson, gpx
from pacroute.formats.kml import coordinates, placemarks, unpacking
from pacroute.formats.streets.lines import VERTICES, Lines

_Points = list[tuple[float, float]]


def add_geojson(lines: Lines, data: bytes, file: str) -> str | None:
    """Add every LineString, and return the coordinate system if it is a foreign one."""
    systems: set[str | None] = set()
    for line, item in JsonScanner(decode_document(data, file, None)).objects():
        try:
            if not isinstance(item, dict) or not isinstance(item.get("type"), str):
                raise geojson._not_geojson("An object here has no type, such as Feature.")
            systems |= geojson._named_systems(item)
            cells = item.get("properties")
            for positions in _line_strings(item.get("geometry", item), depth=1):
                direction = lines.direction(cells if isinstance(cells, dict) else {}, line)
                lines.add(_points(geojson._listed(positions)), direction, line)
        except PacrouteError as error:
            raise error.at(line=line) from None
    if len(systems) > 1:
        raise PacrouteError("bad-crs", "This file mixes coordinate systems. Export it in one.")
    return geojson._checked_system(next(iter(systems), None))


def _line_strings(geometry: Any, depth: int) -> Iterator[Any]:
    NESTING.check(depth)
    match geometry:
        case {"type": "LineString", "coordinates": positions}:
            yield positions or []
        case {"type": "MultiLineString", "coordinates": parts}:
            yield from geojson._listed(parts or [])
        case {"type": "GeometryCollection", "geometries": parts}:
            for part in geojson._listed(parts):
                yield from _line_strings(part, depth + 1)


def _points(positions: list[Any]) -> _Points:
    """Plain pairs, which nearly all are, need no looking at."""
    with suppress(TypeError, ValueError):
        if all(type(x) is type(y) is float for x, y in positions):
            return positions
    return [geojson._vertex(position)[:2] for position in positions]


def add_kml(lines: Lines, data: bytes, file: str) -> None:
    """Add every path and every recorded track, from all documents of a KMZ."""
    if data.startswith(b"PK"):
        kmz = unpacking._Kmz(data, file, None)
        texts = map(kmz.text, list(kmz.unread))
    else:
        texts = map(str, [decode_document(data, file, None)])
    for text in texts:
        for placemark in read_nodes(text, placemarks._ROOTS, {"Placemark"}, ("when", "angles")):
            for node in placemark.descendants():
                if node.tag in ("LineString", "Track"):
                    direction = lines.direction(dict(placemarks._fields(placemark)), node.line)
                    lines.add(_kml_points(node), direction, node.line)


def _kml_points(node: Node) -> _Points:
    texts = [",".join(each.text.split()) for each in node.find_all("coord") if each.text]
    return [coordinates._vertex(text, node.line)[:2] for text in texts or coordinates._tuples(node)]


def add_gpx(lines: Lines, data: bytes, file: str) -> None:
    """Add every route, and every segment of a track."""
    segments: list[_Points] = []
    points: _Points = []
    wanted = {"trkpt", "rtept", "trkseg", "trk", "rte"}
    for count, node in enumerate(read_nodes(decode_document(data, file, None), ("gpx",), wanted)):
        VERTICES.check(count, node.line)
        if node.tag.endswith("pt"):
            points.append((gpx._degrees(node, "lon"), gpx._degrees(node, "lat")))
            continue
        segments, points = [*segments, points], []
        if node.tag != "trkseg":
            direction = lines.direction({n.tag: n.text for n in node.descendants()}, node.line)
            for segment in segments:
                lines.add(segment, direction, node.line)
            segments = []
