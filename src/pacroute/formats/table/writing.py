"""A game as the rows of a table, and those as a CSV or a TSV."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import StringIO
from itertools import repeat
from typing import BinaryIO

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.escaping import text_cell
from pacroute.files.limits import LINE_CHARS
from pacroute.model.game import Game, zones_of
from pacroute.records.columns import COLUMNS_BY_ROLE, MEASURES
from pacroute.records.flatten import extra_keys, game_to_records, has_labels, written_columns
from pacroute.settings.table import WriteOptions, named

Cell = str | float


def _write_text(game: Game, stream: BinaryIO, options: WriteOptions, delimiter: str) -> None:
    """Write a CSV or a TSV, with every digit kept."""
    for row in game_rows(game):
        cells = [cell and text_cell(cell) if isinstance(cell, str) else repr(cell) for cell in row]
        text = f"{delimiter.join(cells)}\n"
        if len(text) > LINE_CHARS.most:
            require_readable(text, cells, _name_in(row, game), game)
        stream.write(text.encode())


def _name_in(row: Sequence[Cell], game: Game) -> Cell:
    """Its label, which comes last, or else its id."""
    return (has_labels(game) and row[0] != "B" and row[-1]) or row[1]


def require_readable(text: str, cells: list[str], name: Cell, game: Game) -> None:
    """The reader limits each line, and each cell that spans lines."""
    if max(map(len, [*StringIO(text, newline=""), *cells])) > LINE_CHARS.most:
        message = (
            f"The row {quoted(name)} has more than {LINE_CHARS.most:,} characters, so a CSV or "
            "TSV with it could not be read back. Write GeoJSON or KML, or shorten its text."
        )
        raise PacrouteError("too-large", message, game.source.file)


write_csv, write_tsv = (partial(_write_text, delimiter=mark) for mark in ",\t")


def game_rows(game: Game) -> Iterator[Sequence[Cell]]:
    """The header, then the Pacmans, fruits, ghosts and boxes."""
    boxes = _box_rows(game)
    columns, extra = written_columns(game), extra_keys(game)
    if has_labels(game):
        extra.append(COLUMNS_BY_ROLE["label"].key)
    yield [*(column.header for column in columns), *extra]
    keys = [*(column.key for column in columns), *extra]
    shared = [(each.key, COLUMNS_BY_ROLE[each.shares].key) for each in MEASURES if each.shares]
    for record in game_to_records(game):
        for key, column in shared:
            if key in record:
                record[column] = record[key]
        yield list(map(record.get, keys, repeat("")))
    yield from boxes


def _box_rows(game: Game) -> list[Sequence[Cell]]:
    rows: list[Sequence[Cell]] = []
    lost, stripped = [], []
    for zone in zones_of(game):
        if box := zone.as_box():
            a, b, weight = box
            if zone.extra:
                stripped.append(zone.id)
            rows.append(["B", zone.id, a.lat, a.lon, a.alt, b.lat, b.lon, b.alt, weight])
        else:
            lost.append(zone.id)
    if game.obstacles and not zones_of(game) and game.obstacles.outlines():
        lost.append(game.obstacles.title)
    if lost:
        message = (
            f"A table holds no polygons, so the zone {_first_and_more(lost)} will be missing. "
            f"Write GeoJSON or KML too, and give that file as {named('zones')}."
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
