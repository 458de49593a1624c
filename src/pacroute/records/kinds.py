"""What each row is: a piece, a box, or no data at all."""

import math
import re
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.geometry.units import squashed, words
from pacroute.model.arrays import Bools, Indices, coded
from pacroute.records.incomplete import warn_of_skipped, without_position
from pacroute.records.layout import CHOSEN, Layout
from pacroute.records.names import EXACT
from pacroute.records.numbers import parse_decimal
from pacroute.records.table import MOST_LISTED, Problems, Table
from pacroute.settings.table import ReadOptions, named

_MEANS = {"average", "mean"}
_TOTALS = {*_MEANS, "total", "totals", "sum", "summe", "gesamt", "grand"}
_FOOTERS = {*_TOTALS, "count", "source", "note", "notes", "generated", "exported", "end"}
_FORMULA_ERROR = re.compile(r"#([^\sa-z]{2,15}[!?]|N/?[AVD])")  # #REF!, #N/A, and in German #NV


class Kind(IntEnum):
    """The row types, and what else a row may turn out to be."""

    PACMAN = 0
    PLAYER = 1
    FRUIT = 2
    GHOST = 3
    BOX = 4
    UNSAID = 5
    UNKNOWN = 6
    NO_DATA = 7


_WORDS = {
    Kind.PACMAN: "p pacman pacmans packman pacmen agent vehicle drone robot walker courier",
    Kind.PLAYER: "m me player",
    Kind.FRUIT: "f fruit fruits target point place pin waypoint stop site",
    Kind.GHOST: "g ghost ghosts",
    Kind.BOX: "b box block zone nogo obstacle",
}
_KIND_OF = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_ONLY_OURS = {"p", "f", "pacman", "fruit"}


def kind_of(word: str) -> Kind:
    """The row type that a letter or a word names."""
    return _KIND_OF.get(squashed(word), Kind.UNKNOWN)


@cache
def _are_among(kinds: tuple[Kind, ...]) -> Bools:
    return np.array([kind in kinds for kind in Kind])


class Kinds:
    """Each row's Kind. `column` is where the types stand, or None in a plain list of places."""

    def __init__(
        self,
        table: Table,
        layout: Layout,
        problems: Problems,
        file: str | None,
        options: ReadOptions,
    ) -> None:
        is_team = options.first_team_index is not None
        self._table, self._layout, self._is_team = table, layout, is_team
        self.column: int | None = None
        self._kinds: NDArray[Any] = np.full(len(table), Kind.FRUIT, np.int8)
        self._read_types()
        is_typed = (self._kinds < Kind.UNSAID) & (self.column is not None)
        self._kinds[_rows_without_data(table, layout, self.column, is_typed, file)] = Kind.NO_DATA
        if options.skip_incomplete:
            self._skip_incomplete(file)
        if is_team:
            self._make_all_pacmans(problems)
        elif self.column is not None:
            self._settle_doubts(self.column, problems, file)

    def mask(self, *kinds: Kind) -> Bools:
        """Which rows are of these kinds."""
        return _are_among(kinds).take(self._kinds)

    def rows(self, *kinds: Kind) -> Indices:
        """The rows of these kinds."""
        return np.flatnonzero(self.mask(*kinds))

    def unplaced(self, rows: Indices) -> Indices:
        """Those of these rows that need a position, and have none."""
        needing = rows[~self.mask(Kind.BOX, Kind.NO_DATA)[rows]]
        return without_position(self._table, self._layout, needing)

    def leave_out(self, rows: Indices) -> None:
        """Read these rows no further."""
        self._kinds[rows] = Kind.NO_DATA

    def _skip_incomplete(self, file: str | None) -> None:
        """If no row has a position, the column is wrong, and an empty game would hide that."""
        rows = np.flatnonzero(~self.mask(Kind.NO_DATA))
        if len(skipped := self.unplaced(rows)) < len(rows):
            self.leave_out(skipped)
            warn_of_skipped(self._table, self._layout, skipped, file)

    def _read_types(self) -> None:
        for column in self._layout.candidates("type"):
            distinct, codes = coded(self._table.column(column.at).tolist())
            words = {squashed(cell) for cell in distinct if cell}
            if column.rank == CHOSEN or self._are_row_types(words, column.rank):
                kinds = [kind_of(cell) if cell else Kind.UNSAID for cell in distinct]
                self._kinds = np.array(kinds, np.int8)[codes]
                self.column = column.at
                return

    def _are_row_types(self, words: set[str], rank: int) -> bool:
        """A list of places often has a `type` of its own, such as cafe; and so has a team."""
        if self._is_team:
            return bool(words & _ONLY_OURS)
        if words & _ONLY_OURS or (rank == EXACT and self._layout.candidates("speed/weight")):
            return True
        says_more_than_fruit = any(_KIND_OF.get(word, Kind.FRUIT) != Kind.FRUIT for word in words)
        has_speeds = bool(self._layout.candidates("speed"))
        return says_more_than_fruit and (has_speeds or words <= _KIND_OF.keys())

    def _make_all_pacmans(self, problems: Problems) -> None:
        others = self.rows(Kind.FRUIT, Kind.GHOST, Kind.BOX) if self.column is not None else ()
        for row in others[:MOST_LISTED]:
            message = (
                "Every row of a team is a Pacman, but this one says otherwise. Move it to the game."
            )
            problems.add(row, self.column, PacrouteError("not-a-team", message))
        untyped = (Kind.FRUIT,) if self.column is None else (Kind.UNSAID, Kind.UNKNOWN)
        self._kinds[self.mask(*untyped)] = Kind.PACMAN

    def _settle_doubts(self, column: int, problems: Problems, file: str | None) -> None:
        table, unsaid = self._table, self.mask(Kind.UNSAID)
        for movers_only in self._layout.best("speed") + self._layout.best("radius"):
            self._kinds[unsaid & table.filled(movers_only.at)] = Kind.UNKNOWN
        for row in self.rows(Kind.UNKNOWN)[:MOST_LISTED]:
            cell = table.column(column)[row]
            message = (
                f"The type {quoted(cell)} is unknown. Give P (Pacman), F (fruit), M, G or B. "
                f"If this column means something else, use {named('columns', {'type': ''})} to "
                "say so."
                if cell
                else "This row has a speed or a radius, but no type. Give P (Pacman) or F (fruit)."
            )
            problems.add(row, column, PacrouteError("unknown-type", message))
        rows = self.rows(Kind.UNSAID)
        # A pin that was dropped into a map has no type, and no row in which to miss one.
        if len(rows) and table.header_line and self.mask(Kind.FRUIT).any():
            message = f"Rows with no type are read as fruit ({len(rows)} of them). Give P or F."
            warn("missing-type", message, file, table.line(rows[0]), table.name(column))
        self._kinds[rows] = Kind.FRUIT


