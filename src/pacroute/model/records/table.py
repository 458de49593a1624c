"""Rows of text under a header, held as columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from pacroute.model.columns import TEXT, Texts

Row = tuple[int, Sequence[str]]
"""A line's number, or 0 where there is none, and its cells."""

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_ROWS_AT_ONCE = 250  # so few die young, and the garbage collector has little to walk


@dataclass(frozen=True, kw_only=True)
class Table:
    """Cells without padding. `columns` leaves out the empty ones, and may outrun the header.

    `widths` counts each row's cells as they were written. A `delimiter` means that the table was
    text, in which cells can slip into the next column.
    """

    header: Sequence[str]
    header_line: int | None
    columns: dict[int, Texts]
    lines: Indices
    widths: Indices
    delimiter: str

    @classmethod
    def of(cls, header: Row, rows: Iterable[Row], delimiter: str = "") -> "Table":
        """Turn rows into columns, a few at a time."""
        parts: dict[int, list[tuple[int, Texts]]] = {}
        lines, widths = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        remaining, count = iter(rows), 0
        while batch := list(islice(remaining, _ROWS_AT_ONCE)):
            batch_lines, batch_cells = zip(*batch, strict=True)
            lines.append(np.array(batch_lines))
            widths.append(np.array(list(map(len, batch_cells))))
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
        )

    def column(self, index: int) -> Texts:
        """One column's cells."""
        if index in self.columns:
            return self.columns[index]
        return np.broadcast_to(np.array("", TEXT), len(self))

    def filled(self, index: int) -> Mask:
        """Which rows have something in a column."""
        return np.asarray(self.column(index) != "")

    def name(self, index: int) -> str:
        """A column's name, which is empty beyond the header."""
        return self.header[index] if index < len(self.header) else ""

    def line(self, row: int | np.intp) -> int | None:
        """Where a row stands in its file."""
        return int(self.lines[row]) or None

    def __len__(self) -> int:
        return len(self.lines)


def _joined(parts: list[tuple[int, Texts]], count: int) -> Texts:
    column = np.zeros(count, TEXT)
    for start, part in parts:
        column[start : start + len(part)] = part
    return column
