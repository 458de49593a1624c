"""Run the command line, and turn every way of ending into one message and an exit code."""

import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

import typer

from pacroute.cli import console
from pacroute.cli.app import app
from pacroute.cli.flags.repeats import refuse_repeats
from pacroute.errors import MissingExtraError, PacrouteError, UsageError, our_fault


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    console.printed_warnings.clear()
    try:
        _run(arguments)
    except typer.Exit as ending:
        return ending.exit_code
    except BrokenPipeError:
        # Python flushes standard output again at exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return console.EXIT_BAD_INPUT
    except (Exception, KeyboardInterrupt) as cause:
        if os.environ.get("PACROUTE_TRACEBACK"):
            raise
        error, exit_code = _explain(cause)
        console.print_problem(error)
        if "--json" in arguments:
            console.print_json({"error": error.to_dict(), "warnings": console.printed_warnings})
        return exit_code
    return 0


def _run(arguments: list[str]) -> None:
    # Typer's own runner would swallow Ctrl-C, which --json has to report.
    command = typer.main.get_command(app)
    _hide_switch_types(command)
    refuse_repeats(command, arguments)
    with command.make_context("pacroute", arguments or ["--help"]) as context:
        command.invoke(context)
    sys.stdout.flush()


def _hide_switch_types(command: Any) -> None:
    """The help would show `<bool>` beside a switch, as if it took a value."""
    for parameter in [*command.params, command.get_help_option(typer.Context(command))]:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _hide_switch_types(subcommand)


def _explain(cause: BaseException) -> tuple[PacrouteError, int]:
    match cause:
        case KeyboardInterrupt():
            return PacrouteError("interrupted", "Interrupted."), console.EXIT_INTERRUPTED
        case typer.TyperException():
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
    return our_fault(cause, "this command"), console.EXIT_OUR_FAULT


def run_process() -> int:
    """The `pacroute` program. Being told to stop cleans up scratch files, as Ctrl-C does."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    return main()
