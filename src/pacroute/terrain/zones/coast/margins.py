"""Land on a window's map, grown by a clearance in metres on the ground."""

import numpy as np
import shapely

from pacroute.geometry.geodesic import WGS84
from pacroute.geometry.sphere import direction, lat_lon
from pacroute.terrain.zones.clearance import WIDEST_STEP_DEG
from pacroute.terrain.zones.coast.window import Window
from pacroute.terrain.zones.edges import Edges, ranks_within


def with_margin(land: shapely.Geometry, window: Window, margin_m: float) -> shapely.Geometry:
    """Each edge gets a strip to seaward, which goes on round its end outside the arc."""
    starts, ends, following = Edges.of(land)
    lat, lon = lat_lon(window.directions(starts))
    leaving_deg, back_deg, _ = WGS84.inv(lon, lat, lon[following], lat[following])
    seaward_deg, arrived_deg = leaving_deg + 90, back_deg - 90
    turn_deg = (arrived_deg - seaward_deg[following] + 180) % 360 - 180
    sides = np.ceil(np.maximum(turn_deg, 0) / WIDEST_STEP_DEG - 1e-6).astype(np.intp)
    arc, place = ranks_within(sides)
    step_deg = turn_deg[arc] / sides[arc]

    edges = np.arange(len(starts))
    jutting = np.flatnonzero(sides)
    strip = np.concatenate((edges, edges, jutting, arc))
    centre = np.concatenate((edges, following, following[jutting], following[arc]))
    arc_deg = arrived_deg[arc] - step_deg * (place + 0.5)
    azimuth_deg = np.concatenate(
        (seaward_deg, arrived_deg, seaward_deg[following[jutting]], arc_deg)
    )
    half_step = np.append(np.zeros(len(strip) - len(arc)), np.radians(step_deg / 2))
    far_lon, far_lat, _ = WGS84.fwd(
        lon[centre], lat[centre], azimuth_deg, margin_m / np.cos(half_step)
    )
    points = np.vstack((starts, ends, window.flat(direction(far_lat, far_lon))))
    strip = np.concatenate((edges, edges, strip))
    order = np.argsort(strip, kind="stable")
    strips = shapely.convex_hull(shapely.linestrings(points[order], indices=strip[order]))
    return shapely.union_all([*shapely.get_parts(land), *strips])
