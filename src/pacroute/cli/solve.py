"""`pacroute solve`, and its summary for people."""

from collections.abc import Sequence
from typing import Any

from click import Argument, echo
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.console import printable
from pacroute.cli.flags import command, row
from pacroute.formats.registry import format_names
from pacroute.services import duration
from pacroute.settings.table import JobOptions


@command(
    Argument(["game"]),
    paths=row("outputs", format_names("write_plan")),
    to=row("output_format"),
    as_json=row("as_json"),
    options=JobOptions,
)
def solve(
    game: str, paths: Sequence[str], to: str | None, as_json: bool, options: JobOptions
) -> None:
    """Plan who eats what, and write the routes.

    GAME is the game's file, or - for standard input.
    """
    from pacroute.run.job import solve_file
    from pacroute.run.saving import choose_outputs

    is_piped = console.uses_standard_output(paths, as_json)
    outputs = choose_outputs(paths, to, "write_plan")
    with console.reporting(options.strictness) as progress:
        plan, files, interrupted = solve_file(game, options, outputs, progress)
    if as_json:
        console.print_json({**plan.summary(), "warnings": console.printed_warnings})
    elif not is_piped:
        _print_summary(plan.summary(), [path for path, _ in files])
    if interrupted:
        echo("Interrupted: this is the best plan so far.", err=True)
        raise Exit(console.EXIT_INTERRUPTED)


def _print_summary(summary: dict[str, Any], written: Sequence[str]) -> None:
    from rich.console import Console
    from rich.text import Text

    screen = Console(highlight=False, markup=False, emoji=False)
    routes, makespan_s = summary["routes"], summary["makespan_s"]
    table = console.table(show_footer=len(routes) > 1)
    table.add_column("Pacman", "All", overflow="fold")
    table.add_column("Colour", no_wrap=True)
    table.add_column("Fruits", f"{sum(route['fruits'] for route in routes):,}", justify="right")
    table.add_column("Time (s)", f"{makespan_s:,.1f}", justify="right", no_wrap=True)
    table.add_column("Distance (m)", f"{summary['distance_m']:,.1f}", justify="right", no_wrap=True)
    for route in routes:
        table.add_row(
            Text(printable(route["pacman_id"])),
            Text.assemble(("██ " if screen.is_terminal else "", route["color"]), route["color"]),
            f"{route['fruits']:,}",
            f"{route['time_s']:,.1f}",
            f"{route['distance_m']:,.1f}",
        )
    screen.print(table)
    in_words = f" ({duration(makespan_s)})" if makespan_s >= 60 else ""
    lines = [f"Makespan: {makespan_s:.3f} s{in_words}", *_search_lines(summary)]
    lines += [f"Wrote {printable(path)}" for path in written]
    screen.print("\n".join(lines), soft_wrap=True)


def _search_lines(summary: dict[str, Any]) -> list[str]:
    makespan_s = summary["makespan_s"]
    lines = []
    if greedy_s := summary.get("greedy_makespan_s"):
        lines.append(f"Greedy: {greedy_s:.3f} s; the search saved {1 - makespan_s / greedy_s:.1%}")
    if makespan_s and (bound_s := summary.get("lower_bound_s")) is not None:
        gap = 1 - bound_s / makespan_s
        lines.append(f"Lower bound: {bound_s:.3f} s; gap {gap:.1%}, the most that is left to save")
    return lines
