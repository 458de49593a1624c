"""Where a game came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pacroute.errors import PacrouteWarning

Lines = Sequence[int] | NDArray[np.intp]  # 0 where a row has no line


@dataclass(frozen=True, kw_only=True)
class Source:
    """What messages need to point at a row. It is no part of a game's value.

    `extra_columns` lets a table be written with its extra columns in order, empty ones too.
    """

    file: str | None = None
    pacman_lines: Lines = ()
    fruit_lines: Lines = ()
    extra_columns: tuple[str, ...] = ()
    warnings: tuple[PacrouteWarning, ...] = ()

    def pacman_line(self, index: int) -> int | None:
        """The line that holds this Pacman, if it came from one."""
        return _line(self.pacman_lines, index)

    def fruit_line(self, index: int) -> int | None:
        """The line that holds this fruit, if it came from one."""
        return _line(self.fruit_lines, index)


def _line(lines: Lines, index: int) -> int | None:
    return (int(lines[index]) or None) if index < len(lines) else None
