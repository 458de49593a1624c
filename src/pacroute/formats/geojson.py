"""From GeoJSON (RFC 7946) to a game, its zones or its streets."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from pyproj.crs import is_wkt

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.files.json_objects import JsonScanner
from pacroute.files.limits import CORNERS, NESTING, ROWS
from pacroute.files.text import decode_document
from pacroute.model.arrays import objects
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.entries import Entries
from pacroute.records.features import AddLine, Features, Rings, Shapes, Vertex, without_idle_styling
from pacroute.records.literals import Literals, as_json
from pacroute.records.long_edges import settle_long_edges
from pacroute.records.maps import game_from_features, zones_from_features
from pacroute.records.projection import Projection
from pacroute.settings.table import ReadOptions

_FEATURES_AT_ONCE = 2000
_ABSENT = object()

_WGS84_ENDINGS = ("CRS84", "CRS84H", ":4326", "/4326", ":4979")
# Only WKT or a registered code is passed on: PROJ would match any other word to some system's name.
_CODE = re.compile(r"\b(EPSG|ESRI|OGC)[:/](?:[0-9.]*[:/])?([0-9]+|CRS[0-9]+)\b")


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a text. `--crs` outranks the system that the text names."""
    features, literal_columns, crs = _features(data, file, options.encoding)
    options = replace(options, crs=options.crs or _checked_system(crs))
    if _is_in_degrees(options.crs) and not (options.swap_lat_lon or options.ignore_polygons):
        settle_long_edges(features, file)
    game = game_from_features([features], file, options, may_be_empty=True)
    return game.with_source(replace(game.source, literal_columns=literal_columns))


def read_zones(data: bytes, file: str) -> list[Zone]:
    """The polygons in a text."""
    features, _, crs = _features(data, file, None)
    if _is_in_degrees(crs := _checked_system(crs)):
        settle_long_edges(features, file)
    return zones_from_features([features], file, crs)


def read_lines(data: bytes, file: str, add: AddLine) -> str | None:
    """Add every line, and return the coordinate system if it is a foreign one."""
    systems: set[str | None] = set()
    for line, item in JsonScanner(decode_document(data, file, None)).objects():
        try:
            systems |= _named_systems(_typed(item))
            cells = item["properties"] if isinstance(item.get("properties"), dict) else {}
            for positions in _line_strings(item.get("geometry", item), depth=1):
                add((_vertex(position)[:2] for position in _listed(positions)), cells, line)
        except PacrouteError as error:
            raise error.at(line=line) from None
    return _checked_system(_only_system(systems))


def _line_strings(geometry: Any, depth: int) -> Iterator[Any]:
    NESTING.check(depth)
    match geometry:
        case {"type": "LineString", "coordinates": positions}:
            yield positions or []
        case {"type": "MultiLineString", "coordinates": parts}:
            yield from _listed(parts or [])
        case {"type": "GeometryCollection", "geometries": parts}:
            for part in _listed(parts):
                yield from _line_strings(part, depth + 1)


def _is_in_degrees(crs: str | None) -> bool:
    return not crs or bool(Projection(crs).in_degrees)


def _features(
    data: bytes, file: str, encoding: str | None
) -> tuple[Features, dict[str, Set[str]], str | None]:
    """The features, their literal columns, and their coordinate system if it is a foreign one."""
    found, systems = _Collector(), set[str | None]()
    for number, (line, item) in enumerate(
        JsonScanner(decode_document(data, file, encoding)).objects(), 1
    ):
        try:
            systems |= _named_systems(_typed(item))
            if item["type"] != "FeatureCollection":
                found.add(item, line)
            elif item.get("features") != []:
                raise _not_geojson("This FeatureCollection has no list of features of its own.")
        except PacrouteError as error:
            raise error.at(line=line) from None
        if number % _FEATURES_AT_ONCE == 0:
            found.end_batch()
    return found.features(), found.literals.columns(), _only_system(systems)


