"""Where a set of points lies, with no seam at the date line or the poles."""

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.geometry.position import Position


def middle_and_reach(lat: Floats, lon: Floats) -> tuple[Position, float]:
    """The ground position amid the points, and the straight metres from it to the farthest."""
    points = ground_ecef(lat, lon)
    x, y, z = (points.min(axis=0) + points.max(axis=0)) / 2
    middle = Position(
        lat=np.degrees(np.arctan2(z, np.hypot(x, y) * (1 - WGS84.es))),
        lon=np.degrees(np.arctan2(y, x)),
    )
    origin = ground_ecef(np.array([middle.lat]), np.array([middle.lon]))
    return middle, float(np.linalg.norm(points - origin, axis=1).max())
