"""The lines above a maze: its size, perhaps more numbers, or a Moving AI map's header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.maze.text.sheet import BLANK, PAST_END, Sheet, first_cell, is_among

_NUMBERS = re.compile(r"\s*([0-9]{1,9})(?:(?:\s*[,;]\s*|\s+[xX]\s+|[xX]|\s+)([0-9]{1,9}))?[\s,;]*")
_MAP_FIELD = re.compile(r"\s*(?:type\s+\S+|(?:height|width)\s+([0-9]{1,9})|map)\s*", re.IGNORECASE)
_MOST_NUMBER_LINES = 4
_MOST_SIZE_DIGITS = 6


@dataclass(frozen=True, kw_only=True)
class Header:
    """`numbers` are those on each of its lines, by line number."""

    line_count: int
    numbers: dict[int, tuple[int, ...]]
    is_moving_ai: bool = False

    @property
    def size(self) -> tuple[int, int] | None:
        """Rows and columns, in either order: `N`, `N M`, or N and M on a line each."""
        size = [number for line in self._size_lines for number in self.numbers[line]]
        return (size[0], size[-1]) if size else None

    @property
    def other_numbers(self) -> dict[int, tuple[int, ...]]:
        """The lines that are not the size."""
        return {line: row for line, row in self.numbers.items() if line not in self._size_lines}

    @property
    def _size_lines(self) -> list[int]:
        first_two = list(self.numbers)[:2]
        is_split = all(len(self.numbers[line]) == 1 for line in first_two)
        return first_two if is_split else first_two[:1]

    def fitted(self, sheet: Sheet) -> Sheet:
        """The sheet without blanks that lie beyond the size. Raises if the rest disagrees."""
        if self.size is None:
            return sheet
        orders = self.size, self.size[::-1]
        if sheet.thin_walls is not None:
            shapes = sheet.symbols.shape, sheet.thin_walls.shape, sheet.drawing.characters.shape
            if not set(orders).isdisjoint(shapes):
                return sheet
        else:
            is_drawn = ~is_among(sheet.symbols, BLANK)
            for rows, columns in orders:
                kept = is_drawn[:rows, :columns]
                if kept.size and kept.shape == (rows, columns) and kept.sum() == is_drawn.sum():
                    return sheet.cropped(rows, columns)
        raise self._disagreement(sheet, self.size)

    def _disagreement(self, sheet: Sheet, size: tuple[int, int]) -> PacrouteError:
        rows, width = sheet.symbols.shape
        lengths = (sheet.symbols != ord(PAST_END)).sum(axis=1)
        says = f"The size line says {size[0]} by {size[1]}"
        columns = sum(size) - rows
        if rows in size and columns in lengths:
            row = first_cell(lengths != columns)
            return sheet.error_at(
                row * width + min(columns, lengths[row]),
                "size-mismatch",
                f"{says}, but this row has {lengths[row]} cells. Correct the row.",
            )
        usual_length = np.bincount(lengths).argmax()
        message = f"{says}, but there are {rows} rows of {usual_length} cells. Correct one of them."
        return PacrouteError("size-mismatch", message, None, self._size_lines[0], 1)


def read_header(lines: Sequence[str]) -> Header:
    """Takes in the empty lines round it too."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    is_moving_ai = bool(filled and _MAP_FIELD.fullmatch(filled[0][1]))
    last_rows = filled[2:][-2:] or filled[-1:]
    row_shapes = [_shape(line) for _, line in last_rows if re.search("[0-9]", line)]
    line_count, numbers = 0, {}
    for number, line in filled[:_MOST_NUMBER_LINES]:
        found = (_MAP_FIELD if is_moving_ai else _NUMBERS).fullmatch(line)
        if not found or (not is_moving_ai and _is_row_of_digits(line, row_shapes)):
            break
        line_count = number
        if values := tuple(int(value) for value in found.groups() if value):
            numbers[number] = values
    while line_count < len(lines) and not lines[line_count]:
        line_count += 1
    return Header(line_count=line_count, numbers=numbers, is_moving_ai=is_moving_ai)


def _is_row_of_digits(line: str, row_shapes: list[list[int]]) -> bool:
    """`101` or `1 1` is a row, and no size, if the last rows look like it."""
    most_digits = max(map(len, re.findall("[0-9]+", line)))
    may_be_row = most_digits > 3 or not re.search("[2-9xX]", line)
    return (may_be_row and _shape(line) in row_shapes) or most_digits > _MOST_SIZE_DIGITS


def _shape(line: str) -> list[int]:
    return [len(word) for word in re.findall(r"[^\s,;]+", line)]
