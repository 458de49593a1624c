"""Mazes as text, in the conventions in which people publish them."""

from dataclasses import dataclass, replace

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.files.limits import Limit
from pacroute.files.text import decode
from pacroute.maze.maze import Maze
from pacroute.maze.text.blocks import read_blocks
from pacroute.maze.text.ends import Ends, find_ends
from pacroute.maze.text.header import Header, read_header
from pacroute.maze.text.legend import (
    Legend,
    choose_legend,
    frame_symbol,
    moving_ai_legend,
    warn_of_assumed_wall,
)
from pacroute.maze.text.line_art import is_line_art, read_line_art
from pacroute.maze.text.sheet import PAST_END, Sheet, first_cell, lines_of
from pacroute.model.arrays import Bools
from pacroute.model.grid import Grid, Placement
from pacroute.settings.table import MazeReadOptions
from pacroute.terrain.grid import NO_WAY, ShortestWays

_FEWEST_ROWS_TO_TELL = 5
_CELLS = Limit(26_000_000, "cells in this maze", "Give a smaller one.")


def parse_maze(data: bytes, file: str, options: MazeReadOptions) -> Maze:
    """Read a file's bytes. Its name stands in messages, and `.lay` means a Berkeley layout."""
    try:
        return _parse(data, file, options)
    except PacrouteError as error:
        raise error.at(file=file) from None


def _parse(data: bytes, file: str, options: MazeReadOptions) -> Maze:
    text = decode(data, file)
    lines = lines_of(text)
    header = read_header(lines)
    is_lay_file = file.lower().endswith(".lay")
    sheet = _read_sheet(lines[header.line_count :], header, options, is_lay_file)
    sheet = header.fitted(sheet)
    _CELLS.check(sheet.symbols.size)
    if header.is_moving_ai:
        legend = moving_ai_legend(sheet, options)
    else:
        legend = choose_legend(sheet, options, is_lay_file, file)
    if not options.short_rows:
        _require_whole_rows(sheet, header, legend)
    placement = Placement(origin=options.origin, cell_size_m=options.cell_size)
    reading = _Reading(sheet, find_ends(sheet, legend, header, options), placement, file)

    walls = legend.walls | ({_wall_digit(reading, legend)} if legend.is_binary else set())
    maze = reading.maze(walls if options.short_rows == "open" else walls | {PAST_END})
    _require_open_ends(maze, sheet)
    if not options.short_rows and ord(PAST_END) in sheet.symbols:
        _require_same_answer(sheet, maze, reading.maze(walls))
    if options.short_rows != "wall" and _may_have_lost_margins(sheet, header, legend, lines):
        _warn_if_margins_matter(reading.maze(walls), text.splitlines())
    if header.other_numbers and not (options.start and options.goals):
        message = "The numbers on this line are ignored. Give --start and --goal if they are those."
        warn("ignored-numbers", message, file, min(header.other_numbers), 1)
    return maze


def _read_sheet(
    rows: list[str], header: Header, options: MazeReadOptions, is_lay_file: bool
) -> Sheet:
    if not any(row.strip() for row in rows):
        message = "There is no maze here. Give rows of symbols, such as '# M . C #'."
        raise PacrouteError("empty", message, None, max(1, header.line_count), 1)
    if is_line_art(rows, options):
        return read_line_art(rows, header.line_count + 1, options)
    dots_are_food = is_lay_file and any("P" in row for row in rows)
    return read_blocks(rows, header, options, dots_are_food)


@dataclass(frozen=True)
class _Reading:
    """All but which symbols are walls, so that doubtful choices can be tried."""

    sheet: Sheet
    ends: Ends
    placement: Placement
    file: str

    def maze(self, walls: set[str]) -> Maze:
        is_wall = self.sheet.holds(walls)
        if PAST_END in walls:
            is_wall |= self.sheet.symbols == ord(PAST_END)
        grid = Grid(is_wall=is_wall, placement=self.placement, drawing=self.ends.drawing)
        if self.sheet.thin_walls is not None:
            tiles = self.sheet.thin_walls.copy()
            tiles[1::2, 1::2] = is_wall
            grid = replace(grid, is_wall=tiles, has_thin_walls=True)
        return Maze(grid=grid, start=self.ends.start, goals=self.ends.goals, file=self.file)


def _wall_digit(reading: _Reading, legend: Legend) -> str:
    """1 is the usual wall, but some authors mean 0."""
    sheet = reading.sheet
    if frame_symbol(sheet) == "1" or "1" not in sheet.present:
        return "1"
    mazes = [reading.maze(legend.walls | {digit, PAST_END}) for digit in "10"]
    if_one, if_zero = (maze.fewest_moves() for maze in mazes)
    if if_zero is not None and _fills_a_closed_frame(mazes[1]):
        warn_of_assumed_wall(sheet, "0", "it runs round the maze", reading.file)
        return "0"
    if if_one is not None and _has_broken_frame(sheet.holds("1")):
        warn_of_assumed_wall(sheet, "1", "it runs round most of the maze", reading.file)
        return "1"
    if if_zero in (None, if_one):
        if if_one is not None:
            warn_of_assumed_wall(sheet, "1", "0 would give no other path", reading.file)
        return "1"
    raise sheet.error_at(
        first_cell(sheet.holds("01")),
        "ambiguous-symbols",
        "Either 0 or 1 could be the wall, and the answers differ. Give --wall 1 or --wall 0.",
    )


