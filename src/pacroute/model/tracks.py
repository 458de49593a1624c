"""What a drawing shows: each route as a line where the Pacman really goes, and what to frame."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import WGS84, Floats, wrapped_deg
from pacroute.model.clock import milliseconds
from pacroute.model.game import Game
from pacroute.model.obstacles import Outline
from pacroute.model.pieces import Piece
from pacroute.model.plan import Plan
from pacroute.model.route import Route, Trip

# Viewers join points through the ground or straight in degrees. Within these steps, the first
# sags 2 m at most, and the second follows the geodesic's bend near a pole.
_LONGEST_STEP_M = 10_000
_WIDEST_STEP_DEG = 1.0


class Track(NamedTuple):
    """Timed points, as columns."""

    lat: Floats
    lon: Floats
    alt: Floats
    elapsed_s: Floats


def dense_track(route: Route | Trip) -> Track:
    """The waypoints, with more points along the geodesic wherever a leg is long."""
    points = route.waypoints
    lat, lon, alt, elapsed_s = points.lat, points.lon, points.alt, points.elapsed_s
    ground_m = np.sqrt(np.maximum(np.diff(points.distance_m) ** 2 - np.diff(alt) ** 2, 0))
    bends = np.abs(wrapped_deg(np.diff(lon))) * (ground_m > 1) / _WIDEST_STEP_DEG
    steps = np.ceil(np.maximum(ground_m / _LONGEST_STEP_M, bends)).astype(int)
    pieces, done = [], 0
    table = np.column_stack((lat, lon, alt, elapsed_s))
    for leg in np.flatnonzero(steps > 1).tolist():
        between = np.linspace(table[leg], table[leg + 1], steps[leg] + 1)[1:-1]
        between[:, 1::-1] = WGS84.npts(lon[leg], lat[leg], lon[leg + 1], lat[leg + 1], len(between))
        pieces += [table[done : leg + 1], between]
        done = leg + 1
    return Track(*np.concatenate([*pieces, table[done:]]).T)


def from_time_zero(track: Track) -> Track:
    """For what plays: a Pacman that sets off late stands at its start until then."""
    if not milliseconds(track.elapsed_s[0]):
        return track
    lat, lon, alt = (np.append(column[0], column) for column in track[:3])
    return Track(lat, lon, alt, np.append(0.0, track.elapsed_s))


def lulls_s(plan: Plan) -> list[tuple[float, float]]:
    """From when to when nobody is on a trip, such as the nights of a week."""
    spans_s = sorted((trip.start_s, trip.end_s) for route in plan.routes for trip in route.trips)
    lulls, busy_until_s = [], 0.0
    for start_s, end_s in spans_s:
        if start_s > busy_until_s:
            lulls.append((busy_until_s, start_s))
        busy_until_s = max(busy_until_s, end_s)
    return lulls


def with_increasing_times(track: Track) -> Track:
    """Of points that share a written time, keep the last."""
    keep = np.append(np.diff(milliseconds(track.elapsed_s)) > 0, True)
    return Track(*(column[keep] for column in track))


def split_at_date_line(track: Track) -> list[Track]:
    """Parts of at least two points, none of which crosses ±180°. Each cut ends on that line."""
    table = np.column_stack(track)
    parts, head, done = [], table[:0], 0
    for leg in np.flatnonzero(np.abs(np.diff(track.lon)) > 180).tolist():
        before, after = table[leg], table[leg + 1].copy()
        edge = np.copysign(180, before[1])
        after[1] += 2 * edge
        share = (edge - before[1]) / (after[1] - before[1]) if after[1] != before[1] else 0
        cut = before + share * (after - before)
        cut[1] = edge
        parts.append(np.vstack((head, table[done : leg + 1], cut)))
        head, done = np.array([cut * (1, -1, 1, 1)]), leg + 1
    parts.append(np.vstack((head, table[done:])))
    return [Track(*(part if len(part) > 1 else part[[0, 0]]).T) for part in parts]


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
    return np.hstack(
        [
            (fruits.lat[shown], fruits.lon[shown], fruits.alt[shown]),
            *((track.lat, track.lon, track.alt) for track in map(dense_track, plan.routes)),
            *outline_points(outlines),
        ]
    )


def game_points(game: Game, outlines: Sequence[Outline], others: Sequence[Piece] = ()) -> Floats:
    """Like `drawn_points`, for an unsolved game and any `others` that are drawn with it."""
    starts = [(piece.lat, piece.lon, piece.alt) for piece in (*game.pacmans, *others)]
    return np.hstack(
        [
            (game.fruits.lat, game.fruits.lon, game.fruits.alt),
            np.reshape(starts, (-1, 3)).T,
            *outline_points(outlines),
        ]
    )


def outline_points(outlines: Sequence[Outline]) -> Iterator[Floats]:
    """The same three rows for each polygon's outer ring."""
    for outline in outlines:
        for outer, *_ in polygon_rings(outline):
            yield np.array((outer[:, 1], outer[:, 0], np.zeros(len(outer))))
