"""Where arrows show the routes' directions: on long, straight runs, and never in a heap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pacroute.formats.picture.ground import Trail
from pacroute.formats.picture.marks import Arrow, Marks
from pacroute.formats.picture.room import Room
from pacroute.geometry.geodesic import Floats

_APART_ON_A_ROUTE_PT, _APART_PT = 46, 17
_CROWD_SPREAD = 1.7  # arrows in a crowd are bolder, so they stand further apart
_REPEAT_PT = 110  # along one straight run
_SHARPEST_BEND_RAD = 0.05  # that a straight run may have
_SHARES_OF_A_RUN = (0.5, 0.3, 0.7)  # the middle, unless that is taken
_LONG_RUN_QUANTILE = 0.9
_CELL_PT = 6


def place_arrows(trails: Sequence[Trail], marks: Marks, dots: Room, pacmans: Room) -> list[Arrow]:
    """One arrow on every trail that shows from under the Pacmans, then more where they fit."""
    half_pt = marks.arrow_pt / 2
    spread = _CROWD_SPREAD if marks.is_crowded else 1
    offers = [_offers(trail, marks.arrow_pt + 1.5 * marks.dot_pt) for trail in trails]
    taken = np.empty((sum(map(len, offers)), 3))  # x, y and the trail's index
    arrows: list[Arrow] = []

    def fits(offer: Arrow, owner: int) -> bool:
        x_pt, y_pt, owners = taken[: len(arrows)].T
        apart_pt = np.where(owners == owner, _APART_ON_A_ROUTE_PT, _APART_PT)
        if (np.hypot(x_pt - offer.x_pt, y_pt - offer.y_pt) < spread * apart_pt).any():
            return False
        return marks.is_crowded or not dots.taken_near(offer.x_pt, offer.y_pt, half_pt / 2)

    def take(offer: Arrow, owner: int) -> None:
        taken[len(arrows)] = offer.x_pt, offer.y_pt, owner
        arrows.append(offer)

    for owner, own in enumerate(offers):
        own[:] = [each for each in own if not pacmans.taken_near(each.x_pt, each.y_pt, half_pt)]
        if own:
            take(next((offer for offer in own if fits(offer, owner)), own[0]), owner)
    # In turns, so that the first routes do not use up the room.
    turns = sorted((rank, owner) for owner, own in enumerate(offers) for rank in range(len(own)))
    for rank, owner in turns:
        if fits(offers[owner][rank], owner):
            take(offers[owner][rank], owner)
    return arrows


def _offers(trail: Trail, roomy_run_pt: float) -> list[Arrow]:
    """Places for arrows, the best first. Where no run is roomy, the longest must do."""
    first, last = _straight_runs(trail.points_pt)
    if not len(first):
        return []
    along_pt = np.cumsum(np.nan_to_num(np.hypot(*np.diff(trail.points_pt, axis=0).T)))
    along_pt = np.append(0, along_pt)
    runs_pt = np.round(along_pt[last] - along_pt[first], 6)  # of equal runs, the earlier wins
    order = np.argsort(-runs_pt, kind="stable")
    order = order[runs_pt[order] >= min(roomy_run_pt, np.quantile(runs_pt, _LONG_RUN_QUANTILE))]
    counts = np.ceil(runs_pt[order] / _REPEAT_PT).astype(int).clip(1)
    runs, parts_pt = np.repeat(order, counts), np.repeat(runs_pt[order] / counts, counts)
    parts_before = np.arange(len(runs)) - np.repeat(np.cumsum(counts) - counts, counts)
    starts_pt = along_pt[first[runs]] + parts_before * parts_pt
    is_spacious = parts_pt > 2.5 * roomy_run_pt
    middle, *others = (starts_pt + share * parts_pt for share in _SHARES_OF_A_RUN)
    spots_pt = np.concatenate([middle, *(other[is_spacious] for other in others)])
    legs = np.searchsorted(along_pt, spots_pt).clip(1, len(along_pt) - 1)
    table = np.column_stack((trail.points_pt, trail.elapsed_s))
    steps = table[legs] - table[legs - 1]
    shares_left = (along_pt[legs] - spots_pt) / np.hypot(*steps[:, :2].T).clip(1e-9)
    x_pt, y_pt, elapsed_s = (table[legs] - shares_left[:, None] * steps).T
    rows = np.column_stack((x_pt, y_pt, np.arctan2(steps[:, 1], steps[:, 0]), elapsed_s))
    rows = rows[np.isfinite(x_pt)]
    # A walker may pass one place thousands of times.
    _, best_of_cells = np.unique(rows[:, :2] // _CELL_PT @ (1, 1j), return_index=True)
    return [Arrow._make((*row, trail.color)) for row in rows[np.sort(best_of_cells)].tolist()]


def _straight_runs(points_pt: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and last point of each. A maze's corridor is one run of many moves."""
    steps = np.diff(points_pt, axis=0) @ (1, 1j)
    moves = np.flatnonzero(np.abs(steps) > 0)
    bends_rad = np.abs(np.angle(steps[moves[1:]] / steps[moves[:-1]]))
    breaks = np.flatnonzero((bends_rad > _SHARPEST_BEND_RAD) | (np.diff(moves) > 1))
    return np.append(moves[:1], moves[breaks + 1]), np.append(moves[breaks], moves[-1:]) + 1
