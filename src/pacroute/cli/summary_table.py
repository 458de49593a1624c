"""A plan's summary, for people."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pacroute.cli.console import printable
from pacroute.services import duration


def print_summary(summary: dict[str, Any], written: Sequence[str]) -> None:
    """Print `Plan.summary()` as a table, and name the files written."""
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(_table(summary, with_swatches=console.is_terminal))
    makespan_s = summary["makespan_s"]
    in_words = f" ({duration(makespan_s)})" if makespan_s >= 60 else ""
    lines = [f"Makespan: {makespan_s:.3f} s{in_words}", *_search_lines(summary)]
    lines += [f"Wrote {printable(path)}" for path in written]
    console.print("\n".join(lines), soft_wrap=True)


def _table(summary: dict[str, Any], with_swatches: bool) -> Table:
    routes = summary["routes"]
    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=len(routes) > 1)
    table.add_column("Pacman", "All", overflow="fold")
    table.add_column("Colour", no_wrap=True)
    table.add_column("Fruits", f"{sum(route['fruits'] for route in routes):,}", justify="right")
    table.add_column("Time (s)", f"{summary['makespan_s']:,.1f}", justify="right", no_wrap=True)
    table.add_column("Distance (m)", f"{summary['distance_m']:,.1f}", justify="right", no_wrap=True)
    for route in routes:
        table.add_row(
            Text(printable(route["pacman_id"])),
            Text.assemble(("██ " if with_swatches else "", route["color"]), route["color"]),
            f"{route['fruits']:,}",
            f"{route['time_s']:,.1f}",
            f"{route['distance_m']:,.1f}",
        )
    return table


def _search_lines(summary: dict[str, Any]) -> list[str]:
    makespan_s = summary["makespan_s"]
    lines = []
    if greedy_s := summary.get("greedy_makespan_s"):
        lines.append(f"Greedy: {greedy_s:.3f} s; the search saved {1 - makespan_s / greedy_s:.1%}")
    if makespan_s and (bound_s := summary.get("lower_bound_s")) is not None:
        gap = 1 - bound_s / makespan_s
        lines.append(f"Lower bound: {bound_s:.3f} s; gap {gap:.1%}, the most that is left to save")
    return lines
