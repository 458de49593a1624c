"""From GeoJSON (RFC 7946) to a game, its zones or its streets."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pyproj.crs import is_wkt

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.files.json_objects import JsonScanner
from pacroute.files.limits import CORNERS, NESTING, ROWS
from pacroute.files.text import decode_document
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone
from pacroute.records.features import AddLine, Feature, Rings, Vertex
from pacroute.records.literals import Literals
from pacroute.records.long_edges import settle_long_edges
from pacroute.records.maps import game_from_features, zones_from_features
from pacroute.records.projection import Projection
from pacroute.settings.table import ReadOptions

_PLAN_PROPERTIES = frozenset({"kind", "pacman_id"})

_WGS84_ENDINGS = ("CRS84", "CRS84H", ":4326", "/4326", ":4979")
# Only WKT or a registered code is passed on: PROJ would match any other word to some system's name.
_CODE = re.compile(r"\b(EPSG|ESRI|OGC)[:/](?:[0-9.]*[:/])?([0-9]+|CRS[0-9]+)\b")


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a text. `--crs` outranks the system that the text names."""
    literals = Literals()
    features, crs = _features(data, file, options.encoding, literals)
    options = replace(options, crs=options.crs or _checked_system(crs))
    if _is_in_degrees(options.crs) and not (options.swap_lat_lon or options.ignore_polygons):
        settle_long_edges(features, file)
    game = game_from_features(features, file, options, may_be_empty=True)
    return game.with_source(replace(game.source, literal_columns=literals.columns()))


def read_zones(data: bytes, file: str) -> list[Zone]:
    """The polygons in a text."""
    features, crs = _features(data, file, None, Literals())
    if _is_in_degrees(crs := _checked_system(crs)):
        settle_long_edges(features, file)
    return zones_from_features(features, file, crs)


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
    data: bytes, file: str, encoding: str | None, literals: Literals
) -> tuple[list[Feature], str | None]:
    """The features, and the name of their coordinate system if the file gives a foreign one."""
    features: list[Feature] = []
    systems: set[str | None] = set()
    corners = 0
    for line, item in JsonScanner(decode_document(data, file, encoding)).objects():
        try:
            systems |= _named_systems(_typed(item))
            if item["type"] != "FeatureCollection":
                CORNERS.check(corners := corners + _count_corners(item.get("geometry", item)))
                features.append(_feature_of(item, line, literals))
            elif item.get("features") != []:
                raise _not_geojson("This FeatureCollection has no list of features of its own.")
            ROWS.check(len(features))
        except PacrouteError as error:
            raise error.at(line=line) from None
    return features, _only_system(systems)


def _typed(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict) or not isinstance(item.get("type"), str):
        raise _not_geojson("An object here has no type, such as Feature.")
    return item


def _only_system(systems: set[str | None]) -> str | None:
    if len(systems) > 1:
        raise PacrouteError("bad-crs", "This file mixes coordinate systems. Export it in one.")
    return next(iter(systems), None)


def _count_corners(geometry: Any) -> int:
    """Counting is far quicker than making them."""
    match geometry:
        case {"type": "Polygon", "coordinates": list(rings)}:
            return sum(len(ring) for ring in rings if isinstance(ring, list))
        case {"type": "MultiPolygon", "coordinates": list(parts)}:
            return sum(_count_corners({"type": "Polygon", "coordinates": each}) for each in parts)
    return 0


def _feature_of(item: dict[str, Any], line: int, literals: Literals) -> Feature:
    if item["type"] != "Feature":
        item = {"geometry": item}
    properties = item.get("properties") or {}
    if not isinstance(properties, dict):
        raise _not_geojson(f"The properties {quoted(properties)} are no object.")
    literals.add(properties)
    feature = Feature(
        line=line,
        file_id=str(_cell(item.get("id"))),
        cells={name: _cell(value) for name, value in properties.items()},
        is_plan=properties.keys() >= _PLAN_PROPERTIES and properties["kind"] in ("route", "start"),
    )
    if item.get("geometry") is not None:
        _add_geometry(feature, item["geometry"], depth=1)
    if properties.get("altitudeMode") == "relativeToGround":  # GDAL, coming from KML
        feature.points = [point._replace(is_above_ground=True) for point in feature.points]
    if "google_maps_url" in properties:
        _mend_saved_place(feature, properties.get("location"))
    return feature


