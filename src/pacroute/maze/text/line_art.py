"""Find the cells of a maze drawn with lines, such as `+--+` or micromouse's `o---o`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pacroute.errors import PacrouteError, quoted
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
from pacroute.model.grid import CodePoints
from pacroute.settings.table import MazeReadOptions

_LEVEL, _UPRIGHT = "-─━═", "|│┃║"
_BOX_DRAWING = "".join(map(chr, range(0x2500, 0x2580)))
_POSTS = "+oO.*"
_WIDEST_CELL_WITHOUT_POSTS = 4
_AS_BLOCKS = "If every character is a cell, give --layout plain --wall '+-|'."


def is_line_art(lines: Sequence[str], options: MazeReadOptions) -> bool:
    """Whether the text has lines both ways, and no other walls."""
    if options.layout or options.wall:
        return options.layout == "line-art"
    text = "".join(lines)
    has_lines = all(any(symbol in text for symbol in kind) for kind in (_LEVEL, _UPRIGHT))
    return has_lines and not any(symbol in text for symbol in WALLS)


def read_line_art(lines: Sequence[str], first_line: int, options: MazeReadOptions) -> Sheet:
    """The cells and the walls between them. The lines must keep to one lattice."""
    characters = characters_of("\n".join(line.rstrip() for line in lines).rstrip().split("\n"))
    return _LineArt(characters, first_line, options).sheet()


class _LineArt:
    def __init__(self, characters: CodePoints, first_line: int, options: MazeReadOptions) -> None:
        self.characters, self.first_line, self.options = characters, first_line, options
        self.is_blank = is_among(characters, BLANK)
        self.is_level = is_among(characters, _LEVEL)
        self.is_upright = is_among(characters, _UPRIGHT)
        is_box = (characters >= ord(_BOX_DRAWING[0])) & (characters <= ord(_BOX_DRAWING[-1]))
        self.is_line = self.is_level | self.is_upright | is_box
        level_rows: Bools = np.any(self.is_level, axis=1)
        self.is_post = is_among(characters, _POSTS) | (is_box & ~self.is_level & ~self.is_upright)
        self.rows = _lattice(level_rows | (characters == ord("+")).any(axis=1))
        self.columns = _lattice(np.any(self.is_upright | self.is_post & level_rows[:, None], 0))

    def sheet(self) -> Sheet:
        self._require_lattice()
        rows, columns = self.rows, self.columns
        on_row, on_column = np.zeros((2, *self.characters.shape), bool)
        on_row[rows], on_column[:, columns] = True, True
        is_inside = np.zeros(self.characters.shape, bool)
        is_inside[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = True
        fits = np.select(
            [~is_inside, on_row & on_column, on_row, on_column],
            [False, self.is_post | self.is_line, self.is_level, self.is_upright],
            ~self.is_line,
        )
        self._require(fits | self.is_blank | self._is_explained(on_row | on_column | ~is_inside))

        inner_rows = np.array(rows[:-1])[:, None] + np.arange(1, rows.step)
        inner_columns = np.array(columns[:-1])[:, None] + np.arange(1, columns.step)
        is_wall = np.ones((2 * len(rows) - 1, 2 * len(columns) - 1), bool)
        is_wall[1::2, 1::2] = False
        is_wall[::2, 1::2] = self.is_level[rows][:, inner_columns].any(axis=2)
        is_wall[1::2, ::2] = self.is_upright[:, columns][inner_rows].any(axis=1)
        self._require_whole_walls(is_wall, on_row & ~on_column & is_inside)
        return replace(self._cells(is_inside & ~on_row & ~on_column), thin_walls=is_wall)

    def _require_lattice(self) -> None:
        rows, columns = self.rows, self.columns
        if min(len(rows), len(columns), rows.step, columns.step) >= 2:
            has_posts = self.is_post[rows][:, columns].all()
            is_small = rows.step == 2 and columns.step <= _WIDEST_CELL_WITHOUT_POSTS
            if has_posts or is_small:
                return
        # The top line shows best what was meant, so point at the first line that departs from it.
        top = first_cell(self.is_level) // self.is_level.shape[1]
        strays = self.is_upright & ~(self.is_post[top] | self.is_blank[top])
        raise self._error(
            first_cell(strays),
            "bad-layout",
            f"The lines do not mark off cells of one size. Align them. {_AS_BLOCKS}",
        )

    def _is_explained(self, is_between_cells: Bools) -> Bools:
        """Marks that stand in a gap of the wall do no harm once options say where the ends are."""
        is_letter = (self.characters | 32) - ord("a") < 26
        ends_are_given = self.options.start is not None and bool(self.options.goals)
        explained = is_among(self.characters, self.options.hallway) | (is_letter & ends_are_given)
        return is_between_cells & explained

    def _require(self, fits: Bools) -> None:
        if fits.all():
            return
        at = first_cell(~fits)
        symbol = chr(self.characters.flat[at])
        if symbol.isalpha():
            row, column = (
                min(max((place - edges[0]) // edges.step, 0), len(edges) - 2)
                for place, edges in zip(
                    divmod(at, fits.shape[1]), (self.rows, self.columns), strict=True
                )
            )
            remedy = (
                "Move it into a cell, or give both --start ROW,COL and --goal ROW,COL. "
                f"The cell next to it is {row},{column}."
            )
        else:
            remedy = f"Remove it, or give --open {quoted(symbol)} if it is a gap. {_AS_BLOCKS}"
        message = f"The symbol {quoted(symbol)} is in no cell, and is no wall here. {remedy}"
        raise self._error(at, "unknown-symbol", message)

    def _require_whole_walls(self, is_wall: Bools, is_between_posts: Bools) -> None:
        """`+- -+` may be a wall or a door."""
        should_be_level = np.zeros(self.characters.shape, bool)
        spans = np.repeat(is_wall[::2, 1::2], self.columns.step, axis=1)
        should_be_level[self.rows, self.columns[0] : self.columns[-1]] = spans
        holes = should_be_level & is_between_posts & ~self.is_level
        is_dash_alone = (
            self.columns.step == 4 and not self.is_level[:, self.columns[0] + 1 :: 2].any()
        )
        if holes.any() and not is_dash_alone:  # `+ - +` is a style of its own
            message = f"This wall is only partly drawn. Close it, or open all of it. {_AS_BLOCKS}"
            raise self._error(first_cell(holes), "bad-layout", message)

    def _cells(self, is_in_cell: Bools) -> Sheet:
        """A cell is drawn at its mark, if it has one, and otherwise in its middle."""
        rows, columns = self.rows, self.columns
        middles = ([edge + edges.step // 2 for edge in edges[:-1]] for edges in (rows, columns))
        drawing = regular_drawing(self.characters, self.first_line, *middles)
        down, across = drawing.rows.copy(), drawing.columns.copy()
        is_mark = is_in_cell & ~self.is_blank & ~is_among(self.characters, ".")
        mark_rows, mark_columns = np.nonzero(is_mark)
        cells = (mark_rows - rows[0]) // rows.step, (mark_columns - columns[0]) // columns.step
        down[cells], across[cells] = mark_rows, mark_columns
        symbols = self.characters[down, across].clip(ord(" "))
        is_second = symbols[cells] != self.characters[is_mark]
        if is_second.any():
            at = np.flatnonzero(is_mark)[first_cell(is_second)]
            raise self._error(at, "bad-layout", "This cell holds two symbols. Keep one.")
        return Sheet(symbols=symbols, drawing=replace(drawing, rows=down, columns=across))

    def _error(self, character: int, code: str, message: str) -> PacrouteError:
        row, column = divmod(int(character), self.characters.shape[1])
        return PacrouteError(code, message, None, self.first_line + row, column + 1)


def _lattice(is_used: Bools) -> range:
    """The coarsest evenly spaced lines that include all that are used."""
    used = np.flatnonzero(is_used)
    if len(used) < 2:
        return range(0)
    return range(used[0], used[-1] + 1, np.gcd.reduce(np.diff(used)))
