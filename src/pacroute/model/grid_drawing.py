"""The text that a grid was read from, kept so that an answer can be drawn in its convention."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

CodePoints = NDArray[np.uint32]
"""Characters by line and column. 0 fills what lies past a line's end."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Drawing:
    """`rows` and `columns` have the grid's shape, and say which character stands for each cell."""

    characters: CodePoints
    rows: NDArray[np.integer]
    columns: NDArray[np.integer]
    first_line: int

    def place(self, cell: int) -> tuple[int, int]:
        """A cell's line and column in the file, from 1."""
        return self.first_line + int(self.rows.flat[cell]), 1 + int(self.columns.flat[cell])

    def with_symbol(self, cells: ArrayLike, symbol: str) -> "Drawing":
        """A copy that shows `symbol` in these cells."""
        chosen = np.unravel_index(np.asarray(cells, np.int64), self.rows.shape)
        characters = self.characters.copy()
        characters[self.rows[chosen], self.columns[chosen]] = ord(symbol)
        return replace(self, characters=characters)

    def text(self) -> str:
        """The lines, each with its line end."""
        lines = self.characters.view(f"U{self.characters.shape[1]}").ravel().tolist()
        return "\n".join([*lines, ""]).replace("\0", " ")
