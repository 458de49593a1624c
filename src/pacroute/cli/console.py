"""How a command answers: messages and progress on standard error, JSON, and exit codes."""

import json
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from pacroute.errors import PacrouteWarning, Problem, UsageError, note_handler, recorded_warnings
from pacroute.services import Progress, no_progress
from pacroute.settings.table import Strictness

if TYPE_CHECKING:
    from rich.table import Table

EXIT_BAD_INPUT, EXIT_USAGE, EXIT_OUR_FAULT, EXIT_INTERRUPTED = 1, 2, 3, 130

printed_warnings: list[dict[str, Any]] = []
"""This run's warnings so far, as `--json` prints them."""

_BAR_DELAY_S = 0.7  # quick work shows no bar
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text for a terminal: nothing in it moves the cursor or fails to encode."""
    escaped = _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def print_problem(problem: Problem) -> None:
    """One line on standard error. A warning shows its code, which `--allow` takes."""
    if isinstance(problem, PacrouteWarning):
        label, color, code = "warning:", "yellow", f" [{problem.code}]"
    else:
        label, color, code = "error:", "red", ""
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        label = click.style(label, fg=color, bold=True)
    print(f"{label} {printable(str(problem))}{code}", file=sys.stderr)


def table(show_footer: bool = False) -> "Table":
    """An empty table, in the look that all commands share."""
    from rich import box
    from rich.table import Table

    return Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=show_footer)


def print_json(result: dict[str, Any]) -> None:
    """The one object of `--json`. It is ASCII, so the same in every locale."""
    print(json.dumps(result, indent=2, allow_nan=False))


@contextmanager
def reporting(strictness: Strictness | None = None) -> Iterator[Progress]:
    """Show the block's progress, and its warnings as they come; or raise those under `--strict`."""

    def report(warning: PacrouteWarning) -> None:
        if strictness:
            strictness.judge(warning)
        print_problem(warning)
        printed_warnings.append(warning.to_dict())

    notes: dict[str, None] = {}  # two outputs may give the same one
    token = note_handler.set(notes.setdefault)
    try:
        with recorded_warnings(report), progress_bar() as progress:
            yield progress
    finally:
        note_handler.reset(token)
    for advice in notes if sys.stderr.isatty() else ():
        print(f"note: {printable(advice)}", file=sys.stderr)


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


def uses_standard_output(output_paths: Sequence[str], as_json: bool) -> bool:
    """Whether an output goes to standard output, which `--json` then cannot."""
    is_used = not {"-", "/dev/stdout"}.isdisjoint(output_paths)
    if is_used and as_json:
        raise UsageError("--json and the output - would share standard output. Drop one of them.")
    return is_used


def refuse_shared_input(game: str, routes: str | None) -> None:
    """Raise if both are to come from standard input."""
    if game == routes == "-":
        raise UsageError("The game and the routes cannot share standard input. Name one's file.")
