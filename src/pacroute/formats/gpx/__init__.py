"""A game from the waypoints of GPX 1.0 or 1.1."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, repeat

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.limits import ROWS
from pacroute.files.text import decode_document
from pacroute.files.xml_nodes import Nodes, read_nodes
from pacroute.formats.gpx.elements import CREATOR, PREFIX, column_name
from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import mapped
from pacroute.model.game import Game
from pacroute.records.entries import Entries
from pacroute.records.features import AddLine, Features, Shapes, points_of
from pacroute.records.flatten import TYPE_WORDS
from pacroute.records.kinds import Kind, kind_of
from pacroute.records.maps import game_from_features, in_degrees
from pacroute.records.names import as_extra, meaning
from pacroute.records.pins import speed_keys
from pacroute.settings.table import ReadOptions

_WANTED = frozenset({"wpt", "rtept", "rte", "trk"})
# A recorded track's points, those that Garmin puts between a route's, and its display switch.
_SKIPPED = frozenset({"trkpt", "rpt", "DisplayMode"})
_LINES = {"rte": "route", "trk": "track"}
_AXES = ("lon", "lat")
_TABLE_PREFIXES = (PREFIX, "ogr")
_OUR_MARK = f'creator="{CREATOR}"'
_GARMIN_TYPE = "user"  # BaseCamp gives it to every waypoint


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """The game in a file's waypoints."""
    text = decode_document(data, file, options.encoding)
    features = _features(text, file)
    if "type" not in options.columns:
        features.cells = _with_free_types_as_extra(features.cells)
    is_ours = _OUR_MARK in text
    return game_from_features([features], file, in_degrees(options, file), may_be_empty=is_ours)


def read_lines(data: bytes, file: str, add: AddLine) -> None:
    """Add every route, and every segment of a track."""
    segments: list[list[tuple[float, float]]] = [[]]
    wanted = {"trkpt", "rtept", "trkseg", "trk", "rte"}
    for nodes in _counted(read_nodes(decode_document(data, file, None), ("gpx",), wanted)):
        is_point = nodes.are("trkpt", "rtept")
        points = zip(*_positions(nodes[is_point]).tolist(), strict=True)
        lines, start = nodes[~is_point], 0
        for row, node in zip(lines.rows.tolist(), lines, strict=True):
            segments[-1] += islice(points, row - start)
            start = row + 1
            if node.tag == "trkseg":
                segments.append([])
                continue
            for segment in segments:
                add(segment, {field.tag: field.text for field in node.descendants()}, node.line)
            segments = [[]]
        segments[-1] += points


def _counted(parts: Iterable[Nodes]) -> Iterator[Nodes]:
    count = 0
    for nodes in parts:
        for line in nodes.lines[ROWS.most + 1 - count :][:1].tolist():
            raise ROWS.error(line)
        count += len(nodes)
        yield nodes


def _with_free_types_as_extra(cells: Entries) -> Entries:
    """GPX's type is any text. Among such as Summit, a Vehicle or a Ghost is just one more."""
    typed = np.flatnonzero(cells.have_key("type"))
    words = mapped(str.lower, cells.values[typed])
    distinct = set(words.tolist())
    if not (free := {word for word in distinct if kind_of(word) in (Kind.UNKNOWN, Kind.BOX)}):
        return cells
    ours = () if distinct.isdisjoint((TYPE_WORDS["P"], TYPE_WORDS["F"])) else TYPE_WORDS.values()
    has_speed = np.isin(cells.rows[typed], cells.rows[cells.have_key(*speed_keys(cells.keys))])
    is_free, is_ours = (mapped(own.__contains__, words).astype(bool) for own in (free, set(ours)))
    is_moved = np.zeros(len(cells.rows), bool)
    is_moved[typed] = is_free | ~(is_ours | has_speed)
    moved = cells.renamed(is_moved, [as_extra("type")] * len(cells.keys))
    return moved.where(np.lexsort((is_moved, cells.rows)))  # last in their rows


