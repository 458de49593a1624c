"""Finds the header below a table's title rows."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, dropwhile
from typing import TypeVar

from pacroute.errors import PacrouteError
from pacroute.geometry.units import squashed
from pacroute.records.columns import SCALED_ROLES, UNITS_OF_ROLE
from pacroute.records.layout import CHOSEN, PAIR_ROLES, Layout
from pacroute.records.names import FAINT, factor_in, is_unnamed, meaning, unit_in_brackets
from pacroute.records.numbers import parse_decimal
from pacroute.records.table import Row
from pacroute.settings.table import ReadOptions

Place = TypeVar("Place")
Score = Callable[[Sequence[str]], int]
"""How much some cells look like the header. 0 is not at all."""

SEARCHED_ROWS = 200

_NUMBERED_NAME = re.compile(r"[^\W\d_]+[ _]?\d+|[A-Z]{1,2}")


def game_header_score(options: ReadOptions) -> Score:
    """What a game's header looks like. One with only a column that the user named is the least."""

    def score(cells: Sequence[str]) -> int:
        layout = Layout([cell.strip() for cell in cells], options)
        return layout.score or any(column.rank == CHOSEN for column in layout.columns)

    return score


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


def wordiest(rows: Iterable[tuple[Place, Sequence[str]]]) -> Place:
    """The place of the likeliest header, where no names are known. `c1,c2,c3` only numbers them."""

    def wordiness(row: tuple[Place, Sequence[str]]) -> tuple[int, bool]:
        names = {name for name in map(str.strip, row[1]) if name[:1].isalpha()}
        return len(names), len(names) == 1 or not all(map(_NUMBERED_NAME.fullmatch, names))

    return max(rows, key=wordiness)[0]


def refuse_data_above(titles: Iterable[Row], header: Row, options: ReadOptions) -> None:
    """Sorting a sheet moves its header down among the rows, which must not pass for titles."""
    layout = Layout([cell.strip() for cell in header[1]], options)
    for line, cells in titles:
        axes = [cells[each.at] if each.at < len(cells) else "" for each in layout.lat + layout.lon]
        if axes and all(map(_is_number, axes)) and not cells[0].startswith("#"):
            message = f"This row lies above the header of line {header[0]}. Put the header first."
            raise PacrouteError("row-above-header", message, line=line)


def with_units(
    titles: Sequence[Row], header: Row, rows: Iterator[Row]
) -> tuple[Row, Iterator[Row]]:
    """Move the units of a row such as `,deg,deg,km/h` into the header above or below it."""
    line, names = header
    if (row := next(rows, None)) is not None:
        if merged := _names_with_units(names, row[1]):
            names = merged
        else:
            rows = chain([row], rows)
    if titles and (merged := _names_with_units(names, titles[-1][1])):
        names = [
            new if _is_bare_measure(old) else old for old, new in zip(names, merged, strict=True)
        ]
    return (line, names), rows


def _is_bare_measure(name: str) -> bool:
    meant = meaning(name.strip())
    return bool(meant and meant.role in SCALED_ROLES and not factor_in(name, meant.role, 0))


def _names_with_units(header: Sequence[str], cells: Sequence[str]) -> list[str] | None:
    """None if these cells are no row of units."""
    names, found = list(header), False
    for at, (name, cell) in enumerate(zip(header, cells, strict=False)):
        meant, unit = meaning(name.strip()), cell.strip().strip("()[]")
        if not unit or not meant or meant.role not in (*UNITS_OF_ROLE, *PAIR_ROLES):
            continue
        if squashed(unit) in UNITS_OF_ROLE.get(meant.role, ()):
            is_repeated = squashed(unit) == unit_in_brackets(name)
            names[at] = name if is_repeated else f"{name.strip()} ({unit})"
        elif unit not in ("-", "°"):
            if meant.rank == FAINT and not _is_number(unit):  # as `mg/l` under `N`
                continue
            return None
        found = True
    is_named = any(
        (meant := meaning(name.strip())) and meant.role in ("type", "id", "name") and squashed(cell)
        for name, cell in zip(header, cells, strict=False)
    )
    is_place = is_named and names == list(header)  # with `-` for a position
    return names if found and not is_place else None


def _is_number(cell: str) -> bool:
    return not math.isnan(parse_decimal(cell))
