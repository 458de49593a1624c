"""The features of a KML document."""

import re
from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby
from operator import itemgetter

import numpy as np

from pacroute.files.escaping import from_xml_safe
from pacroute.files.xml_nodes import Node, Nodes, read_nodes
from pacroute.formats.kml import coordinates
from pacroute.model.arrays import Bools, Objects, mapped, objects
from pacroute.records.entries import Entries
from pacroute.records.features import AddLine, Features, Points, Shapes, folder_kind
from pacroute.records.kinds import Kind

FollowLink = Callable[[str], Iterator[Features] | None]
"""Takes a NetworkLink's address, and gives the features there if they are at hand."""

_ROOTS = ("kml", "Document", "Folder", "Placemark")
_WANTED = frozenset({"Placemark", "NetworkLink"})
# Looks, animations, and the points of recorded tracks, which can run into millions.
_SKIPPED = frozenset(
    {
        "Style",
        "StyleMap",
        "CascadingStyle",
        "Tour",
        "Update",
        "when",
        "coord",
        "angles",
        "SimpleArrayData",
    }
)
_TEXT_FIELDS = ("description", "address", "phoneNumber", "Snippet", "snippet")
_UNUSED = {
    "LineString": "line",
    "LinearRing": "line",
    "Track": "track",
    "MultiTrack": "track",
    "Model": "3D model",
}
_NO_PLACEMARKS = {"NetworkLink": "network link", "PhotoOverlay": "photo"}
_PLACING = frozenset({"Point", "Polygon", "MultiGeometry", "address", *_UNUSED})
# All else in a placemark of a file's own Schema is one of that schema's fields.
_OWN_TO_KML = frozenset(
    {"name", "visibility", "open", "styleUrl", "drawOrder", *_TEXT_FIELDS, *_PLACING}
)
_PLAN_STYLE = re.compile(r"#(pacman|line)-\d+")


def kml_features(text: str, follow: FollowLink = lambda address: None) -> Iterator[Features]:
    """Every placemark, shown or hidden, in any folder."""
    folders = _Folders()
    for found in read_nodes(text, _ROOTS, _WANTED, _SKIPPED, _are_placed):
        is_image = mapped(lambda tag: tag.endswith("Overlay"), found.tags()).astype(bool)
        nodes, start = found[~is_image | found.are(*_NO_PLACEMARKS)].numbered(), 0
        links = nodes[nodes.are("NetworkLink")]
        for row, link in zip(links.rows.tolist(), links, strict=True):
            address = next((part.text for part in link.descendants() if part.tag == "href"), "")
            if (linked := follow(address)) is not None:
                yield _features(nodes[start:row].numbered(), folders)
                yield from linked
                start = row + 1
        yield _features(nodes[start:].numbered(), folders)


def add_lines(text: str, add: AddLine) -> None:
    """Add every path and every recorded track."""
    for placemarks in read_nodes(text, _ROOTS, {"Placemark"}, _SKIPPED - {"coord"}):
        cells = _fields(placemarks)
        for row, placemark in enumerate(placemarks):
            for node in placemark.descendants():
                if node.tag in ("LineString", "Track"):
                    add(coordinates.line_points(node), cells.of_row(row), node.line)


def _are_placed(nodes: Nodes) -> Bools:
    """Photos, and the placemarks that an older Earth imported and named after their Schema."""
    listed = nodes[~nodes.are(*_ROOTS) & nodes.parents().are(*_ROOTS)]
    return np.isin(nodes.rows, listed.children(*_PLACING).rows)


def _features(nodes: Nodes, folders: "_Folders") -> Features:
    if not len(nodes):
        return Features([])
    is_placemark = ~nodes.are(*_NO_PLACEMARKS)
    placemarks, others = nodes[is_placemark], nodes[~is_placemark]
    shapes, points = _geometries(placemarks)
    features = Features(nodes.lines, _cells(placemarks), shapes, points)
    features.names[is_placemark] = placemarks.text_of("name")
    features.folders[is_placemark] = folders.of(placemarks)
    drawn = nodes[np.fromiter(shapes.unused, np.intp)]
    features.shows_plan[drawn.rows] = mapped(_PLAN_STYLE.fullmatch, drawn.text_of("styleUrl"))
    for row, tag in zip(others.rows.tolist(), others.tags(), strict=True):
        shapes.add_unused(row, _NO_PLACEMARKS[tag])
    return features


