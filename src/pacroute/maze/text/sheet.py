"""A maze's text as a matrix of characters, and the cells found in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.model.arrays import Bools
from pacroute.model.grid import CodePoints, Drawing

PAST_END = "\0"
BLANK = " " + PAST_END

_MOST_CHARACTERS = 100_000_000


def lines_of(text: str) -> list[str]:
    """The lines, without the empty ones at the end."""
    # DOS ends a file with Ctrl-Z, and web pages keep their spacing with no-break spaces.
    text = text.replace("\xa0", " ").rstrip("\r\n\x1a")
    lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if PAST_END in line:
            message = "This is no plain text. Save the maze as that, in UTF-8."
            raise PacrouteError("bad-encoding", message, None, number, line.index(PAST_END) + 1)
    return [line.rstrip("\t") for line in lines]


def characters_of(lines: Sequence[str]) -> CodePoints:
    """The lines as a matrix, as wide as the longest."""
    width = max(map(len, lines))
    if len(lines) * width > _MOST_CHARACTERS:
        raise PacrouteError(
            "too-large",
            f"The maze has {len(lines):,} lines of up to {width:,} characters. "
            f"Give one of at most {_MOST_CHARACTERS:,} characters.",
        )
    return np.array(lines, f"U{width}").view(np.uint32).reshape(len(lines), width)


def is_among(characters: CodePoints, symbols: Iterable[str]) -> Bools:
    """Where any of a few symbols stands."""
    found = np.zeros(characters.shape, bool)
    for symbol in symbols:
        found |= characters == ord(symbol)
    return found


def first_cell(mask: Bools) -> int:
    """The first that holds, in reading order."""
    return int(mask.argmax())


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet:
    """One symbol for each cell, PAST_END where a row is short. Line art has `thin_walls` too."""

    symbols: CodePoints
    drawing: Drawing
    thin_walls: Bools | None = None

    @classmethod
    def of(cls, drawing: Drawing) -> "Sheet":
        """The symbols that stand at a drawing's cells."""
        return cls(symbols=drawing.characters[drawing.rows, drawing.columns], drawing=drawing)

    @cached_property
    def present(self) -> set[str]:
        """The symbols that occur."""
        codes = np.flatnonzero(np.bincount(self.symbols.ravel())).tolist()
        return set(map(chr, codes)) - {PAST_END}

    def holds(self, symbols: Iterable[str]) -> Bools:
        """Which cells show any of these symbols."""
        return is_among(self.symbols, self.present.intersection(symbols))

    def symbol_at(self, cell: int) -> str:
        """What one cell shows."""
        return chr(self.symbols.flat[cell])

    def cropped(self, rows: int, columns: int) -> "Sheet":
        """The top left part, and the text of its rows."""
        kept, drawing = np.s_[:rows, :columns], self.drawing
        drawing = replace(drawing, rows=drawing.rows[kept], columns=drawing.columns[kept])
        text = drawing.characters[: drawing.rows.max() + 1]
        return Sheet(symbols=self.symbols[kept], drawing=replace(drawing, characters=text))

    def error_at(self, cell: int, code: str, message: str) -> PacrouteError:
        """An error that points at a cell."""
        return PacrouteError(code, message, None, *self.drawing.place(cell))


def regular_drawing(
    characters: CodePoints, first_line: int, rows: Sequence[int], columns: Sequence[int]
) -> Drawing:
    """A drawing whose cells stand in the same columns in every row."""
    down, across = np.broadcast_arrays(np.array(rows)[:, None], np.array(columns))
    return Drawing(characters=characters, rows=down, columns=across, first_line=first_line)
