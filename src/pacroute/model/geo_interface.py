"""The parts of GeoJSON features (RFC 7946) that games and plans share.

Colours are in the simplestyle properties, which geojson.io, GitHub and Mapbox draw.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pacroute.model.obstacles import Obstacles

if TYPE_CHECKING:
    from shapely import MultiPolygon

Json = dict[str, Any]


def feature(geometry: Json | None, properties: Json) -> Json:
    """A Feature."""
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def point(lat: float, lon: float) -> Json:
    """A Point. It has no third number: that is a height above the ellipsoid, and no altitude."""
    return {"type": "Point", "coordinates": [lon, lat]}


def one_or_many(kind: str, parts: list[Any]) -> Json:
    """A LineString or a Polygon, or else their Multi form."""
    if len(parts) == 1:
        return {"type": kind, "coordinates": parts[0]}
    return {"type": f"Multi{kind}", "coordinates": parts}


def area(shape: "MultiPolygon") -> Json:
    """Polygons by the right-hand rule: outlines run anticlockwise, and holes clockwise."""
    from shapely import get_coordinates, get_parts, get_rings, orient_polygons

    polygons = get_parts(orient_polygons(shape))
    rings = [[get_coordinates(ring).tolist() for ring in get_rings(part)] for part in polygons]
    return one_or_many("Polygon", rings)


def area_style(obstacles: Obstacles) -> Json:
    """A translucent fill with a thin edge."""
    color = obstacles.color
    return {"fill": color, "fill-opacity": obstacles.opacity, "stroke": color, "stroke-width": 1}


def with_extra(own: Json, extra: Mapping[str, str]) -> Json:
    """Add a user's cells. One whose name is taken gets `_` behind it, as often as needed."""
    merged = dict(own)
    taken = {name.lower() for name in own}  # GDAL's field names ignore letter case
    for name, cell in extra.items():
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        merged[name] = cell
    return merged
