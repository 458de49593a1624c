"""`pacroute solve`."""

from typing import Annotated

import typer

from pacroute.cli import console
from pacroute.cli.flags.common import AsJson, GamePath, ToFormat, strictness_flags
from pacroute.cli.flags.groups import with_flags
from pacroute.cli.flags.reading import reading_flags
from pacroute.cli.flags.solving import solving_flags
from pacroute.cli.flags.writing import writing_flags
from pacroute.cli.progress_bar import progress_bar
from pacroute.formats.registry import format_names
from pacroute.settings.table import ReadOptions, SolveOptions, Strictness, WriteOptions

_OUTPUT_HELP = f"A file to write ({format_names('write_plan')}), or - for a pipe. Repeatable."


@with_flags(
    strictness=strictness_flags, solving=solving_flags, reading=reading_flags, writing=writing_flags
)
def solve(
    *,
    game: GamePath,
    output: Annotated[
        list[str] | None, typer.Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)
    ] = None,
    to: ToFormat = None,
    as_json: AsJson = False,
    strictness: Strictness,
    solving: SolveOptions,
    reading: ReadOptions,
    writing: WriteOptions,
) -> None:
    """Plan who eats what, and write the routes."""
    from pacroute.cli.summary_table import print_summary
    from pacroute.run.job import Job, run_job
    from pacroute.run.saving import choose_outputs

    is_piped = console.uses_standard_output(output or [], as_json)
    outputs = tuple(choose_outputs(output or [], to, "write_plan"))
    job = Job(path=game, outputs=outputs, reading=reading, solving=solving, writing=writing)
    with console.reporting_warnings(strictness), progress_bar() as progress:
        outcome = run_job(job, progress)
    if as_json:
        console.print_json({**outcome.plan.summary(), "warnings": console.printed_warnings})
    elif not is_piped:
        print_summary(outcome.plan.summary(), outcome.written)
    if outcome.interrupted:
        typer.echo("Interrupted: this is the best plan so far.", err=True)
        raise typer.Exit(console.EXIT_INTERRUPTED)
