"""TSV: the game CSV with tabs."""

from typing import BinaryIO

from pacroute.formats.table.reading import read_text_game as read_game
from pacroute.formats.table.writing import write_text_game
from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game

__all__ = ["read_game", "write_game"]


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write a game."""
    write_text_game(game, stream, "\t")