class _Collector:
    """Takes each feature apart into columns, a batch at a time, so that its objects die young."""

    def __init__(self) -> None:
        self.literals = Literals()
        self._parts: list[Features] = []
        self._count = self._corners = 0
        self._begin_batch()

    def _begin_batch(self) -> None:
        self._lines: list[int] = []
        self._widths: list[int] = []
        self._code_of: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[int] = []
        self._values: list[Any] = []
        self._file_ids: dict[int, Any] = {}
        self._names: dict[int, str] = {}
        self._plan_rows: list[int] = []
        self._shapes = Shapes()

    def add(self, item: dict[str, Any], line: int) -> None:
        """A feature, or a bare geometry."""
        row = len(self._lines)
        if item["type"] != "Feature":
            item = {"geometry": item}
        properties = item.get("properties") or {}
        if not isinstance(properties, dict):
            raise _not_geojson(f"The properties {quoted(properties)} are no object.")
        self._lines.append(line)
        self._widths.append(len(properties))
        if "id" in item:
            self._file_ids[row] = item["id"]
        self._codes += map(self._code_of.__getitem__, properties)
        self._values += properties.values()
        if "pacman_id" in properties and properties.get("kind") in ("route", "start"):
            self._plan_rows.append(row)
        first_point = len(self._shapes.points)
        if (geometry := item.get("geometry")) is not None:
            is_above_ground = properties.get("altitudeMode") == "relativeToGround"  # GDAL, from KML
            self._add_geometry(row, geometry, is_above_ground, depth=1)
        if "google_maps_url" in properties:
            self._mend_saved_place(row, first_point, properties.get("location"))

    def features(self) -> Features:
        self.end_batch()
        return Features.joined(self._parts)

    def end_batch(self) -> None:
        for line in self._lines[ROWS.most - self._count :][:1]:
            raise ROWS.error(line)
        self._count += len(self._lines)
        owners = np.arange(len(self._lines)).repeat(self._widths)
        codes, values = np.fromiter(self._codes, np.intp), objects(self._values)
        own = Entries(owners, codes, values, [*self._code_of])
        cells = self.literals.cells(without_idle_styling(own), self._lines)
        features = Features(self._lines, cells, self._shapes)
        rows, ids = list(self._file_ids), objects(self._file_ids.values())
        file_ids = Literals().cells(Entries.of(rows, ["id"] * len(rows), ids), self._lines)
        features.file_ids[rows] = objects(map(str, file_ids.values.tolist()))
        features.names[list(self._names)] = objects(self._names.values())
        features.shows_plan[self._plan_rows] = True
        self._parts.append(features)
        self._begin_batch()

    def _mend_saved_place(self, row: int, first_point: int, location: Any) -> None:
        """Google Maps' export nests a place's name, and puts one with no coordinates at 0, 0."""
        if isinstance(location, dict) and isinstance(name := location.get("name"), str):
            self._names[row] = name.strip()
        if self._shapes.points[first_point:] == [(row, 0, 0, 0, False)]:
            self._shapes.points.pop()
            self._shapes.add_unused(row, "unlocated place")

    def _add_geometry(self, row: int, geometry: Any, is_above_ground: bool, depth: int) -> None:
        shapes, members = self._shapes, geometry if isinstance(geometry, dict) else {}
        kind, coordinates = members.get("type"), members.get("coordinates", _ABSENT)
        match kind:
            case "LineString" | "MultiLineString":
                shapes.add_unused(row, "line")
            case "Point" | "MultiPoint" | "Polygon" | "MultiPolygon" if coordinates in (None, []):
                pass  # an empty geometry, which the standard lets stand for none
            case "Point" if coordinates is not _ABSENT:
                x, y, height = _point(coordinates)
                shapes.points.append((row, x, y, height, is_above_ground))
            case "MultiPoint" if coordinates is not _ABSENT:
                ROWS.check(len(_listed(coordinates)))
                shapes.points += [(row, *_point(each), is_above_ground) for each in coordinates]
            case "Polygon" | "MultiPolygon" if coordinates is not _ABSENT:
                polygons = [coordinates] if kind == "Polygon" else _listed(coordinates)
                self._add_polygons(row, polygons)
            case "GeometryCollection" if "geometries" in members:
                for part in _listed(members["geometries"]):
                    NESTING.check(depth + 1)
                    self._add_geometry(row, part, is_above_ground, depth + 1)
            case _:
                raise _not_geojson(f"{quoted(as_json(geometry))} is no feature and no geometry.")

    def _add_polygons(self, row: int, polygons: list[Any]) -> None:
        """Their corners are counted first, which is far quicker than making them."""
        rings = (ring for each in polygons if isinstance(each, list) for ring in each)
        self._corners += sum(len(ring) for ring in rings if isinstance(ring, list))
        CORNERS.check(self._corners)
        self._shapes.add_polygons(row, filter(any, map(_rings, polygons)))