def _mend_saved_place(feature: Feature, location: Any) -> None:
    """Google Maps' export nests a place's name, and puts one with no coordinates at 0, 0."""
    if isinstance(location, dict) and isinstance(name := location.get("name"), str):
        feature.name = name.strip()
    if feature.points == [_vertex([0, 0])]:
        feature.points = []
        feature.unused.append("unlocated place")


def _cell(value: Any) -> str | float:
    """A fraction stays a number. Other values become their JSON text, with every digit."""
    if isinstance(value, str):
        return value.strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return value if isinstance(value, float) else _as_json(value)


def _check_nesting(value: Any, depth: int) -> None:
    if isinstance(value, list | dict):
        NESTING.check(depth)
        for part in value.values() if isinstance(value, dict) else value:
            _check_nesting(part, depth + 1)


def _add_geometry(feature: Feature, geometry: Any, depth: int) -> None:
    NESTING.check(depth)
    match geometry:
        case {
            "type": "Point" | "MultiPoint" | "Polygon" | "MultiPolygon",
            "coordinates": [] | None,
        }:
            pass  # an empty geometry, which the standard lets stand for none
        case {"type": "Point", "coordinates": position}:
            feature.add_point(_point(position))
        case {"type": "MultiPoint", "coordinates": positions}:
            ROWS.check(len(_listed(positions)))
            for position in positions:
                feature.add_point(_point(position))
        case {"type": "Polygon", "coordinates": rings}:
            feature.polygons += filter(any, [_rings(rings)])
        case {"type": "MultiPolygon", "coordinates": polygons}:
            feature.polygons += filter(any, map(_rings, _listed(polygons)))
        case {"type": "LineString" | "MultiLineString"}:
            feature.unused.append("line")
        case {"type": "GeometryCollection", "geometries": parts}:
            for part in _listed(parts):
                _add_geometry(feature, part, depth + 1)
        case _:
            raise _not_geojson(f"{quoted(_as_json(geometry))} is no feature and no geometry.")


def _rings(rings: Any) -> Rings:
    return [[_vertex(position) for position in _listed(ring)] for ring in _listed(rings)]


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        message = f"{quoted(_as_json(value))} stands where a list belongs. Check the brackets."
        raise PacrouteError("bad-geometry", message)
    return value


def _point(position: Any) -> Vertex:
    """With NaN for a coordinate that it lacks, as where a table's cell was empty."""
    match position:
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
        message = f"{quoted(_as_json(position))} is no position. Give [longitude, latitude]."
        raise PacrouteError("bad-geometry", message)
    return Vertex(numbers[0], numbers[1], sum(numbers[2:]))


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _as_json(value: Any) -> str:
    _check_nesting(value, depth=1)
    return json.dumps(value, ensure_ascii=False)


def _not_geojson(fault: str) -> PacrouteError:
    return PacrouteError("bad-geojson", f"{fault} Give GeoJSON, as QGIS or geojson.io saves it.")


def _named_systems(item: dict[str, Any]) -> set[str | None]:
    """The systems that an object and its geometry name. None stands for WGS84.

    The member `crs` left the standard in 2016, but QGIS and PostGIS still write it.
    """
    systems: set[str | None] = set()
    for holder in (item, item.get("geometry")):
        match holder:
            case {"crs": {"properties": {"name": str(name)}} | str(name)}:
                systems.add(None if name.upper().endswith(_WGS84_ENDINGS) else name)
            case {"crs": {"type": "EPSG", "properties": {"code": code}}}:
                systems.add(f"EPSG:{code}")
            case {"crs": crs} if crs:
                message = f"The crs {quoted(crs)} has no name. Export the file in EPSG:4326."
                raise PacrouteError("bad-crs", message)
    return systems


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
