"""The features of a GPX file."""

import math
from collections.abc import Iterator

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.formats.features.decoding import decode
from pacroute.formats.features.feature import Feature, Vertex
from pacroute.formats.features.reading import game_from_features, in_degrees
from pacroute.formats.gpx.elements import CREATOR
from pacroute.formats.gpx.extension_names import PREFIX, column_name
from pacroute.formats.limits import ROWS
from pacroute.formats.read_options import ReadOptions
from pacroute.formats.xml_reading import Node, read_nodes
from pacroute.model.game import Game
from pacroute.model.records.names import as_extra, meaning

_WANTED = frozenset({"wpt", "rtept", "rte", "trk"})
# A recorded track's points, those that Garmin puts between a route's, and its display switch.
_SKIPPED = frozenset({"trkpt", "rpt", "DisplayMode"})
_TABLE_PREFIXES = (PREFIX, "ogr")
_GARMIN_TYPE = "user"  # BaseCamp gives it to every waypoint


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a file's waypoints."""
    features = _features(decode(data, file, options.encoding), file)
    return game_from_features(features, file, in_degrees(options, file))


def _features(text: str, file: str) -> list[Feature]:
    """The waypoints or, in a file that has none, the points of the routes."""
    found: dict[str, list[Feature]] = {tag: [] for tag in _WANTED}
    for count, node in enumerate(read_nodes(text, ("gpx",), _WANTED, _SKIPPED)):
        ROWS.check(count, node.line)
        found[node.tag].append(_line(node) if node.tag in ("rte", "trk") else _place(node))
    lines = found["rte"] + found["trk"]
    if found["wpt"] or not found["rtept"] or any(line.is_plan for line in lines):
        return found["wpt"] + lines
    message = "There are no waypoints, so the routes' points are read instead, in no fixed order."
    warn("route-points", f"{message} Save them as waypoints.", file, found["rtept"][0].line)
    return found["rtept"] + found["trk"]


def _line(node: Node) -> Feature:
    return Feature(
        line=node.line,
        unused=("route" if node.tag == "rte" else "track",),
        is_plan=bool(node.parent and node.parent.attributes.get("creator") == CREATOR),
    )


def _place(node: Node) -> Feature:
    feature = Feature(line=node.line, name="")
    feature.points.append(Vertex(_degrees(node, "lon"), _degrees(node, "lat")))
    for child in node.children:
        if child.prefix in _TABLE_PREFIXES:  # GPSBabel lifts these out of `extensions`
            feature.add_cell(column_name(child.tag), child.text)
        elif child.tag == "name":
            feature.name = child.text
        elif child.tag == "type":
            feature.add_cell("type", "" if child.text == _GARMIN_TYPE else child.text)
        elif child.tag == "link":
            feature.add_cell("link", child.attributes.get("href", ""))
        elif child.tag == "extensions":
            _add_extensions(feature, child)
        else:
            _add_as_extra(feature, child)
    return feature


def _add_extensions(feature: Feature, extensions: Node) -> None:
    """pacroute and GDAL put a table's cells right here. What lies deeper is a device's own."""
    for node in extensions.children:
        if node.children:
            _add_as_extra(feature, node)
        else:
            feature.add_cell(column_name(node.tag), node.text)


def _add_as_extra(feature: Feature, node: Node) -> None:
    """A receiver's `speed` or a geocache's `type` says nothing about the game."""
    for leaf in _leaves(node):
        feature.add_cell(as_extra(leaf.tag) if meaning(leaf.tag) else leaf.tag, leaf.text)


def _leaves(node: Node) -> Iterator[Node]:
    return (part for part in (node, *node.descendants()) if not part.children)


def _degrees(node: Node, name: str) -> float:
    text = node.attributes.get(name, "")
    try:
        degrees = float(text.replace(",", "."))
    except ValueError:
        degrees = math.nan
    if not math.isfinite(degrees):
        message = f"The {name} {quoted(text)} is not a number. Give degrees, such as 48.5."
        raise PacrouteError("not-a-number", message, line=node.line, column=name)
    return degrees
