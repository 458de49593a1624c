"""Figures in columns. rich's own table takes longer than the greedy does for a large team."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

Row = Sequence[str]

SWATCH = "██ "
"""In a row, this takes the `#rrggbb` that follows it."""

_SWATCH = re.compile(f"({SWATCH})(?=(#[0-9a-f]{{6}}))")
_GAP = "   "
_NARROWEST_NAME = 8


def print_table(
    screen: Console, header: Row, rows: Sequence[Row], footer: Row = (), text_columns: int = 1
) -> None:
    """The first columns are text, and the others numbers. Names, in the very first, may fold."""
    widths = [
        max(map(cell_len, cells)) for cells in zip_longest(header, *rows, footer, fillvalue="")
    ]
    others = sum(widths[1:]) + len(_GAP) * len(widths[1:])
    widths[0] = min(widths[0], max(screen.width - others, _NARROWEST_NAME))

    def line(cells: Row) -> str:
        padded = []
        for at, (cell, width) in enumerate(zip(cells, widths, strict=False)):
            room = " " * (width - cell_len(cell))
            padded.append(cell + room if at < text_columns else room + cell)
        return _GAP.join(padded) + "\n"

    def lines(row: Row) -> str:
        first, *rest = chop_cells(row[0], widths[0]) or [""]
        return line([first, *row[1:]]) + "".join(line([more]) for more in rest)

    rule = Segment(("-" if screen.options.ascii_only else "─") * (widths[0] + others) + "\n")
    parts = [Segment(lines(header), Style(bold=True)), rule]
    parts += (part for row in rows for part in _coloured(lines(row)))
    if footer:
        parts += [rule, Segment(lines(footer), Style(bold=True))]
    screen.print(Segments(parts), crop=False, end="")


def _coloured(text: str) -> Iterator[Segment]:
    before, *found = _SWATCH.split(text)
    yield Segment(before)
    for swatch, color, after in zip(found[::3], found[1::3], found[2::3], strict=True):
        yield from (Segment(swatch, Style(color=color)), Segment(after))
