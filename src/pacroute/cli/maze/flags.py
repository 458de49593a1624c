"""The flags of the maze commands."""

import math
import re
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pacroute.cli.flags.numbers import parse_lat_lon
from pacroute.errors import UsageError, quoted
from pacroute.settings.table import Layout, MazeReadOptions, RowColumn, ShortRows

if TYPE_CHECKING:
    from pacroute.model.grid import Placement

_Reading = partial(Option, rich_help_panel="Reading")
_Symbols = partial(_Reading, metavar="SYMBOLS", show_default=False)
_Placing = partial(Option, rich_help_panel="On the globe")

_SMALLEST_CELL_M = 0.01  # files hold millimetres


def _share(value: float) -> float:
    if not 0 <= value <= 1:
        raise UsageError(f"--loops is {value:g}. Give a share from 0 to 1, such as 0.1.")
    return value


Size = Annotated[
    int, Option(min=5, max=5001, metavar="N", help="Rows and columns of the text, walls included.")
]
Loops = Annotated[
    float,
    Option(metavar="SHARE", callback=_share, help="Open this share of the inner walls, 0 to 1."),
]
MaxMoves = Annotated[
    int | None,
    Option(
        min=1,
        max=10**9,
        metavar="N",
        help="When a random walker gives up. By default after a million moves, or two a cell.",
    ),
]


def maze_reading_flags(
    start: Annotated[
        str | None, _Reading(metavar="ROW,COL", help="The mouse's cell, counted from 0.")
    ] = None,
    goal: Annotated[
        list[str] | None, _Reading(metavar="ROW,COL", help="The cheese's cell. Repeatable.")
    ] = None,
    wall: Annotated[str, _Symbols(help="Symbols that are walls.")] = "",
    hallway: Annotated[str, _Symbols("--open", help="Symbols that are hallways.")] = "",
    start_symbol: Annotated[str, _Symbols(help="The mouse's mark.")] = "",
    goal_symbol: Annotated[str, _Symbols(help="The cheese's marks.")] = "",
    layout: Annotated[
        Layout | None,
        _Reading(
            "--layout",
            metavar="LAYOUT",
            help="What a cell is: plain (a character), spaced, wide or line-art.",
        ),
    ] = None,
    short_rows: Annotated[
        ShortRows | None, _Reading(metavar="wall|open", help="What lies past a short row's end.")
    ] = None,
) -> MazeReadOptions:
    """How to read a maze."""
    return MazeReadOptions(
        wall=wall,
        hallway=hallway,
        start_symbol=start_symbol,
        goal_symbol=goal_symbol,
        start=None if start is None else _parse_cell("--start", start),
        goals=tuple(_parse_cell("--goal", text) for text in goal or ()),
        layout=layout,
        short_rows=short_rows,
    )


def _parse_cell(flag: str, text: str) -> RowColumn:
    if found := re.fullmatch(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*", text):
        return int(found[1]), int(found[2])
    raise UsageError(f"{flag} is {quoted(text)}. Give ROW,COL, counted from 0, such as 1,3.")


def placement_flags(
    origin: Annotated[
        str | None,
        _Placing(metavar="LAT,LON", help="The north-west corner. By default a field in Berlin."),
    ] = None,
    cell_size: Annotated[
        float | None, _Placing(metavar="M", help="A cell's side in metres. By default 5.")
    ] = None,
) -> "Placement":
    """Where a maze lies."""
    from pacroute.model.grid import Placement

    if cell_size is not None and not _SMALLEST_CELL_M <= cell_size < math.inf:
        raise UsageError(f"--cell-size is {cell_size:g}. Give metres, from {_SMALLEST_CELL_M} up.")
    corner = None if origin is None else parse_lat_lon("--origin", origin)
    return Placement(origin=corner, cell_size_m=cell_size)
