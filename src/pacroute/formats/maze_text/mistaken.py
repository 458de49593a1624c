"""A maze that was given as a game."""

from pacroute.errors import PacrouteError, recorded_warnings
from pacroute.formats.maze_options import MazeReadOptions
from pacroute.formats.maze_text.reading import parse_maze

_CODES_OF_UNMARKED_MAZES = ("no-mouse", "no-cheese")


def refuse_maze(data: bytes, file: str) -> None:
    """Raise, naming the right command, if the text is a maze."""
    with recorded_warnings(lambda _: None):
        try:
            parse_maze(data, file, MazeReadOptions())
        except PacrouteError as error:
            if error.code not in _CODES_OF_UNMARKED_MAZES:
                return
    message = (
        "This looks like a maze, not a game. Use 'pacroute maze solve'; "
        "with '-o maze.html' you can watch it."
    )
    raise PacrouteError("not-a-game", message, file) from None
