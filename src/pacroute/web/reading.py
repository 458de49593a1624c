"""Read a game for the editor, which has no tools for a maze, and says so."""

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.formats.maze_options import MazeReadOptions
from pacroute.formats.maze_text.reading import parse_maze
from pacroute.formats.read_options import ReadOptions
from pacroute.formats.reading import parse_game
from pacroute.model.game import Game

_CODES_OF_UNMARKED_MAZES = ("no-mouse", "no-cheese")


def parse_editable(data: bytes, file: str, options: ReadOptions) -> Game:
    """As `parse_game`, to which a maze is a table with no columns."""
    try:
        return parse_game(data, file, options)
    except PacrouteError as error:
        if error.code != "missing-column" or not _is_maze(data, file):
            raise
    message = (
        "This looks like a maze, and the editor opens only games. To watch it, run "
        "'pacroute maze solve MAZE -o maze.html' and open that page."
    )
    raise PacrouteError("not-a-game", message, file)


def _is_maze(data: bytes, file: str) -> bool:
    with recorded_warnings(lambda _: None):
        try:
            parse_maze(data, file, MazeReadOptions())
        except PacrouteError as error:
            return error.code in _CODES_OF_UNMARKED_MAZES
    return True
