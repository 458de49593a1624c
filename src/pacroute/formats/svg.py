"""SVG pictures."""

from functools import partial

from pacroute.formats.picture.board import write_board

write_game = write_plan = partial(write_board, image_format="svg")
