"""Find the cells of a maze whose walls are cells too: plain, spaced or wide."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteError
from pacroute.maze.text.header import Header
from pacroute.maze.text.legend import WALLS
from pacroute.maze.text.sheet import (
    BLANK,
    Sheet,
    characters_of,
    first_cell,
    is_among,
    regular_drawing,
)
from pacroute.model.arrays import Bools
from pacroute.model.grid import CodePoints, Drawing
from pacroute.settings.table import MazeReadOptions

_SEPARATORS = "\t,;"
_FEWEST_WIDE_CELLS = 5  # in a smaller maze, walls may well come in pairs by chance


def read_blocks(
    lines: Sequence[str], header: Header, options: MazeReadOptions, dots_are_food: bool
) -> Sheet:
    """The cells, in the layout that the options give or else the text shows."""
    return _Blocks(lines, header, options, dots_are_food).sheet()


class _Blocks:
    def __init__(
        self, lines: Sequence[str], header: Header, options: MazeReadOptions, dots_are_food: bool
    ) -> None:
        self.lines, self.options = lines, options
        self.first_line, self.size = header.line_count + 1, header.size
        self.layout = "plain" if header.is_moving_ai else options.layout
        self.separators = set(_SEPARATORS) - options.named_symbols
        text = "".join(lines)
        hallways = set(options.hallway)
        if not dots_are_food and "." not in options.named_symbols:
            hallways.add(".")
        hallways |= {"1" if "0" in options.wall else "0"} - options.named_symbols
        self.hallways_show = " " not in options.named_symbols and any(
            symbol in text for symbol in hallways
        )
        stray = " " + "".join(self.separators)
        trimmed = [line.rstrip(stray) for line in lines]
        filled = [row for row, line in enumerate(trimmed) if line] or [0]
        self.top = filled[0]
        self.characters = characters_of([line or "\0" for line in trimmed[: filled[-1] + 1]])
        self.is_symbol = ~is_among(self.characters, {*BLANK, *self.separators})
        self.used_columns = np.flatnonzero(self.is_symbol.any(axis=0))
        self.left = int(min(self.used_columns, default=0))

    def sheet(self) -> Sheet:
        if self.layout == "spaced" or (self.layout is None and self._is_spaced()):
            return self._spaced()
        if self.layout == "wide":
            return self._wide()
        if self.layout is None:
            self._refuse_if_wide()
        if self.hallways_show and ord(" ") not in self.characters[:, self.left :]:
            return self._every(1, self.characters, self.top, self.left)
        return self._every(1, characters_of(self.lines), 0, 0)  # all spaces are cells

    @cached_property
    def pitch(self) -> int:
        """The widest step from column to column that misses no symbol."""
        return max(1, int(np.gcd.reduce(np.diff(self.used_columns))))

    @property
    def columns_at_pitch(self) -> int:
        return len(range(self.left, self.characters.shape[1], self.pitch))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The symbols in each row."""
        return np.asarray(self.is_symbol[self.top :].sum(axis=1))

    @cached_property
    def is_joined(self) -> Bools:
        """Which symbols follow another with nothing between."""
        return self.is_symbol & np.pad(self.is_symbol, ((0, 0), (1, 0)))[:, :-1]

    def _is_spaced(self) -> bool:
        counts = self.counts
        joined_rows: Bools = np.any(self.is_joined[self.top :], axis=1)
        if self.hallways_show:
            # One slip must not turn the spaces of all other rows into cells.
            starts_spaced = counts[0] >= 3 and not joined_rows[0] and counts[0] >= np.median(counts)
            is_mostly_spaced = starts_spaced and joined_rows.mean() <= 1 / 4
            return bool(counts.max() > 1 and (is_mostly_spaced or not joined_rows.any()))
        if self.pitch == 1 or self._size_counts_characters():
            return False
        if self._has_spaced_frame() or self._size_counts_spaced_cells():
            return True
        if self.pitch % 2 or (self.pitch > 2 and len(counts) == 1):
            return False
        raise self._ambiguous(
            "Every second column is blank, so the spaces may be hallways or may only part the "
            "cells. Give --layout plain for the first, or --layout spaced."
        )

    def _has_spaced_frame(self) -> bool:
        """Whether the top or the bottom row is like `# # # #`, but for two gaps at most."""
        fullest = max(self.counts[0], self.counts[-1])
        return bool(len(self.counts) >= 3 and fullest >= max(3, self.columns_at_pitch - 2))

    def _size_counts_characters(self) -> bool:
        return self._size_is(self.characters.shape) or self._size_is(self._untrimmed_shape)

    def _size_counts_spaced_cells(self) -> bool:
        rows, width = self._untrimmed_shape
        drawn = len(self.counts), self.columns_at_pitch
        return self._size_is(drawn) or self._size_is((rows, (width + 1) // 2))

    def _size_is(self, shape: Sequence[int]) -> bool:
        return sorted(self.size or ()) == sorted(shape)

    @cached_property
    def _untrimmed_shape(self) -> tuple[int, int]:
        return len(self.lines), max(map(len, self.lines))

    def _spaced(self) -> Sheet:
        if self.is_joined.any():
            row, column = divmod(first_cell(self.is_joined), self.is_joined.shape[1])
            raise PacrouteError(
                "bad-layout",
                "This symbol has no space before it, though the maze is spaced. Add the space, or "
                "give --layout plain if spaces are hallways.",
                None,
                self.first_line + row,
                column + 1,
            )
        if not self.hallways_show:
            text, is_framed = characters_of(self.lines), self._has_spaced_frame()
            pitch = self.pitch if self.pitch % 2 or is_framed else 2
            if is_framed and not self._size_is((len(text), (text.shape[1] + 1) // 2)):
                return self._every(pitch, text, self.top, self.left)
            return self._every(pitch, text, 0, self.left % pitch)  # blank margins are hallways
        if self.counts.max() == self.columns_at_pitch:  # aligned, so a blank would be a cell
            return self._every(self.pitch, self.characters, self.top, self.left)
        return self._symbol_by_symbol()

    def _symbol_by_symbol(self) -> Sheet:
        """However many separators there are. A short row's last cells lie just past its end."""
        is_symbol, counts = self.is_symbol[self.top :], self.counts
        is_there = np.arange(counts.max()) < counts[:, None]
        ends = (self.characters[self.top :] != 0).sum(axis=1)
        columns = (ends[:, None] + 2 * (np.arange(counts.max()) - counts[:, None]) + 1).clip(0)
        columns[is_there] = np.flatnonzero(is_symbol) % is_symbol.shape[1]
        spare = max(0, columns.max() + 1 - is_symbol.shape[1])
        return Sheet.of(
            Drawing(
                characters=np.pad(self.characters[self.top :], ((0, 0), (0, spare))),
                rows=np.broadcast_to(np.arange(len(counts))[:, None], columns.shape),
                columns=columns,
                first_line=self.first_line + self.top,
            )
        )

    def _every(self, pitch: int, characters: CodePoints, top: int, left: int) -> Sheet:
        text = characters[top:]
        columns = range(left, text.shape[1], pitch)
        return Sheet.of(regular_drawing(text, self.first_line + top, range(len(text)), columns))

    @cached_property
    def is_wall(self) -> Bools:
        return is_among(self.characters[self.top :, self.left :], self.options.wall or WALLS)

    @cached_property
    def wall_width(self) -> int:
        """The most characters of which every wall and every gap is a multiple."""
        is_edge = np.diff(self.is_wall, axis=1, prepend=False, append=False).any(axis=0)
        return max(1, int(np.gcd.reduce(np.flatnonzero(is_edge))))

    def _refuse_if_wide(self) -> None:
        width, span = self.wall_width, self.characters.shape[1] - self.left
        may_be_wide = width > 1 and span >= _FEWEST_WIDE_CELLS * width and span % width == 0
        has_frame = min(self.is_wall[0].mean(), self.is_wall[:, 0].mean()) > 1 / 2
        if may_be_wide and has_frame and not self._size_counts_characters():
            raise self._ambiguous(
                f"All walls and hallways are {width} characters wide. Give --layout wide if a move "
                f"crosses {width} characters, or --layout plain if it crosses one."
            )

    def _wide(self) -> Sheet:
        """Each cell is drawn at its mark, if it has one, and otherwise at its first character."""
        width, text = self.wall_width, self.characters[self.top :]
        text = np.pad(text, ((0, 0), (0, -(text.shape[1] - self.left) % width)))
        drawing = self._every(width, text, 0, self.left).drawing
        parts = text[:, self.left :].reshape(len(text), -1, width)
        is_mark = ~is_among(parts, BLANK + "." + self.options.hallway)
        columns = drawing.columns + is_mark.argmax(axis=2)
        return Sheet.of(replace(drawing, columns=columns, first_line=self.first_line + self.top))

    def _ambiguous(self, message: str) -> PacrouteError:
        return PacrouteError("ambiguous-layout", message, None, self.first_line + self.top, 1)
