"""What the page asks for."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from pacroute.editor.document import game_of, piece_json, piece_of
from pacroute.editor.exports import colors_of, leftovers_file, plan_file
from pacroute.editor.fields import PAGE_SETTINGS, as_typed, typed_in
from pacroute.editor.ground import FixedGround
from pacroute.editor.plans import Plans
from pacroute.editor.project import project_zip
from pacroute.editor.shapes import malformed
from pacroute.editor.uploads import encoded, upload_in
from pacroute.errors import PacrouteError, recorded_warnings, warn
from pacroute.geometry.points import Position
from pacroute.model.game import Game, zones_of
from pacroute.player.scene import backdrop_of
from pacroute.records.doubts import warn_of_doubtful_places
from pacroute.records.flatten import Json
from pacroute.run.opening import parse_game, parse_zones
from pacroute.run.saving import render
from pacroute.settings.backgrounds import NO_TILES
from pacroute.settings.table import (
    Background,
    JobOptions,
    ReadOptions,
    SolveOptions,
    WriteOptions,
    chosen,
    named,
)
from pacroute.settings.values import InputFile


def open_zones(request: Json) -> Json:
    """Read the polygons of a file, as `--zones` does."""
    zones = parse_zones(upload_in(request))
    return {"zones": [piece_json(zone) for zone in zones]}


def check_piece(request: Json) -> Json:
    """A piece as the model takes it, after the user has typed into it or reshaped it."""
    return {"piece": piece_json(piece_of(request["kind"], request["piece"]))}


def check_settings(request: Json) -> Json:
    """The errors of what the user has typed into the settings, or the colours that it means."""
    options = chosen(JobOptions, typed_in(JobOptions, _of_page(request["rules"])))
    return {"colors": options.solving.colors}


def _of_page(values: Json) -> Json:
    return {name: value for name, value in values.items() if name in PAGE_SETTINGS}


def _holds(data: bytes, format_name: str, game: Game) -> bool:
    with recorded_warnings(lambda _: None):
        try:
            read_back = parse_game(InputFile("", data), ReadOptions(format=format_name))
        except PacrouteError:
            return False
    return _contents(read_back) == _contents(game)


def _contents(game: Game) -> object:
    """A zone counts by its area, since a format may turn its rings the other way round."""
    zones = [(zone.id, zone.box, zone.extra, zone.shape.normalize()) for zone in zones_of(game)]
    return game.pacmans, game.fruits, game.ghosts, zones


class Workshop:
    """The actions that need a memory: the command line's settings, the ground and the plans."""

    def __init__(self, options: JobOptions, ground: FixedGround) -> None:
        self._options, self._ground = options, ground
        self.plans = Plans(self.job_of)

    def job_of(self, request: Json) -> tuple[Game, JobOptions]:
        """A request's game, on its ground and with its team, and how it is to be solved."""
        game = game_of(request["game"], request["file"])
        options = chosen(JobOptions, typed_in(SolveOptions, request["rules"]))
        warn_of_doubtful_places(game)
        return self._ground.under(game, request), options

    def save(self, request: Json) -> Json:
        """The game's file, and whether reading that gives the whole game back.

        With settings, with files beside it or with an `order`, it comes in a zip file with its
        pacroute.toml.
        """
        game, format_name = game_of(request["game"], request["file"]), request["format"]
        values = typed_in(JobOptions, _of_page(request.get("rules", {})))
        values = {name: value for name, value in values.items() if value}
        colors_of(game, chosen(JobOptions, values))
        data = render(game, format_name, WriteOptions())
        kept = self._ground.files_in({"beside": request.get("beside", {})})
        files = [(role, each.given) for role, each in kept]
        for given, crs in (each for _, each in kept if each.crs):
            message = (
                f"A settings file cannot say that this is in {crs}, or the game would be read so "
                "too. If the file states no system, give it one in your GIS."
            )
            warn("settings-dropped", message, given.file)
        is_whole = _holds(data, format_name, game)
        ending = f".{format_name}"
        if values or files or "order" in request or self._is_own_background(request):
            background = self._background_in(request)
            values |= _keys_of(background)
            files += [("image", background.image)] if background.image else []
            stem = PurePath(request["file"]).stem
            saved = {stem + ending: data}
            if "order" in request:
                ending, stops = plan_file(self.plans.draft_in(request).plan, "stops", JobOptions())
                saved[stem + ending] = stops
            ending, data = ".zip", project_zip(saved, values, files)
        return {"data": encoded(data), "ending": ending, "is_whole": is_whole}

    def export(self, request: Json) -> Json:
        """A file that `pacroute solve` would write. The `leftovers` need their `game`."""
        if request.keys().isdisjoint(("plan", "order")):
            raise malformed("plan")
        plan = self.plans.named_in(request)
        if request.get("leftovers"):
            game = game_of(request["game"], plan.game.source.file or "")
            ending, data = leftovers_file(
                self._ground.under(game, request), plan, request["format"]
            )
        else:
            ending, data = plan_file(plan, request["format"], self._writing_in(request))
        return {"data": encoded(data), "ending": ending}

    def backdrop(self, request: Json) -> Json:
        """What to draw for the background that the user chose."""
        return {"backdrop": backdrop_of(self._background_in(request))}

    def _writing_in(self, request: Json) -> JobOptions:
        options = self._options
        if "writing" in request:
            options = chosen(JobOptions, typed_in(JobOptions, _of_page(request["writing"])))
        background = self._background_in(request)
        return replace(options, writing=replace(options.writing, background=background))

    def _is_own_background(self, request: Json) -> bool:
        """The command line's is how the editor was started, and no change to the game."""
        return (
            request.get("background") is not None and self._background_in(request) != Background()
        )

    def _background_in(self, request: Json) -> Background:
        given = request.get("background")
        if given is None:
            return self._options.writing.background
        background = chosen(Background, {key: given.get(key) for key in ("tiles", "attribution")})
        if not (image := given.get("image")):
            return background
        top_left, bottom_right = Position(**image["top_left"]), Position(**image["bottom_right"])
        return replace(
            background, image=upload_in(image), top_left=top_left, bottom_right=bottom_right
        )


def _keys_of(background: Background) -> dict[str, Any]:
    """What a settings file may say of it, but for its image."""
    values = {**vars(background), "image": None}
    if background.tiles not in (None, NO_TILES):
        message = f"A settings file cannot name tiles. Give {named('tiles')} to the command."
        warn("settings-dropped", message)
        values["tiles"] = None
    return {name: as_typed(value) for name, value in values.items() if value}
