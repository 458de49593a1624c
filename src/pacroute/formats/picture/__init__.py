"""A game or a plan as a map with a legend, on matplotlib (the extra `plot`)."""

from functools import partial
from typing import BinaryIO

from pacroute.formats.picture.board import Board
from pacroute.formats.picture.canvas import LOOKS, ImageFormat, picture
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.settings.table import WriteOptions


def _write_still(
    subject: Game | Plan, stream: BinaryIO, options: WriteOptions, image_format: ImageFormat
) -> None:
    """Draw a plan's whole routes with the Pacmans at their starts, or an unsolved game's pieces."""
    with picture(stream, image_format, LOOKS[options.theme]) as figure:
        board = Board(figure, subject, options)
        board.marks.lines(board.trails)
        board.marks.arrows(board.arrows)
        board.marks.reaches(board.starts_pt, board.radii_m, board.colors)
        board.marks.pacmans(board.starts_pt, board.colors)


write_png = partial(_write_still, image_format="png")
write_svg = partial(_write_still, image_format="svg")
