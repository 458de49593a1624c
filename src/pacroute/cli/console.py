"""How a command answers: messages and progress on standard error, JSON, and exit codes."""

import json
import os
import re
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import click

from pacroute.cli import github
from pacroute.errors import (
    Note,
    PacrouteError,
    PacrouteWarning,
    Problem,
    UsageError,
    note_handler,
    recorded_warnings,
)
from pacroute.services import Progress, counted, no_progress
from pacroute.settings.table import ReportOptions, Strictness

EXIT_BAD_INPUT, EXIT_USAGE, EXIT_OUR_FAULT, EXIT_INTERRUPTED = 1, 2, 3, 130

_BAR_DELAY_S = 0.7  # quick work shows no bar
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass
class _Run:
    """How this run reports, and what it has reported so far."""

    options: ReportOptions = field(default_factory=ReportOptions)
    is_output_taken: bool = False
    problems: list[Problem | Note] = field(default_factory=list)
    games: list[dict[str, Any]] = field(default_factory=list)


_run = _Run()


def begin(as_json: bool) -> None:
    """Start a run. `as_json` holds for a failure that comes before the flags are understood."""
    global _run
    _run = _Run(ReportOptions(as_json=as_json))


def report_as(options: ReportOptions) -> bool:
    """Report in this way from now on, and tell whether that is as JSON."""
    _run.options = options
    return options.as_json


def end() -> None:
    """Under `--annotations`, add the run's games and problems to the job's summary."""
    if _run.options.annotations:
        try:
            github.add_to_summary(_run.games, _run.problems)
        except OSError as error:  # the work itself is done
            print_problem(Note(f"The job's summary is not written ({error.strerror})."))


def printed_warnings() -> list[dict[str, Any]]:
    """This run's warnings so far, as `--json` prints them."""
    return [each.to_dict() for each in _run.problems if isinstance(each, PacrouteWarning)]


def printable(text: str) -> str:
    """Users' text for a terminal or a log: nothing in it gives orders or fails to encode."""
    return _encodable(github.without_commands(text) if _run.options.annotations else text)


def _encodable(text: str) -> str:
    escaped = _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def print_problem(problem: Problem | Note) -> None:
    """One line on standard error. A warning shows its code, which `--allow` takes."""
    _run.problems.append(problem)
    if isinstance(problem, PacrouteWarning):
        label, color, code = "warning:", "yellow", f" [{problem.code}]"
    elif isinstance(problem, Note):
        label, color, code = "note:", "cyan", ""
    else:
        label, color, code = "error:", "red", ""
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        label = click.style(label, fg=color, bold=True)
    print(f"{label} {printable(str(problem))}{code}", file=sys.stderr)
    if _run.options.annotations:  # a runner reads both streams
        stream = sys.stderr if _run.options.as_json or _run.is_output_taken else sys.stdout
        print(_encodable(github.annotation(problem)), file=stream, flush=True)


def print_problems(part: Mapping[str, Any]) -> None:
    """Those of a report as `--json` has it, or of one game's entry."""
    for warning in part["warnings"]:
        print_problem(PacrouteWarning(**warning))
    for error in [part["error"]] if "error" in part else part.get("errors", ()):
        print_problem(PacrouteError(**error))


def print_game(entry: Mapping[str, Any], status: str, detail: str) -> None:
    """One game of many: its line, unless the report is JSON, and its problems."""
    list_game(entry, status)
    if not _run.options.as_json:
        # The bar keeps clear only of what is printed to standard error.
        stream = sys.stderr if sys.stdout.isatty() and sys.stderr.isatty() else sys.stdout
        print(printable(f"{status:7} {entry['input']}: {detail}"), file=stream, flush=True)
    print_problems(entry)


def list_game(entry: Mapping[str, Any], status: str) -> None:
    """Keep a game for the job's summary."""
    _run.games.append({**entry, "status": status})


def print_failure(error: PacrouteError) -> None:
    """The error that ends a run."""
    print_problem(error)
    if _run.options.as_json:
        with suppress(PacrouteError, BrokenPipeError):  # one message is enough
            print_json({"error": error.to_dict(), "warnings": printed_warnings()})


def sizes(figures: Mapping[str, Any]) -> str:
    """`2 Pacmans, 1 fruit`."""
    return f"{counted(figures['pacmans'], 'Pacman')}, {counted(figures['fruits'], 'fruit')}"


def print_json(result: dict[str, Any]) -> None:
    """The one object of `--json`. It is ASCII, so the same in every locale."""
    text = json.dumps(result, indent=2, allow_nan=False)
    print(github.json_without_commands(text) if _run.options.annotations else text)


@contextmanager
def reporting(strictness: Strictness | None = None) -> Iterator[Progress]:
    """Show the block's progress, and its warnings as they come; or raise those under `--strict`."""

    def report(warning: PacrouteWarning) -> None:
        if strictness:
            strictness.judge(warning)
        print_problem(warning)

    with noting(), recorded_warnings(report), progress_bar() as progress:
        yield progress


@contextmanager
def noting() -> Iterator[None]:
    """Show the block's notes after it. A log gets only those on a file."""
    notes: list[Note] = []
    token = note_handler.set(notes.append)
    try:
        yield
    finally:
        note_handler.reset(token)
    for advice in dict.fromkeys(notes):  # two outputs may give the same one
        if advice.file or sys.stderr.isatty():
            print_problem(advice)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield the callback that moves the bar. A share of 0 shows work of unknown length."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    row = bar.add_task("", total=None)

    def move(task: str, share: float) -> None:
        bar.tasks[0].total = 1 if share else None  # `update` cannot go back to None
        bar.update(row, description=task, completed=min(share, 0.999))

    starter = threading.Timer(_BAR_DELAY_S, bar.start)
    starter.start()
    try:
        yield move
    finally:
        starter.cancel()
        starter.join()
        if bar.live.is_started:
            bar.stop()


def is_piped(output_paths: Sequence[str]) -> bool:
    """Whether an output goes to standard output."""
    return not {"-", "/dev/stdout"}.isdisjoint(output_paths)


def uses_standard_output(output_paths: Sequence[str], as_json: bool) -> bool:
    """The same, once it is settled. Then `--json` and annotations cannot go there."""
    _run.is_output_taken = is_used = is_piped(output_paths)
    if is_used and as_json:
        raise UsageError("--json and the output - would share standard output. Drop one of them.")
    return is_used


def refuse_shared_input(game: str, routes: str | None) -> None:
    """Raise if both are to come from standard input."""
    if game == routes == "-":
        raise UsageError("The game and the routes cannot share standard input. Name one's file.")
