"""How a command answers: messages on standard error, JSON, and exit codes."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import typer

from pacroute.errors import PacrouteWarning, Problem, UsageError, recorded_warnings
from pacroute.settings.table import Strictness

EXIT_BAD_INPUT, EXIT_USAGE, EXIT_OUR_FAULT, EXIT_INTERRUPTED = 1, 2, 3, 130

printed_warnings: list[dict[str, Any]] = []
"""This run's warnings so far, as `--json` prints them."""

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
        label = typer.style(label, fg=color, bold=True)
    print(f"{label} {printable(str(problem))}{code}", file=sys.stderr)


def print_json(result: dict[str, Any]) -> None:
    """The one object of `--json`. It is ASCII, so the same in every locale."""
    print(json.dumps(result, indent=2, allow_nan=False))


def reporting_warnings(strictness: Strictness) -> AbstractContextManager[object]:
    """Print the block's warnings as they come, or raise them under `--strict`."""

    def report(warning: PacrouteWarning) -> None:
        strictness.judge(warning)
        print_problem(warning)
        printed_warnings.append(warning.to_dict())

    return recorded_warnings(report)


def uses_standard_output(output_paths: Sequence[str], as_json: bool) -> bool:
    """Whether an output goes to standard output, which `--json` then cannot."""
    is_used = not {"-", "/dev/stdout"}.isdisjoint(output_paths)
    if is_used and as_json:
        raise UsageError("--json and -o - would share standard output. Drop one of them.")
    return is_used
