"""The ground that stays with the server: streets, bounds, and zones too vast to be edited.

The page names each file by a key. That comes from its bytes, so it outlives the server.
"""

from collections import OrderedDict
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from threading import Lock
from typing import NamedTuple

import numpy as np

from pacroute.editor.fields import OF_STREETS, typed_in
from pacroute.editor.uploads import layer_of, name_of
from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.files.layers import gis_format
from pacroute.geometry.points import Position
from pacroute.geometry.window import Window
from pacroute.model.game import Game, zones_of
from pacroute.model.obstacles import Zones
from pacroute.model.scenery import Scenery, is_vast
from pacroute.player.scene import scenery_of
from pacroute.records.flatten import Json
from pacroute.run.opening import with_ground
from pacroute.settings.table import ReadOptions, chosen
from pacroute.settings.values import InputFile

_MOST_KEPT_BYTES = 500_000_000
_MOST_PARSED = 6


class Kept(NamedTuple):
    """A file, with the system that its coordinates have if it states none."""

    given: InputFile
    crs: str | None


class FixedGround:
    """It begins with that of the first game, which a request with no `beside` gets."""

    def __init__(self, first_game: Game, reading: ReadOptions) -> None:
        self._kept: OrderedDict[str, Kept] = OrderedDict()
        self._lock, self._parsed = Lock(), lru_cache(_MOST_PARSED)(self._parse)
        self._first_streets = Game(streets=first_game.streets)  # an extract is slow to read
        self._first_how = _how_streets_are_read(reading)
        zones = zones_of(first_game)
        added = [zone for zone in zones if zone.file not in (None, first_game.source.file)]
        own = list(zones)[: len(zones) - len(added) * is_vast(added)]
        self.editable_game = replace(first_game, obstacles=Zones(own) or None, streets=None)
        files = [("streets", reading.streets), ("within", reading.within)]
        files += [("zones", given) for given in reading.zones if is_vast(added)]
        self.first_files = [self.keep(role, it, reading.crs) for role, it in files if it]
        self._first, self._kept = self._kept, OrderedDict()  # which are never let go

    def keep(self, role: str, given: InputFile, crs: str | None) -> Json:
        """Hold on to a file. Returns what the page knows it by."""
        kept = Kept(given, crs if gis_format(given.data) else None)
        names = name_of(given), layer_of(given)
        key = sha256(ascii((*names, kept.crs)).encode() + given.data).hexdigest()
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = kept
            held_bytes = sum(len(each.given.data) for each in self._kept.values())
            while held_bytes > _MOST_KEPT_BYTES and len(self._kept) > 1:
                held_bytes -= len(self._kept.popitem(last=False)[1].given.data)
        return {"role": role, "name": ":".join(filter(None, names)), "key": key}

    def files_in(self, request: Json) -> list[tuple[str, Kept]]:
        """Each with its role."""
        return [(role, self._file(key)) for role, key in self._keys_in(request)]

    def under(self, game: Game, request: Json) -> Game:
        """The game as the command line reads it with the same files."""
        zones, within, streets = [*zones_of(game)], (), None
        for role, key in self._keys_in(request):
            with recorded_warnings(lambda _: None):  # they were shown when it was opened
                part = self.part(role, key, request.get("rules", {}))
            zones += zones_of(part)
            within = getattr(part.obstacles, "within", ()) or within
            streets = part.streets or streets
        return replace(game, obstacles=Zones(zones, within) or None, streets=streets)

    def part(self, role: str, key: str, rules: Json) -> Game:
        """A game that holds only what one file gives."""
        if role != "streets":
            return self._parsed(role, key)
        given = typed_in(ReadOptions, {name: rules.get(name) for name in OF_STREETS})
        how = _how_streets_are_read(chosen(ReadOptions, given))
        if key in self._first and how == self._first_how:
            return self._first_streets
        return self._parsed(role, key, **how)

    def near(self, request: Json) -> Json:
        """What to draw within `reach_m` of a place."""
        middle = Position(**request["middle"])
        frame = np.array([[middle.lat], [middle.lon], [0.0]])
        window = Window.about(middle, float(request["reach_m"]))
        return {"scenery": scenery_of(Scenery(self.under(Game(), request), frame, window))}

    def _parse(self, role: str, key: str, **of_streets: object) -> Game:
        given, crs = self._file(key)
        file = (given,) if role == "zones" else given
        return with_ground(Game(), chosen(ReadOptions, {role: file, "crs": crs, **of_streets}))

    def _keys_in(self, request: Json) -> list[tuple[str, str]]:
        if (beside := request.get("beside")) is None:
            return [(each["role"], each["key"]) for each in self.first_files]
        keys = [(role, beside.get(role)) for role in ("streets", "within")]
        keys += [("zones", key) for key in beside.get("zones") or ()]
        return [(role, key) for role, key in keys if key]

    def _file(self, key: str) -> Kept:
        if kept := self._first.get(key) or self._kept.get(key):
            return kept
        message = "The server no longer has a file that lies beside this game. Open it again."
        raise PacrouteError("not-kept", message)


def _how_streets_are_read(options: ReadOptions) -> dict[str, object]:
    return {name: getattr(options, name) for name in OF_STREETS}
