"""Rows and places with no position, or half of one: refused, or left out and reported.

A map's place need only become a record with an empty `lat` and `lon` to be treated like a row.
"""

import re

import numpy as np

from pacroute.errors import quoted, warn
from pacroute.model.arrays import Bools, Indices, Texts
from pacroute.records.labels import label_rank
from pacroute.records.layout import Layout
from pacroute.records.pairs import halves, position_of
from pacroute.records.table import Table
from pacroute.services import counted
from pacroute.settings.table import named

_MOST_NAMED = 10
_NUMBER = re.compile(r"(?!#)\D*\d")  # not #DIV/0!


def without_position(table: Table, layout: Layout, rows: Indices) -> Indices:
    """Those with no number for a coordinate: an empty cell, `NA` or `unknown`."""
    if layout.pairs:
        column = position_of(table, layout).lat
        axes = [[half] for half in halves(table.column(column.at)[rows], column.role)]
    else:
        axes = [[table.column(each.at)[rows] for each in axis] for axis in (layout.lat, layout.lon)]
    has_lat, has_lon = (np.any(list(map(_has_number, columns)), axis=0) for columns in axes)
    return np.compress(~(has_lat & has_lon), rows)


def warn_of_skipped(table: Table, layout: Layout, rows: Indices, file: str | None) -> None:
    """Count the rows that are left out, and name the first few by their id, name or label."""
    if not len(rows):
        return
    naming = [column.at for role in ("label", "id", "name") for column in layout.best(role)]
    ranks = sorted((label_rank(name), index) for index, name in enumerate(table.header))
    naming += [index for rank, index in ranks if rank]
    listed = ", ".join(_mention(table, row, naming) for row in rows[:_MOST_NAMED].tolist())
    more = f" and {len(rows) - _MOST_NAMED:,} more" if len(rows) > _MOST_NAMED else ""
    message = (
        f"Left out {counted(len(rows), 'row')} with no position: {listed}{more}. "
        "Give each its latitude and longitude, or delete it."
    )
    warn("skipped-rows", message, file, table.line(rows[0]))


def skipping_remedy() -> str:
    """The sentence that ends the refusal of a row or place with no position."""
    return f"To leave out all that have no position, use {named('skip_incomplete')}."


def _has_number(texts: Texts) -> Bools:
    return np.fromiter(map(bool, map(_NUMBER.match, texts.tolist())), bool, len(texts))


def _mention(table: Table, row: int, naming: list[int]) -> str:
    place = f"line {line}" if (line := table.line(row)) else f"point {row + 1}"
    name = next(filter(None, (table.column(index)[row] for index in naming)), "")
    return f"{quoted(name)} ({place})" if name else place
