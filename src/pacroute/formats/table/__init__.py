"""A game from the rows of a CSV, a TSV or a sheet."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pacroute.files.escaping import without_formula_guard
from pacroute.files.limits import CELLS, COLUMNS
from pacroute.formats.table.header import game_header_score, refuse_data_above, with_units
from pacroute.formats.table.text_rows import TextRows
from pacroute.model.game import Game
from pacroute.records.assembly import game_from_table
from pacroute.records.table import Row, Table
from pacroute.settings.table import ReadOptions


def read_text_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """Read a CSV or a TSV: the file's header tells which it is."""
    rows = TextRows(data, game_header_score(options), options.encoding, file)
    line, names = next(rows, (1, ()))
    header = (line, [without_formula_guard(name.strip()) for name in names])
    table = table_of(rows.titles, header, iter(rows), options, rows.delimiter)
    for cells in table.columns.values() if b"'" in data else ():
        for row in np.flatnonzero(np.strings.startswith(cells, "'")):
            cells[row] = without_formula_guard(cells[row])
    return game_from_table(table, options, file)


def table_of(
    titles: Sequence[Row],
    header: Row,
    rows: Iterator[Row],
    options: ReadOptions,
    delimiter: str = "",
) -> Table:
    """The table under a header."""
    refuse_data_above(titles, header, options)
    header, rows = with_units(titles, header, rows)
    return Table.of(header, _within_limits(rows), delimiter, titles)


def _within_limits(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, until a table that holds them would be too large."""
    widest, most_rows = 1, CELLS.most
    for count, row in enumerate(rows, 1):
        if len(row[1]) > widest:
            COLUMNS.check(widest := len(row[1]), row[0])
            most_rows = CELLS.most // widest
        if count > most_rows:
            raise CELLS.error(row[0])
        yield row
