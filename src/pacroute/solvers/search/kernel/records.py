"""The kernel's data, and how Python fills it in. Each class gives the fields of a numpy record.

Sites and stops share one numbering: the fruits, then each route's start, then each route's end.
A route is a doubly linked list of *anchors*, the stops at which it may bend. A fruit that a leg
passes anyway is a *rider* of that leg and stays out of the list, so it never pins the leg in place.
A leg goes by the number of the anchor at which it begins.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from pacroute.geometry.frames import ground_ecef
from pacroute.geometry.geodesic import WGS84, Floats
from pacroute.solvers.annealing.records import Array, Counters, Index, Link

NEIGHBOUR_COUNT = 24
FRESH_LIMIT = 40
AXES = ("x", "y", "z", "alt")


class Located:
    """Earth-centred metres of the ground below a position, and the altitude above that ground."""

    x: float
    y: float
    z: float
    alt: float


class Site(Located):
    """A fruit, or a Pacman's home."""

    dwell_s: float
    neighbourhood_m: float  # how far its closer neighbours reach
    clear_m: float  # no zone is nearer than this
    first_sight: Index  # the corners that it sees, as a range of Zones.sights
    end_sight: Index


class Stop(Located):
    """Where and by whom a site is touched."""

    leg_m: float
    index: Index
    next: Index
    previous: Index
    route: Index
    host: Link  # itself for an anchor, its leg for a rider, NOBODY while it waits in the pool
    former_host: Link
    rider: Link  # an anchor's first rider, or a rider's next one
    is_open_end: bool  # the end of a route that need not come home: every way to it is free
    is_saved: bool


class Milestone:
    """How far along its route an anchor lies."""

    rank: int
    walked_m: float
    dwelt_s: float


class Tour:
    """A Pacman and the totals of its route."""

    start: Index
    end: Index
    pace_s_per_m: float
    dwell_factor: float  # 1, but for a sketch
    radius_m: float
    weight: float
    length_m: float
    dwell_s: float
    cost: float
    saved_length_m: float
    saved_dwell_s: float
    saved_cost: float
    is_saved: bool


class State(Counters):
    """A lane's dials and counters."""

    fruit_count: int
    has_radius: bool
    has_dwell: bool
    has_zones: bool
    is_measured: bool
    is_tidying: bool
    temperature_m: float
    softness_s: float
    floor_s: float
    distance_weight: float
    allowance: float  # by how much the move in hand may raise the cost
    best_score: float
    best_kept_at_work: int
    journal_size: int
    changed_tour_count: int
    pool_head: int
    pool_size: int
    gap_count: int
    fresh_count: int
    chain_size: int
    scan: int
    long_leg_count: int


class Wall:
    """A node of a tree, stored in preorder: one wall, or else a ball round several."""

    x: float  # where the wall begins, or the ball's centre
    y: float
    z: float
    dx: float  # from there to the wall's end
    dy: float
    dz: float
    radius_m: float
    skip: int  # the first node that does not descend from this one


class Sight:
    """A corner that a site sees."""

    corner: Index
    metres: Annotated[float, np.float32]


class Detour:
    """A remembered way round zones, between two sites."""

    low: Link
    high: Link
    first: Link
    last: Link


class Zones(NamedTuple):
    """The no-go zones. On open ground the arrays are empty."""

    walls: Array[Wall]
    corners: Array[Site]
    between_m: Array[float]  # the shortest way from each corner to each, row by row
    sights: Array[Sight]
    detours: Array[Detour]  # the lane's own cache, whose size is a power of 2


class Lane(NamedTuple):
    """One independent run of the search. Lanes share their first fields, which never change."""

    sites: Array[Site]
    neighbours: Array[int]  # for each site in turn, its NEIGHBOUR_COUNT nearest sites
    zones: Zones
    state: State
    stops: Array[Stop]
    tours: Array[Tour]
    best: Array[Stop]
    journal: Array[Stop]
    changed_tours: Array[int]
    pool: Array[int]  # a ring of the fruits that wait for a place
    fresh: Array[int]  # legs made by the move in hand; the first gap_count span its gaps
    legs: Array[int]  # scratch: the candidate legs of one fruit, or the chains of one exchange
    scanned: Array[int]  # for each leg, the last scan that listed it
    long_legs: Array[int]
    sort_keys: Array[float]
    milestones: Array[Milestone]


def points_at(lat: Floats, lon: Floats, alt: Floats) -> Floats:
    """One row of AXES for each position."""
    return np.column_stack((ground_ecef(lat, lon), alt))


def positions_at(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The latitudes, longitudes and altitudes of points."""
    x, y, z, alt = points.T
    lat = np.arctan2(z, (1 - WGS84.es) * np.hypot(x, y))
    return np.degrees(lat), np.degrees(np.arctan2(y, x)), alt


def points_of(located: Any) -> Floats:
    """The points of the kernel's records."""
    return np.column_stack([located[axis] for axis in AXES])


def place(located: Any, points: Floats) -> None:
    """Move the kernel's records to these points."""
    for axis, values in zip(AXES, points.T, strict=True):
        located[axis] = values
