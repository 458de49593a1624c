"""From a file's bytes to a Game, by the reader of its format."""

from codecs import BOM_UTF8
from dataclasses import replace
from typing import TYPE_CHECKING

from pacroute.errors import PacrouteError, note, recorded_warnings, warn
from pacroute.files.foreign import refuse_foreign
from pacroute.files.layers import gis_format
from pacroute.files.limits import FILE_BYTES
from pacroute.formats.registry import format_named, format_of
from pacroute.settings.table import JobOptions, MazeReadOptions, ReadOptions, named
from pacroute.settings.values import InputFile

if TYPE_CHECKING:  # the process that runs a batch reads only bytes, and starts sooner without NumPy
    from pacroute.model.game import Game
    from pacroute.model.obstacles import Zone, Zones
    from pacroute.model.pieces import Pacman
    from pacroute.model.streets import Streets


_CODES_OF_UNMARKED_MAZES = ("no-mouse", "no-cheese")


def parse_game(given: InputFile, options: ReadOptions) -> "Game":
    """The game in a file, with the team, the zones and the streets that the options add."""
    from pacroute.records.doubts import warn_of_doubtful_places

    with recorded_warnings() as warnings:
        game, team = _read(given, options), None
        if options.team:
            team = read_team(options.team, options, len(game.pacmans))
            team = _without(team, set(game.pacmans))
            game = replace(game, pacmans=(*game.pacmans, *team.pacmans))
        warn_of_doubtful_places(game, team)
    game = game.with_source(replace(game.source, warnings=tuple(warnings)))
    return with_ground(game, options)


def _read(given: InputFile, options: ReadOptions) -> "Game":
    """The file's name, or else its start, gives the format."""
    refuse_foreign(given)
    file, data = given
    name = gis_format(data) or options.format or _format_name(data, file)
    read = format_named(name, "read_game").load("read_game")
    try:
        FILE_BYTES.check(len(data))
        game: Game = read(data, file, options)
    except PacrouteError as error:
        if error.code == "missing-column":  # as a table, a maze has no columns
            _refuse_maze(data, file)
        raise error.at(file=file) from None
    return game.with_source(replace(game.source, file=file))


def read_team(given: InputFile, options: ReadOptions, first_index: int) -> "Game":
    """The Pacmans of a file. One with no id is numbered from `first_index`."""
    reading = ReadOptions(
        speed=options.speed,
        radius=options.radius,
        encoding=options.encoding,
        crs=options.crs if gis_format(given.data) else None,  # for a layer that states none
        skip_incomplete=options.skip_incomplete,
        first_team_index=first_index,
    )
    team = _read(given, reading)
    if team.obstacles or not team.pacmans:
        message = (
            "A team is a row for each Pacman, and nothing else. Give one with a name, "
            "a place and a speed."
        )
        raise PacrouteError("not-a-team", message, given.file)
    return team


def _without(team: "Game", present: "set[Pacman]") -> "Game":
    """A game that was converted or left over has its team in it already."""
    new = [index for index, pacman in enumerate(team.pacmans) if pacman not in present]
    source = replace(team.source, pacman_lines=[team.source.pacman_line(at) or 0 for at in new])
    return replace(team, pacmans=tuple(team.pacmans[at] for at in new), source=source)


def with_ground(game: "Game", options: ReadOptions) -> "Game":
    """The game with the zones, the bounds and the streets that the options add."""
    idle = [] if game.streets else options.idle_street_settings()
    if idle == ["max_spur"]:
        note(f"{named('max_spur')} does nothing without {named('streets')}.")
    elif idle:
        message = (
            f"{named('mode')} and {named('snap')} are for streets, and there are none, so routes "
            f"run straight. Give {named('streets')}."
        )
        warn("no-streets", message, game.source.file)
    if not (options.zones or options.within or options.streets):
        return game
    with recorded_warnings() as warnings:
        obstacles = _zones(game, options) if options.zones or options.within else game.obstacles
        streets = parse_streets(options.streets, options) if options.streets else game.streets
    source = replace(game.source, warnings=(*game.source.warnings, *warnings))
    return replace(game, obstacles=obstacles, streets=streets, source=source)


def _zones(game: "Game", options: ReadOptions) -> "Zones | None":
    """The files' polygons after the game's own zones. New bounds replace its own."""
    from pacroute.model.game import zones_of
    from pacroute.model.obstacles import Zones

    added = [zone for given in options.zones for zone in parse_zones(given, options.crs)]
    own_bounds = game.obstacles.within if isinstance(game.obstacles, Zones) else ()
    bounds = _parse_bounds(options.within, options.crs) if options.within else own_bounds
    return Zones([*zones_of(game), *added], bounds) or None


def _parse_bounds(given: InputFile, crs: str | None) -> "list[Zone]":
    bounds = _polygons_in(given, crs)
    if not any(bound.shape.area or bound.flaw for bound in bounds):
        message = f"This file has no polygon for {named('within')}. Draw the allowed area as one."
        raise PacrouteError("nothing-to-read", message, given.file)
    return bounds


def parse_streets(given: InputFile, options: ReadOptions) -> "Streets":
    """The lines of an OpenStreetMap extract, or of any layer."""
    from pacroute.formats.streets import is_extract, read_extract, read_layer

    try:
        if is_extract(given):
            return read_extract(given, options)
        refuse_foreign(given)
        return read_layer(given, _format_name(given.data, given.file), options)
    except PacrouteError as error:
        raise error.at(file=given.file) from None


def _format_name(data: bytes, file: str) -> str:
    if layered := gis_format(data):
        return layered
    if known := format_of(file):
        return known.name
    start = data[:2000].removeprefix(BOM_UTF8).lstrip()
    if start.startswith(b"PK\x03\x04"):
        return "kmz" if b".kml" in start else "xlsx"
    if start.startswith(b"<") and (b"<kml" in start or b"<gpx" in start):
        return "kml" if b"<kml" in start else "gpx"
    return "geojson" if start.startswith(b"{") else "csv"


def parse_zones(given: InputFile, crs: str | None = None) -> "list[Zone]":
    """The polygons of a file. `crs` is for a layer of a GIS that states no system."""
    if not (zones := _polygons_in(given, crs)):
        warn("no-zones", "This file has no polygon. Draw each zone as one.", given.file)
    return zones


def _polygons_in(given: InputFile, crs: str | None) -> "list[Zone]":
    refuse_foreign(given)
    try:
        form = format_named(_format_name(given.data, given.file), "read_zones")
        unstated = {"default_crs": crs} if form.has_layers else {}
        zones: list[Zone] = form.load("read_zones")(given.data, given.file, **unstated)
    except PacrouteError as error:
        raise error.at(file=given.file) from None
    return [zone if zone.file else replace(zone, file=given.file) for zone in zones]


def _refuse_maze(data: bytes, file: str) -> None:
    """Raise, naming the right command, if the text is a maze."""
    from pacroute.maze.text import parse_maze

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


def side_inputs(options: JobOptions) -> list[str]:
    """The files that a job takes in besides its game. No output may replace them."""
    reading, image = options.reading, options.writing.background.image
    files = (*reading.zones, reading.within, reading.streets, reading.team, image)
    return [each.file for each in files if each]
