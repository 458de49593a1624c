"""From the kernel's routes back to itineraries, under the game's own distance and terrain."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacroute.geometry.geodesic import WGS84, Floats, along
from pacroute.geometry.points import Position
from pacroute.model.arrays import Indices
from pacroute.model.game import Game
from pacroute.solvers.search.board import Board, walking_order
from pacroute.solvers.search.kernel.records import points_of, positions_at
from pacroute.solvers.search.kernel.space import FLAT_M
from pacroute.solvers.search.polish import taut_points
from pacroute.solvers.timing import Itinerary
from pacroute.terrain.ground import Terrain

_MOST_POLISHED = 3_000  # among more fruits, the time is better spent on their order
_RETREATS = (0.999, 0.99, 0.9, 0.5)


def unfold(game: Game, terrain: Terrain, board: Board, stops: Any) -> list[Itinerary]:
    """Each Pacman's stops."""
    order = walking_order(stops, len(board.fruits))
    routes, points = stops["route"][order].astype(np.int64), points_of(stops)[order]
    is_fruit = order < len(board.fruits)
    radii_m = board.tours["radius_m"][routes] * is_fruit
    if not len(board.zones.walls) and 0 < radii_m.max() < FLAT_M and len(order) <= _MOST_POLISHED:
        is_walked = (np.diff(routes) == 0) & ~stops["is_open_end"][order[1:]]
        points = _polished(points, points_of(board.sites)[order], radii_m, routes, is_walked)

    fruits = board.fruits[order[is_fruit]]
    touches = within_reach(game, fruits, points[is_fruit], radii_m[is_fruit])
    are_in_sight = terrain.are_clear(touches, game.fruits.places[fruits]).tolist()
    itineraries = [Itinerary(pacman) for pacman in game.pacmans]
    for route, fruit, (lat, lon, alt), is_in_sight in zip(
        routes[is_fruit].tolist(), fruits.tolist(), touches.tolist(), are_in_sight, strict=True
    ):
        itinerary, touch = itineraries[route], Position(lat=lat, lon=lon, alt=alt)
        if not is_in_sight:
            touch = in_sight(terrain, touch, game.fruits.position(fruit))
        itinerary.turn_at(terrain.corners(itinerary.here, touch))
        itinerary.eat_from(touch, fruit)
    return itineraries


def _polished(
    points: Floats, centres: Floats, radii_m: Floats, routes: Indices, is_walked: NDArray[np.bool_]
) -> Floats:
    """The taut points, for each route that they shorten and on which the ground is flat enough."""
    taut = taut_points(centres, radii_m, is_walked)
    old_m, new_m = (np.linalg.norm(np.diff(p, axis=0), axis=1) * is_walked for p in (points, taut))
    change_m = np.bincount(routes[1:], np.where(new_m < FLAT_M, new_m - old_m, np.inf))
    return np.where(change_m[routes, None] < 0, taut, points)


def within_reach(game: Game, fruits: Indices, points: Floats, radii_m: Floats) -> Floats:
    """The touch points as (lat, lon, alt), drawn in wherever the kernel's frame overreached."""
    centres = game.fruits.places[fruits]
    lowest_m = min(game.fruits.alt.min(), *(pacman.alt for pacman in game.pacmans))
    lat, lon, alt = positions_at(points)
    # Lists, since pyproj takes an array of one for a scalar.
    origins = centres[:, 1].tolist(), centres[:, 0].tolist()
    azimuth_deg, _, ground_m = WGS84.inv(*origins, lon.tolist(), lat.tolist())
    climb_m = alt - centres[:, 2]
    away_m = np.hypot(ground_m, climb_m)
    share = np.divide(radii_m, away_m, out=np.ones(len(away_m)), where=away_m > radii_m)
    lon, lat, _ = WGS84.fwd(*origins, azimuth_deg, (share * ground_m).tolist())
    touches = np.column_stack((lat, lon, np.maximum(centres[:, 2] + share * climb_m, lowest_m)))
    return np.where((share * away_m < 1e-6)[:, None], centres, touches)


def in_sight(terrain: Terrain, touch: Position, fruit: Position) -> Position:
    """The terrain has the last word on walls: step toward the fruit until it is in sight."""
    steps = (along(fruit, touch, share) for share in _RETREATS)
    return next((step for step in steps if terrain.is_clear(step, fruit)), fruit)
