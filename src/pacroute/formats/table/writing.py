"""A game as the rows of a table, and those as a CSV or a TSV."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import StringIO
from typing import Any, BinaryIO

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.escaping import text_cells
from pacroute.files.limits import LINE_CHARS
from pacroute.files.stamping import Cells, Part, batches, stamped, tagged
from pacroute.model.game import Game, zones_of
from pacroute.records.columns import COLUMNS_BY_ROLE, MEASURES
from pacroute.records.fields import Field
from pacroute.records.flatten import extra_keys, game_pins, has_labels, written_columns
from pacroute.settings.table import WriteOptions, named

Cell = str | float
Block = list[Field]
"""Some rows of a table, column by column."""


def _write_text(game: Game, stream: BinaryIO, options: WriteOptions, delimiter: str) -> None:
    """Write a CSV or a TSV, with every digit kept."""
    for block in game_blocks(game):
        columns = [field.texts(text_cells) for field in block]
        lines = text_lines(columns, delimiter)
        for row in unreadable_rows(lines, columns):
            raise too_long(_name_in([field.cells()[row] for field in block], game), game)
        stream.write("".join(lines).encode())


write_csv, write_tsv = (partial(_write_text, delimiter=mark) for mark in ",\t")


def _name_in(row: Sequence[Any], game: Game) -> Any:
    """Its label, which comes last, or else its id."""
    return (has_labels(game) and row[0] != "B" and row[-1]) or row[1]


def text_lines(columns: Sequence[Cells], delimiter: str = ",") -> list[str]:
    """The rows of cells that are ready for the file. The first column has a cell for each."""
    parts: list[Part] = [part for cells in columns for part in (delimiter, *tagged("", cells))]
    return stamped([*parts[1:], "\n"], len(columns[0]))


def unreadable_rows(lines: Sequence[str], columns: Sequence[Cells]) -> Iterator[int]:
    """The reader limits each line, and each cell that spans lines."""
    for row in (row for row, line in enumerate(lines) if len(line) > LINE_CHARS.most):
        texts = [*StringIO(lines[row], newline=""), *(cells[row] or "" for cells in columns)]
        if max(map(len, texts)) > LINE_CHARS.most:
            yield row


def too_long(name: object, game: Game) -> PacrouteError:
    """The error for such a row."""
    message = (
        f"The row {quoted(name)} has more than {LINE_CHARS.most:,} characters, so a CSV or "
        "TSV with it could not be read back. Write GeoJSON or KML, or shorten its text."
    )
    return PacrouteError("too-large", message, game.source.file)


def game_blocks(game: Game) -> Iterator[Block]:
    """The header, then the Pacmans, fruits, ghosts and boxes."""
    boxes = _box_rows(game)
    columns, extra = written_columns(game), extra_keys(game)
    if has_labels(game):
        extra.append(COLUMNS_BY_ROLE["label"].key)
    yield [Field.full([name]) for name in (*(column.header for column in columns), *extra)]
    keys = [*(column.key for column in columns), *extra]
    shared = {each.key: COLUMNS_BY_ROLE[each.shares].key for each in MEASURES if each.shares}
    for pins in game_pins(game):
        fields = {shared.get(key, key): field for key, field in pins.fields.items()}
        empty = Field([""] * pins.row_count, np.zeros(pins.row_count, bool))
        yield [fields.get(key, empty) for key in keys]
    for rows in batches(len(boxes)):
        yield list(map(Field.of_objects, zip(*boxes[rows], strict=True)))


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
