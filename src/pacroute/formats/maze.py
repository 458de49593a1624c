"""A maze's answer in the convention of its question, and a generated maze in the classic one."""

from typing import BinaryIO

import numpy as np

from pacroute.errors import UsageError
from pacroute.maze.maze import Maze
from pacroute.maze.text.legend import CHEESE, MOUSE
from pacroute.model.grid import Grid
from pacroute.model.plan import Plan
from pacroute.settings.table import WriteOptions

_PATH, _PATH_AMONG_PLUS_SIGNS = "+", "*"


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """The maze without its header, with every cell walked marked but for the two ends."""
    grid = plan.game.obstacles
    if not isinstance(grid, Grid) or grid.drawing is None:
        raise UsageError("Only 'pacroute maze solve' writes maze text. Choose another format.")
    drawing = grid.drawing
    symbol = _PATH_AMONG_PLUS_SIGNS if ord(_PATH) in drawing.characters else _PATH
    for route in plan.routes:
        walk = grid.walk_of(route)
        drawing = drawing.with_symbol(walk[(walk != walk[0]) & (walk != walk[-1])], symbol)
    stream.write(drawing.text().encode())


def classic_text(maze: Maze) -> bytes:
    """A square maze as the exercise gives it: the size line, then symbols with spaces between."""
    symbols = np.where(maze.grid.is_open, np.uint8(ord(".")), np.uint8(ord("#")))
    symbols.flat[maze.start] = ord(MOUSE)
    symbols.flat[list(maze.goals)] = ord(CHEESE)
    text = np.full((len(symbols), 2 * len(symbols)), ord(" "), np.uint8)
    text[:, ::2], text[:, -1] = symbols, ord("\n")
    return b"%d\n" % len(symbols) + text.tobytes()