def _cells(placemarks: Nodes) -> Entries:
    data = _fields(placemarks).merged()
    fields = placemarks.children(*_TEXT_FIELDS)
    texts = Entries.of(fields.rows, fields.tags().tolist(), fields.texts())
    texts = texts.where(~_are_own_balloons(texts, data))
    return Entries.joined([data, texts]).merged() if len(texts.rows) else data


def _are_own_balloons(texts: Entries, data: Entries) -> Bools:
    """A game that we wrote repeats its data there, under a name that may have changed since."""
    below_titles = objects(
        [text.partition("</b>")[2] if text.startswith("<b>") else "" for text in texts.values]
    )
    if not (is_own := below_titles.astype(bool)).any():
        return is_own
    labels = objects(f"<br>{escape(key)}: " for key in data.keys)[data.codes]
    facts = (labels + mapped(escape, data.values)).tolist()
    starts, stops = data.rows.searchsorted([texts.rows, texts.rows + 1]).tolist()
    is_own &= below_titles == objects(
        ["".join(facts[a:b]) for a, b in zip(starts, stops, strict=True)]
    )
    return is_own


class _Folders:
    """Keeps their names, so that a folder's placemarks share one text."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}

    def of(self, placemarks: Nodes) -> Objects:
        parents = placemarks.parents()
        _, firsts, codes = np.unique(parents.at, return_index=True, return_inverse=True)
        return objects(map(self._telling_name, parents[firsts]))[codes]

    def _telling_name(self, holder: Node | None) -> str:
        """The nearest folder whose name says what it holds, or else simply the nearest.

        GDAL writes a layer as a Folder, or as a Document inside the file's own.
        """
        names = []
        while holder:
            if holder.tag in _WANTED:
                return ""
            if holder.tag == "Folder" or holder.depth > 1:
                if holder.start not in self._names:
                    self._names[holder.start] = holder.text_of("name")
                names.append(self._names[holder.start])
            holder = holder.parent
        telling = [name for name in names if folder_kind(name) not in (Kind.UNKNOWN, Kind.FRUIT)]
        return next(iter(telling or names), "")


def _fields(placemarks: Nodes) -> Entries:
    """What they have under ExtendedData, and the fields of a file's own Schema."""
    data = placemarks.children("ExtendedData").children()
    data = data.opened(lambda nodes: nodes.have_children() & ~nodes.are("Data"))
    own = placemarks[~placemarks.are("Placemark")].children()
    own = own[~(own.have_children() | own.are("ExtendedData", *_OWN_TO_KML))]
    is_data, [names] = data.are("Data"), data.attributes("name")
    names = np.where(np.equal(names, np.array(None)), data.tags(), names)
    texts = np.empty(len(data), object)
    texts[is_data], texts[~is_data] = data[is_data].text_of("value"), data[~is_data].texts()
    named = Entries.of(data.rows, names.tolist(), texts)
    named = named._replace(keys=list(map(from_xml_safe, named.keys)))
    cells = Entries.joined([named, Entries.of(own.rows, own.tags().tolist(), own.texts())])
    return cells.where(np.lexsort((np.append(data.at, own.at), cells.rows)))


def _geometries(placemarks: Nodes) -> tuple[Shapes, Points | None]:
    parts = placemarks.children().opened(lambda nodes: nodes.are("MultiGeometry"))
    points, shapes = coordinates.plain_points(parts[parts.are("Point")]), Shapes()
    others = parts[parts.are("Polygon", *_UNUSED) | (parts.are("Point") & (points is None))]
    others = others[np.argsort(others.rows, kind="stable")]
    for row, own in groupby(zip(others.rows.tolist(), others, strict=True), itemgetter(0)):
        polygons = []
        for _, node in own:
            if node.tag == "Point":
                shapes.points.append((row, *coordinates.point(node)))
            elif node.tag == "Polygon":
                polygons.append(node)
            else:
                shapes.add_unused(row, _UNUSED[node.tag])
        shapes.add_polygons(row, coordinates.polygons(polygons))
    return shapes, points
