"""Edges that span over 180° of longitude: straight in GeoJSON, but the shorter way in a zone."""

from collections.abc import Iterable
from itertools import pairwise

from pacroute.errors import warn
from pacroute.records.features import Features, Vertex

# A zone with a shorter edge than this across the date line is surely meant to lie there.
_SURELY_ACROSS_DEG = 30


def settle_long_edges(features: Features, file: str) -> None:
    """Give each band round the globe its area, and warn of the first edge that is in doubt."""
    doubtful = []
    for row, polygons in features.polygons.items():
        for rings in polygons:
            lons = [corner.x for ring in rings for corner in ring]
            if max(lons, default=0) - min(lons, default=0) <= 180:
                continue
            if _is_band(rings[0]):
                rings[0] = _with_short_edges(rings[0])
            doubtful += [
                (int(features.lines[row]), start.x, end.x)
                for ring in rings
                for start, end in _edges(ring)
                if 180 < _span_deg(start, end) <= 360 - _SURELY_ACROSS_DEG
            ]
    for line, start_lon, end_lon in doubtful[:1]:
        message = (
            f"The edge from longitude {start_lon:g} to {end_lon:g} takes the shorter way, across "
            "the date line, though GeoJSON draws it across longitude 0. Add a corner on the way "
            "that you mean, or cut the polygon at 180."
        )
        warn("long-edge", message, file, line)


def _edges(ring: list[Vertex]) -> Iterable[tuple[Vertex, Vertex]]:
    return pairwise([*ring, *ring[:1]])


def _span_deg(start: Vertex, end: Vertex) -> float:
    """An edge along a pole has no length."""
    return 0 if start.y == end.y and abs(start.y) == 90 else abs(end.x - start.x)


def _is_band(ring: list[Vertex]) -> bool:
    """Whether it runs along both sides of the map, and does not just step over the date line."""
    sides = {start.x for start, end in _edges(ring) if start.x == end.x and start.y != end.y}
    return sides >= {-180, 180}


def _with_short_edges(ring: list[Vertex]) -> list[Vertex]:
    corners = []
    for start, end in _edges(ring):
        corners.append(start)
        if _span_deg(start, end) > 180:
            corners += [
                Vertex(start.x + (end.x - start.x) * at / 3, start.y + (end.y - start.y) * at / 3)
                for at in (1, 2)
            ]
    return corners
