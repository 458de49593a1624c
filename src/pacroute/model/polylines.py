"""A route as a line that viewers draw where the Pacman really goes."""

from typing import NamedTuple

import numpy as np

from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.model.clock import milliseconds
from pacroute.model.route import Route

# Viewers join points through the ground or straight in degrees. Within these steps, the first
# sags 2 m at most, and the second follows the geodesic's bend near a pole.
_LONGEST_STEP_M = 10_000
_WIDEST_STEP_DEG = 1.0


class Track(NamedTuple):
    """Timed points, as columns."""

    lat: Floats
    lon: Floats
    alt: Floats
    elapsed_s: Floats


def dense_track(route: Route) -> Track:
    """The waypoints, with more points along the geodesic wherever a leg is long."""
    points = route.waypoints
    lat, lon, alt, elapsed_s = points.lat, points.lon, points.alt, points.elapsed_s
    ground_m = np.sqrt(np.maximum(np.diff(points.distance_m) ** 2 - np.diff(alt) ** 2, 0))
    bends = np.abs(wrapped_deg(np.diff(lon))) * (ground_m > 1) / _WIDEST_STEP_DEG
    steps = np.ceil(np.maximum(ground_m / _LONGEST_STEP_M, bends)).astype(int)
    pieces, done = [], 0
    table = np.column_stack((lat, lon, alt, elapsed_s))
    for leg in np.flatnonzero(steps > 1).tolist():
        between = np.linspace(table[leg], table[leg + 1], steps[leg] + 1)[1:-1]
        between[:, 1::-1] = WGS84.npts(lon[leg], lat[leg], lon[leg + 1], lat[leg + 1], len(between))
        pieces += [table[done : leg + 1], between]
        done = leg + 1
    return Track(*np.concatenate([*pieces, table[done:]]).T)


def with_increasing_times(track: Track) -> Track:
    """Of points that share a written time, keep the last."""
    keep = np.append(np.diff(milliseconds(track.elapsed_s)) > 0, True)
    return Track(*(column[keep] for column in track))


def split_at_date_line(track: Track) -> list[Track]:
    """Parts of at least two points, none of which crosses ±180°. Each cut ends on that line."""
    table = np.column_stack(track)
    parts, head, done = [], table[:0], 0
    for leg in np.flatnonzero(np.abs(np.diff(track.lon)) > 180).tolist():
        before, after = table[leg], table[leg + 1].copy()
        edge = np.copysign(180, before[1])
        after[1] += 2 * edge
        share = (edge - before[1]) / (after[1] - before[1]) if after[1] != before[1] else 0
        cut = before + share * (after - before)
        cut[1] = edge
        parts.append(np.vstack((head, table[done : leg + 1], cut)))
        head, done = np.array([cut * (1, -1, 1, 1)]), leg + 1
    parts.append(np.vstack((head, table[done:])))
    return [Track(*(part if len(part) > 1 else part[[0, 0]]).T) for part in parts]
