"""Whether the ground leaves a game playable, found without solving it."""

from collections.abc import Iterator

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.model.game import Game
from pacroute.model.rules import Rules
from pacroute.settings.table import named
from pacroute.terrain.ground import Terrain, places_of

_MOST_NAMED_FRUITS = 20


def reachability_problems(game: Game, terrain: Terrain, rules: Rules) -> Iterator[PacrouteError]:
    """Each Pacman where none may be, then each fruit that none can reach.

    Where the rules let a plan leave them out, those fruits get one warning instead.
    """
    source, free = game.source, []
    for index, pacman in enumerate(game.pacmans):
        if fault := terrain.trespass(pacman.position):
            message = f"Pacman {quoted(pacman.shown_name)} {fault}."
            yield PacrouteError("in-zone", message, source.file, source.pacman_line(index))
        elif fault := terrain.isolation(pacman.position):
            message = f"Pacman {quoted(pacman.shown_name)} {fault}, or leave it out of the game."
            yield PacrouteError("off-streets", message, source.file, source.pacman_line(index))
        else:
            free.append(pacman)
    lost = np.flatnonzero(~terrain.can_reach(places_of(free), game.fruits.places)).tolist()
    if rules.skip_unreachable or rules.partial:
        if lost:
            _warn_of_skipped(game, lost)
        return
    which = "it" if len(lost) == 1 else f"all {len(lost):,} unreachable fruits"
    for fruit in lost:
        place = game.fruits.position(fruit)
        trespass = terrain.trespass(place)
        fault = trespass or terrain.isolation(place) or terrain.separation(place, free[0].position)
        message = (
            f"Fruit {quoted(game.fruits[fruit].shown_name)} {fault}, "
            f"or leave {which} out with {named('skip_unreachable')}."
        )
        code = "in-zone" if trespass else "unreachable"
        yield PacrouteError(code, message, source.file, source.fruit_line(fruit))


def _warn_of_skipped(game: Game, lost: list[int]) -> None:
    names = [
        quoted(game.fruits[fruit].shown_name)
        + (f" (line {line})" if (line := game.source.fruit_line(fruit)) else "")
        for fruit in lost[:_MOST_NAMED_FRUITS]
    ]
    if len(lost) > len(names):
        names.append(
            f"and {len(lost) - len(names):,} more, which the JSON summary lists as skipped_fruits"
        )
    count = "1 fruit, so it is" if len(lost) == 1 else f"{len(lost):,} fruits, so they are"
    message = f"No Pacman can reach {count} left out: {', '.join(names)}."
    warn("skipped-fruits", message, game.source.file)
