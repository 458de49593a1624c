"""The features of a KML document."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from pacroute.files.escaping import from_xml_safe
from pacroute.files.xml_nodes import Node, read_nodes
from pacroute.formats.kml import coordinates
from pacroute.formats.kml.balloons import balloon
from pacroute.records.features import AddLine, Feature, folder_kind
from pacroute.records.kinds import Kind

FollowLink = Callable[[str], Iterator[Feature] | None]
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
_PLACING = frozenset({"Point", "Polygon", "MultiGeometry", "address", *_UNUSED})
# All else in a placemark of a file's own Schema is one of that schema's fields.
_OWN_TO_KML = frozenset(
    {"name", "visibility", "open", "styleUrl", "drawOrder", *_TEXT_FIELDS, *_PLACING}
)
_PLAN_STYLE = re.compile(r"#(pacman|line)-\d+")


def kml_features(text: str, follow: FollowLink = lambda address: None) -> Iterator[Feature]:
    """Every placemark, shown or hidden, in any folder."""
    name_of = cache(lambda folder: folder.text_of("name"))  # so that its placemarks share one text
    for node in read_nodes(text, _ROOTS, _WANTED, _SKIPPED, _is_placed):
        if node.tag == "NetworkLink":
            address = next((part.text for part in node.descendants() if part.tag == "href"), "")
            yield from follow(address) or [Feature(line=node.line, unused=["network link"])]
        elif node.tag == "PhotoOverlay":
            yield Feature(line=node.line, unused=["photo"])
        elif not node.tag.endswith("Overlay"):
            yield _placemark(node, _folder(node, name_of))


def add_lines(text: str, add: AddLine) -> None:
    """Add every path and every recorded track."""
    for placemark in read_nodes(text, _ROOTS, {"Placemark"}, _SKIPPED - {"coord"}):
        for node in placemark.descendants():
            if node.tag in ("LineString", "Track"):
                add(coordinates.line_points(node), dict(_fields(placemark)), node.line)


def _is_placed(node: Node) -> bool:
    """A photo, or a placemark that an older Earth imported and named after its Schema."""
    is_listed = node.tag not in _ROOTS and node.parent and node.parent.tag in _ROOTS
    return bool(is_listed) and any(child.tag in _PLACING for child in node.children)


def _placemark(node: Node, folder: str) -> Feature:
    feature = Feature(line=node.line, name=node.text_of("name"), folder=folder)
    _add_geometries(feature, node)
    feature.add_cells(_fields(node))
    texts = [(child.tag, child.text) for child in node.children if child.tag in _TEXT_FIELDS]
    feature.add_cells([(tag, text) for tag, text in texts if not _is_own_balloon(text, feature)])
    feature.is_plan = bool(feature.unused and _PLAN_STYLE.fullmatch(node.text_of("styleUrl")))
    return feature


def _is_own_balloon(text: str, feature: Feature) -> bool:
    """A game that we wrote repeats its data there, under a name that may have changed since."""
    title, end_of_title, _ = text.partition("</b>")
    if not title.startswith("<b>"):
        return False
    facts = balloon("", feature.cells.items()).partition("</b>")[2]
    return bool(facts) and text == title + end_of_title + facts


def _folder(node: Node, name_of: Callable[[Node], str]) -> str:
    """The nearest folder whose name says what it holds, or else simply the nearest.

    GDAL writes a layer as a Folder, or as a Document inside the file's own.
    """
    names, holder = [], node.parent
    while holder:
        if holder.tag == "Folder" or holder.depth > 1:
            names.append(name_of(holder))
        holder = holder.parent
    telling = [name for name in names if folder_kind(name) not in (Kind.UNKNOWN, Kind.FRUIT)]
    return next(iter(telling or names), "")


def _fields(placemark: Node) -> Iterator[tuple[str, str]]:
    for child in placemark.children:
        if child.tag == "ExtendedData":
            yield from _data(child)
        elif placemark.tag != "Placemark" and not (child.children or child.tag in _OWN_TO_KML):
            yield child.tag, child.text


def _data(holder: Node) -> Iterator[tuple[str, str]]:
    for node in holder.children:
        name = from_xml_safe(node.attributes.get("name", node.tag))
        if node.tag == "Data":
            yield name, node.text_of("value")
        elif node.children:
            yield from _data(node)
        else:
            yield name, node.text


def _add_geometries(feature: Feature, placemark: Node) -> None:
    polygons = []
    for node in _parts(placemark):
        if node.tag == "Point":
            feature.add_point(coordinates.point(node))
        elif node.tag == "Polygon":
            polygons.append(node)
        elif node.tag in _UNUSED:
            feature.unused.append(_UNUSED[node.tag])
    if polygons:
        feature.polygons = coordinates.polygons(polygons)


def _parts(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.tag == "MultiGeometry":
            yield from _parts(child)
        else:
            yield child
