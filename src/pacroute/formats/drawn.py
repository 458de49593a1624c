"""What a drawing of a plan or a game holds."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import Floats
from pacroute.model.game import Game
from pacroute.model.obstacles import Outline
from pacroute.model.pieces import Piece
from pacroute.model.plan import Plan
from pacroute.model.polylines import dense_track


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
            *_outline_points(outlines),
        ]
    )


def game_points(game: Game, outlines: Sequence[Outline], others: Sequence[Piece] = ()) -> Floats:
    """Like `drawn_points`, for an unsolved game and any `others` that are drawn with it."""
    starts = [(piece.lat, piece.lon, piece.alt) for piece in (*game.pacmans, *others)]
    return np.hstack(
        [
            (game.fruits.lat, game.fruits.lon, game.fruits.alt),
            np.reshape(starts, (-1, 3)).T,
            *_outline_points(outlines),
        ]
    )


def _outline_points(outlines: Sequence[Outline]) -> Iterator[Floats]:
    for outline in outlines:
        for outer, *_ in polygon_rings(outline):
            yield np.array((outer[:, 1], outer[:, 0], np.zeros(len(outer))))
