"""Zones grown by a margin in metres."""

import math

import numpy as np
import shapely

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.geometry.polygons import cut_at_date_line
from pacroute.model.obstacles import Zone, Zones
from pacroute.terrain.zones.area import Area
from pacroute.terrain.zones.edges import (
    METRES_PER_DEG,
    MOST_WALLS,
    ranks_within,
    require_few_corners,
)

WIDEST_STEP_DEG = 15.0  # the corners of such an arc stand out by under 1% of the margin
_LONGEST_EDGE_DEG = 0.1  # over which a margin in degrees may be taken to change evenly
_SIDE_SAG_M = 0.01


def all_grown(zones: Zones, margin_m: float) -> list[shapely.Geometry]:
    """Each zone with its margin."""
    if not margin_m:
        return [zone.shape for zone in zones]
    rim_deg = sum(zone.shape.length for zone in zones)
    require_few_corners(int(rim_deg / _LONGEST_EDGE_DEG), MOST_WALLS)
    return [grown(zone, margin_m) for zone in zones]


def grown(zone: Zone, margin_m: float) -> shapely.Geometry:
    """The zone and all ground within the margin of it, cut at the date line.

    Shapely's buffer has one scale for both axes and cuts its arcs short. So this joins a polygon
    round each corner, on the ellipsoid, to the next one.
    """
    if zone.shape.is_empty:
        return zone.shape
    edges = Area([zone.shape]).edges()
    pieces = np.ceil(np.hypot(*(edges.ends - edges.starts).T) / _LONGEST_EDGE_DEG).astype(np.intp)
    edges = edges.divided(pieces)
    step_deg = _arc_step_deg(zone, np.abs(edges.starts[:, 1]).max(initial=0), margin_m)
    require_few_corners(math.ceil(360 / step_deg), MOST_WALLS)
    heading = edges.ends - edges.starts
    arriving = heading[np.argsort(edges.following)]
    discs = [
        _disc(corner, np.array(headings), margin_m, step_deg)
        for corner, *headings in zip(edges.starts, arriving, heading, strict=True)
    ]
    laps = 360 * np.round((edges.ends - edges.starts[edges.following]) / 360)
    strips = [
        shapely.linestrings(np.vstack((disc, discs[following] + lap))).convex_hull
        for disc, following, lap in zip(discs, edges.following, laps, strict=True)
    ]
    return zone.shape | cut_at_date_line(shapely.union_all(strips))


def _arc_step_deg(zone: Zone, highest_lat: float, margin_m: float) -> float:
    """An angle whose side of an arc is short enough to be straight in degrees too."""
    reach_lat = highest_lat + 2 * margin_m / METRES_PER_DEG
    if reach_lat >= 90:
        raise PacrouteError(
            "clearance-at-pole",
            f"A clearance of {margin_m:g} m round zone {quoted(zone.id)} comes too near a pole. "
            "Lower it, or draw the margin into the zone.",
            zone.file,
            zone.line,
        )
    side_m = math.sqrt(8 * WGS84.a * _SIDE_SAG_M / math.tan(math.radians(reach_lat)))
    return min(WIDEST_STEP_DEG, math.degrees(side_m / margin_m))


def _disc(corner: Floats, headings: Floats, radius_m: float, step_deg: float) -> Floats:
    """A polygon that encloses the circle, and touches it beside both of the corner's edges."""
    lon, lat = corner
    cos_lat = math.cos(math.radians(lat))
    east_scale = cos_lat * (1 + WGS84.es / (1 - WGS84.es) * cos_lat**2)
    azimuths = np.degrees(np.arctan2(headings[:, 0] * east_scale, headings[:, 1]))
    touching = np.sort(np.concatenate((azimuths - 90, azimuths + 90)) % 360)
    gaps = np.diff(touching, append=touching[0] + 360)
    sides = np.ceil(gaps / step_deg - 1e-6).astype(np.intp)
    gap, place = ranks_within(sides)
    steps = gaps[gap] / sides[gap]
    lons, lats, _ = WGS84.fwd(
        np.full(len(gap), lon),
        np.full(len(gap), lat),
        touching[gap] + steps * (place + 0.5),
        radius_m / np.cos(np.radians(steps / 2)),
    )
    return np.column_stack((lon + wrapped_deg(lons - lon), lats))
