"""From a path to a Game."""

import os
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pacroute.errors import PacrouteError, UsageError, recorded_warnings, warn
from pacroute.formats.limits import FILE_BYTES
from pacroute.formats.read_options import ReadOptions, ZonesFile
from pacroute.formats.registry import format_named, format_of

if TYPE_CHECKING:  # the process that runs a batch reads only bytes, and starts sooner without NumPy
    from pacroute.model.game import Game
    from pacroute.model.zones import Zone

STANDARD_INPUT_NAME = "<stdin>"

_BLOCK_BYTES = 1 << 20

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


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
                from pacroute.formats.maze_text.mistaken import refuse_maze

                refuse_maze(data, file)
            raise error.at(file=file) from None
    game = game.with_source(replace(game.source, file=file, warnings=tuple(warnings)))
    return with_zones(game, options.zones) if options.zones else game


def with_zones(game: "Game", files: Iterable[ZonesFile]) -> "Game":
    """The game with the files' polygons after its own zones."""
    from pacroute.model.zones import Zones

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


def listed_paths(paths: Paths) -> tuple[str, ...]:
    """One path or several, as text."""
    if isinstance(paths, str | os.PathLike):
        return (os.fspath(paths),)
    return tuple(os.fspath(path) for path in paths)


def display_name(path: str) -> str:
    """What messages call an input."""
    return STANDARD_INPUT_NAME if path == "-" else path


def read_bytes(path: str) -> bytes:
    """A whole file, or standard input for `-`."""
    try:
        if path == "-":
            return _read_within_limit(sys.stdin.buffer)
        with Path(path).open("rb") as stream:
            FILE_BYTES.check(os.fstat(stream.fileno()).st_size)
            return _read_within_limit(stream)
    except PacrouteError as error:
        raise error.at(file=display_name(path)) from None
    except FileNotFoundError:
        raise PacrouteError("no-file", "There is no such file. Check the path.", path) from None
    except OSError as error:
        message = f"This cannot be read ({error.strerror}). Give a file that you may read."
        raise PacrouteError("unreadable", message, display_name(path)) from None


def _read_within_limit(stream: BinaryIO) -> bytes:
    """A pipe has no size to ask for, and may never end."""
    whole = BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        FILE_BYTES.check(whole.tell() + len(block))
        whole.write(block)
    return whole.getvalue()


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