def _rows_without_data(
    table: Table, layout: Layout, type_column: int | None, is_typed: Bools, file: str | None
) -> Bools:
    """Which rows to pass over. `is_typed` marks those with a known type, which all count."""
    places = [column.at for column in layout.coordinates]
    is_placed = np.any([table.filled(index) for index in places], axis=0)
    is_blank = ~np.any([is_placed, *map(table.filled, table.columns)], axis=0)
    is_comment = np.strings.startswith(table.column(0), "#")
    for row in np.flatnonzero(is_comment):
        if _FORMULA_ERROR.fullmatch(table.column(0)[row]):
            is_comment[row] = not any(cells[row] for at, cells in table.columns.items() if at)
    if 0 in places and is_comment.any():
        is_comment &= ~np.strings.isupper(table.column(0)) | ~table.filled(places[-1])
    elif 0 not in (*places, type_column):
        _warn_of_commented_out(table, is_comment, is_placed, file)
        is_comment &= ~is_placed & ~is_typed  # `#1` is a name
    is_filler: Bools = is_blank | is_comment | _repeats_header(table, layout)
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


def _warn_of_commented_out(
    table: Table, has_mark: Bools, is_placed: Bools, file: str | None
) -> None:
    """`#` is part of a name where all have it, and in `#1` unless the others are numbers too."""
    marked = np.flatnonzero(has_mark & is_placed)
    if not (len(marked) and table.header_line):
        return
    names = table.column(0)
    others = [name for name in names[is_placed & ~has_mark].tolist() if name]
    are_numbers = all(name[0].isdigit() for name in others)
    for row in marked if others else ():
        name = names[row]
        is_number, is_error = name[1:2].isdigit(), _FORMULA_ERROR.fullmatch(name)
        if (are_numbers or not is_number) and not is_error:
            message = (
                f"{quoted(name)} is read as a place, as its # may be part of a name. "
                "If it is commented out, delete the row; if not, take the # off."
            )
            warn("commented-row", message, file, table.line(row))
            return


def _repeats_header(table: Table, layout: Layout) -> Bools:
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
