"""`pacroute maze solve`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pacroute.cli import console
from pacroute.cli.flags.common import AsJson, Seed, ToFormat, strictness_flags
from pacroute.cli.flags.groups import with_flags
from pacroute.cli.flags.writing import writing_flags
from pacroute.cli.maze.flags import MaxMoves, maze_reading_flags, placement_flags
from pacroute.cli.progress_bar import progress_bar
from pacroute.formats.registry import format_names
from pacroute.settings.table import WALKERS, MazeReadOptions, Strictness, Walker, WriteOptions

if TYPE_CHECKING:
    from pacroute.model.grid import Placement

_OUTPUT_HELP = (
    f"A file to write ({format_names('write_plan')}). Any other extension, and - for a pipe, "
    "gets maze text. Repeatable."
)


@with_flags(
    strictness=strictness_flags,
    reading=maze_reading_flags,
    placement=placement_flags,
    writing=writing_flags,
)
def solve(
    *,
    path: Annotated[
        str, Argument(metavar="MAZE", help="The maze's file, or - for standard input.")
    ],
    output: Annotated[
        list[str] | None, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)
    ] = None,
    to: ToFormat = None,
    as_json: AsJson = False,
    walker: Annotated[
        Walker, Option(metavar="NAME", help=f"One of {', '.join(WALKERS)}.")
    ] = "shortest",
    seed: Seed = 0,
    max_moves: MaxMoves = None,
    start_time: Annotated[
        str, Option(metavar="ISO|now", help="When the mouse sets off, at one move a second.")
    ] = "2000-01-01T00:00:00Z",
    strictness: Strictness,
    reading: MazeReadOptions,
    placement: "Placement",
    writing: WriteOptions,
) -> None:
    """Draw the shortest path from the mouse to the cheese, or a blind walker's walk."""
    from pacroute.files.inputs import display_name, read_bytes
    from pacroute.maze.solve import plan_maze
    from pacroute.maze.text import parse_maze
    from pacroute.run.saving import check_outputs, choose_outputs, save
    from pacroute.settings.table import SolveOptions, parse_start_time

    paths = output or ([] if as_json else ["-"])
    is_piped = console.uses_standard_output(paths, as_json)
    outputs = choose_outputs(paths, to, "write_plan", fallback="maze")
    solving = SolveOptions(start_time=parse_start_time(start_time), seed=seed)
    inputs = [path, *writing.inputs()]
    check_outputs(outputs, inputs, split=writing.split)
    data = read_bytes(path)
    with console.reporting_warnings(strictness), progress_bar() as progress:
        progress("Solving", 0)
        maze = parse_maze(data, display_name(path), reading, placement)
        plan = plan_maze(maze, solving, walker, max_moves)
        progress("Writing", 0)
        written = save(plan, outputs, writing, inputs)
    moves = len(maze.grid.walk_of(plan.routes[0])) - 1
    if as_json:
        console.print_json({"moves": moves, "warnings": console.printed_warnings})
    elif not is_piped:
        print(f"Moves: {moves:,}", *(f"Wrote {console.printable(p)}" for p in written), sep="\n")
