"""The flags that say how to read a game."""

from functools import partial
from typing import Annotated

from typer import Option

from pacroute.formats.read_options import ReadOptions

_Option = partial(Option, rich_help_panel="Reading")


def reading_flags(
    from_format: Annotated[
        str | None,
        _Option("--from", metavar="FORMAT", help="The input's format, whatever its name."),
    ] = None,
) -> ReadOptions:
    """How to read a game."""
    return ReadOptions(format=from_format)
