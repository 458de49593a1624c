"""From a file's bytes to a Game, by the reader of its format."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from pacroute.errors import PacrouteError, UsageError, recorded_warnings, warn
from pacroute.files.inputs import Paths, display_name, listed_paths, read_bytes
from pacroute.files.limits import FILE_BYTES
from pacroute.formats.registry import format_named, format_of
from pacroute.maze.text import parse_maze
from pacroute.settings.table import MazeReadOptions, ReadOptions, ZonesFile

if TYPE_CHECKING:
    from pacroute.model.game import Game
    from pacroute.model.obstacles import Zone


_CODES_OF_UNMARKED_MAZES = ("no-mouse", "no-cheese")


def load_game(path: str, options: ReadOptions) -> "Game":
    """Read a file, or standard input for `-`."""
    return parse_game(read_bytes(path), display_name(path), options)


def parse_game(data: bytes, file: str, options: ReadOptions) -> "Game":
    """Read a file's bytes. Its name, or else its start, gives the format."""
    name = options.format or _format_name(data, file)
    read = format_named(name, "read_game").load("read_game")
    with recorded_warnings() as warnings:
        try:
            FILE_BYTES.check(len(data))
            game: Game = read(data, file, options)
        except PacrouteError as error:
            if error.code == "missing-column":  # as a table, a maze has no columns
                refuse_maze(data, file)
            raise error.at(file=file) from None
    game = game.with_source(replace(game.source, file=file, warnings=tuple(warnings)))
    return with_zones(game, options.zones) if options.zones else game


def with_zones(game: "Game", files: Iterable[ZonesFile]) -> "Game":
    """The game with the files' polygons after its own zones."""
    from pacroute.model.obstacles import Zones

    own = () if game.obstacles is None else game.obstacles
    if not isinstance(own, Zones | tuple):
        raise UsageError("A maze has walls, and takes no zones. Leave the zones out.")
    with recorded_warnings() as warnings:
        zones = [*own, *(zone for given in files for zone in parse_zones(given))]
    source = replace(game.source, warnings=(*game.source.warnings, *warnings))
    return replace(game, obstacles=Zones(zones) if zones else None, source=source)


def load_zones_files(paths: Paths | None) -> tuple[ZonesFile, ...]:
    """What `ReadOptions.zones` takes. A path that is given twice counts once."""
    distinct = dict.fromkeys(listed_paths(() if paths is None else paths))
    return tuple(ZonesFile(display_name(path), read_bytes(path)) for path in distinct)


def _format_name(data: bytes, file: str) -> str:
    if known := format_of(file):
        return known.name
    start = data[:2000].removeprefix(BOM_UTF8).lstrip()
    if start.startswith(b"PK\x03\x04"):
        return "kmz" if b".kml" in start else "xlsx"
    if start.startswith(b"<") and (b"<kml" in start or b"<gpx" in start):
        return "kml" if b"<kml" in start else "gpx"
    return "geojson" if start.startswith(b"{") else "csv"


def parse_zones(given: ZonesFile) -> "list[Zone]":
    """The polygons of a GeoJSON, KML or KMZ file."""
    try:
        read = format_named(_format_name(given.data, given.file), "read_zones").load("read_zones")
        zones: list[Zone] = read(given.data, given.file)
    except PacrouteError as error:
        raise error.at(file=given.file) from None
    if not zones:
        warn("no-zones", "This file has no polygon. Draw each zone as one.", given.file)
    return [zone if zone.file else replace(zone, file=given.file) for zone in zones]


def refuse_maze(data: bytes, file: str) -> None:
    """Raise, naming the right command, if the text is a maze."""
    with recorded_warnings(lambda _: None):
        try:
            parse_maze(data, file, MazeReadOptions())
        except PacrouteError as error:
            if error.code not in _CODES_OF_UNMARKED_MAZES:
                return
    message = (
        "This looks like a maze, not a game. Use 'pacroute maze solve'; "
        "with '-o maze.html' you can watch it."
    )
    raise PacrouteError("not-a-game", message, file) from None