def _typed(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict) or not isinstance(item.get("type"), str):
        raise _not_geojson("An object here has no type, such as Feature.")
    return item


def _only_system(systems: set[str | None]) -> str | None:
    if len(systems) > 1:
        raise PacrouteError("bad-crs", "This file mixes coordinate systems. Export it in one.")
    return next(iter(systems), None)


def _rings(rings: Any) -> Rings:
    return [[_vertex(position) for position in _listed(ring)] for ring in _listed(rings)]


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        message = f"{quoted(as_json(value))} stands where a list belongs. Check the brackets."
        raise PacrouteError("bad-geometry", message)
    return value


def _point(position: Any) -> tuple[float, float, float]:
    """With NaN for a coordinate that it lacks, as where a table's cell was empty."""
    match position:
        case [x, y] if type(x) is type(y) is float and math.isfinite(x + y):
            return x, y, 0.0
        case [x, y, height] if type(x) is type(y) is type(height) is float and math.isfinite(
            x + y + height
        ):
            return x, y, height
        case []:
            return Vertex(math.nan, math.nan)
        case [x, y, *_] if _is_lacking(x) or _is_lacking(y):
            known = _vertex([0 if _is_lacking(part) else part for part in (x, y)])
            return Vertex(
                math.nan if _is_lacking(x) else known.x, math.nan if _is_lacking(y) else known.y
            )
    return _vertex(position)


def _is_lacking(number: Any) -> bool:
    return number is None or number == "" or number != number


def _vertex(position: Any) -> Vertex:
    """A fourth number is a measure or a time. Scripts often leave the numbers in quotes."""
    match position:
        case [float(x), float(y)] if math.isfinite(x + y):  # a coast has a million of these
            return Vertex(x, y)
    numbers = [_number(part) for part in position[:3]] if isinstance(position, list) else []
    if len(numbers) == 3 and position[2] is None:
        numbers.pop()
    if len(numbers) < 2 or not all(map(math.isfinite, numbers)):
        message = f"{quoted(as_json(position))} is no position. Give [longitude, latitude]."
        raise PacrouteError("bad-geometry", message)
    return Vertex(numbers[0], numbers[1], sum(numbers[2:]))


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _not_geojson(fault: str) -> PacrouteError:
    return PacrouteError("bad-geojson", f"{fault} Give GeoJSON, as QGIS or geojson.io saves it.")


def _named_systems(item: dict[str, Any]) -> set[str | None]:
    """The systems that an object and its geometry name. None stands for WGS84.

    The member `crs` left the standard in 2016, but QGIS and PostGIS still write it.
    """
    geometry = item.get("geometry")
    own, inner = item.get("crs"), geometry.get("crs") if isinstance(geometry, dict) else None
    if own is None and inner is None:
        return set()
    return {_system_name(crs) for crs in (own, inner) if crs or crs == ""}


def _system_name(crs: Any) -> str | None:
    match crs:
        case {"properties": {"name": str(name)}} | str(name):
            return None if name.upper().endswith(_WGS84_ENDINGS) else name
        case {"type": "EPSG", "properties": {"code": code}}:
            return f"EPSG:{code}"
    message = f"The crs {quoted(crs)} has no name. Export the file in EPSG:4326."
    raise PacrouteError("bad-crs", message)


def _checked_system(name: str | None) -> str | None:
    """A file's name for a system, as `--crs` would take it."""
    if name is None:
        return None
    found = _CODE.search(name.upper())
    if system := name if is_wkt(name) else found and f"{found[1]}:{found[2]}":
        with suppress(UsageError):
            Projection(system)
            return system
    message = f"The crs {quoted(name)} is unknown. Export the file in EPSG:4326."
    raise PacrouteError("bad-crs", message)
