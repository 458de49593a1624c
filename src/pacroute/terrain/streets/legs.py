"""Whether straight legs keep to the streets and spurs. This needs no shortest way."""

import numpy as np

from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import Bools
from pacroute.terrain.streets.anchors import ON_STREET_M
from pacroute.terrain.streets.edges import EdgeIndex, Edges, Spots, courses, moved
from pacroute.terrain.streets.network import SAME_SPOT_M

_SLACK_M = 1.5 * ON_STREET_M


class Pavement:
    """All edges that may be gone along."""

    def __init__(self, edges: Edges) -> None:
        self._edges, self._index = edges, EdgeIndex(edges)

    def carries(self, starts: Spots, ends: Spots, *, either_way: bool = False) -> Bools:
        """A leg may run over several edges in a row, so each round follows it along one."""
        azimuth_deg, length_m = courses(starts, ends)
        done_m, is_carried = np.zeros(len(starts)), np.zeros(len(starts), bool)
        legs = np.arange(len(starts))
        while len(legs):
            here = moved(starts[legs], azimuth_deg[legs], done_m[legs])
            gain_m = self._gains_m(here, ends[legs], either_way)
            done_m[legs] += gain_m
            is_carried[legs] = done_m[legs] >= length_m[legs] - _SLACK_M
            legs = legs[~is_carried[legs] & (gain_m > SAME_SPOT_M)]
        return is_carried

    def _gains_m(self, starts: Spots, ends: Spots, either_way: bool) -> Floats:
        """How far any one edge carries each leg. It is negative for one that starts on none."""
        edges, (legs, edge, along_m, _) = self._edges, self._index.within(starts, _SLACK_M)
        azimuth_deg, length_m = (column[legs] for column in courses(starts, ends))
        gains_m = np.full(len(starts), -np.inf)
        may_go_back = ~edges.is_one_way[edge] | either_way
        for sign, room_m in (
            (1, edges.length_m[edge] - along_m),
            (-1, np.where(may_go_back, along_m, 0)),
        ):
            step_m = np.minimum(room_m, length_m)
            on_edge = edges.spots_at(edge, along_m + sign * step_m)
            off_m = courses(on_edge, moved(starts[legs], azimuth_deg, step_m))[1]
            np.maximum.at(gains_m, legs, np.where(off_m <= _SLACK_M, step_m, 0))
        return gains_m
