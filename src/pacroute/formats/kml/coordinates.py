"""The points, lines and polygons of a placemark."""

import math
import re
from collections.abc import Iterable
from itertools import chain, islice, repeat

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.files.limits import CORNERS
from pacroute.files.xml_nodes import Node, Nodes
from pacroute.records.features import Points, Rings, Vertex, points_of

_MOST_COMMAS_IN_TUPLE = 3
_GAP = re.compile(r"(?<![\s,])\s++(?!,)")  # between two tuples
_FEWEST_TUPLES_IN_RING = 4
_ABOVE_GROUND = "relativeToGround"
_NO_NUMBER = frozenset({"", "nan"})  # as a template leaves an empty cell


def plain_points(nodes: Nodes) -> Points | None:
    """All these Points at once, or None if one of them needs a closer look."""
    found = nodes.numbered().children("coordinates")
    if not np.array_equal(found.rows, np.arange(len(nodes))):
        return None
    texts = found.texts().tolist()
    commas = np.fromiter(map(str.count, texts, repeat(",")), np.intp, len(texts))
    if not ((commas == 1) | (commas == 2)).all():
        return None
    numbers = np.array(_numbers(",".join(texts).split(",")))
    if not (len(numbers) and np.isfinite(numbers).all()):
        return None
    lasts = (commas + 1).cumsum() - 1
    firsts, heights = lasts - commas, np.where(commas == 2, numbers[lasts], 0)
    are_above_ground = nodes.text_of("altitudeMode") == _ABOVE_GROUND
    return points_of(nodes.rows, numbers[firsts], numbers[firsts + 1], heights, are_above_ground)


def point(node: Node) -> tuple[float, float, float, bool]:
    """A Point's Vertex, with NaN for a coordinate that it lacks, and whether it is above ground."""
    texts = _tuples(node) or [","]
    if len(texts) > 1:
        raise _bad_coordinates(node.text_of("coordinates"), node.line)
    parts = texts[0].lower().split(",", 2)
    if not _NO_NUMBER.isdisjoint(parts[:2]):
        known = _vertex(",".join("0" if part in _NO_NUMBER else part for part in parts), node.line)
        x, y = (math.nan if parts[at] in _NO_NUMBER else known[at] for at in (0, 1))
        return x, y, 0.0, False
    return *_vertex(texts[0], _line(node)), node.text_of("altitudeMode") == _ABOVE_GROUND


def line_points(node: Node) -> list[tuple[float, float]]:
    """The longitudes and latitudes of a LineString or a Track."""
    texts = [",".join(each.text.split()) for each in node.find_all("coord") if each.text]
    return [_vertex(text, node.line)[:2] for text in texts or _tuples(node)]


def polygons(nodes: Iterable[Node]) -> list[Rings]:
    """Those that are not empty. Their corners are counted before any is made."""
    found, corners = [], 0
    for node in nodes:
        outer, inner = (
            [ring for side in node.find_all(tag) for ring in side.find_all("LinearRing")]
            for tag in ("outerBoundaryIs", "innerBoundaryIs")
        )
        rings = []
        for ring in chain(outer, inner):
            texts = _parted(_tuples(ring))
            CORNERS.check(corners := corners + len(texts), node.line)
            rings.append((texts, _line(ring)))
        if not any(each.text for each in node.descendants() if each.tag == "coordinates"):
            continue
        if len(outer) != 1:
            message = f"This Polygon has {len(outer)} outer rings. Give it exactly one."
            raise PacrouteError("bad-geometry", message, line=node.line)
        found.append(rings)
    return [[[_vertex(text, line) for text in ring] for ring, line in rings] for rings in found]


def _tuples(geometry: Node) -> list[str]:
    """Past the limit, the text is not even split."""
    text = " ".join([node.text for node in geometry.find_all("coordinates")])
    commas = text.count(",")
    CORNERS.check(commas // _MOST_COMMAS_IN_TUPLE, geometry.line)
    if commas > CORNERS.most:
        CORNERS.check(sum(1 for _ in islice(_GAP.finditer(text), CORNERS.most + 1)), geometry.line)
    spaced = " ".join(text.split(maxsplit=CORNERS.most + 2 * commas))  # a comma may be padded
    return spaced.replace(" ,", ",").replace(", ", ",").split(maxsplit=CORNERS.most)


def _parted(texts: list[str]) -> list[str]:
    """Where commas stand between a ring's corners too, its closing tells whether heights do."""
    if len(texts) != 1:
        return texts
    numbers = texts[0].removesuffix(",").split(",")
    widths = [
        width
        for width in (2, 3)
        if len(numbers) % width == 0
        and len(numbers) >= width * _FEWEST_TUPLES_IN_RING
        and _numbers(numbers[:2]) == _numbers(numbers[-width:][:2])
    ]
    if len(widths) != 1:
        return texts
    return [",".join(numbers[at : at + widths[0]]) for at in range(0, len(numbers), widths[0])]


def _line(geometry: Node) -> int:
    return next(iter(geometry.find_all("coordinates")), geometry).line


def _numbers(parts: list[str]) -> list[float]:
    try:
        return list(map(float, parts))
    except ValueError:
        return []


def _vertex(text: str, line: int) -> Vertex:
    numbers = _numbers(text.removesuffix(",").split(","))
    if len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
        raise _bad_coordinates(text, line)
    return Vertex(numbers[0], numbers[1], sum(numbers[2:]))


def _bad_coordinates(text: str, line: int) -> PacrouteError:
    message = (
        f"The coordinates {quoted(text)} are not one position. Give longitude,latitude or "
        "longitude,latitude,height, with decimal points, and a space between two positions."
    )
    return PacrouteError("bad-geometry", message, line=line)
