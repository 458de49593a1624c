"""From a Game to the rows of a file."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from pacroute.errors import quoted, warn
from pacroute.formats.csv_cells import text_cell
from pacroute.model.game import Game
from pacroute.model.records.writing import extra_keys, game_to_records
from pacroute.model.zones import Zones

Cell = str | float

_HEADER = ("Type", "id", "Lat", "Lon", "Alt", "Speed/Weight", "Radius")


def write_text_game(game: Game, stream: BinaryIO, delimiter: str) -> None:
    """Write a CSV or a TSV, with every digit kept."""
    for row in game_rows(game):
        cells = [cell and text_cell(cell) if isinstance(cell, str) else repr(cell) for cell in row]
        stream.write(f"{delimiter.join(cells)}\n".encode())


def game_rows(game: Game) -> Iterator[Sequence[Cell]]:
    """The header, then the Pacmans, fruits, ghosts and boxes."""
    boxes = _box_rows(game)
    dwell = [] if np.isnan(game.fruits.dwell).all() else ["dwell"]
    extra = extra_keys(game)
    yield [*_HEADER, *map(str.title, dwell), *extra]
    optional = ["radius", *dwell, *extra]
    for record in game_to_records(game):
        yield [
            *(record["type"], record["id"], record["lat"], record["lon"], record["alt"]),
            record.get("speed", record.get("weight", "")),
            *[record.get(key, "") for key in optional],
        ]
    yield from boxes


def _box_rows(game: Game) -> list[Sequence[Cell]]:
    rows: list[Sequence[Cell]] = []
    lost, stripped = [], []
    if isinstance(game.obstacles, Zones):
        for zone in game.obstacles:
            if box := zone.as_box():
                a, b, weight = box
                if zone.extra:
                    stripped.append(zone.id)
                rows.append(["B", zone.id, a.lat, a.lon, a.alt, b.lat, b.lon, b.alt, weight])
            else:
                lost.append(zone.id)
    elif game.obstacles is not None:
        lost.append(game.obstacles.title)
    if lost:
        message = (
            f"A table holds no polygons, so the zone {_first_and_more(lost)} will be missing. "
            "Write GeoJSON or KML too, and give that file as --zones."
        )
        warn("zones-dropped", message, game.source.file)
    if stripped:
        message = (
            f"A B row has no extra columns, so the zone {_first_and_more(stripped)} will lack "
            "its properties. GeoJSON and KML keep them."
        )
        warn("zone-properties-dropped", message, game.source.file)
    return rows


def _first_and_more(ids: Sequence[str]) -> str:
    return quoted(ids[0]) + (f" and {len(ids) - 1} more" if len(ids) > 1 else "")
