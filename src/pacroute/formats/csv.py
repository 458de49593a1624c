"""CSV: a game's table, or a plan's routes."""

import csv
from typing import BinaryIO

from pacroute.formats.csv_cells import text_cell
from pacroute.formats.read_options import ReadOptions
from pacroute.formats.routes_csv import write_plan
from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game
from pacroute.model.records.reading import game_from_records
from pacroute.model.records.writing import game_to_records

__all__ = ["read_game", "write_game", "write_plan"]


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """Read a game."""
    header, *rows = csv.reader(data.decode("utf-8-sig").splitlines())
    records = [dict(zip(map(str.strip, header), row, strict=False)) for row in rows if row]
    return game_from_records(records, options, file=file, lines=range(2, len(rows) + 2))


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write a game."""
    stream.write(b"Type,id,Lat,Lon,Alt,Speed/Weight,Radius\n")
    for r in game_to_records(game):
        cells = r["lat"], r["lon"], r["alt"], r.get("speed", r.get("weight")), r.get("radius", "")
        stream.write(f"{r['type']},{text_cell(r['id'])},{','.join(map(str, cells))}\n".encode())
