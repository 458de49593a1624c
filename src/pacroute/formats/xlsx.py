"""xlsx: the game CSV as a workbook."""

from typing import BinaryIO

from pacroute.formats.read_options import ReadOptions
from pacroute.formats.table.workbook_reading import read_table
from pacroute.formats.table.workbook_writing import write_workbook
from pacroute.formats.table.writing import game_rows
from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game
from pacroute.model.records.assembly import game_from_table


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """Read a game from one sheet."""
    return game_from_table(read_table(data, file, options), options, file)


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write a game."""
    write_workbook(game_rows(game), stream)
