"""`pacroute maze compare`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from pacroute.cli import console
from pacroute.cli.flags.common import AsJson, Seed, ToFormat
from pacroute.cli.maze.flags import Loops, MaxMoves, Size
from pacroute.cli.progress_bar import progress_bar

if TYPE_CHECKING:
    from pacroute.maze.comparison import Comparison

_OUTPUT_HELP = "A file to write (csv, json, png, svg), or - for CSV in a pipe. Repeatable."


def compare(
    *,
    size: Size = 21,
    trials: Annotated[int, Option(min=1, metavar="N", help="How many mazes.")] = 100,
    loops: Loops = 0.0,
    seed: Seed = 0,
    max_moves: MaxMoves = None,
    output: Annotated[
        list[str] | None, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)
    ] = None,
    to: ToFormat = None,
    as_json: AsJson = False,
) -> None:
    """Count the moves of the shortest path and of the three walkers, on the same random mazes."""
    from pacroute.maze.comparison import compare_walkers
    from pacroute.run.mazes import choose_comparison_outputs, save_comparison

    paths = output or (["-"] if to else [])
    is_piped = console.uses_standard_output(paths, as_json)
    outputs = choose_comparison_outputs(paths, to)
    with progress_bar() as progress:
        comparison = compare_walkers(
            size=size, trials=trials, loops=loops, seed=seed, max_moves=max_moves, progress=progress
        )
    save_comparison(comparison, outputs)
    if as_json:
        console.print_json(comparison.summary())
    elif not is_piped:
        _print_table(comparison)
        for path in outputs:
            print(f"Wrote {console.printable(path)}")


def _print_table(comparison: "Comparison") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from pacroute.maze.comparison import STATISTICS
    from pacroute.run.mazes import statistic_text

    table = Table("Walker", box=box.SIMPLE, show_edge=False, pad_edge=False)
    for name in STATISTICS:
        table.add_column(name.capitalize(), justify="right", no_wrap=True)
    for walker, numbers in comparison.statistics().items():
        table.add_row(walker, *(statistic_text(name, numbers[name]) or "-" for name in STATISTICS))
    print(comparison.title)
    Console(highlight=False).print(table)
    if any(comparison.failed.values()):
        print("Min, max and mean leave out the failed walks.")
