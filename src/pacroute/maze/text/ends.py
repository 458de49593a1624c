"""Where the mouse and the cheese are: by their marks, or by --start and --goal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.maze.text.header import Header
from pacroute.maze.text.legend import CHEESE, GOALS, MOUSE, STARTS, Legend, listed
from pacroute.maze.text.sheet import Sheet, first_cell
from pacroute.model.grid import Drawing
from pacroute.settings.table import MazeReadOptions
from pacroute.settings.values import RowColumn


class _Role(NamedTuple):
    noun: str
    flag: str
    letters: str
    default_symbol: str


_START = _Role("mouse", "--start", STARTS, MOUSE)
_GOAL = _Role("cheese", "--goal", GOALS, CHEESE)


class Ends(NamedTuple):
    """The cells, and a drawing that shows the marks there."""

    start: int
    goals: tuple[int, ...]
    drawing: Drawing


def find_ends(sheet: Sheet, legend: Legend, header: Header, options: MazeReadOptions) -> Ends:
    """An option takes the place of the marks."""
    drawing, found = sheet.drawing, []
    for role, symbols, given in (
        (_START, legend.starts, [options.start] if options.start else []),
        (_GOAL, legend.goals, options.goals),
    ):
        marks = np.flatnonzero(sheet.holds(symbols)).tolist()
        cells = sorted({_cell_given(sheet, role, place) for place in given}) or marks
        if not cells:
            raise _missing(sheet, legend, header, role)
        if role is _START and len(cells) > 1:
            raise _two_mice(sheet, marks)
        if role is _GOAL and not given and not options.goal_symbol:
            _require_one_kind_of_goal(sheet, symbols)
        if given:
            _require_marks_to_be_ends(sheet, role, marks, cells)
            symbol = sheet.symbol_at(marks[0]) if marks else role.default_symbol
            vacated = [mark for mark in marks if [mark] not in found]
            drawing = drawing.with_symbol(vacated, min(legend.hallways, default=" "))
            drawing = drawing.with_symbol(cells, symbol)
        found.append(cells)
    return Ends(found[0][0], tuple(found[1]), drawing)


def _cell_given(sheet: Sheet, role: _Role, place: RowColumn) -> int:
    (row, column), (rows, columns) = place, sheet.symbols.shape
    if not (row < rows and column < columns):
        raise PacrouteError(
            "bad-cell",
            f"{role.flag} {row},{column} is outside the maze. Give ROW,COL from 0,0 to "
            f"{rows - 1},{columns - 1}.",
        )
    return int(row * columns + column)


def _two_mice(sheet: Sheet, marks: Sequence[int]) -> PacrouteError:
    first, second = marks[:2]
    line, column = sheet.drawing.place(first)
    is_same = sheet.symbol_at(first) == sheet.symbol_at(second)
    return sheet.error_at(
        second,
        "two-mice",
        f"There are two mice: {quoted(sheet.symbol_at(second))} here, and "
        f"{quoted(sheet.symbol_at(first))} at line {line}, column {column}. Keep one, or choose "
        f"with {'--start ROW,COL' if is_same else '--start-symbol'}.",
    )


def _require_one_kind_of_goal(sheet: Sheet, symbols: set[str]) -> None:
    """E may be an entrance, C a coin and T a trap, so two letters need not both be goals."""
    if len({symbol.upper() for symbol in symbols}) > 1:
        raise sheet.error_at(
            first_cell(sheet.holds(symbols)),
            "ambiguous-symbols",
            f"Each of {listed(symbols)} could be the cheese. Give --goal-symbol "
            f"{''.join(sorted(symbols))} if all are; or name one with it, and the others with "
            "--wall, --open or --start-symbol.",
        )


def _require_marks_to_be_ends(
    sheet: Sheet, role: _Role, marks: Sequence[int], cells: Sequence[int]
) -> None:
    """Many T, with the goal somewhere else, are more likely trees than cheese."""
    symbols = {sheet.symbol_at(mark) for mark in marks}
    if len(symbols) > 1 or (len(marks) > 1 and not set(marks).issuperset(cells)):
        raise sheet.error_at(
            marks[0],
            "ambiguous-symbols",
            f"With {role.flag} given, it is not clear what the {len(marks)} cells with "
            f"{listed(symbols)} are. Name the symbol with --open or --wall.",
        )


def _missing(sheet: Sheet, legend: Legend, header: Header, role: _Role) -> PacrouteError:
    places = list(header.other_numbers.values())
    if header.is_moving_ai:
        remedy = "A Moving AI map has none: give --start ROW,COL and --goal ROW,COL, which is y,x."
    elif [len(place) for place in places] == [2, 2]:
        (a, b), (c, d) = places
        remedy = f"If the numbers above it are x and y from 0, give --start {b},{a} --goal {d},{c}"
        if (a, c) != (b, d):
            remedy += f"; if row and column, --start {a},{b} --goal {c},{d}"
        remedy += "."
    else:
        remedy = (
            f"Mark it with one of {', '.join(role.letters)}, or give {role.flag}-symbol or "
            f"{role.flag} ROW,COL.{_gaps(sheet, legend)}"
        )
    return sheet.error_at(0, f"no-{role.noun}", f"The maze has no {role.noun}. {remedy}")


def _gaps(sheet: Sheet, legend: Legend) -> str:
    """Many mazes mark their ends only by gaps in the border."""
    if sheet.thin_walls is None:
        is_gap = sheet.holds(legend.hallways)
        is_gap[1:-1, 1:-1] = False
    else:
        is_gap, is_open = np.zeros(sheet.symbols.shape, bool), ~sheet.thin_walls
        for edge in (0, -1):
            is_gap[edge] |= is_open[edge, 1::2]
            is_gap[:, edge] |= is_open[1::2, edge]
    if not 1 <= is_gap.sum() <= 2:
        return ""
    places = " and ".join(f"{row},{column}" for row, column in np.argwhere(is_gap))
    return f" The border is open at {places}."
