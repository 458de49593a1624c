"""How many corners arise where zones cross, without merging them: a lattice has millions."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from pacroute.geometry.geodesic import WGS84
from pacroute.geometry.polygons import Shapes
from pacroute.terrain.zones.edges import TOUCHING_DEG, Edges, left_of_line

_SAMPLED_PAIRS, _SAMPLED_CROSSINGS = 100_000, 400
_ON_EDGE_DEG = 1e-10


def fewest_crossings(shapes: Sequence[shapely.Geometry] | Shapes, margin_m: float) -> int:
    """A cautious estimate of the crossings that no third zone covers: half what a sample gives."""
    _, south, _, north = shapely.total_bounds(shapes)
    margin_deg = math.degrees(margin_m / WGS84.a) / math.cos(math.radians(max(-south, north)))
    # Grown a little, zones that only touch cover each other's edges.
    inner, outer = (
        shapely.buffer(shapes, min(margin_deg, 1) + more_deg, join_style="mitre")
        for more_deg in (TOUCHING_DEG / 2, TOUCHING_DEG)
    )
    starts, ends, _ = Edges.of(outer)
    pairs = min(len(starts) ** 2, _SAMPLED_PAIRS)
    a, b = np.random.default_rng(0).integers(len(starts), size=(2, pairs))
    before, after = (left_of_line(starts[a], ends[a], points[b]) for points in (starts, ends))
    across = (left_of_line(starts[b], ends[b], points[a]) for points in (starts, ends))
    crossing = np.flatnonzero((before * after < 0) & (np.multiply(*across) < 0))
    if not len(sample := crossing[:_SAMPLED_CROSSINGS]):
        return 0
    shares, edge = before[sample] / (before[sample] - after[sample]), b[sample]
    places = shapely.STRtree(shapely.points(starts[edge] + shares[:, None] * (ends - starts)[edge]))
    is_bare = ~np.isin(np.arange(len(sample)), places.query(inner, "intersects")[1])
    met = np.bincount(places.query(outer, "dwithin", _ON_EDGE_DEG)[1], minlength=len(sample))
    # Where n zones meet, up to n (n - 1) of the ordered pairs of edges stand for one corner.
    corners_per_pair = np.mean(is_bare / np.maximum(met * (met - 1), 2))
    return int(len(starts) ** 2 * len(crossing) / pairs * corners_per_pair / 2)
