"""CSV: a game's table, or a plan's routes."""

from typing import BinaryIO

from pacroute.formats.routes_csv import write_plan
from pacroute.formats.table.reading import read_text_game as read_game
from pacroute.formats.table.writing import write_text_game
from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game

__all__ = ["read_game", "write_game", "write_plan"]


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the game CSV."""
    write_text_game(game, stream, ",")
