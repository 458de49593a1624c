"""The ground that stays with the server: streets, bounds, and zones too vast to be edited."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np

from pacroute.geometry.points import Position
from pacroute.geometry.window import Window
from pacroute.model.game import Game, zones_of
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.scenery import Scenery, is_vast
from pacroute.player.scene import scenery_of
from pacroute.records.flatten import Json
from pacroute.settings.table import SETTINGS, ReadOptions


class FixedGround:
    """It is taken from the first game, and lies under every game that the page holds."""

    def __init__(self, first_game: Game, reading: ReadOptions) -> None:
        zones = zones_of(first_game)
        added = [zone for zone in zones if zone.file not in (None, first_game.source.file)]
        self._zones = added if is_vast(added) else []
        self._within = zones.within if isinstance(zones, Zones) else ()
        self._streets, self._reading = first_game.streets, reading
        own = list(zones)[: len(zones) - len(self._zones)]
        self.editable_game = replace(first_game, obstacles=Zones(own) or None, streets=None)

    def under(self, game: Game) -> Game:
        """The game as the command line reads it with the same flags."""
        zones: list[Zone] = [*zones_of(game), *self._zones]
        return replace(game, obstacles=Zones(zones, self._within) or None, streets=self._streets)

    def flags(self) -> list[str]:
        """Those that gave it, such as `--streets town.osm.pbf`."""
        reading = self._reading
        files = [("streets", reading.streets), ("within", reading.within)]
        files += [("zones", given) for given in reading.zones if self._zones]
        flags = [f"{SETTINGS[name].flag} {PurePath(it.file).name}" for name, it in files if it]
        if reading.streets:
            flags.insert(1, f"{SETTINGS['mode'].flag} {reading.mode}")
        return flags

    def near(self, request: Json) -> Json:
        """What to draw within `reach_m` of a place."""
        middle = Position(**request["middle"])
        frame = np.array([[middle.lat], [middle.lon], [0.0]])
        window = Window.about(middle, float(request["reach_m"]))
        return {"scenery": scenery_of(Scenery(self.under(Game()), frame, window))}
