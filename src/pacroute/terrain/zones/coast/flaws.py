"""Polygons that cross themselves, which do no harm while every way keeps far from the spot."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from pacroute.geometry.points import Position
from pacroute.geometry.polygons import Shapes, shifted
from pacroute.model.obstacles import Zone
from pacroute.terrain.zones.coast.shore import reach_deg

_FAR_M = 1000.0


class Flaws:
    """The flaws of some zones."""

    def __init__(self, zones: Iterable[Zone], clearance_m: float) -> None:
        self._flawed = [(zone, zone.flaw) for zone in zones if zone.flaw]
        edges = [shifted(flaw.edges, lap) for _, flaw in self._flawed for lap in (-360, 0, 360)]
        self._tree, self._far_m = shapely.STRtree(edges), _FAR_M + clearance_m

    def require_far_from(self, shapes: Shapes) -> None:
        """Refuse the first zone with a flaw near any of these."""
        if self._flawed and len(shapes):
            _, near = self._tree.query(shapes, "dwithin", reach_deg(shapes, self._far_m))
            if len(near):
                zone, flaw = self._flawed[near.min() // 3]
                raise zone.refusal(flaw)

    def require_far_from_way(self, way: Sequence[Position]) -> None:
        """The same for a line through these points."""
        if self._flawed:
            lon = np.unwrap([at.lon for at in way], period=360)
            self.require_far_from(np.array([shapely.linestrings(lon, [at.lat for at in way])]))
