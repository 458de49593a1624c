"""From rings in a projection to rings in degrees, in which their straight edges are bent."""

from collections.abc import Sequence

import numpy as np

from pacroute.errors import warn
from pacroute.geometry.geodesic import Floats, wrapped_deg
from pacroute.geometry.sphere import RADIUS_M
from pacroute.model.arrays import Indices
from pacroute.records.projection import Projection
from pacroute.terrain.zones.edges import ALLOWED_DEPTH_DEG, MOST_CORNERS, Edges, left_of_line

_SAG_DEG = 4e-8  # what the 5 cm of the rules leave beside the depth that a plan may go
_MOST_ADDED_TO_A_COAST = 500_000
_SHARES = (0.2, 0.5, 0.8)  # across a central meridian an edge may bend both ways


def in_degrees(
    rings: Sequence[Floats], projection: Projection, file: str, lines: Indices
) -> list[Floats]:
    """Rows of (east, north) as rows of (lon, lat), with enough new corners to follow each edge.

    `lines` has the line of each ring.
    """
    sizes = np.array([len(ring) for ring in rings])
    ring = np.repeat(np.arange(len(rings)), sizes)
    corners = np.vstack(rings)
    projection.warn_of_guesses(
        north=corners[:, 1], east=corners[:, 0], file=file, lines=lines[ring]
    )
    following = np.arange(1, len(corners) + 1)
    following[np.cumsum(sizes)[sizes > 0] - 1] -= sizes[sizes > 0]
    edges = Edges(corners, corners[following], following)
    # Few zones stay few enough to be worked on whole, even with a clearance.
    spare = (MOST_CORNERS - len(ring)) // 2 if len(ring) <= MOST_CORNERS else _MOST_ADDED_TO_A_COAST
    while True:
        sag_deg = _sag_deg(edges, projection)
        added = np.floor(np.sqrt(sag_deg / _SAG_DEG))
        if added.sum() > spare:
            added *= spare / added.sum()
        pieces = added.astype(np.intp) + 1
        if (pieces == 1).all():
            break
        spare -= pieces.sum() - len(pieces)
        edges, ring = edges.divided(pieces), np.repeat(ring, pieces)
    if sag_deg.max(initial=0) > ALLOWED_DEPTH_DEG:
        message = (
            f"The zones' long edges are straight in {projection.name}, and there are too few "
            f"corners left to follow them in degrees: this one is "
            f"{np.radians(sag_deg.max()) * RADIUS_M:,.2f} m off at most. Leave out the zones "
            "that are far from the game."
        )
        warn("bent-edge", message, file, int(lines[ring[sag_deg.argmax()]]) or None)
    firsts = np.searchsorted(ring, np.arange(1, len(rings)))
    return np.split(_lon_lat(edges.starts, projection), firsts)


def _lon_lat(points: Floats, projection: Projection) -> Floats:
    return np.column_stack(projection.to_lat_lon(north=points[:, 1], east=points[:, 0])[::-1])


def _sag_deg(edges: Edges, projection: Projection) -> Floats:
    """How far each edge strays from the straight one in degrees; 0 if it leaves the system."""
    sag_deg = np.zeros(len(edges.starts))
    if projection.in_degrees:
        return sag_deg
    starts = _lon_lat(edges.starts, projection)
    with np.errstate(invalid="ignore"):
        steps = wrapped_deg(starts[edges.following] - starts)
        for share in _SHARES:
            passed = _lon_lat(edges.starts + share * (edges.ends - edges.starts), projection)
            off_deg = left_of_line(np.zeros_like(steps), steps, wrapped_deg(passed - starts))
            sag_deg = np.fmax(sag_deg, np.abs(off_deg))
    return sag_deg
