"""What a few walls hide from many places at once, and how long the ways round them must be."""

from collections.abc import Iterator

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import Floats, ground_m
from pacroute.geometry.sphere import direction, unit
from pacroute.model.arrays import Bools
from pacroute.terrain.ground import Detours, Places
from pacroute.terrain.zones.graph import CornerGraph, Sight
from pacroute.terrain.zones.walls import INSET_M, Walls

MOST_SHADING_WALLS = 100  # each costs a pass over all pairs
_EYES_AT_ONCE = 2_000


class Shadows:
    """For many eyes and few points, what a View is for one eye and many."""

    def __init__(self, walls: Walls, graph: CornerGraph) -> None:
        self._walls, self._graph = walls, graph
        self._corners = ground_ecef(graph.lat, graph.lon)

    def sights(self, lat: Floats, lon: Floats) -> Iterator[Sight]:
        """The corners by which ways leave each place."""
        graph = self._graph
        for some in np.array_split(np.arange(len(lat)), 1 + len(lat) // _EYES_AT_ONCE):
            wedges = self._wedges(lat[some], lon[some])
            eye, corner = np.nonzero(~(wedges.hide(graph.points) | wedges.are_head_on()).T)
            metres = ground_m(lat[some[eye]], lon[some[eye]], graph.lat[corner], graph.lon[corner])
            firsts = eye.searchsorted(np.arange(1, len(some)))
            yield from map(Sight, np.split(corner, firsts), np.split(metres, firsts))

    def detours_from(self, origins: Places) -> Detours:
        """A way to a hidden place is at least its chords to and from corners, and that between."""
        wedges, first_legs_m = self._legs_m(origins)
        to_corners_m = _shortest_m(self._graph.metres, first_legs_m.T) - INSET_M

        def detours_m(targets: Places) -> Floats:
            from_targets, last_legs_m = self._legs_m(targets)
            is_hidden = wedges.hide(from_targets.eyes)
            return np.where(is_hidden, _shortest_m(last_legs_m, to_corners_m), 0)

        return detours_m

    def _wedges(self, lat: Floats, lon: Floats) -> "_Wedges":
        return _Wedges(self._walls, self._walls.each_outside(direction(lat, lon)))

    def _legs_m(self, places: Places) -> tuple["_Wedges", Floats]:
        """What is hidden from each, and its chord to each corner that is not."""
        lat, lon, _ = places.T
        wedges = self._wedges(lat, lon)
        chords_m = np.linalg.norm(ground_ecef(lat, lon)[:, None] - self._corners, axis=2)
        chords_m[wedges.hide(self._graph.points).T] = np.inf
        return wedges, chords_m


class _Wedges:
    """What lies behind each wall, from each of many eyes: between the planes through its ends."""

    def __init__(self, walls: Walls, eyes: Floats) -> None:
        faces = walls.inset_normals @ eyes.T < 0
        planes = np.cross(eyes, walls.inset_points[:, None] - eyes).transpose(0, 2, 1)
        self.eyes, self._walls = eyes, walls
        self._left, self._right = planes * faces[:, None], planes[walls.following]

    def hide(self, points: Floats) -> Bools:
        """A row for each point, with whether it is hidden from each eye."""
        is_hidden = np.zeros((len(points), len(self.eyes)), bool)
        for normal, left, right in zip(
            self._walls.inset_normals, self._left, self._right, strict=True
        ):
            behind = np.flatnonzero(points @ normal > 0)
            is_hidden[behind] |= (points[behind] @ left < 0) & (points[behind] @ right > 0)
        return is_hidden

    def are_head_on(self) -> Bools:
        """A row for each corner, with whether the line from each eye runs on into the zone."""
        walls = self._walls
        lefts = np.cross(unit(self.eyes), walls.points[walls.corners, None] - self.eyes)
        before, after = (
            (lefts * (walls.points[neighbours[walls.corners], None] - self.eyes)).sum(axis=2)
            for neighbours in (walls.preceding, walls.following)
        )
        slack = INSET_M * np.linalg.norm(lefts, axis=2)
        return np.asarray(
            (np.minimum(before, after) < -slack) & (np.maximum(before, after) > slack)
        )


def _shortest_m(first_m: Floats, then_m: Floats) -> Floats:
    """From each row of the first to each column of the second, by the best corner."""
    shortest_m = np.full((len(first_m), then_m.shape[1]), np.inf)
    for corner, onward_m in enumerate(then_m):
        np.minimum(shortest_m, first_m[:, corner, None] + onward_m, out=shortest_m)
    return shortest_m
