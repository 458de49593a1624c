"""Seeded random games."""

import numpy as np

from pacroute.geometry.geodesic import WGS84
from pacroute.model.fruits import Fruits
from pacroute.model.game import Game
from pacroute.model.pieces import Pacman
from pacroute.settings.table import RandomGameOptions

_DECIMALS = 8  # about a millimetre


def random_game(options: RandomGameOptions, seed: int) -> Game:
    """Pacmans and fruits spread evenly over a square. The Pacmans take the `speeds` in turn."""
    pacmans, center, speeds = options.pacman_count, options.center, options.speeds
    count = pacmans + options.fruit_count
    # NumPy promises the raw bits for ever, but not what its Generator makes of them.
    shares = (np.random.PCG64(seed).random_raw((count, 2)) >> 11) / 2**53
    east_m, north_m = (shares.T - 0.5) * options.width
    lon, lat, _ = WGS84.fwd(
        [center.lon] * count,
        [center.lat] * count,
        np.degrees(np.arctan2(east_m, north_m)).tolist(),
        np.hypot(east_m, north_m).tolist(),
    )
    lat, lon = np.round(lat, _DECIMALS), np.round(lon, _DECIMALS)
    return Game(
        pacmans=[
            Pacman(
                lat=lat[i], lon=lon[i], speed=speeds[i % len(speeds)], radius=options.eating_radius
            )
            for i in range(pacmans)
        ],
        fruits=Fruits(lat=lat[pacmans:], lon=lon[pacmans:]),
    )
