"""Finds the rows whose cells a stray delimiter has pushed into the wrong columns."""

import math
import re
from itertools import chain

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.model.arrays import Bools, Texts
from pacroute.model.rule_values import NOTHING
from pacroute.records.cells import Cells
from pacroute.records.kinds import Kind, Kinds
from pacroute.records.layout import Layout
from pacroute.records.names import is_unnamed
from pacroute.records.numbers import parse_decimal
from pacroute.records.table import MOST_LISTED, Table

_POINTS = ((Kind.PACMAN, Kind.PLAYER), (Kind.FRUIT,), (Kind.GHOST,))
_SAMPLED_ROWS = 1000
_ALTITUDE_DIGITS = 4
_WHOLE = re.compile(r"-?[0-9]+")
_DECIMAL_COMMAS = re.compile(r"-?[0-9]{1,3},([0-9]+),-?[0-9]{1,3},[0-9]+")
_MOST_DEGREES = 360
_YEAR = re.compile(r"(19|20)\d\d")


def named_width(table: Table) -> int:
    """How many columns the header has, without the empty cells and counts at its end."""
    named = (index for index, name in enumerate(table.header) if not is_unnamed(name))
    return max(named, default=-1) + 1


def check_shifts(cells: Cells, layout: Layout, kinds: Kinds, file: str | None) -> Bools:
    """Report and return the rows that have slipped, and warn of one that may have."""
    has_stray_radius = _fruits_with_radius(cells, layout, kinds)
    is_reported = np.zeros(len(cells.table), bool)
    if cells.table.delimiter == "," and layout.lat:
        is_reported |= _report_decimal_commas(cells, layout, kinds)
    if cells.table.delimiter:
        is_reported |= _report_cells_beyond_header(cells, kinds, is_reported)
    if cells.table.delimiter == "," and layout.lat:
        is_reported |= _report_split_numbers(cells, layout, kinds, has_stray_radius, is_reported)
    for row in np.flatnonzero(has_stray_radius & ~is_reported)[:1]:
        column = layout.best("radius")[0].at
        message = (
            f"A fruit has the radius {quoted(cells.table.column(column)[row])}, but only a "
            "Pacman's counts. Empty the cell, or mend the row if a stray comma has shifted it."
        )
        warn("fruit-radius", message, file, cells.table.line(row), cells.table.name(column))
    return is_reported


def _fruits_with_radius(cells: Cells, layout: Layout, kinds: Kinds) -> Bools:
    found = np.zeros(len(cells.table), bool)
    for column in layout.best("radius")[:1] if kinds.column is not None else ():
        rows = np.flatnonzero(kinds.mask(Kind.FRUIT) & cells.table.filled(column.at))
        texts = cells.table.column(column.at)[rows].tolist()
        found[rows] = [text not in ("0", "0.0", "0,0", *NOTHING) for text in texts]
    return found


def _report_decimal_commas(cells: Cells, layout: Layout, kinds: Kinds) -> Bools:
    """`48,51,11,21`, where the row has cells to spare or its position cannot be one."""
    table = cells.table
    first = min(layout.lat[0].at, layout.lon[0].at)
    is_split = np.zeros(len(table), bool)
    if not {first + 2, first + 3} <= table.columns.keys():
        return is_split
    rows = np.flatnonzero(
        kinds.mask(*chain(*_POINTS)) & np.strings.isdigit(table.column(first + 1))
    )
    if not len(rows):
        return is_split
    # Where the decimals fall into spare columns, only the row's length gives them away.
    has_spare = not {first + 2, first + 3} <= {column.at for column in layout.columns}
    sound_widths = table.widths[np.strings.find(table.column(first), ".") >= 0]
    is_wide = (table.widths >= len(table.header) + 2) & ~np.isin(table.widths, sound_widths)
    for row in rows[:MOST_LISTED]:
        text = ",".join(table.column(first + step)[row] for step in range(4))
        if not (parts := _DECIMAL_COMMAS.fullmatch(text)):
            continue
        is_long = any(table.column(at)[row] for at in table.columns if at >= len(table.header))
        is_no_angle = cells.in_degrees and float(parts[1]) > _MOST_DEGREES
        if is_long or is_no_angle or (has_spare and is_wide[row]):
            message = (
                f"{quoted(text)} seems to be two numbers with decimal commas, but commas part the "
                "cells here. Write decimal points, or save the file with semicolons between cells."
            )
            cells.problems.add(row, None, PacrouteError("shifted-row", message))
            is_split[row] = True
    return is_split


