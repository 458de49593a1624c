"""What the page asks for. Files come and go as bytes, and a request's file name is only a label."""

from base64 import b64decode, b64encode
from dataclasses import replace

from pacroute.editor.document import document_of, game_of, piece_json, piece_of
from pacroute.editor.fields import typed_in
from pacroute.editor.ground import FixedGround
from pacroute.editor.plans import Plans
from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.geometry.points import Position
from pacroute.model.game import Game, zones_of
from pacroute.player.scene import backdrop_of
from pacroute.records.doubts import warn_of_doubtful_places
from pacroute.records.flatten import Json
from pacroute.run.opening import parse_game, parse_zones
from pacroute.run.saving import render
from pacroute.settings.table import (
    Background,
    JobOptions,
    ReadOptions,
    SolveOptions,
    WriteOptions,
    chosen,
)
from pacroute.settings.values import InputFile


def open_game(request: Json) -> Json:
    """Read a file, with the reading options that the user filled in."""
    given = request["options"]
    options = chosen(ReadOptions, {**typed_in(ReadOptions, given), "columns": given.get("columns")})
    game = parse_game(_upload(request), options)
    return {"game": document_of(game)}


def open_zones(request: Json) -> Json:
    """Read the polygons of a file, as `--zones` does."""
    zones = parse_zones(_upload(request))
    return {"zones": [piece_json(zone) for zone in zones]}


def check_piece(request: Json) -> Json:
    """A piece as the model takes it, after the user has typed into it or reshaped it."""
    return {"piece": piece_json(piece_of(request["kind"], request["piece"]))}


def save_game(request: Json) -> Json:
    """The game's file, and whether reading that file gives the whole game back."""
    game = game_of(request["game"], request["file"])
    data = render(game, request["format"], WriteOptions())
    return {"data": b64encode(data).decode(), "is_whole": _holds(data, request["format"], game)}


def _upload(given: Json) -> InputFile:
    return InputFile(given["file"], b64decode(given["data"]))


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
    """The actions that need a memory: the settings of the command line, and the latest plans."""

    def __init__(self, options: JobOptions, ground: FixedGround) -> None:
        self._options, self._ground = options, ground
        self.plans = Plans(self.job_of)

    def job_of(self, request: Json) -> tuple[Game, JobOptions]:
        """A request's game, on its ground and with its team, and how it is to be solved."""
        given, solving = typed_in(SolveOptions, request["rules"]), self._options.solving
        if given["optimize"] and not given["effort"]:
            given["time_limit"] = solving.time_limit
        game = game_of(request["game"], request["file"])
        ids = {pacman.id for pacman in game.pacmans}  # the page may hold another game by now
        colors = {name: color for name, color in solving.colors.items() if name in ids}
        options = chosen(JobOptions, {**given, "colors": colors, "seed": solving.seed})
        warn_of_doubtful_places(game)
        return self._ground.under(game), options

    def export(self, request: Json) -> Json:
        """The file that `pacroute solve` would write."""
        plan = self.plans.named_in(request)
        options = replace(self._options.writing, background=self._background_in(request))
        return {"data": b64encode(render(plan, request["format"], options)).decode()}

    def backdrop(self, request: Json) -> Json:
        """What to draw for the background that the user chose."""
        return {"backdrop": backdrop_of(self._background_in(request))}

    def _background_in(self, request: Json) -> Background:
        given = request["background"]
        if given is None:
            return self._options.writing.background
        background = chosen(Background, typed_in(Background, given))
        if not (image := given["image"]):
            return background
        top_left, bottom_right = Position(**image["top_left"]), Position(**image["bottom_right"])
        return replace(
            background, image=_upload(image), top_left=top_left, bottom_right=bottom_right
        )