def _features(text: str, file: str) -> Features:
    """The waypoints or, in a file that has none, the points of the routes."""
    found: dict[str, list[Features]] = {tag: [] for tag in _WANTED}
    for nodes in _counted(read_nodes(text, ("gpx",), _WANTED, _SKIPPED)):
        for tag in dict.fromkeys(nodes.tags().tolist()):
            own = nodes[nodes.are(tag)].numbered()
            found[tag].append(_lines(own, _LINES[tag]) if tag in _LINES else _places(own))
    lines = found["rte"] + found["trk"]
    if found["wpt"] or not found["rtept"] or any(each.shows_plan.any() for each in lines):
        return Features.joined(found["wpt"] + lines)
    message = "There are no waypoints, so the routes' points are read instead, in no fixed order."
    first_line = int(found["rtept"][0].lines[0])
    warn("route-points", f"{message} Save them as waypoints.", file, first_line)
    return Features.joined(found["rtept"] + found["trk"])


def _lines(nodes: Nodes, kind: str) -> Features:
    features = Features(
        nodes.lines, shapes=Shapes(unused={row: [kind] for row in range(len(nodes))})
    )
    features.shows_plan[:] = nodes.parents().attributes("creator")[0] == CREATOR
    return features


def _places(nodes: Nodes) -> Features:
    children = nodes.children()
    features = Features(
        nodes.lines, _cells(children), points=points_of(nodes.rows, *_positions(nodes), 0, False)
    )
    names = children[children.are("name") & ~children.have_prefix(*_TABLE_PREFIXES)][::-1]
    rows, lasts = np.unique(names.rows, return_index=True)
    features.names[:] = ""
    features.names[rows] = names[lasts].texts()
    return features


def _cells(children: Nodes) -> Entries:
    """pacroute and GDAL put a table's cells right in `extensions`, and GPSBabel lifts them out.

    All else is a device's own: its `speed` or a geocache's `type` says nothing about the game.
    """
    is_lifted = children.have_prefix(*_TABLE_PREFIXES)
    own = children[~is_lifted]
    types, links, extensions = (
        own[own.are("type")],
        own[own.are("link")],
        own[own.are("extensions")].children(),
    )
    is_deep = extensions.have_children()
    table = children[is_lifted] | extensions[~is_deep]
    others = own[~own.are("type", "link", "extensions", "name")] | extensions[is_deep]
    others = others.opened(Nodes.have_children)
    words, [addresses] = types.texts(), links.attributes("href")
    cells = Entries.joined(
        [
            Entries.of(table.rows, table.tags(column_name).tolist(), table.texts()),
            Entries.of(
                types.rows, ["type"] * len(types), np.where(words == _GARMIN_TYPE, "", words)
            ),
            Entries.of(links.rows, ["link"] * len(links), addresses),
            Entries.of(others.rows, others.tags(_extra_key).tolist(), others.texts()),
        ]
    )
    return cells.where(np.concatenate([table.at, types.at, links.at, others.at]).argsort()).merged()


def _extra_key(tag: str) -> str:
    return as_extra(tag) if meaning(tag) else tag


def _positions(nodes: Nodes) -> Floats:
    """A row of longitudes and one of latitudes, with NaN where one is not given."""
    texts = nodes.attributes(*_AXES)
    with suppress(ValueError):
        if np.isfinite(degrees := texts.astype(float)).all():
            return degrees
    closer = zip(texts.T.tolist(), nodes.lines.tolist(), strict=True)
    return np.transpose([list(map(_degrees, pair, _AXES, repeat(line))) for pair, line in closer])


def _degrees(text: str | None, name: str, line: int) -> float:
    if not text or text.strip().lower() in ("", "nan"):
        return math.nan
    try:
        degrees = float(text.replace(",", "."))
    except ValueError:
        degrees = math.nan
    if not math.isfinite(degrees):
        message = f"The {name} {quoted(text)} is not a number. Give degrees, such as 48.5."
        raise PacrouteError("not-a-number", message, line=line, column=name)
    return degrees