def _report_cells_beyond_header(cells: Cells, kinds: Kinds, is_known: Bools) -> Bools:
    table = cells.table
    is_point = kinds.mask(*chain(*_POINTS))
    # A spreadsheet pads the header too, when a column has cells but no name.
    is_rectangle = (table.widths[is_point] == len(table.header)).all()
    is_reported, width = is_known.copy(), named_width(table)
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
            if table.delimiter == "," and table.column(index)[row].isdigit():
                message += " A decimal comma counts too."
            cells.problems.add(row, index, PacrouteError("shifted-row", message))
        is_reported |= is_stray
    return is_reported


def _report_split_numbers(
    cells: Cells, layout: Layout, kinds: Kinds, has_stray_radius: Bools, is_reported: Bools
) -> Bools:
    """Look at the rows that have whole degrees where others have decimals."""
    table = cells.table
    first, last = sorted((layout.lat[0].at, layout.lon[0].at))
    is_sound = np.strings.find(table.column(first), ".") >= 0
    is_sound &= np.strings.find(table.column(last), ".") >= 0
    is_split = np.zeros(len(table), bool)
    is_suspect = kinds.mask(*chain(*_POINTS)) & ~is_sound & ~is_reported
    if not is_suspect.any() or not is_sound.any():
        return is_split
    is_long = has_stray_radius & (not has_stray_radius[is_sound].any())
    for is_alike in (kinds.mask(*group) for group in _POINTS):
        if len(widths := table.widths[is_alike & is_sound]):
            is_long |= is_alike & (table.widths > np.bincount(widths).argmax())
    usual = [_usual_range(table.column(index)[is_sound]) for index in (first, last)]
    for row in np.flatnonzero(is_suspect):
        before, a, b, after = (table.column(at)[row] for at in (first - 1, first, last, last + 1))
        if _slid_left(before, a, usual) or _slid_right(a, b, after, usual[1], is_long[row]):
            message = (
                "A stray or missing comma seems to have shifted this row, whose position reads as "
                f"{quoted(f'{a}, {b}')}. Put quotes round any cell with a comma in it; "
                "if the row is right, write its degrees with a decimal point."
            )
            cells.problems.add(row, None, PacrouteError("shifted-row", message))
            is_split[row] = True
    return is_split


def _usual_range(texts: Texts) -> tuple[float, float]:
    """Within a degree of a sample of these coordinates."""
    sample = map(parse_decimal, texts[:: len(texts) // _SAMPLED_ROWS + 1].tolist())
    numbers = [number for number in sample if math.isfinite(number)] or [math.nan]
    return min(numbers) - 1, max(numbers) + 1


def _slid_left(before: str, first: str, usual: list[tuple[float, float]]) -> bool:
    """Whether both coordinates stand one column early, as when a row lacks its id."""
    (first_low, first_high), (last_low, last_high) = usual
    early, number = parse_decimal(before), parse_decimal(first)
    fits_early = first_low <= early <= first_high and last_low <= number <= last_high
    return fits_early and early % 1 > 0 and not first_low <= number <= first_high


def _slid_right(
    first: str, last: str, following: str, usual: tuple[float, float], is_long: bool
) -> bool:
    """Judge two coordinates by the cell after them, and by whether the row has cells to spare."""
    low, high = usual
    displaced = parse_decimal(following)
    if not displaced or math.isnan(displaced):
        return False
    if _WHOLE.fullmatch(first):  # has the last coordinate moved on by one?
        has_moved = low <= displaced <= high and (is_long or not low <= parse_decimal(last) <= high)
        return has_moved and (is_long or displaced % 1 > 0)
    are_its_decimals = following.isdigit() and (is_long or len(following) > _ALTITUDE_DIGITS)
    return bool(_WHOLE.fullmatch(last)) and are_its_decimals and low <= float(last) <= high
