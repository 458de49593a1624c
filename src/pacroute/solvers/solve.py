"""Solve a game: the steps that every solver shares."""

from dataclasses import replace

from pacroute.errors import PacrouteError, recorded_warnings, warn
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.progress import Progress, no_progress
from pacroute.solvers.assemble import assemble_plan
from pacroute.solvers.greedy import greedy
from pacroute.solvers.options import SolveOptions
from pacroute.terrain.choose import terrain_for


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during the search. `plan` is the best that it had found."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.plan = plan


def plan_game(game: Game, options: SolveOptions, progress: Progress = no_progress) -> Plan:
    """The greedy's plan, or with `options.optimize` the search's."""
    with recorded_warnings() as warnings:
        check_playable(game)
        terrain = terrain_for(game, options.clearance)
        itineraries = greedy(game, terrain, game.fruits.dwell_s(options.dwell), progress)
        plan = assemble_plan(game, terrain, itineraries, options)
    return replace(plan, warnings=tuple(warnings))


def check_playable(game: Game) -> None:
    """Refuse a game with no Pacman, and warn of one with no fruit."""
    if not game.pacmans:
        raise PacrouteError(
            "no-pacman",
            "The game has no Pacman. Add a row of type P, or give --pacman LAT,LON,SPEED.",
            game.source.file,
        )
    if not game.fruits:
        warn("no-fruit", "The game has no fruit, so nobody moves. Add F rows.", game.source.file)
