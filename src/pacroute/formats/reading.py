"""From a path to a Game."""

import sys
from dataclasses import replace
from pathlib import Path

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.formats.read_options import ReadOptions
from pacroute.formats.registry import format_named, format_of
from pacroute.model.game import Game

STANDARD_INPUT_NAME = "<stdin>"


def load_game(path: str, options: ReadOptions) -> Game:
    """Read a file, or standard input for `-`."""
    return parse_game(read_bytes(path), display_name(path), options)


def parse_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """Read a file's bytes. Its name gives the format, CSV by default, and stands in messages."""
    by_extension = format_of(file)
    name = options.format or (by_extension.name if by_extension else "csv")
    read = format_named(name, "read_game").load("read_game")
    try:
        with recorded_warnings() as warnings:
            game: Game = read(data, file, options)
    except PacrouteError as error:
        raise error.at(file=file) from None
    return replace(game, source=replace(game.source, file=file, warnings=tuple(warnings)))


def display_name(path: str) -> str:
    """What messages call an input."""
    return STANDARD_INPUT_NAME if path == "-" else path


def read_bytes(path: str) -> bytes:
    """A whole file, or standard input for `-`."""
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except FileNotFoundError:
        raise PacrouteError("no-file", "There is no such file. Check the path.", path) from None
    except OSError as error:
        message = f"This cannot be read ({error.strerror}). Give a file that you may read."
        raise PacrouteError("unreadable", message, display_name(path)) from None
