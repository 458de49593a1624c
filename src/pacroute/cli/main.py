"""Run the command line, and turn every way of ending into one message and an exit code."""

import os
import sys
from collections.abc import Sequence

import click

from pacroute.cli import batch, check, console, convert, edit, generate, maze, settings, solve
from pacroute.cli.flags import Commands
from pacroute.cli.signals import stop_signals
from pacroute.errors import MissingExtraError, PacrouteError, UsageError, our_fault
from pacroute.services import VERSION
from pacroute.settings.row import naming_flags

# What the system, the loader, GEOS and `threading` say in place of a MemoryError.
_NO_MEMORY = ("Cannot allocate memory", "failed to map segment", "bad_alloc", "start new thread")


@click.group(
    commands=[
        solve.solve,
        solve.export,
        batch.batch,
        convert.convert,
        check.check,
        settings.settings,
        generate.generate,
        edit.edit,
        maze.maze,
    ],
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, message="pacroute %(version)s")
def _pacroute() -> None:
    """Plan who goes where, so that the last fruit is eaten early, and export the routes."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    console.begin(as_json="--json" in arguments)
    try:
        # Click's own runner would swallow Ctrl-C, which --json has to report.
        with (
            stop_signals.raising(),
            naming_flags(),
            _pacroute.make_context("pacroute", list(arguments)) as context,
        ):
            _pacroute.invoke(context)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except BrokenPipeError:
        return console.EXIT_BAD_INPUT
    except (Exception, KeyboardInterrupt) as cause:
        if os.environ.get("PACROUTE_TRACEBACK"):
            raise
        error, exit_code = _explain(cause)
        console.print_failure(error)
        return exit_code
    finally:
        console.end()
    return 0


def _explain(cause: BaseException) -> tuple[PacrouteError, int]:
    # A library that is interrupted while it loads may raise anything.
    if isinstance(cause, KeyboardInterrupt) or stop_signals.first:
        return PacrouteError("interrupted", "Interrupted."), console.EXIT_INTERRUPTED
    match cause:
        case click.ClickException():
            context = getattr(cause, "ctx", None)
            command = context.command_path if context else "pacroute"
            message = cause.format_message().rstrip(".")
            stop = "" if message.endswith(("?", "?)")) else "."
            return UsageError(f"{message}{stop} See '{command} --help'."), console.EXIT_USAGE
        case UsageError():
            return cause, console.EXIT_USAGE
        case MissingExtraError():
            return cause, console.EXIT_OUR_FAULT
        case PacrouteError():
            return cause, console.EXIT_BAD_INPUT
    if isinstance(cause, MemoryError) or any(words in str(cause) for words in _NO_MEMORY):
        message = "The memory ran out. Give a smaller game or maze, or allow more memory."
        return PacrouteError("no-memory", message), console.EXIT_BAD_INPUT
    return our_fault(cause, "this command"), console.EXIT_OUR_FAULT
