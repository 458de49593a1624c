"""`pacroute maze generate`."""

from typing import Annotated

from typer import Option

from pacroute.cli.flags.common import Seed, ToFormat
from pacroute.cli.maze.flags import Loops, Size
from pacroute.errors import UsageError

_OUTPUT_HELP = "The file to write, or - for a pipe. It is maze text, unless it is .png or .svg."


def generate(
    *,
    size: Size,
    loops: Loops = 0.0,
    seed: Seed = 0,
    output: Annotated[str, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = "-",
    to: ToFormat = None,
) -> None:
    """Make a random maze, with the mouse in a corner and the cheese in the middle."""
    from pacroute.files.outputs import write_together
    from pacroute.formats.maze import classic_text
    from pacroute.maze.generator import generate_maze
    from pacroute.run.saving import choose_outputs, save
    from pacroute.settings.table import WriteOptions

    outputs = choose_outputs([output], to, "write_plan", fallback="maze")
    name = outputs[0].format.name
    if name not in ("maze", "png", "svg"):
        raise UsageError(
            f"A new maze is written as maze text, png or svg. For {name}, write the text and pass "
            "it to 'pacroute maze solve'."
        ).at(file=output)
    maze = generate_maze(size, loops, seed)
    if name == "maze":
        write_together([(output, lambda stream: stream.write(classic_text(maze)))])
    else:
        save(maze.game(maze.goals[0]), outputs, WriteOptions())
