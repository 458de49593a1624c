"""What a drawing of a plan holds."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.model.obstacles import Outline
from pacroute.model.plan import Plan


def drawn_fruits(plan: Plan) -> NDArray[np.int64]:
    """The indices of the fruits that belong to the plan's routes, then of the skipped ones."""
    skipped = np.array(plan.skipped_fruits, dtype=np.int64)
    return np.concatenate([*(route.fruit_indices for route in plan.routes), skipped])


def polygon_rings(outline: Outline) -> Iterator[list[Floats]]:
    """For each polygon its outer ring and then its holes, as rows of (longitude, latitude)."""
    for polygon in outline.shape.geoms:
        yield [np.array(ring.coords)[:, :2] for ring in (polygon.exterior, *polygon.interiors)]


def drawn_points(plan: Plan, outlines: Sequence[Outline]) -> Floats:
    """Three rows, latitude, longitude and altitude, of everything that a view has to frame."""
    fruits, shown = plan.game.fruits, drawn_fruits(plan)
    waypoints = (route.waypoints for route in plan.routes)
    rings = (rings[0] for outline in outlines for rings in polygon_rings(outline))
    return np.hstack(
        [
            (fruits.lat[shown], fruits.lon[shown], fruits.alt[shown]),
            *((points.lat, points.lon, points.alt) for points in waypoints),
            *((ring[:, 1], ring[:, 0], np.zeros(len(ring))) for ring in rings),
        ]
    )
