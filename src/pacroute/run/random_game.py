"""Seeded random games."""

from collections.abc import Sequence

import numpy as np

from pacroute.geometry.geodesic import WGS84
from pacroute.geometry.points import Position
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman

_DECIMALS = 8  # about a millimetre


def random_game(
    *,
    pacmans: int,
    fruits: int,
    center: Position,
    width_m: float,
    speeds: Sequence[float],
    radius_m: float,
    seed: int,
) -> Game:
    """Pacmans and fruits spread evenly over a square. The Pacmans take the `speeds` in turn."""
    count = pacmans + fruits
    # NumPy promises the raw bits for ever, but not what its Generator makes of them.
    shares = (np.random.PCG64(seed).random_raw((count, 2)) >> 11) / 2**53
    east_m, north_m = (shares.T - 0.5) * width_m
    lon, lat, _ = WGS84.fwd(
        [center.lon] * count,
        [center.lat] * count,
        np.degrees(np.arctan2(east_m, north_m)).tolist(),
        np.hypot(east_m, north_m).tolist(),
    )
    lat, lon = np.round(lat, _DECIMALS), np.round(lon, _DECIMALS)
    return Game(
        pacmans=[
            Pacman(lat=lat[i], lon=lon[i], speed=speeds[i % len(speeds)], radius=radius_m)
            for i in range(pacmans)
        ],
        fruits=Fruits(lat=lat[pacmans:], lon=lon[pacmans:]),
    )
