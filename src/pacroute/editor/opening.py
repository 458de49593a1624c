"""What the files are that a user opens or drops together, and what the page is to do with each."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

import numpy as np

from pacroute.editor.document import ORIGIN, document_of, piece_json
from pacroute.editor.fields import PAGE_SETTINGS, typed_in
from pacroute.editor.ground import FixedGround
from pacroute.editor.project import is_settings, read_settings, values_for
from pacroute.editor.uploads import (
    encoded,
    name_of,
    unbundled,
    upload_in,
    with_layer_named,
)
from pacroute.errors import PacrouteError, PacrouteWarning, quoted, recorded_warnings, warn
from pacroute.files.layers import split_layer
from pacroute.formats.stops import is_stop_list
from pacroute.formats.streets import is_extract
from pacroute.model.game import Game
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.pieces import Pacman
from pacroute.model.scenery import is_vast
from pacroute.player.scene import backdrop_of
from pacroute.records.flatten import Json
from pacroute.run.opening import parse_game, parse_streets, parse_zones, read_team
from pacroute.settings.table import (
    SETTINGS,
    Background,
    ReadOptions,
    SolveOptions,
    WriteOptions,
    chosen,
    settings_of,
)
from pacroute.settings.values import InputFile

_NAMED_AS_TEAM = re.compile(r"(?i)(?<![a-z])(team|crew|fleet)(?![a-z])")
_NAMED_AS_BOUNDS = re.compile(r"(?i)(?<![a-z])(bounds|within)(?![a-z])")
_USED = {
    row.name for group in (ReadOptions, SolveOptions, WriteOptions) for row in settings_of(group)
}
_ONLY_FOR_A_GAMES_FILE = {
    "pacmans",
    "format",
    "sheet",
    "swap_lat_lon",
    "columns",
    "ignore_polygons",
}
_EXTENT_PLACES = 500


def open_files(ground: FixedGround, request: Json) -> Json:
    """Any of: `game` with its `file`; `settings`; `beside`, to add to a game; and `stops`.

    The request has `files`, or is one. It may give their `role`, and `layers` by file's name.
    Its `open` tells of the page's game, to which a file may be an addition.
    """
    return _Opening(ground, request).answer()


class _Opening:
    def __init__(self, ground: FixedGround, request: Json) -> None:
        self._ground, self._request = ground, request
        self._files = unbundled(map(upload_in, request.get("files") or [request]))
        self._layers = request.get("layers", {})
        self._present = request.get("open") or {}
        self._given = typed_in(ReadOptions, request["options"])
        self._beside: list[tuple[str, InputFile]] = []
        self._rules: Json = request.get("rules", {})
        self._read: dict[str, tuple[Game, list[PacrouteWarning]]] = {}

    def answer(self) -> Json:
        answer: Json = {}
        if role := self._request.get("role"):
            self._beside = [(role, self._input(name)) for name in self._files]
        else:
            settings = _only([*filter(is_settings, self._files)], "settings files")
            answer |= self._take_stop_list()
            if settings:
                answer |= self._take_settings(settings)
            if name := self._sort_out(has_company=bool(settings)):
                game = self._game(name)
                document = document_of(game, is_packed=bool(self._request.get("packed")))
                answer |= {"file": name_of(self._input(name)), "game": document}
                self._present = {"pacmans": len(game.pacmans)}
        for role in ("streets", "within"):
            _only([it.file for its, it in self._beside if its == role], f"files of {role}")
        return {**answer, "beside": [*self._additions()]}

    def _input(self, name: str) -> InputFile:
        return with_layer_named(name, self._files[name], self._layers)

    def _options(self) -> ReadOptions:
        return chosen(ReadOptions, self._given)

    def _take_stop_list(self) -> Json:
        """The page sends it back with its game. With no game, it is read as a list of places."""
        lists = [name for name, data in self._files.items() if is_stop_list(BytesIO(data))]
        has_game = len(lists) < len(self._files) or self._present.get("has_pieces")
        if not (has_game and (name := _only(lists, "lists of stops"))):
            return {}
        return {"stops": {"file": name, "data": encoded(self._files.pop(name))}}

    def _take_settings(self, name: str) -> Json:
        """Its values, and the files that it names. Those that are open already will do."""
        data = self._files.pop(name)
        at_hand = {name_of(it): it.data for _, (it, _) in self._ground.files_in(self._request)}
        at_hand |= self._files
        settings = read_settings(name, data, at_hand)
        named = map(split_layer, settings.named_files())
        for file, layer in sorted(named, key=lambda each: bool(each[1])):
            # With no game at hand, the last file that has layers may hold it in another.
            if not layer or len(self._files) > 1 or self._present.get("has_pieces"):
                self._files.pop(file, None)
        games = [*self._files] or [self._present.get("file") or ""]
        values = values_for(settings, games[0])
        for row in (SETTINGS[key] for key in [*values] if key in _USED):
            if row.is_path and (paths := values[row.name]):
                files = [_named(row.key, path, at_hand, name) for path in _several(paths)]
                values[row.name] = files[0]
                self._beside += [(row.name, each) for each in files if row.name != "image"]
        typed = {key: value for key, value in self._given.items() if value}
        # Those with a field are for the streets, which are read apart from the game.
        of_game = {key: value for key, value in values.items() if key not in PAGE_SETTINGS}
        self._given = typed_in(ReadOptions, of_game) | typed
        self._rules = {key: value for key, value in values.items() if key in PAGE_SETTINGS}
        used = _USED if self._files else _USED - _ONLY_FOR_A_GAMES_FILE
        if unused := [SETTINGS[key].key for key in values if key not in used]:
            message = f"Here {', '.join(unused)} can do nothing, so Save leaves that out."
            warn("settings-dropped", message, name)
        return {"settings": self._rules, **_background(values)}

    def _sort_out(self, has_company: bool) -> str | None:
        """Put aside what lies beside a game. Returns the name of the game, if there is one."""
        may_be_beside = len(self._files) > 1 or (
            self._present.get("has_pieces") and not has_company
        )
        roles = {name: self._role_of(name, bool(may_be_beside)) for name in self._files}
        if not (self._present.get("has_pieces") or None in roles.values()):
            # With no fruit anywhere, the Pacmans are the game.
            roles |= dict.fromkeys([name for name in roles if roles[name] == "team"][:1])
        self._beside += [(role, self._input(name)) for name, role in roles.items() if role]
        games = [name for name, role in roles.items() if not role]
        for name in games[: len(games) * (len(games) > 1)]:
            self._game(name)  # a file that is no game at all says why
        return _only(games, "games")

    def _role_of(self, name: str, may_be_beside: bool) -> str | None:
        """By what the file holds, and then by its name. None is for a game."""
        given = self._input(name)
        if is_extract(given):
            return "streets"
        is_company = len(self._files) > 1
        may_be_team = is_company or (may_be_beside and self._present.get("is_dropped"))
        options = self._options()
        try:
            with recorded_warnings(lambda _: None) as warnings:
                game = parse_game(given, options)
            self._read[name] = game, warnings
        except PacrouteError as error:
            if error.code in ("nothing-to-read", "which-layer") and _holds_streets(given, options):
                return "streets"
            game = _plainly_read(given) if is_company else Game()
        if may_be_beside and game.obstacles and not (game.pacmans or game.fruits):
            return "within" if _NAMED_AS_BOUNDS.search(name) else "zones"
        is_named_so = _NAMED_AS_TEAM.search(name) and not (game.pacmans and game.fruits)
        is_team = (game.pacmans and not game.fruits) or (is_named_so and _is_team(given, options))
        return "team" if may_be_team and is_team and not game.obstacles else None

    def _game(self, name: str) -> Game:
        given = self._input(name)
        if name not in self._read:
            return parse_game(given, self._options())  # which raises again
        game, warnings = self._read[name]
        if not (game.pacmans or game.fruits or game.obstacles or game.ghosts):
            message = "This file has no row or place, so there is nothing to open."
            raise PacrouteError("nothing-to-read", message, given.file)
        for warning in warnings:
            warn(**warning.to_dict())
        return game

    def _additions(self) -> Iterator[Json]:
        """Pieces for the page to edit, or else the key of a file that stays with the server."""
        options, pacman_count = self._options(), self._present.get("pacmans") or 0
        for role, given in self._beside:
            if role == "team":
                team = read_team(given, options, pacman_count)
                pacman_count += len(team.pacmans)
                yield _pieces(role, given, team.pacmans)
            elif role == "zones" and not is_vast(zones := parse_zones(given, options.crs)):
                yield _pieces(role, given, zones)
            else:
                kept = self._ground.keep(role, given, options.crs)
                yield {**kept, "extent": _extent(self._ground.part(role, kept["key"], self._rules))}


def _only(names: list[str], what: str) -> str | None:
    if len(names) > 1:
        message = f"{quoted(names[0])} and {quoted(names[1])} are both {what}. Open one at a time."
        raise PacrouteError("usage", message)
    return names[0] if names else None


def _several(paths: str | tuple[str, ...]) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else paths


def _named(key: str, path: str, at_hand: dict[str, bytes], settings_name: str) -> InputFile:
    file, layer = split_layer(path)
    if file not in at_hand:
        message = f"{key} names {quoted(file)}. Open or drop that file together with this one."
        raise PacrouteError("no-file", message, settings_name)
    return with_layer_named(file, at_hand[file], {file.rpartition("/")[2]: layer})


def _background(values: dict[str, Any]) -> Json:
    """As the page would have chosen it, and what to draw for it."""
    if (background := chosen(Background, values)) == Background():
        return {}
    image = background.image and {
        "file": background.image.file,
        "data": encoded(background.image.data),
        **{
            name: {"lat": corner.lat, "lon": corner.lon}
            for name in ("top_left", "bottom_right")
            if (corner := getattr(background, name))
        },
    }
    form = {"tiles": background.tiles, "attribution": background.attribution, "image": image}
    return {"background": form, "backdrop": backdrop_of(background)}


def _plainly_read(given: InputFile) -> Game:
    """The reading options may be meant for another of the files."""
    with suppress(PacrouteError), recorded_warnings(lambda _: None):
        return parse_game(given, ReadOptions())
    return Game()


def _is_team(given: InputFile, options: ReadOptions) -> bool:
    with suppress(PacrouteError), recorded_warnings(lambda _: None):
        return bool(read_team(given, options, 0))
    return False


def _holds_streets(given: InputFile, options: ReadOptions) -> bool:
    """A GPX track is likelier a recording than a map."""
    with suppress(PacrouteError), recorded_warnings(lambda _: None):
        return not given.file.lower().endswith(".gpx") and bool(parse_streets(given, options))
    return False


def _pieces(role: str, given: InputFile, pieces: Iterable[Pacman | Zone]) -> Json:
    name = str(given.file)
    listed = [{**piece_json(piece), ORIGIN: name} for piece in pieces]
    return {"role": role, "name": name, "pieces": listed}


def _extent(part: Game) -> list[list[float]]:
    """The latitudes and longitudes of some of its places, for a map that shows nothing yet."""
    if streets := part.streets:
        places = np.array([streets.lat, streets.lon])
    else:
        assert isinstance(part.obstacles, Zones)
        zones = [*part.obstacles, *part.obstacles.within]
        places = np.array([(at.lat, at.lon) for zone in zones for at in zone.outline]).T
    sample: list[list[float]] = places[:, :: 1 + places.shape[1] // _EXTENT_PLACES].tolist()
    return sample
