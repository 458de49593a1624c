"""`pacroute.read_game`."""

import os

from pacroute.formats.read_options import ReadOptions
from pacroute.formats.reading import load_game
from pacroute.model.game import Game


def read_game(path: str | os.PathLike[str], *, format: str | None = None) -> Game:
    """Read a game. `format` overrides the extension."""
    return load_game(os.fspath(path), ReadOptions(format=format))
