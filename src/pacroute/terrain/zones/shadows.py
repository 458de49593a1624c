"""How long the ways round a few walls are at least, between many places at once."""

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.sphere import direction
from pacroute.model.arrays import Bools
from pacroute.terrain.ground import Detours, Places
from pacroute.terrain.zones.graph import CornerGraph
from pacroute.terrain.zones.walls import INSET_M, Walls

MOST_SHADING_WALLS = 100  # each costs a pass over all pairs


class Shadows:
    """A way to a hidden place is at least its chords to and from corners, and the way between."""

    def __init__(self, walls: Walls, graph: CornerGraph) -> None:
        self._walls, self._between_m = walls, graph.metres
        self._corners = ground_ecef(graph.lat, graph.lon)
        self._from_corners = _Wedges(walls, graph.points)

    def detours_from(self, origins: Places) -> Detours:
        """As a Terrain's."""
        eyes, first_legs_m = self._sighted(origins)
        wedges = _Wedges(self._walls, eyes)
        to_corners_m = _shortest_m(self._between_m, first_legs_m.T) - INSET_M

        def detours_m(targets: Places) -> Floats:
            points, last_legs_m = self._sighted(targets)
            return np.where(wedges.hide(points), _shortest_m(last_legs_m, to_corners_m), 0)

        return detours_m

    def _sighted(self, places: Places) -> tuple[Floats, Floats]:
        """Where each looks from, and its chord to each corner that is not hidden."""
        lat, lon, _ = places.T
        eyes = self._walls.each_outside(direction(lat, lon))
        chords_m = np.linalg.norm(ground_ecef(lat, lon)[:, None] - self._corners, axis=2)
        chords_m[self._from_corners.hide(eyes)] = np.inf
        return eyes, chords_m


class _Wedges:
    """What lies behind each wall, from each of many eyes: between the planes through its ends."""

    def __init__(self, walls: Walls, eyes: Floats) -> None:
        faces = walls.inset_normals @ eyes.T < 0
        planes = np.cross(eyes, walls.inset_points[:, None] - eyes).transpose(0, 2, 1)
        self._normals = walls.inset_normals
        self._left, self._right = planes * faces[:, None], planes[walls.following]

    def hide(self, points: Floats) -> Bools:
        """A row for each point, with whether it is hidden from each eye."""
        is_hidden = np.zeros((len(points), self._left.shape[2]), bool)
        for normal, left, right in zip(self._normals, self._left, self._right, strict=True):
            behind = np.flatnonzero(points @ normal > 0)
            is_hidden[behind] |= (points[behind] @ left < 0) & (points[behind] @ right > 0)
        return is_hidden


def _shortest_m(first_m: Floats, then_m: Floats) -> Floats:
    """From each row of the first to each column of the second, by the best corner."""
    shortest_m = np.full((len(first_m), then_m.shape[1]), np.inf)
    for corner, onward_m in enumerate(then_m):
        np.minimum(shortest_m, first_m[:, corner, None] + onward_m, out=shortest_m)
    return shortest_m
