"""`pacroute check`."""

from collections.abc import Mapping
from typing import Annotated

import typer

from pacroute.cli import console
from pacroute.cli.flags.common import AsJson, GamePath, strictness_flags
from pacroute.cli.flags.groups import with_flags
from pacroute.cli.flags.reading import reading_flags
from pacroute.cli.flags.solving import Clearance, Dwell, ReturnHome, SkipUnreachable
from pacroute.cli.progress_bar import progress_bar
from pacroute.errors import UsageError, recorded_warnings
from pacroute.services import counted
from pacroute.settings.table import ReadOptions, SolveOptions, Strictness

_ROUTES_HELP = "A routes CSV to judge, by the rules given here, or - for standard input."


@with_flags(strictness=strictness_flags, reading=reading_flags)
def check(
    *,
    game: GamePath,
    routes: Annotated[str | None, typer.Argument(metavar="ROUTES", help=_ROUTES_HELP)] = None,
    as_json: AsJson = False,
    strictness: Strictness,
    return_home: ReturnHome = False,
    dwell: Dwell = 0.0,
    clearance: Clearance = 0.0,
    skip_unreachable: SkipUnreachable = False,
    reading: ReadOptions,
) -> None:
    """List every problem of a game, or tell whether routes solve it."""
    from pacroute.run.check import check_files

    if game == routes == "-":
        raise UsageError("The game and the routes cannot share standard input. Name one's file.")
    rules = SolveOptions(
        return_home=return_home, dwell=dwell, clearance=clearance, skip_unreachable=skip_unreachable
    )
    with recorded_warnings(lambda _: None) as recorded, progress_bar() as progress:
        progress("Checking", 0)
        findings = check_files(game, routes, reading, rules)
    refused, warnings = strictness.sort_out(recorded)
    errors = [*findings.errors, *refused]
    for problem in (*warnings, *errors):
        console.print_problem(problem)
    if as_json:
        problems = {
            "errors": [error.to_dict() for error in errors],
            "warnings": [warning.to_dict() for warning in warnings],
        }
        console.print_json({**findings.figures, **problems})
    else:
        print(_verdict(findings.figures, len(errors), len(warnings)))
    if errors:
        raise typer.Exit(console.EXIT_BAD_INPUT)


def _verdict(figures: Mapping[str, float], errors: int, warnings: int) -> str:
    also = f"; {counted(warnings, 'warning')}" if warnings else ""
    if errors:
        return f"Not valid: {counted(errors, 'error')}{also}."
    if "makespan_s" in figures:
        return f"The routes solve the game in {figures['makespan_s']:.3f} s{also}."
    pacmans, fruits = int(figures["pacmans"]), int(figures["fruits"])
    return f"The game is valid: {counted(pacmans, 'Pacman')}, {counted(fruits, 'fruit')}{also}."
