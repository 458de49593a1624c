"""`pacroute batch`."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from click import Argument
from click.exceptions import Exit

from pacroute.cli import console
from pacroute.cli.flags import command, row
from pacroute.errors import PacrouteError, PacrouteWarning
from pacroute.services import counted
from pacroute.settings.table import BatchOptions


@command(Argument(["paths"], nargs=-1, required=True), options=BatchOptions, as_json=row("as_json"))
def batch(paths: Sequence[str], options: BatchOptions, as_json: bool) -> None:
    """Solve many games in parallel. A bad one costs only itself.

    PATHS are files, folders and globs.
    """
    from pacroute.run.batch import run_batch

    on_terminal = sys.stdout.isatty() and sys.stderr.isatty()
    on_entry = _print_problems if as_json else partial(_print_entry, on_terminal=on_terminal)
    with console.progress_bar() as progress:
        report = run_batch(paths, options, None, on_entry, progress)
    _print_problems(report)
    if as_json:
        console.print_json(report)
    else:
        games = counted(len(report["files"]), "game")
        print(f"{games}: {report['ok']:,} ok, {report['failed']:,} failed")
    if report["failed"] or report["errors"]:
        raise Exit(console.EXIT_BAD_INPUT)


def _print_entry(entry: dict[str, Any], on_terminal: bool) -> None:
    if "error" in entry:
        line = f"failed  {entry['input']}: {entry['error']['code']}"
    else:
        sizes = f"{counted(entry['pacmans'], 'Pacman')}, {counted(entry['fruits'], 'fruit')}"
        line = f"ok      {entry['input']}: {sizes}, makespan {entry['makespan_s']:.3f} s"
    # The bar keeps clear only of what is printed to standard error.
    print(console.printable(line), file=sys.stderr if on_terminal else sys.stdout, flush=True)
    _print_problems(entry)


def _print_problems(part: dict[str, Any]) -> None:
    """Those of one game's entry, or of the whole report."""
    for warning in part["warnings"]:
        console.print_problem(PacrouteWarning(**warning))
    for error in [part["error"]] if "error" in part else part.get("errors", ()):
        console.print_problem(PacrouteError(**error))
