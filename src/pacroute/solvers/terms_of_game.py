"""STAND-IN until pieces hold their rules: reads plain numbers from `extra`."""

import math
from datetime import datetime, tzinfo

import numpy as np

from pacroute.geometry.points import Position
from pacroute.model.game import Game
from pacroute.model.rules import Rules
from pacroute.model.wall_clock import DAY_S, WallClock
from pacroute.solvers.terms import Shift, Terms, Windows


def terms_of(game: Game, rules: Rules, start: datetime, zone: tzinfo | None) -> Terms:
    """The game's terms."""
    fruits, count = game.fruits, len(game.fruits)

    def column(name: str, default: float) -> np.ndarray:
        cells = fruits.extra.get(f"rule:{name}")
        return (
            np.array([float(c or default) for c in cells])
            if cells is not None
            else np.full(count, default)
        )

    windows = Windows(
        column("earliest", 0.0),
        column("latest", math.inf),
        np.zeros(count),
        np.full(count, float(DAY_S)),
        WallClock.of(start, zone) if zone else WallClock(),
    )
    needs = [set(filter(None, c.split(";"))) for c in fruits.extra.get("rule:needs", [""] * count)]
    shifts = []
    for pacman in game.pacmans:

        def own(name: str, default: float) -> float:
            return float(pacman.extra.get(f"rule:{name}", str(default)).replace("any", "inf"))

        words = {pacman.id, *pacman.extra.get("rule:skills", "").split(";")}
        end = (
            Position(lat=own("end_lat", 0), lon=own("end_lon", 0), alt=pacman.alt)
            if "rule:end_lat" in pacman.extra
            else rules.end
        )
        trips, lift_m = own("trips", rules.trips), rules.fly_at or 0.0
        shifts.append(
            Shift(
                pacman=pacman,
                start_s=own("start", 0),
                max_time_s=own("max_time", rules.max_time or math.inf),
                trips=trips,
                turnaround_s=own("turnaround", rules.turnaround),
                every_s=own("every", rules.every or 0),
                capacity=own("capacity", math.inf if rules.capacity is None else rules.capacity),
                end=end,
                returns_home=rules.return_home or trips > 1 or lift_m > 0,
                lift_m=lift_m,
                climb_s=lift_m / min(rules.climb_rate, pacman.speed),
                may_eat=np.array([each <= words for each in needs], bool),
                windows=windows,
            )
        )
    is_plain = not any(
        n.startswith("rule:") for n in (*fruits.extra, *(k for p in game.pacmans for k in p.extra))
    ) and all(
        s.max_time_s == math.inf and s.trips == 1 and not s.end and not s.lift_m for s in shifts
    )
    return Terms(
        shifts=tuple(shifts),
        dwell_s=fruits.dwell_s(rules.dwell),
        load=column("load", 0.0),
        worth=np.maximum(fruits.weight, 1e-9),
        is_plain=is_plain,
    )
