"""Typer keeps only the last value of a flag that is given twice, and says nothing."""

from collections import Counter
from typing import Any

import typer

from pacroute.errors import UsageError


def refuse_repeats(command: Any, arguments: list[str]) -> None:
    """Raise if a flag that takes one value is given more than once."""
    context = typer.Context(command, resilient_parsing=True)  # other faults are Typer's to report
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for flag, count in Counter(given).items():
        if count > 1 and not (flag.multiple or flag.is_flag):
            raise UsageError(
                f"{flag.opts[0]} is given {count} times, but takes one value. Keep one."
            )
    if rest and (subcommand := getattr(command, "commands", {}).get(rest[0])):
        refuse_repeats(subcommand, rest[1:])
