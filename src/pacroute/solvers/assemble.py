"""From any solver's itineraries to a Plan."""

from collections.abc import Sequence

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.model.clock import LAST_TIME
from pacroute.model.colors import pacman_colors
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.route import Route
from pacroute.model.start_time import parse_start_time
from pacroute.solvers.itinerary import Itinerary
from pacroute.solvers.options import SolveOptions
from pacroute.terrain.protocol import Terrain


def assemble_plan(
    game: Game, terrain: Terrain, itineraries: Sequence[Itinerary], options: SolveOptions
) -> Plan:
    """Time and colour the itineraries, after adding the way home to each if that is asked for."""
    if options.return_home:
        for itinerary in itineraries:
            itinerary.turn_at(terrain.corners(itinerary.here, itinerary.pacman.position))
            itinerary.end_at_home()
    dwell_s = game.fruits.dwell_s(options.dwell)
    routes = tuple(
        Route(pacman=itinerary.pacman, color=color, waypoints=itinerary.timed(dwell_s))
        for itinerary, color in zip(itineraries, pacman_colors(len(itineraries)), strict=True)
    )
    is_left = np.ones(len(game.fruits), dtype=bool)
    for route in routes:
        is_left[route.fruit_indices] = False
    plan = Plan(
        game=game,
        routes=routes,
        start_time=parse_start_time(options.start_time),
        skipped_fruits=tuple(np.flatnonzero(is_left).tolist()),
    )
    _require_writable_times(plan)
    return plan


def _require_writable_times(plan: Plan) -> None:
    for index, route in enumerate(plan.routes):
        if not route.time_s <= (LAST_TIME - plan.start_time).total_seconds():
            raise PacrouteError(
                "too-long",
                f"Pacman {quoted(route.pacman.id)} needs {route.time_s:.3g} s, which ends after "
                "the year 9999. Check its speed, the altitudes, the dwell and the start time.",
                plan.game.source.file,
                plan.game.source.pacman_line(index),
            )
