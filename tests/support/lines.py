"""Games along the equator, at one metre a second, to work out by hand."""

import math

from pacroute import Fruit, Game, Pacman

_METRES_A_DEGREE = 6378137 * math.pi / 180


def lon_at(metres):
    return metres / _METRES_A_DEGREE


def line_game(pacman=None, **fruits):
    """`line_game({"trips": 2}, a=100, b=(200, {"load": 1}))` has fruits so far east of Ana."""
    given = {name: each if isinstance(each, tuple) else (each, {}) for name, each in fruits.items()}
    return Game(
        pacmans=[Pacman(id="Ana", lat=0, lon=0, **{"speed": 1, **(pacman or {})})],
        fruits=[Fruit(id=name, lat=0, lon=lon_at(m), **more) for name, (m, more) in given.items()],
    )


def story(plan):
    """`start 0, eat 100, home 200`."""
    return ", ".join(f"{row['event']} {row['elapsed_s']:.10g}" for row in plan.to_records())
