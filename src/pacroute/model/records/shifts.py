"""Finds the rows whose cells a stray delimiter has pushed into the wrong columns."""

import re

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.model.records.cells import NOTHING, Cells
from pacroute.model.records.kinds import Kind, Kinds
from pacroute.model.records.layout import Layout
from pacroute.model.records.names import is_unnamed
from pacroute.model.records.problems import MOST_LISTED
from pacroute.model.records.table import Mask, Table

_POINTS = ((Kind.PACMAN, Kind.PLAYER), (Kind.FRUIT,), (Kind.GHOST,))
_YEAR = re.compile(r"(19|20)\d\d")


def named_width(table: Table) -> int:
    """How many columns the header has, without the empty cells and counts at its end."""
    named = (index for index, name in enumerate(table.header) if not is_unnamed(name))
    return max(named, default=-1) + 1


def check_shifts(cells: Cells, layout: Layout, kinds: Kinds, file: str | None) -> None:
    """Report each row that has slipped, and warn of one that may have."""
    has_stray_radius = _fruits_with_radius(cells, layout, kinds)
    is_reported = np.zeros(len(cells.table), bool)
    if cells.table.delimiter:
        is_reported |= _report_cells_beyond_header(cells, kinds)
    if cells.table.delimiter == "," and layout.lat:
        is_reported |= _report_split_numbers(cells, layout, kinds, has_stray_radius, is_reported)
    for row in np.flatnonzero(has_stray_radius & ~is_reported)[:1]:
        column = layout.best("radius")[0].at
        message = (
            f"A fruit has the radius {quoted(cells.table.column(column)[row])}, but only a "
            "Pacman's counts. Empty the cell, or mend the row if a stray comma has shifted it."
        )
        warn("fruit-radius", message, file, cells.table.line(row), cells.table.name(column))


def _fruits_with_radius(cells: Cells, layout: Layout, kinds: Kinds) -> Mask:
    found = np.zeros(len(cells.table), bool)
    for column in layout.best("radius")[:1] if kinds.column is not None else ():
        rows = np.flatnonzero(kinds.mask(Kind.FRUIT) & cells.table.filled(column.at))
        texts = cells.table.column(column.at)[rows].tolist()
        found[rows] = [text not in ("0", "0.0", "0,0", "NaN", "nan", *NOTHING) for text in texts]
    return found


def _report_cells_beyond_header(cells: Cells, kinds: Kinds) -> Mask:
    table = cells.table
    is_point = kinds.mask(*(kind for group in _POINTS for kind in group))
    # A spreadsheet pads the header too, when a column has cells but no name.
    is_rectangle = (table.widths[is_point] == len(table.header)).all()
    is_reported, width = np.zeros(len(table), bool), named_width(table)
    for index in (index for index in table.columns if index >= width):
        name = table.name(index)
        if (kinds.column is None or _YEAR.fullmatch(name)) if name else is_rectangle:
            continue
        is_stray = is_point & table.filled(index) & ~is_reported
        for row in np.flatnonzero(is_stray)[: max(0, MOST_LISTED - int(is_reported.sum()))]:
            message = (
                f"The cell {quoted(table.column(index)[row])} lies beyond the header's columns. "
                f"Name its column, or put quotes round any cell with a {table.delimiter!r} in it."
            )
            cells.problems.add(row, index, PacrouteError("shifted-row", message))
        is_reported |= is_stray
    return is_reported


def _report_split_numbers(
    cells: Cells, layout: Layout, kinds: Kinds, has_stray_radius: Mask, is_reported: Mask
) -> Mask:
    """A row that is longer than its like, with whole degrees where they have decimals."""
    table, lat, lon = cells.table, layout.lat[0].at, layout.lon[0].at
    is_whole = (np.strings.find(table.column(lat), ".") < 0) & table.filled(lat)
    is_whole |= (np.strings.find(table.column(lon), ".") < 0) & table.filled(lon)
    is_split = np.zeros(len(table), bool)
    for is_alike in (kinds.mask(*group) for group in _POINTS):
        if len(sound_widths := table.widths[is_alike & ~is_whole]):
            usual_width = np.bincount(sound_widths).argmax()
            is_split |= is_alike & is_whole & (table.widths > usual_width)
    if not has_stray_radius[kinds.mask(Kind.FRUIT)].all():
        is_split |= is_whole & has_stray_radius
    for row in np.flatnonzero(is_split & ~is_reported)[:MOST_LISTED]:
        place = [table.column(index)[row] for index in sorted((lat, lon))]
        if any(re.fullmatch(r"-?\d+", cell) for cell in place):
            message = (
                f"A stray comma seems to have shifted this row, whose position reads as "
                f"{quoted(', '.join(place))}. Put quotes round any cell with a comma in it; "
                "if the row is right, write its degrees with a decimal point."
            )
            cells.problems.add(row, None, PacrouteError("shifted-row", message))
        else:
            is_split[row] = False
    return is_split
