"""`pacroute maze` and its three commands."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Any

from click import Argument

from pacroute.cli import console
from pacroute.cli.flags import Commands, command, row
from pacroute.files.inputs import read_input
from pacroute.formats.registry import format_names
from pacroute.settings.table import (
    JobOptions,
    MazeReadOptions,
    SolveOptions,
    Strictness,
    Walker,
    WriteOptions,
)


@command(
    Argument(["path"], metavar="MAZE"),
    paths=row("outputs", format_names("write_plan")),
    to=row("output_format"),
    as_json=row("as_json"),
    walker=row("walker"),
    seed=row("seed"),
    max_moves=row("max_moves"),
    start_time=row("start_time"),
    time_zone=row("time_zone"),
    strictness=Strictness,
    reading=MazeReadOptions,
    writing=WriteOptions,
)
def solve(
    path: str,
    paths: Sequence[str],
    to: str | None,
    as_json: bool,
    walker: Walker,
    seed: int,
    max_moves: int | None,
    start_time: datetime | None,
    time_zone: tzinfo | None,
    strictness: Strictness,
    reading: MazeReadOptions,
    writing: WriteOptions,
) -> None:
    """Draw the shortest path from the mouse to the cheese, or a blind walker's walk.

    MAZE is the maze's file, or - for standard input. The mouse makes one move a second. A pipe, and
    a file whose extension names no format, get maze text.
    """
    from pacroute.maze.solve import plan_maze
    from pacroute.maze.text import parse_maze
    from pacroute.run.opening import side_inputs
    from pacroute.run.saving import check_outputs, choose_outputs, save

    paths = paths or ([] if as_json else ["-"])
    is_piped = console.uses_standard_output(paths, as_json)
    outputs = choose_outputs(paths, to, "write_plan", fallback="maze")
    inputs = [path, *side_inputs(JobOptions(writing=writing))]
    check_outputs(outputs, inputs, split=writing.split)
    file, data = read_input(path)
    with console.reporting(strictness) as progress:
        progress("Solving", 0)
        maze = parse_maze(data, file, reading)
        plan = plan_maze(
            maze,
            SolveOptions(start_time=start_time, time_zone=time_zone, seed=seed),
            walker,
            max_moves,
        )
        progress("Writing", 0)
        written = save(plan, outputs, writing, inputs)
    moves = len(maze.grid.walk_of(plan.routes[0])) - 1
    if as_json:
        console.print_json({"moves": moves, "warnings": console.printed_warnings()})
    elif not is_piped:
        print(f"Moves: {moves:,}", *(f"Wrote {console.printable(p)}" for p in written), sep="\n")


@command(
    size=row("size"),
    loops=row("loops"),
    seed=row("seed"),
    path=row("output", "maze text, unless it is png or svg"),
    to=row("output_format"),
)
def generate(size: int, loops: float, seed: int, path: str, to: str | None) -> None:
    """Make a random maze, with the mouse in a corner and the cheese in the middle."""
    from pacroute.run.mazes import save_new_maze

    save_new_maze(path, to, size, loops, seed)


@command(
    size=row("size", default=21),
    trials=row("trials"),
    loops=row("loops"),
    seed=row("seed"),
    max_moves=row("max_moves"),
    paths=row("outputs", "csv, json, png, svg"),
    to=row("output_format"),
    as_json=row("as_json"),
)
def compare(paths: Sequence[str], to: str | None, as_json: bool, **walks: Any) -> None:
    """Count the moves of the shortest path and of the three walkers, on the same random mazes."""
    from rich.console import Console

    from pacroute.cli.tables import print_table
    from pacroute.maze.comparison import STATISTICS, compare_walkers
    from pacroute.run.mazes import choose_comparison_outputs, save_comparison

    paths = paths or (["-"] if to else [])
    is_piped = console.uses_standard_output(paths, as_json)
    outputs = choose_comparison_outputs(paths, to)
    with console.progress_bar() as progress:
        comparison = compare_walkers(**walks, progress=progress)
    save_comparison(comparison, outputs)
    if as_json:
        console.print_json(comparison.summary())
    elif not is_piped:
        print(comparison.title)
        rows = [[cell or "-" for cell in cells] for cells in comparison.rows()]
        print_table(Console(), ["Walker", *map(str.capitalize, STATISTICS)], rows)
        if any(comparison.failed.values()):
            print("Min, max and mean leave out the failed walks.")
        for path in outputs:
            print(f"Wrote {console.printable(path)}")


maze = Commands(
    "maze",
    commands=[solve, generate, compare],
    help="Solve and generate mazes, and compare ways to walk them blind.",
)
