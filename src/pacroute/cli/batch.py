"""`pacroute batch`."""

import sys
from functools import partial
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pacroute.cli import console
from pacroute.cli.flags.common import AsJson, strictness_flags
from pacroute.cli.flags.groups import with_flags
from pacroute.cli.flags.reading import reading_flags
from pacroute.cli.flags.solving import solving_flags
from pacroute.cli.flags.writing import writing_flags
from pacroute.cli.progress_bar import progress_bar
from pacroute.errors import PacrouteError, PacrouteWarning
from pacroute.services import counted
from pacroute.settings.table import ReadOptions, SolveOptions, Strictness, WriteOptions

_ROOT_HELP = "The folder whose tree is mirrored. By default the deepest that holds every PATH."
_JOBS_HELP = "Cores to use; all by default. On a cluster: games under way at a time."


@with_flags(
    strictness=strictness_flags, solving=solving_flags, reading=reading_flags, writing=writing_flags
)
def batch(
    *,
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files, folders and globs.")],
    out_dir: Annotated[str, Option(metavar="DIR", help="The folder to write to.")],
    to: Annotated[
        list[str] | None,
        Option(metavar="FORMAT,...", help="What to write for each game.", show_default="kml,csv"),
    ] = None,
    root: Annotated[str | None, Option(metavar="DIR", help=_ROOT_HELP)] = None,
    jobs: Annotated[int | None, Option("--jobs", "-j", metavar="N", help=_JOBS_HELP)] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    summary: Annotated[
        str | None, Option(metavar="FILE.csv", help="Write a table with a row for each game.")
    ] = None,
    as_json: AsJson = False,
    strictness: Strictness,
    solving: SolveOptions,
    reading: ReadOptions,
    writing: WriteOptions,
) -> None:
    """Solve many games in parallel. A bad one costs only itself."""
    from pacroute.run.batch import run_batch
    from pacroute.run.batch.options import BatchOptions

    options = BatchOptions(
        out_dir=out_dir,
        to=tuple(to or ["kml,csv"]),
        root=root,
        jobs=jobs,
        summary=summary,
        reading=reading,
        solving=solving,
        writing=writing,
        strictness=strictness,
    )
    on_terminal = sys.stdout.isatty() and sys.stderr.isatty()
    on_entry = _print_problems if as_json else partial(_print_entry, on_terminal=on_terminal)
    with progress_bar() as progress:
        report = run_batch(paths, options, scheduler, on_entry, progress)
    _print_problems(report)
    if as_json:
        console.print_json(report)
    else:
        games = counted(len(report["files"]), "game")
        print(f"{games}: {report['ok']:,} ok, {report['failed']:,} failed")
    if report["failed"] or report["errors"]:
        raise typer.Exit(console.EXIT_BAD_INPUT)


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
