"""`pacroute check`."""

from collections.abc import Mapping

from click import Argument
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.flags import command, row
from pacroute.errors import recorded_warnings
from pacroute.model.rules import Rules
from pacroute.services import counted
from pacroute.settings.table import ReadOptions, Strictness


@command(
    Argument(["game"]),
    Argument(["routes"], required=False),
    as_json=row("as_json"),
    strictness=Strictness,
    rules=Rules,
    reading=ReadOptions,
)
def check(
    game: str,
    routes: str | None,
    as_json: bool,
    strictness: Strictness,
    rules: Rules,
    reading: ReadOptions,
) -> None:
    """List every problem of a game, or tell whether routes solve it.

    ROUTES is a routes CSV to judge by the rules given here. One file may be - for standard input.
    """
    from pacroute.run.check import check_files

    console.refuse_shared_input(game, routes)
    with recorded_warnings(lambda _: None) as recorded, console.progress_bar() as progress:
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
        raise Exit(console.EXIT_BAD_INPUT)


def _verdict(figures: Mapping[str, float], errors: int, warnings: int) -> str:
    also = f"; {counted(warnings, 'warning')}" if warnings else ""
    if errors:
        return f"Not valid: {counted(errors, 'error')}{also}."
    if "makespan_s" in figures:
        return f"The routes solve the game in {figures['makespan_s']:.3f} s{also}."
    pacmans, fruits = int(figures["pacmans"]), int(figures["fruits"])
    return f"The game is valid: {counted(pacmans, 'Pacman')}, {counted(fruits, 'fruit')}{also}."
