"""Finds the header below a table's title rows."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from pacroute.errors import PacrouteError
from pacroute.model.records.layout import Layout
from pacroute.model.records.numbers import parse_decimal
from pacroute.model.records.options import RecordOptions
from pacroute.model.records.table import Row

Place = TypeVar("Place")
Score = Callable[[Sequence[str]], int]
"""How much some cells look like the header. 0 is not at all."""

SEARCHED_ROWS = 200


def game_header_score(options: RecordOptions) -> Score:
    """What a game's header looks like."""
    return lambda cells: Layout([cell.strip() for cell in cells], options).score


def find_header(rows: Iterable[tuple[Place, Sequence[str]]], score: Score) -> Place | None:
    """The place of the best row, up to the first data below one. A title may name `lat, lon`."""
    best, best_score = None, 0
    for place, cells in rows:
        if (row_score := score(cells)) > best_score:
            best, best_score = place, row_score
        elif best_score and not row_score and sum(map(_is_number, cells)) >= 2:
            break
    return best


def refuse_data_above(titles: Iterable[Row], header: Row, options: RecordOptions) -> None:
    """Sorting a sheet moves its header down among the rows, which must not pass for titles."""
    layout = Layout([cell.strip() for cell in header[1]], options)
    for line, cells in titles:
        axes = [cells[each.at] if each.at < len(cells) else "" for each in layout.lat + layout.lon]
        if axes and all(map(_is_number, axes)) and not cells[0].startswith("#"):
            message = f"This row lies above the header of line {header[0]}. Put the header first."
            raise PacrouteError("row-above-header", message, line=line)


def _is_number(cell: str) -> bool:
    return not math.isnan(parse_decimal(cell))
