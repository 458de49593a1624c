"""Finds the header below a table's title rows."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, dropwhile
from typing import TypeVar

from pacroute.errors import PacrouteError
from pacroute.geometry.units import squashed
from pacroute.records.columns import UNITS_OF_ROLE
from pacroute.records.layout import PAIR_ROLES, Layout
from pacroute.records.names import is_unnamed, meaning
from pacroute.records.numbers import parse_decimal
from pacroute.records.table import Row
from pacroute.settings.table import ReadOptions

Place = TypeVar("Place")
Score = Callable[[Sequence[str]], int]
"""How much some cells look like the header. 0 is not at all."""

SEARCHED_ROWS = 200


def game_header_score(options: ReadOptions) -> Score:
    """What a game's header looks like."""
    return lambda cells: Layout([cell.strip() for cell in cells], options).score


def find_header(rows: Iterable[tuple[Place, Sequence[str]]], score: Score) -> Place | None:
    """The place of the best row, up to the first data below one. A title may name `lat, lon`."""
    best, best_score = None, 0
    for place, cells in rows:
        row_score = score(cells)
        # A header may end in counts, but has no numbers among its names.
        own = list(dropwhile(lambda cell: is_unnamed(cell.strip()), reversed(cells)))
        if best_score and sum(map(_is_number, own if row_score else cells)) >= 2:
            break
        if row_score > best_score:
            best, best_score = place, row_score
    return best


def refuse_data_above(titles: Iterable[Row], header: Row, options: ReadOptions) -> None:
    """Sorting a sheet moves its header down among the rows, which must not pass for titles."""
    layout = Layout([cell.strip() for cell in header[1]], options)
    for line, cells in titles:
        axes = [cells[each.at] if each.at < len(cells) else "" for each in layout.lat + layout.lon]
        if axes and all(map(_is_number, axes)) and not cells[0].startswith("#"):
            message = f"This row lies above the header of line {header[0]}. Put the header first."
            raise PacrouteError("row-above-header", message, line=line)


def without_units_row(header: Row, rows: Iterator[Row]) -> tuple[Row, Iterator[Row]]:
    """Move the units of a row such as `,deg,deg,km/h` into the header above it."""
    if (row := next(rows, None)) is None:
        return header, rows
    names, found = list(header[1]), False
    for at, (name, cell) in enumerate(zip(header[1], row[1], strict=False)):
        meant, unit = meaning(name.strip()), cell.strip().strip("()[]")
        if not unit or not meant or meant.role not in (*UNITS_OF_ROLE, *PAIR_ROLES):
            continue
        if squashed(unit) in UNITS_OF_ROLE.get(meant.role, ()):
            names[at] = f"{name.strip()} ({unit})"
        elif unit not in ("-", "°"):
            return header, chain([row], rows)
        found = True
    is_named = any(
        (meant := meaning(name.strip())) and meant.role in ("type", "id", "name") and squashed(cell)
        for name, cell in zip(header[1], row[1], strict=False)
    )
    if not found or (is_named and names == list(header[1])):  # a place with `-` for a position
        return header, chain([row], rows)
    return (header[0], names), rows


def _is_number(cell: str) -> bool:
    return not math.isnan(parse_decimal(cell))
