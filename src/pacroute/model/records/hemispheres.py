"""Hemispheres that a table gives apart from its coordinates."""

import re

import numpy as np

from pacroute.errors import quoted, warn
from pacroute.geometry.geodesic import Floats
from pacroute.model.records.layout import Column, Layout
from pacroute.model.records.names import explains_sign
from pacroute.model.records.table import Indices, Table
from pacroute.model.records.units import words

_NORTH, _SOUTH, _EAST, _WEST = {"n", "north"}, {"s", "south"}, {"e", "east"}, {"w", "west"}
_SAMPLED_ROWS = 100


def hemisphere_columns(table: Table, layout: Layout, rows: Indices) -> list[int | None]:
    """The latitude's and the longitude's, known by their names or by their letters and place."""
    named = [
        next((each.at for each in layout.best(role) if _has_sides(table, each.at, rows)), None)
        for role in ("north/south", "east/west")
    ]
    after_lat, after_lon = layout.lat[0].at + 1, layout.lon[0].at + 1
    follow_both = all(
        (cells := _cells(table, index, rows[:_SAMPLED_ROWS])) and cells <= sides
        for index, sides in ((after_lat, _NORTH | _SOUTH), (after_lon, _EAST | _WEST))
    )
    return [after_lat, after_lon] if follow_both else named


def warn_of_side_in_name(table: Table, column: Column, degrees: Floats, file: str | None) -> None:
    """`West Longitude` may count westward, or be the signed edge of an area."""
    name = table.name(column.at)
    plus, minus = (_NORTH, _SOUTH) if column.role in ("lat", "y") else (_EAST, _WEST)
    says_minus = minus & set(words(re.sub("['’]s", "", name))) and not explains_sign(name)
    if says_minus and column.factor > 0 and len(degrees) and not np.any(degrees < 0):
        message = (
            f"The numbers under {quoted(name)} have no minus, so they are read as {max(plus)}. "
            f"If they are {max(minus)}, give them one, or end the name with ({min(minus).upper()})."
        )
        warn("assumed-hemisphere", message, file, table.header_line, name)


def _has_sides(table: Table, index: int, rows: Indices) -> bool:
    """A stray `?`, or an `O` that may be east or west, is then refused with its coordinate."""
    cells = _cells(table, index, rows)
    has_one = not cells.isdisjoint(_NORTH | _SOUTH | _EAST | _WEST)
    return has_one or all(cell[0] in "nsewo" for cell in cells)


def _cells(table: Table, index: int, rows: Indices) -> set[str]:
    return {cell.lower() for cell in set(table.column(index)[rows].tolist()) if cell}
