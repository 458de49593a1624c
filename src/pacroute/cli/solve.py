"""`pacroute solve` and `pacroute export`, which differ only in who makes the plan."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from click import Argument, echo
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.console import printable
from pacroute.cli.flags import obeying_command, row
from pacroute.formats.registry import format_names
from pacroute.services import duration
from pacroute.settings.table import (
    JobOptions,
    PlanOptions,
    ReadOptions,
    ReportOptions,
    Strictness,
    WriteOptions,
)

if TYPE_CHECKING:
    from pacroute.model.plan import Plan
    from pacroute.run.settings import Settings

_OUTPUTS = (
    row("outputs", format_names("write_plan")),
    row("output_format"),
    row("stops"),
    row("leftovers", format_names("write_game")),
    ReportOptions,
)
_MOST_LISTED_TRIPS, _MOST_NAMED_LEFTOVERS = 40, 500


@obeying_command([Argument(["game"])], *_OUTPUTS, JobOptions)
def solve(game: str, settings: "Settings") -> None:
    """Plan who eats what, and write the routes.

    GAME is the game's file, or - for standard input.
    """
    _write_plan(game, None, settings)


@obeying_command(
    [Argument(["game"]), Argument(["routes"])],
    *_OUTPUTS,
    Strictness,
    PlanOptions,
    ReadOptions,
    WriteOptions,
)
def export(game: str, routes: str, settings: "Settings") -> None:
    """Write a plan that was changed by hand, or made elsewhere.

    ROUTES is a routes CSV, whose positions and times are kept. Or it is any table with pacman_id
    and fruit_id, such as an edited stop list, whose rows give the order of the visits.
    """
    console.refuse_shared_input(game, routes)
    _write_plan(game, routes, settings)


def _write_plan(game: str, routes: str | None, settings: "Settings") -> None:
    from pacroute.run.job import solve_file
    from pacroute.run.saving import choose_leftovers, choose_outputs, choose_stop_list
    from pacroute.run.settings import note_unused_zones

    in_force = settings.of_game(game)
    paths, stops = in_force["outputs"], in_force["stops"]
    targets = [*paths, *filter(None, [stops, in_force["leftovers"]])]
    if console.is_piped(targets):
        in_force = in_force.passing_over("split", "as_json")
    elif not (paths or stops):
        in_force = in_force.passing_over("split")
    as_json = console.report_as(in_force.group(ReportOptions))
    is_piped = console.uses_standard_output(targets, as_json)
    options = in_force.group(JobOptions)
    outputs = choose_outputs(paths, in_force["output_format"], "write_plan")
    outputs += choose_stop_list(stops)
    leftovers = choose_leftovers(in_force["leftovers"], options.solving.rules)
    with console.reporting(options.strictness) as progress:
        note_unused_zones(game, in_force)
        plan, files, interrupted = solve_file(game, options, outputs, progress, routes, leftovers)
    summary = plan.summary()
    console.list_game({"input": game, **summary}, "ok")
    if as_json:
        console.print_json({**summary, "warnings": console.printed_warnings()})
    elif not is_piped:
        _print_summary(plan, summary, [path for path, _ in files])
    if interrupted:
        echo("Interrupted: this is the best plan so far.", err=True)
        raise Exit(console.EXIT_INTERRUPTED)


def _print_summary(plan: "Plan", summary: dict[str, Any], written: Sequence[str]) -> None:
    from rich.console import Console

    from pacroute.cli.tables import SWATCH, print_table
    from pacroute.records.briefing import overview
    from pacroute.records.trips import trip_lines

    facts = overview(plan)
    screen = Console(highlight=False, markup=False, emoji=False)
    routes, makespan_s = summary["routes"], summary["makespan_s"]
    header = "Pacman", "Colour", "Fruits", "Time (s)", "Distance (m)"
    rows = [
        (
            printable(planned.pacman.shown_name),
            SWATCH * screen.is_terminal + route["color"],
            *_figures(route["fruits"], route["time_s"], route["distance_m"]),
        )
        for route, planned in zip(routes, plan.routes, strict=True)
    ]
    totals = _figures(sum(route["fruits"] for route in routes), makespan_s, summary["distance_m"])
    print_table(screen, header, rows, ("All", "", *totals) * (len(rows) > 1), text_columns=2)
    in_words = f" ({duration(makespan_s)})" if makespan_s >= 60 else ""
    lines = list(map(printable, trip_lines(plan, _MOST_LISTED_TRIPS)))
    lines += [f"Makespan: {makespan_s:.3f} s{in_words}", *_search_lines(summary)]
    told = ("Mode", "Streets", "Start", "End", "Left out")
    lines += [printable(f"{label}: {facts[label]}") for label in told if label in facts]
    if plan.rules.partial and plan.skipped_fruits:
        lines += [*_leftover_lines(plan), f"Weight eaten: {summary['eaten_weight']:,.10g}"]
    lines += [f"Wrote {printable(path)}" for path in written]
    screen.print("\n".join(lines), soft_wrap=True)


def _figures(fruit_count: int, time_s: float, distance_m: float) -> tuple[str, ...]:
    return f"{fruit_count:,}", f"{time_s:,.1f}", f"{distance_m:,.1f}"


def _leftover_lines(plan: "Plan") -> list[str]:
    from pacroute.records.briefing import left_out_reasons

    names, by_reason = plan.game.fruits.shown_names, defaultdict(list)
    for index, reason in left_out_reasons(plan).items():
        by_reason[reason].append(index)
    lines = []
    for reason, indices in by_reason.items():
        listed = ", ".join(map(printable, names[indices[:_MOST_NAMED_LEFTOVERS]]))
        rest = len(indices) - _MOST_NAMED_LEFTOVERS
        lines.append(f"  {reason}: {listed}" + f", and {rest:,} more in --json" * (rest > 0))
    return lines


def _search_lines(summary: dict[str, Any]) -> list[str]:
    makespan_s = summary["makespan_s"]
    lines = []
    if greedy_s := summary.get("greedy_makespan_s"):
        # Only a plan that eats more is ever preferred to a quicker one.
        gain = "eats more" if makespan_s > greedy_s else f"saved {1 - makespan_s / greedy_s:.1%}"
        if summary.get("leftovers") and makespan_s <= greedy_s:
            gain = "eats at least as much weight"
        lines.append(f"Greedy: {greedy_s:.3f} s; the search {gain}")
    if makespan_s and (bound_s := summary.get("lower_bound_s")) is not None:
        gap = 1 - bound_s / makespan_s
        lines.append(f"Lower bound: {bound_s:.3f} s; gap {gap:.1%}, the most that is left to save")
    return lines
