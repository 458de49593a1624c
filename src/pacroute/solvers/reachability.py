"""Whether the zones leave a game playable, found without solving it."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.geometry.points import Position
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone, Zones
from pacroute.settings.table import SolveOptions
from pacroute.terrain.ground import OpenGround, Terrain

if TYPE_CHECKING:
    from pacroute.terrain.zones import ZonedGround

_MOST_NAMED_FRUITS = 20


def require_reachable(game: Game, terrain: Terrain, options: SolveOptions) -> None:
    """Raise the first of the `reachability_problems`."""
    for problem in reachability_problems(game, terrain, options):
        raise problem


def reachability_problems(
    game: Game, terrain: Terrain, options: SolveOptions
) -> Iterator[PacrouteError]:
    """Each Pacman in a zone, then each fruit that none can reach.

    With `options.skip_unreachable`, those fruits get one warning instead.
    """
    if isinstance(terrain, OpenGround):
        return
    survey = (
        _ZoneSurvey(game, cast("ZonedGround", terrain))
        if isinstance(game.obstacles, Zones)
        else _Survey(game, terrain)
    )
    yield from survey.trapped_pacmans()
    lost = survey.lost_fruits()
    if not options.skip_unreachable:
        for fruit in lost:
            code, fault = survey.fault_of(fruit)
            which = "it" if len(lost) == 1 else f"all {len(lost):,} unreachable fruits"
            message = (
                f"Fruit {quoted(game.fruits.ids[fruit])} {fault}, "
                f"or leave {which} out with --skip-unreachable."
            )
            yield PacrouteError(code, message, game.source.file, game.source.fruit_line(fruit))
    elif lost:
        _warn_of_skipped(game, lost)


class _Survey:
    """Asks of any terrain only what its rulers tell."""

    def __init__(self, game: Game, terrain: Terrain) -> None:
        self._game, self._terrain = game, terrain

    def trapped_pacmans(self) -> Iterator[PacrouteError]:
        return iter(())

    def lost_fruits(self) -> list[int]:
        rulers = [self._terrain.ruler(pacman.position) for pacman in self._game.pacmans]
        return [
            index
            for index, fruit in enumerate(self._game.fruits)
            if all(ruler(fruit.lat, fruit.lon, fruit.alt)[0] == math.inf for ruler in rulers)
        ]

    def fault_of(self, fruit: int) -> tuple[str, str]:
        return "unreachable", "is walled off from every Pacman. Move it"


class _ZoneSurvey:
    """Sorts all pieces into the regions that the zones leave, and names the zone at fault."""

    def __init__(self, game: Game, ground: "ZonedGround") -> None:
        self._game, self._ground = game, ground
        self._is_trapped = [ground.area.holds(p.lat, p.lon) for p in game.pacmans]
        self._free = [p for p, no in zip(game.pacmans, self._is_trapped, strict=True) if not no]

    def trapped_pacmans(self) -> Iterator[PacrouteError]:
        source = self._game.source
        for index in np.flatnonzero(self._is_trapped).tolist():
            pacman = self._game.pacmans[index]
            message = f"Pacman {quoted(pacman.id)} {self._trespass(pacman.position)}."
            yield PacrouteError("in-zone", message, source.file, source.pacman_line(index))

    def lost_fruits(self) -> list[int]:
        fruits, free = self._game.fruits, self._free
        is_lost = self._ground.area.holds(fruits.lat, fruits.lon)
        if free:  # otherwise every fruit would be blamed for the Pacmans' fault
            regions = self._ground.regions(
                np.append([pacman.lat for pacman in free], fruits.lat),
                np.append([pacman.lon for pacman in free], fruits.lon),
            )
            is_lost = ~np.isin(regions[len(free) :], regions[: len(free)])
        lost: list[int] = np.flatnonzero(is_lost).tolist()
        return lost

    def fault_of(self, fruit: int) -> tuple[str, str]:
        place = self._game.fruits.position(fruit)
        if self._ground.area.holds(place.lat, place.lon):
            return "in-zone", self._trespass(place)
        fence = self._ground.area.fence_between(place, self._free[0].position)
        zone = self._named(self._ground.nearest_zone(fence))
        clearance_m = self._ground.clearance_m
        margin = f" and the clearance of {clearance_m:g} m" if clearance_m else ""
        return "unreachable", (
            f"is walled off from every Pacman by {zone}{margin}. Open a way, start a Pacman there"
        )

    def _trespass(self, place: Position) -> str:
        zone, clearance_m = self._ground.nearest_zone(place), self._ground.clearance_m
        if clearance_m and not zone.covers(place):
            return (
                f"is within the clearance of {clearance_m:g} m round {self._named(zone)}. "
                "Move it or lower --clearance"
            )
        return f"is inside {self._named(zone)}. Move it or the zone"

    def _named(self, zone: Zone) -> str:
        return zone.mention(zone.file if zone.file != self._game.source.file else None)


def _warn_of_skipped(game: Game, lost: list[int]) -> None:
    names = [
        quoted(game.fruits.ids[fruit])
        + (f" (line {line})" if (line := game.source.fruit_line(fruit)) else "")
        for fruit in lost[:_MOST_NAMED_FRUITS]
    ]
    if len(lost) > len(names):
        names.append(f"and {len(lost) - len(names):,} more, which --json lists as skipped_fruits")
    count = "1 fruit, so it is" if len(lost) == 1 else f"{len(lost):,} fruits, so they are"
    message = f"No Pacman can reach {count} left out: {', '.join(names)}."
    warn("skipped-fruits", message, game.source.file)
