"""Rows of text under a header, held as columns, and the faults found in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import SupportsIndex

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.model.arrays import TEXT, Bools, Indices, Texts
from pacroute.settings.row import names_flags

Row = tuple[int, Sequence[str]]
"""A line's number, or 0 where there is none, and its cells."""


_LINES_NAMED = 5
_ROWS_AT_ONCE = 250  # so few die young, and the garbage collector has little to walk

MOST_LISTED = 1000
"""How many rows are listed for one fault in one column."""


@dataclass(frozen=True, kw_only=True)
class Table:
    """Cells without padding. `columns` leaves out the empty ones, and may outrun the header.

    `widths` counts each row's cells as they were written. A `delimiter` means that the table was
    text, in which cells can slip into the next column. `titles` are the rows above the header.
    """

    header: Sequence[str]
    header_line: int | None
    columns: dict[int, Texts]
    lines: Indices
    widths: Indices
    delimiter: str
    titles: Sequence[Row]

    @classmethod
    def of(
        cls, header: Row, rows: Iterable[Row], delimiter: str = "", titles: Sequence[Row] = ()
    ) -> "Table":
        """Turn rows into columns, a few at a time."""
        parts: dict[int, list[tuple[int, Texts]]] = {}
        lines, widths = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        remaining, count = iter(rows), 0
        while batch := list(islice(remaining, _ROWS_AT_ONCE)):
            batch_lines, batch_cells = zip(*batch, strict=True)
            lines.append(np.fromiter(batch_lines, np.intp, len(batch)))
            widths.append(np.fromiter(map(len, batch_cells), np.intp, len(batch)))
            for index, cells in enumerate(zip_longest(*batch_cells, fillvalue="")):
                if any(cells):
                    part = np.array(list(map(str.strip, cells)), TEXT)
                    parts.setdefault(index, []).append((count, part))
            count += len(batch)
        return cls(
            header=[name.strip() for name in header[1]],
            header_line=header[0] or None,
            columns={index: _joined(parts.pop(index), count) for index in sorted(parts)},
            lines=np.concatenate(lines),
            widths=np.concatenate(widths),
            delimiter=delimiter,
            titles=titles,
        )

    def column(self, index: int) -> Texts:
        """One column's cells."""
        if index in self.columns:
            return self.columns[index]
        return np.broadcast_to(np.array("", TEXT), len(self))

    def filled(self, index: int) -> Bools:
        """Which rows have something in a column."""
        return self.column(index).astype(bool)

    def name(self, index: int) -> str:
        """A column's name, which is empty beyond the header."""
        return self.header[index] if index < len(self.header) else ""

    def line(self, row: int | np.intp) -> int | None:
        """Where a row stands in its file."""
        return int(self.lines[row]) or None

    def __len__(self) -> int:
        return len(self.lines)


def selection(rows: Indices) -> Indices | slice:
    """These ascending rows, as a slice if they have no gap: that copies no text."""
    is_run = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    return slice(rows[0], rows[-1] + 1) if is_run else rows


def _joined(parts: list[tuple[int, Texts]], count: int) -> Texts:
    column = np.zeros(count, TEXT)
    for start, part in parts:
        column[start : start + len(part)] = part
    return column


class BadRows(PacrouteError):
    """Reads as the first fault of a table, and holds all of them."""

    errors: Sequence[PacrouteError] = ()


def every_error(error: PacrouteError) -> list[PacrouteError]:
    """All that a reader found when it raised this error, in the file's order."""
    found = error.errors if isinstance(error, BadRows) else [error]
    return [each.at(file=error.file) for each in found]


class Problems:
    """Collects the faults of a table's rows."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._found: dict[tuple[int, int], PacrouteError] = {}

    def add(self, row: SupportsIndex, column: int | None, error: PacrouteError) -> None:
        """Note a fault of a cell or a row, unless it has one already."""
        index = int(row)
        error.at(line=self._table.line(index))
        if column is not None:
            name = self._table.name(column)
            error.at(column=column + 1 if not name or name.isdigit() else name)
        if error.line is None:
            error.message = f"Point {index + 1}: {error.message}"
        self._found.setdefault((index, -1 if column is None else column), error)

    def rows(self) -> Indices:
        """Those that have a fault."""
        return np.array(sorted({row for row, _ in self._found}), np.intp)

    def advise(self, rows: Indices, remedy: str) -> None:
        """Add a sentence to the faults of these rows."""
        advised = set(rows.tolist())
        for (row, _), error in self._found.items():
            if row in advised:
                error.message += f" {remedy}"

    def raise_any(self) -> None:
        """Raise BadRows if there is a fault."""
        errors = [self._found[place] for place in sorted(self._found)]
        if not errors:
            return
        first = BadRows(**errors[0].to_dict())
        first.errors = errors
        if len(errors) > 1:
            listing = ": `pacroute check` lists them" if names_flags.get() else _where(errors[1:])
            first.message += f" There are more faults{listing}."
        raise first


def _where(errors: Sequence[PacrouteError]) -> str:
    """For a caller who has no command at hand, and perhaps no file."""
    lines = [str(line) for line in dict.fromkeys(each.line for each in errors) if line]
    listed = ", ".join(lines[:_LINES_NAMED]) + " and others" * (len(lines) > _LINES_NAMED)
    return f", in line{'s' * (len(lines) > 1)} {listed}" if lines else ""
