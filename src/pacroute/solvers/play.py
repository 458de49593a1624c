"""A game made ready for a solver or the verifier, and what keeps it from being played."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.model.game import Game
from pacroute.model.rules import Rules
from pacroute.services import duration
from pacroute.settings.table import PlanOptions, named
from pacroute.solvers.reachability import reachability_problems
from pacroute.solvers.terms import SLACK_S, Terms
from pacroute.solvers.terms_of_game import terms_of
from pacroute.terrain import terrain_for
from pacroute.terrain.ground import Terrain


class Play(NamedTuple):
    """The game has its fruits at the height at which they are eaten."""

    game: Game
    rules: Rules
    terrain: Terrain
    terms: Terms


def playable(game: Game, options: PlanOptions) -> Play:
    """Raises the first thing that keeps the game from being played."""
    for problem in play_problems(play := prepared(game, options)):
        raise problem
    return play


def prepared(game: Game, options: PlanOptions) -> Play:
    """Refuses a game with no Pacman, and warns of one with no fruit."""
    rules = options.rules
    if not game.pacmans:
        raise PacrouteError(
            "no-pacman",
            "The game has no Pacman. Add a row or pin of type P, "
            f"or give {named('pacmans', 'LAT,LON,SPEED')}.",
            game.source.file,
        )
    if not game.fruits:
        warn("no-fruit", "The game has no fruit, so nobody moves. Add F rows.", game.source.file)
    if rules.fly_at:
        aloft_m = rules.fly_at + max(pacman.alt for pacman in game.pacmans)
        raised = game.fruits.replace(alt=np.where(game.fruits.alt == 0, aloft_m, game.fruits.alt))
        game = replace(game, fruits=raised)
    terms = terms_of(game, rules, *options.start())
    return Play(game, rules, terrain_for(game, rules.clearance, rules.end), terms)


def play_problems(play: Play) -> Iterator[PacrouteError]:
    """What is wrong with the places, and then each Pacman that cannot get to its end."""
    game, rules, terrain, terms = play
    yield from reachability_problems(game, terrain, rules)
    for index, shift in enumerate(terms.shifts):
        home = shift.pacman.position
        if shift.end is None or terrain.trespass(home) or terrain.isolation(home):
            continue
        end = shift.aloft(shift.end)
        way_m, _ = terrain.ruler(shift.aloft(home))(end.lat, end.lon, end.alt)
        needs_s = way_m / shift.pacman.speed + 2 * shift.climb_s
        if way_m == np.inf:
            isolation = terrain.isolation(end)
            fault = terrain.trespass(end) or (
                f"{isolation}, or drop it" if isolation else "has no way that leads to it. Move it"
            )
        elif needs_s > shift.max_time_s + SLACK_S:
            fault = (
                f"is {duration(needs_s)} away, but a trip may last only "
                f"{duration(shift.max_time_s)}. Move it, or raise rule:max_time or "
                f"{named('max_time')}"
            )
        else:
            continue
        message = f"The end of Pacman {quoted(shift.pacman.shown_name)} {fault}."
        yield PacrouteError(
            "unreachable-end", message, game.source.file, game.source.pacman_line(index)
        )
