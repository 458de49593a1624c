"""The features of a KML document."""

import math
import re
from collections.abc import Callable, Iterator

from pacroute.errors import PacrouteError, quoted
from pacroute.files.escaping import from_xml_safe
from pacroute.files.xml_nodes import Node, read_nodes
from pacroute.formats.kml.balloons import balloon
from pacroute.records.features import Feature, Rings, Vertex, folder_kind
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
_PADDED_COMMA = re.compile(r"\s+,\s*|,\s+")
_PLAN_STYLE = re.compile(r"#(pacman|line)-\d+")


def kml_features(text: str, follow: FollowLink = lambda address: None) -> Iterator[Feature]:
    """Every placemark, shown or hidden, in any folder."""
    for node in read_nodes(text, _ROOTS, _WANTED, _SKIPPED):
        if node.tag == "Placemark":
            yield _placemark(node)
        else:
            address = next((part.text for part in node.descendants() if part.tag == "href"), "")
            yield from follow(address) or [Feature(line=node.line, unused=("network link",))]


def _placemark(node: Node) -> Feature:
    feature = Feature(line=node.line, name=node.text_of("name"), folder=_folder(node))
    for child in node.children:
        if child.tag == "ExtendedData":
            _add_data(feature, child)
        else:
            _add_geometry(feature, child)
    for child in node.children:
        if child.tag in _TEXT_FIELDS and not _is_own_balloon(child.text, feature):
            feature.add_cell(child.tag, child.text)
    feature.is_plan = bool(feature.unused and _PLAN_STYLE.fullmatch(node.text_of("styleUrl")))
    return feature


def _is_own_balloon(text: str, feature: Feature) -> bool:
    """A game that we wrote repeats its data there, under a name that may have changed since."""
    title, end_of_title, _ = text.partition("</b>")
    facts = balloon("", feature.cells.items()).partition("</b>")[2]
    return title.startswith("<b>") and bool(facts) and text == title + end_of_title + facts


def _folder(node: Node) -> str:
    """The nearest folder whose name says what it holds, or else simply the nearest.

    GDAL writes a layer as a Folder, or as a Document inside the file's own.
    """
    names, holder = [], node.parent
    while holder:
        if holder.tag == "Folder" or holder.depth > 1:
            names.append(holder.text_of("name"))
        holder = holder.parent
    telling = [name for name in names if folder_kind(name) not in (Kind.UNKNOWN, Kind.FRUIT)]
    return next(iter(telling or names), "")


def _add_data(feature: Feature, holder: Node) -> None:
    for node in holder.children:
        name = from_xml_safe(node.attributes.get("name", node.tag))
        if node.tag == "Data":
            feature.add_cell(name, node.text_of("value"))
        elif node.children:
            _add_data(feature, node)
        else:
            feature.add_cell(name, node.text)


def _add_geometry(feature: Feature, node: Node) -> None:
    if node.tag == "MultiGeometry":
        for child in node.children:
            _add_geometry(feature, child)
    elif node.tag == "Point":
        feature.points.append(_point(node))
    elif node.tag == "Polygon":
        feature.polygons.append(_rings(node))
    elif node.tag in _UNUSED:
        feature.unused += (_UNUSED[node.tag],)


def _point(node: Node) -> Vertex:
    vertices = _vertices(node)
    if len(vertices) != 1:
        raise _bad_coordinates(node.text_of("coordinates"), node.line)
    return vertices[0]._replace(is_above_ground=node.text_of("altitudeMode") == "relativeToGround")


def _rings(polygon: Node) -> Rings:
    outer, inner = (
        [_vertices(ring) for side in polygon.find_all(tag) for ring in side.find_all("LinearRing")]
        for tag in ("outerBoundaryIs", "innerBoundaryIs")
    )
    if len(outer) != 1:
        message = f"This Polygon has {len(outer)} outer rings. Give it exactly one."
        raise PacrouteError("bad-geometry", message, line=polygon.line)
    return outer + inner


def _vertices(geometry: Node) -> list[Vertex]:
    return [
        _vertex(text, node.line)
        for node in geometry.find_all("coordinates")
        for text in _PADDED_COMMA.sub(",", " ".join(node.text.split())).split()
    ]


def _vertex(text: str, line: int) -> Vertex:
    try:
        numbers = [float(part) for part in text.removesuffix(",").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
        raise _bad_coordinates(text, line)
    return Vertex(numbers[0], numbers[1], sum(numbers[2:]))


def _bad_coordinates(text: str, line: int) -> PacrouteError:
    message = (
        f"The coordinates {quoted(text)} are not one position. "
        "Give longitude,latitude or longitude,latitude,height, with decimal points."
    )
    return PacrouteError("bad-geometry", message, line=line)
