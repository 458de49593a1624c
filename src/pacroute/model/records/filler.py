"""Rows that hold no data: empty ones, comments, repeated headers, and a footer."""

import math

import numpy as np

from pacroute.errors import quoted, warn
from pacroute.model.records.layout import Layout
from pacroute.model.records.numbers import parse_decimal
from pacroute.model.records.table import Indices, Mask, Table
from pacroute.model.records.units import words

_MEANS = {"average", "mean"}
_TOTALS = {*_MEANS, "total", "totals", "sum", "summe", "gesamt", "grand"}
_FOOTERS = {*_TOTALS, "count", "source", "note", "notes", "generated", "exported", "end"}


def rows_without_data(
    table: Table, layout: Layout, type_column: int | None, is_typed: Mask, file: str | None
) -> Mask:
    """Which rows to pass over. `is_typed` marks those with a known type, which all count."""
    places = [column.at for column in layout.coordinates]
    is_placed = np.any([table.filled(index) for index in places], axis=0)
    is_blank = ~np.any([is_placed, *map(table.filled, table.columns)], axis=0)
    is_comment = np.strings.startswith(table.column(0), "#")
    if 0 in places:
        is_comment &= ~np.strings.isupper(table.column(0)) | ~table.filled(places[-1])  # not #N/A
    elif type_column != 0:
        is_comment &= ~is_placed & ~is_typed  # `#1` is a name
    is_filler: Mask = is_blank | is_comment | _repeats_header(table, layout)
    data = np.flatnonzero(~is_filler)
    if len(data) > 1 and table.header_line and not is_typed[last := data[-1]]:
        label = table.column(0)[last]
        word = next(iter(words(label)), "")
        is_total = word in _TOTALS and (type_column == 0 or _sums_up(table, places[0], data))
        if is_total or (word in _FOOTERS and not is_placed[last]):
            is_filler[last] = True
            message = f"The last row, {quoted(label)}, is left out as a footer. Delete it."
            warn("footer", message, file, table.line(last))
    return is_filler


def _repeats_header(table: Table, layout: Layout) -> Mask:
    """As where files were joined. A header with other units is no repeat."""
    is_header = np.ones(len(table), bool)
    for column in layout.coordinates + layout.candidates("alt", "speed", "speed/weight", "radius"):
        cells, name = table.column(column.at), table.name(column.at)
        # Behind the next file's byte-order mark, even quotes are text.
        spellings = (name, f"\ufeff{name}", f'\ufeff"{name}"') if column.at == 0 else (name,)
        is_header &= np.any([cells == spelling for spelling in spellings], axis=0)
        if not is_header.any():
            break
    return is_header


def _sums_up(table: Table, index: int, rows: Indices) -> bool:
    """A filling station may be called Total too."""
    *numbers, last = map(parse_decimal, table.column(index)[rows].tolist())
    if len(numbers) < 2:
        return False
    is_mean = words(table.column(0)[rows[-1]])[0] in _MEANS
    return math.isclose(sum(numbers) / (len(numbers) if is_mean else 1), last, abs_tol=0.01)