def _has_broken_frame(is_wall: Bools) -> bool:
    """Whether most of the border is wall, and far more of it than of the inside."""
    if min(is_wall.shape) < _FEWEST_ROWS_TO_TELL:
        return False
    inside = is_wall[1:-1, 1:-1]
    border_share = (is_wall.sum() - inside.sum()) / (is_wall.size - inside.size)
    return bool(border_share >= max(2 / 3, inside.mean() + 1 / 4))


def _fills_a_closed_frame(maze: Maze) -> bool:
    """A maze's hallways reach over half of it. The obstacles of an open field do not.

    A frame with any gap but the ends may be the outer hallway of a maze that has no frame.
    """
    is_gap = maze.grid.is_open.copy()
    is_gap[1:-1, 1:-1] = False
    is_gap.flat[[maze.start, *maze.goals]] = False
    if is_gap.any():
        return False
    inside = np.arange(len(maze.grid.exits)).reshape(maze.grid.is_open.shape)[1:-1, 1:-1]
    is_reached = ShortestWays(maze.grid, maze.start).moves_to(inside) != NO_WAY
    return bool(min(inside.shape) >= _FEWEST_ROWS_TO_TELL and is_reached.mean() > 1 / 2)


def _require_whole_rows(sheet: Sheet, header: Header, legend: Legend) -> None:
    """Editors strip trailing spaces, so where those are hallways only an empty row is wrong."""
    width = sheet.symbols.shape[1]
    lengths = (sheet.symbols != ord(PAST_END)).sum(axis=1)
    if not lengths.all():
        raise sheet.error_at(
            first_cell(lengths == 0) * width,
            "uneven-rows",
            "This line is empty, in the middle of the maze. Remove it, or give --short-rows open "
            "if it is a row of hallways.",
        )
    usual = width if header.size else int(sorted(lengths)[len(lengths) // 2])
    if " " not in legend.hallways and (lengths != usual).any():
        row = first_cell(lengths != usual)
        rule = "the size line says" if header.size else "others have"
        raise sheet.error_at(
            row * width + min(lengths[row], usual),
            "size-mismatch" if header.size else "uneven-rows",
            f"This row has {lengths[row]} cells, but {rule} {usual}. Correct it, or fill the "
            "short rows with --short-rows wall or --short-rows open.",
        )


def _require_same_answer(sheet: Sheet, walled: Maze, opened: Maze) -> None:
    if walled.fewest_moves() != opened.fewest_moves():
        raise sheet.error_at(
            first_cell(sheet.symbols == ord(PAST_END)),
            "uneven-rows",
            "This row is shorter than others, and the answer depends on what lies past the short "
            "rows' ends. Give --short-rows wall or --short-rows open.",
        )


def _may_have_lost_margins(sheet: Sheet, header: Header, legend: Legend, lines: list[str]) -> bool:
    """Whether stripping trailing spaces could have taken whole rows or columns off the edge."""
    if header.size or sheet.thin_walls is not None or legend.is_binary or legend.hallways - {" "}:
        return False
    has_frame = frame_symbol(sheet) in legend.walls or _has_broken_frame(sheet.holds(legend.walls))
    return not has_frame and not any(line.endswith(" ") for line in lines)


def _warn_if_margins_matter(maze: Maze, lines: list[str]) -> None:
    """A stripped row leaves an empty line, and the last column leaves nothing."""
    above, below, width = int(not lines[0]), int(not lines[-1]), maze.grid.is_wall.shape[1]
    grid = Grid(is_wall=np.pad(maze.grid.is_wall, ((above, below), (0, 1))))
    ends = [cell + cell // width + above * (width + 1) for cell in (maze.start, *maze.goals)]
    moves = Maze(grid=grid, start=ends[0], goals=tuple(ends[1:])).fewest_moves()
    if moves != maze.fewest_moves():
        message = (
            "The maze has no frame, and an editor may have stripped hallways of spaces from its "
            f"edge. Along those, the way would take {moves:,} moves. Put the spaces back or, if "
            "there were none, give --short-rows wall."
        )
        warn("stripped-margin", message, maze.file)


def _require_open_ends(maze: Maze, sheet: Sheet) -> None:
    for flag, cells in (("--start", [maze.start]), ("--goal", maze.goals)):
        for cell in cells:
            if not maze.grid.is_open.flat[cell]:
                row, column = divmod(cell, sheet.symbols.shape[1])
                symbol = sheet.symbol_at(cell).replace(PAST_END, " ")
                raise sheet.error_at(
                    cell,
                    "bad-cell",
                    f"{flag} {row},{column} is in a wall, {quoted(symbol)}. Give an open cell as "
                    "ROW,COL, counted from 0.",
                )
