"""`pacroute.solve`."""

from datetime import datetime

from pacroute.formats.reading import Paths, load_zones_files, with_zones
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.solvers.options import SolveOptions
from pacroute.solvers.solve import plan_game


def solve(
    game: Game,
    *,
    start_time: datetime | str | None = None,
    return_home: bool = False,
    dwell: float = 0.0,
    zones: Paths | None = None,
    clearance: float = 0.0,
    skip_unreachable: bool = False,
    optimize: bool = False,
    effort: float | None = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Plan:
    """Plan who eats what, with the greedy or, under `optimize`, the search.

    start_time: a datetime, ISO 8601 text or "now"; 2000-01-01T00:00:00Z by default.
    return_home: each Pacman ends where it began.
    dwell: seconds at each fruit that has no dwell of its own.
    zones: a GeoJSON, KML or KMZ file, or several, whose polygons join the game's no-go zones.
    clearance: metres to keep from every zone.
    skip_unreachable: leave out the fruits that nobody can reach, instead of raising.
    effort: multiplies the search's fixed amount of work.
    time_limit: stops the search after so many seconds instead.
    seed: the same seed and effort give the same plan.
    """
    options = SolveOptions(
        start_time=start_time,
        return_home=return_home,
        dwell=dwell,
        clearance=clearance,
        skip_unreachable=skip_unreachable,
        optimize=optimize,
        effort=effort,
        time_limit=time_limit,
        seed=seed,
    )
    if given := load_zones_files(zones):
        game = with_zones(game, given)
    return plan_game(game, options)
