"""A terrain's barriers as the kernel's arrays."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from pacroute.geometry.geodesic import Floats
from pacroute.geometry.sphere import unit
from pacroute.solvers.annealing.records import NOBODY, records
from pacroute.solvers.search.kernel.records import (
    Detour,
    Sight,
    Site,
    Wall,
    Zones,
    place,
    points_at,
    points_of,
)
from pacroute.solvers.search.kernel.ways import WALL_SPHERE_M
from pacroute.terrain.ground import Barriers

_WALL_SAMPLES = 20_000
_SPHERE_ERROR = 0.99  # distances on the walls' sphere and on the ground differ by less than 1%
_MOST_CACHE_BITS = 20


def no_zones() -> Zones:
    """Open ground."""
    between_m: Any = np.zeros(0)
    return Zones(
        records(Wall, 0), records(Site, 0), between_m, records(Sight, 0), records(Detour, 0)
    )


def lay_zones(barriers: Barriers, sites: Any, lat: Floats, lon: Floats) -> Zones:
    """The kernel's zones. Also fills in what each of the `sites`, at these places, sees."""
    edges, corners = WALL_SPHERE_M * barriers.edges, records(Site, len(barriers.corners))
    place(corners, points_at(*barriers.corners.T))
    sites["clear_m"] = _clearances_m(edges, points_of(sites)[:, :3])

    seen = list(barriers.sights(lat, lon))
    sites["end_sight"] = np.cumsum([len(indices) for indices, _ in seen])
    sites["first_sight"][1:] = sites["end_sight"][:-1]
    sights = records(Sight, sites["end_sight"][-1])
    sights["corner"] = np.concatenate([indices for indices, _ in seen])
    sights["metres"] = np.concatenate([metres for _, metres in seen])
    between_m: Any = barriers.between_m.ravel()
    return Zones(_wall_tree(edges), corners, between_m, sights, records(Detour, 0))


def with_own_cache(zones: Zones, site_count: int) -> Zones:
    """The zones for one lane. A shared cache would make the work depend on the threads' timing."""
    bits = min(_MOST_CACHE_BITS, (128 * site_count).bit_length()) if len(zones.walls) else 0
    detours = records(Detour, 1 << bits)
    detours["low"] = NOBODY
    return zones._replace(detours=detours)


def _wall_tree(all_edges: Floats) -> Any:
    nodes: list[list[float]] = []

    def add(edges: Floats) -> None:
        if len(edges) == 1:
            nodes.append([*edges[0, 0], *(edges[0, 1] - edges[0, 0]), 0.0, len(nodes) + 1])
            return
        low, high = edges.min(axis=(0, 1)), edges.max(axis=(0, 1))
        centre = (low + high) / 2
        longest_m = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1).max()
        bulge_m = longest_m**2 / (4 * WALL_SPHERE_M) + 1e-3
        node = [*centre, 0.0, 0.0, 0.0, np.linalg.norm(edges - centre, axis=2).max() + bulge_m]
        nodes.append(node)
        order = np.argsort(edges.sum(axis=1)[:, np.argmax(high - low)], kind="stable")
        for half in np.array_split(edges[order], 2):
            add(half)
        node.append(len(nodes))

    add(all_edges)
    return np.array([tuple(node) for node in nodes], records(Wall, 0).dtype)


def _clearances_m(edges: Floats, points: Floats) -> Floats:
    """For each point, a distance that no wall is nearer than."""
    extents = edges[:, 1] - edges[:, 0]
    lengths_m = np.linalg.norm(extents, axis=1)
    spacing_m = lengths_m.sum() / _WALL_SAMPLES
    counts = (lengths_m / spacing_m).astype(int) + 1
    wall = np.repeat(np.arange(len(edges)), counts)
    shares = (np.arange(len(wall)) - (np.cumsum(counts) - counts)[wall] + 0.5) / counts[wall]
    samples = unit(edges[wall, 0] + shares[:, None] * extents[wall])
    away_m: Floats = WALL_SPHERE_M * KDTree(samples).query(unit(points))[0]
    return _SPHERE_ERROR * away_m - float(spacing_m)
