"""A game from the waypoints of GPX 1.0 or 1.1."""

import math
from collections.abc import Iterator

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.limits import ROWS
from pacroute.files.text import decode_document
from pacroute.files.xml_nodes import Node, read_nodes
from pacroute.formats.gpx.elements import CREATOR, PREFIX, column_name
from pacroute.model.game import Game
from pacroute.records.features import AddLine, Feature, Vertex
from pacroute.records.flatten import TYPE_WORDS
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.maps import game_from_features, in_degrees
from pacroute.records.names import as_extra, meaning
from pacroute.records.pins import has_speed
from pacroute.settings.table import ReadOptions

_WANTED = frozenset({"wpt", "rtept", "rte", "trk"})
# A recorded track's points, those that Garmin puts between a route's, and its display switch.
_SKIPPED = frozenset({"trkpt", "rpt", "DisplayMode"})
_TABLE_PREFIXES = (PREFIX, "ogr")
_OUR_MARK = f'creator="{CREATOR}"'
_GARMIN_TYPE = "user"  # BaseCamp gives it to every waypoint


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a file's waypoints."""
    text = decode_document(data, file, options.encoding)
    features = _features(text, file)
    if "type" not in options.columns:
        _keep_free_types_as_extra(features)
    is_ours = _OUR_MARK in text
    return game_from_features(features, file, in_degrees(options, file), may_be_empty=is_ours)


def read_lines(data: bytes, file: str, add: AddLine) -> None:
    """Add every route, and every segment of a track."""
    segments: list[list[tuple[float, float]]] = [[]]
    wanted = {"trkpt", "rtept", "trkseg", "trk", "rte"}
    for count, node in enumerate(read_nodes(decode_document(data, file, None), ("gpx",), wanted)):
        ROWS.check(count, node.line)
        if node.tag.endswith("pt"):
            segments[-1].append((_degrees(node, "lon"), _degrees(node, "lat")))
        elif node.tag == "trkseg":
            segments.append([])
        else:
            for segment in segments:
                add(segment, {field.tag: field.text for field in node.descendants()}, node.line)
            segments = [[]]


def _keep_free_types_as_extra(features: list[Feature]) -> None:
    """GPX's type is any text. Among such as Summit, a Vehicle or a Ghost is just one more."""
    typed = [feature for feature in features if "type" in feature.cells]
    words = {feature.cells["type"].lower() for feature in typed}
    free = {word for word in words if kind_of(word) in (Kind.UNKNOWN, Kind.BOX)}
    ours = () if words.isdisjoint((TYPE_WORDS["P"], TYPE_WORDS["F"])) else TYPE_WORDS.values()
    for feature in typed if free else ():
        word = feature.cells["type"].lower()
        if word in free or not (word in ours or has_speed(feature.cells)):
            feature.cells[as_extra("type")] = feature.cells.pop("type")


def _features(text: str, file: str) -> list[Feature]:
    """The waypoints or, in a file that has none, the points of the routes."""
    found: dict[str, list[Feature]] = {tag: [] for tag in _WANTED}
    for count, node in enumerate(read_nodes(text, ("gpx",), _WANTED, _SKIPPED)):
        ROWS.check(count, node.line)
        found[node.tag].append(
            _route_or_track(node) if node.tag in ("rte", "trk") else _place(node)
        )
    lines = found["rte"] + found["trk"]
    if found["wpt"] or not found["rtept"] or any(line.is_plan for line in lines):
        return found["wpt"] + lines
    message = "There are no waypoints, so the routes' points are read instead, in no fixed order."
    warn("route-points", f"{message} Save them as waypoints.", file, found["rtept"][0].line)
    return found["rtept"] + found["trk"]


def _route_or_track(node: Node) -> Feature:
    return Feature(
        line=node.line,
        unused=["route" if node.tag == "rte" else "track"],
        is_plan=bool(node.parent and node.parent.attributes.get("creator") == CREATOR),
    )


def _place(node: Node) -> Feature:
    names = [each.text for each in node.find_all("name") if each.prefix not in _TABLE_PREFIXES]
    feature = Feature(line=node.line, name=names[-1] if names else "")
    feature.add_point(Vertex(_degrees(node, "lon"), _degrees(node, "lat")))
    feature.add_cells(_cells(node))
    return feature


def _cells(place: Node) -> Iterator[tuple[str, str]]:
    for child in place.children:
        if child.prefix in _TABLE_PREFIXES:  # GPSBabel lifts these out of `extensions`
            yield column_name(child.tag), child.text
        elif child.tag == "type":
            yield "type", "" if child.text == _GARMIN_TYPE else child.text
        elif child.tag == "link":
            yield "link", child.attributes.get("href", "")
        elif child.tag == "extensions":
            yield from _extensions(child)
        elif child.tag != "name":
            yield from _as_extra(child)


def _extensions(extensions: Node) -> Iterator[tuple[str, str]]:
    """pacroute and GDAL put a table's cells right here. What lies deeper is a device's own."""
    for node in extensions.children:
        if node.children:
            yield from _as_extra(node)
        else:
            yield column_name(node.tag), node.text


def _as_extra(node: Node) -> Iterator[tuple[str, str]]:
    """A receiver's `speed` or a geocache's `type` says nothing about the game."""
    for leaf in _leaves(node):
        yield as_extra(leaf.tag) if meaning(leaf.tag) else leaf.tag, leaf.text


def _leaves(node: Node) -> Iterator[Node]:
    return (part for part in (node, *node.descendants()) if not part.children)


def _degrees(node: Node, name: str) -> float:
    """NaN if it is not given."""
    text = node.attributes.get(name, "")
    if text.strip().lower() in ("", "nan"):
        return math.nan
    try:
        degrees = float(text.replace(",", "."))
    except ValueError:
        degrees = math.nan
    if not math.isfinite(degrees):
        message = f"The {name} {quoted(text)} is not a number. Give degrees, such as 48.5."
        raise PacrouteError("not-a-number", message, line=node.line, column=name)
    return degrees
